package rig

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/model"
)

// placeNodes hands each node's meshes, light and camera to its rig.
func (b *modelBuilder) placeNodes() error {
	m, rest := b.model, make([]geom.Affine, len(b.Nodes))
	for _, i := range b.order {
		n := &b.Nodes[i]
		rest[i] = restMatrix(n)
		if n.Parent != anim.NoParent {
			rest[i] = rest[n.Parent].Mul(rest[i])
		}
	}
	m.Rest = rest
	palettes := make([]paletteBuilder, len(m.Rigs))
	for i := range b.Nodes {
		if err := b.placeNode(i, rest, &palettes[b.rigOf[i]]); err != nil {
			return fmt.Errorf("node %d %q: %w", i, b.Nodes[i].Name, err)
		}
	}
	for i, r := range m.Rigs {
		r.FirstPart, m.Parts = m.Parts, m.Parts+len(r.Parts)
		if r.Character {
			if err := palettes[i].finish(r); err != nil {
				return err
			}
			m.Palette += r.Skin.Len()
		} else if r.Skeleton != nil {
			r.boundParts(m)
		}
	}
	return nil
}

// boundParts works out what each joint of a mechanism carries.
func (r *Rig) boundParts(m *Model) {
	r.boxes = slices.Repeat([]geom.Box{geom.EmptyBox()}, r.Skeleton.Len())
	for _, p := range r.Parts {
		box := m.MeshBounds[p.Mesh]
		if p.Place >= 0 {
			r.places[p.Place].Box(&box, &box)
		}
		r.boxes[p.joint].Add(&box)
	}
	r.restBounds = r.Skeleton.BlendBounds(r.boxes)
}

func (b *modelBuilder) placeNode(node int, rest []geom.Affine, palette *paletteBuilder) error {
	m, n, index, joint := b.model, &b.Nodes[node], b.rigOf[node], b.jointOf[node]
	r, onRig := m.Rigs[index], geom.Identity()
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
		m.Lights = append(m.Lights, Attachment[model.Light]{light, index, joint, track})
		r.HasAttachments = true
	}
	if n.Camera != nil {
		camera, err := n.Camera.Resolved()
		if err != nil {
			return err
		}
		camera.Transform, camera.Motion = onRig.Mul(camera.Transform), nil
		m.Cameras = append(m.Cameras, Attachment[model.Camera]{camera, index, joint, AlwaysShown})
		r.HasAttachments = true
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
			p, place := part{Mesh: b.meshIndex[mesh], Node: int32(node), joint: joint, Place: -1, Track: track}, onRig
			if len(n.Copies) > 0 {
				place = onRig.Mul(n.Copies[k])
			}
			if r.Character {
				palette.addProp(b, node, mesh, place, rest)
				continue
			}
			if index == 0 || len(n.Copies) > 0 {
				p.Place = int32(len(r.places))
				r.places = append(r.places, place)
			}
			r.Parts = append(r.Parts, p)
		}
	}
	return nil
}
