package scene

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// mechanismSize is about how many rigid movers share a rig: enough to fill the
// vector lanes, few enough to stay in cache and to spread over the workers.
const mechanismSize = 128

func skinned(n *Node, mesh *Mesh) bool { return n.Skin != nil && len(mesh.Influences) > 0 }

// A family is a union-find forest over nodes.
type family []int32

func (f family) head(node int) int32 {
	for int(f[node]) != node {
		f[node] = f[f[node]]
		node = int(f[node])
	}
	return int32(node)
}

func (f family) join(a, b int) { f[f.head(a)] = f.head(b) }

// partition sorts the nodes into rigs. Nodes that move together, through their parents
// or a skin, stay together. Such a family is a character if a mesh in it deforms.
// The other families are packed into mechanisms, and what never moves is left in rig 0.
func (b *modelBuilder) partition() error {
	f, live, deforms := make(family, len(b.Nodes)), make([]bool, len(b.Nodes)), []int(nil)
	for i := range f {
		f[i] = int32(i)
	}
	for _, i := range b.order {
		n := &b.Nodes[i]
		if n.Parent != anim.NoParent && b.animated[n.Parent] {
			b.animated[i] = true
			f.join(int(i), n.Parent)
		}
		live[i] = live[i] || b.animated[i]
		if slices.ContainsFunc(n.Meshes, func(m *Mesh) bool { return skinned(n, m) || len(m.Targets) > 0 }) {
			live[i], deforms = true, append(deforms, int(i))
			if n.Skin != nil {
				for _, joint := range n.Skin.Joints {
					live[joint] = true
					f.join(joint, int(i))
				}
			}
		}
	}

	m := b.model
	m.rigs, b.rigOf, b.jointOf = []*rig{{}}, make([]int32, len(b.Nodes)), make([]int32, len(b.Nodes))
	members := [][]int{nil}
	add := func(character bool) int32 {
		m.rigs, members = append(m.rigs, &rig{character: character}), append(members, nil)
		return int32(len(m.rigs) - 1)
	}
	for _, node := range deforms {
		if head := f.head(node); b.rigOf[head] == 0 {
			b.rigOf[head] = add(true)
		}
	}
	var mechanism int32
	for node := range b.Nodes {
		if !live[node] {
			continue
		}
		head := f.head(node)
		if b.rigOf[head] == 0 {
			if mechanism == 0 || len(members[mechanism]) >= mechanismSize {
				mechanism = add(false)
			}
			b.rigOf[head] = mechanism
		}
		b.rigOf[node] = b.rigOf[head]
		members[b.rigOf[node]] = append(members[b.rigOf[node]], node)
	}
	for r := 1; r < len(m.rigs); r++ {
		if err := b.buildSkeleton(m.rigs[r], members[r]); err != nil {
			return err
		}
	}
	return nil
}

// buildSkeleton gives a rig its members as joints, followed by their still ancestors.
func (b *modelBuilder) buildSkeleton(r *rig, members []int) (err error) {
	index := make(map[int]int, len(members))
	var joints []anim.Joint
	for joint, node := range members {
		index[node], b.jointOf[node], joints = joint, int32(joint), append(joints, b.Nodes[node].Joint)
	}
	for i := 0; i < len(joints); i++ {
		parent := joints[i].Parent
		if parent == anim.NoParent {
			continue
		}
		if _, ok := index[parent]; !ok {
			index[parent], joints = len(joints), append(joints, b.Nodes[parent].Joint)
		}
		joints[i].Parent = index[parent]
	}
	r.skeleton, err = anim.NewSkeleton(joints)
	return err
}

// buildClips gives each rig its share of each clip, and of all of them together.
func (b *modelBuilder) buildClips() error {
	all := map[int32][]anim.Track{}
	for c, clip := range b.Clips {
		shares := map[int32][]anim.Track{}
		for _, t := range clip.Tracks {
			if r := b.rigOf[t.Joint]; r != 0 {
				t.Joint = int(b.jointOf[t.Joint])
				shares[r] = append(shares[r], t)
			}
		}
		if err := b.addClip(c, clip.Tolerance, shares); err != nil {
			return fmt.Errorf("clip %d %q: %w", c, clip.Name, err)
		}
		for r, tracks := range shares {
			all[r] = append(all[r], tracks...)
		}
	}
	if len(b.Clips) < 2 {
		return nil
	}
	return b.addClip(len(b.Clips), b.Clips[0].Tolerance, all)
}

func (b *modelBuilder) addClip(index int, tolerance float32, shares map[int32][]anim.Track) error {
	for i, tracks := range shares {
		r := b.model.rigs[i]
		clip, err := anim.NewClip(r.skeleton, anim.ClipSpec{Tracks: tracks, Tolerance: tolerance})
		if err != nil {
			return err
		}
		if r.clips == nil {
			r.clips = map[int32]*rigClip{}
		}
		if r.clips[int32(index)] = (&rigClip{Clip: clip}); index < len(b.Clips) {
			sum, part := &b.model.clips[index].ClipStats, clip.Stats()
			*sum = anim.ClipStats{Bytes: sum.Bytes + part.Bytes, Tracks: sum.Tracks + part.Tracks, Constant: sum.Constant + part.Constant}
		}
	}
	return nil
}

// placeNodes hands each node's meshes, light and camera to its rig.
func (b *modelBuilder) placeNodes() error {
	m, rest := b.model, make([]geom.Affine, len(b.Nodes))
	for _, i := range b.order {
		n := &b.Nodes[i]
		if rest[i] = geom.Identity(); n.Rest != (anim.Transform{}) {
			rest[i] = geom.Compose(n.Rest.Translation, n.Rest.Rotation.Normalize(), n.Rest.Scale)
		}
		if n.Parent != anim.NoParent {
			rest[i] = rest[n.Parent].Mul(rest[i])
		}
	}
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
		}
	}
	return nil
}

func (b *modelBuilder) placeNode(node int, rest []geom.Affine, palette *paletteBuilder) error {
	m, n, index, joint := b.model, &b.Nodes[node], b.rigOf[node], b.jointOf[node]
	r, onRig := m.rigs[index], geom.Identity()
	if index == 0 {
		onRig = rest[node]
	}
	if n.Light != nil {
		light, err := n.Light.prepared()
		if err != nil {
			return err
		}
		light.Transform, light.Motion = onRig.Mul(light.Transform), nil
		m.lights, r.fitted = append(m.lights, fitting[Light]{light, index, joint}), true
	}
	if n.Camera != nil {
		camera, err := n.Camera.Resolved()
		if err != nil {
			return err
		}
		camera.Transform, camera.Motion = onRig.Mul(camera.Transform), nil
		m.cameras, r.fitted = append(m.cameras, fitting[Camera]{camera, index, joint}), true
	}
	for _, mesh := range n.Meshes {
		if skinned(n, mesh) {
			if err := palette.addSkinned(b, node, mesh, rest); err != nil {
				return err
			}
			continue
		}
		for k := range max(len(n.Copies), 1) {
			p, place := part{mesh: b.meshIndex[mesh], joint: joint, place: -1}, onRig
			if len(n.Copies) > 0 {
				place = onRig.Mul(n.Copies[k])
			}
			if r.character {
				palette.addProp(b, node, mesh, place, rest)
				continue
			}
			if index == 0 || len(n.Copies) > 0 {
				p.place, r.places = int32(len(r.places)), append(r.places, place)
			}
			r.parts = append(r.parts, p)
		}
	}
	return nil
}
