package scene

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// placeNodes hands each node's meshes, light and camera to its rig.
func (b *modelBuilder) placeNodes() error {
	m, rest := b.model, make([]geom.Affine, len(b.Nodes))
	for _, i := range b.order {
		n := &b.Nodes[i]
		rest[i] = n.restMatrix()
		if n.Parent != anim.NoParent {
			rest[i] = rest[n.Parent].Mul(rest[i])
		}
	}
	m.rest = rest
	palettes := make([]paletteBuilder, len(m.rigs))
	for i := range b.Nodes {
		if err := b.placeNode(i, rest, &palettes[b.rigOf[i]]); err != nil {
			return fmt.Errorf("node %d %q: %w", i, b.Nodes[i].Name, err)
		}
	}
	for i, r := range m.rigs {
		r.firstPart, m.parts = m.parts, m.parts+len(r.parts)
		if r.character {
			if err := palettes[i].finish(r); err != nil {
				return err
			}
			m.palette += r.skin.Len()
		} else if r.skeleton != nil {
			r.boundParts(m)
		}
	}
	return nil
}

// boundParts works out what each joint of a mechanism carries.
func (r *rig) boundParts(m *Model) {
	r.boxes = slices.Repeat([]geom.Box{geom.EmptyBox()}, r.skeleton.Len())
	for _, p := range r.parts {
		box := m.meshBounds[p.mesh]
		if p.place >= 0 {
			r.places[p.place].Box(&box, &box)
		}
		r.boxes[p.joint].Add(&box)
	}
	r.restBounds = r.skeleton.BlendBounds(r.boxes)
}

func (b *modelBuilder) placeNode(node int, rest []geom.Affine, palette *paletteBuilder) error {
	m, n, index, joint := b.model, &b.Nodes[node], b.rigOf[node], b.jointOf[node]
	r, onRig := m.rigs[index], geom.Identity()
	if index == 0 {
		onRig = rest[node]
	}
	track := b.trackOf[node]
	if n.Light != nil && track != neverShown {
		light, err := n.Light.Resolved()
		if err != nil {
			return err
		}
		light.Transform, light.Motion = onRig.Mul(light.Transform), nil
		m.lights = append(m.lights, attachment[Light]{light, index, joint, track})
		r.hasAttachments = true
	}
	if n.Camera != nil {
		camera, err := n.Camera.Resolved()
		if err != nil {
			return err
		}
		camera.Transform, camera.Motion = onRig.Mul(camera.Transform), nil
		m.cameras = append(m.cameras, attachment[Camera]{camera, index, joint, alwaysShown})
		r.hasAttachments = true
	}
	if track == neverShown {
		return nil
	}
	for _, mesh := range n.Meshes {
		if skinned(n, mesh) {
			if err := palette.addSkinned(b, node, mesh, rest); err != nil {
				return err
			}
			continue
		}
		for k := range max(len(n.Copies), 1) {
			p, place := part{mesh: b.meshIndex[mesh], node: int32(node), joint: joint, place: -1, track: track}, onRig
			if len(n.Copies) > 0 {
				place = onRig.Mul(n.Copies[k])
			}
			if r.character {
				palette.addProp(b, node, mesh, place, rest)
				continue
			}
			if index == 0 || len(n.Copies) > 0 {
				p.place = int32(len(r.places))
				r.places = append(r.places, place)
			}
			r.parts = append(r.parts, p)
		}
	}
	return nil
}
