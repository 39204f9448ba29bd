package rig

import (
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// mechanismSize is about how many rigid movers share a rig: enough to fill the
// vector lanes, and few enough that a view wakes little more than it sees.
const mechanismSize = 64

func skinned(n *model.Node, mesh *model.Mesh) bool { return n.Skin != nil && len(mesh.Influences) > 0 }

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
// The other families are packed into mechanisms with their neighbours, and what never moves is left in rig 0.
func (b *modelBuilder) partition() error {
	f := make(family, len(b.Nodes))
	live := make([]bool, len(b.Nodes))
	deforms, seen := []int(nil), map[*model.Skin]bool{}
	for i := range f {
		f[i] = int32(i)
		b.animated[i] = b.animated[i] || b.Nodes[i].Movable
		if skin := b.Nodes[i].Skin; skin != nil && !seen[skin] {
			seen[skin] = true
			for _, joint := range skin.Joints {
				b.animated[joint] = true // a program may pose it, and what it carries must follow
			}
		}
	}
	for _, i := range b.order {
		n := &b.Nodes[i]
		if n.Parent != anim.NoParent && b.animated[n.Parent] {
			b.animated[i] = true
			f.join(int(i), n.Parent)
		}
		live[i] = live[i] || b.animated[i]
		if slices.ContainsFunc(n.Meshes, func(m *model.Mesh) bool { return skinned(n, m) || len(m.Targets) > 0 }) {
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
	m.Rigs = []*Rig{{}}
	b.rigOf = make([]int32, len(b.Nodes))
	b.jointOf = make([]int32, len(b.Nodes))
	m.RigOf, m.JointOf = b.rigOf, b.jointOf
	members := [][]int{nil}
	add := func(character bool) int32 {
		m.Rigs = append(m.Rigs, &Rig{Character: character})
		members = append(members, nil)
		return int32(len(m.Rigs) - 1)
	}
	for _, node := range deforms {
		if head := f.head(node); b.rigOf[head] == 0 {
			b.rigOf[head] = add(true)
		}
	}
	for _, heads := range b.neighbours(f, live) {
		mechanism := add(false)
		for _, head := range heads {
			b.rigOf[head] = mechanism
		}
	}
	for node := range b.Nodes {
		if !live[node] {
			continue
		}
		head := f.head(node)
		b.rigOf[node] = b.rigOf[head]
		members[b.rigOf[node]] = append(members[b.rigOf[node]], node)
	}
	for r := 1; r < len(m.Rigs); r++ {
		if err := b.buildSkeleton(m.Rigs[r], members[r]); err != nil {
			return err
		}
	}
	return nil
}

// neighbours sorts the heads of the live families that have no rig into groups that lie together. Those
// that carry a light or a camera are kept apart, since they never sleep.
func (b *modelBuilder) neighbours(f family, live []bool) (groups [][]int32) {
	sizes, carries := make([]int, len(b.Nodes)), make([]bool, len(b.Nodes))
	for node := range b.Nodes {
		if head := f.head(node); live[node] && b.rigOf[head] == 0 {
			sizes[head]++
			carries[head] = carries[head] || b.Nodes[node].Light != nil || b.Nodes[node].Camera != nil
		}
	}
	starts := b.starts()
	for _, carrying := range [2]bool{true, false} {
		var heads []spatial.Point
		total := 0
		for head, size := range sizes {
			if size > 0 && carries[head] == carrying {
				heads, total = append(heads, spatial.Point{At: starts[head].Position(), ID: int32(head)}), total+size
			}
		}
		depth := min(spatial.SplitDepth(total, mechanismSize), spatial.SplitDepth(len(heads), 1))
		spatial.MedianSplit(heads, depth)
		for run := range 1 << depth {
			var group []int32
			for _, head := range heads[spatial.RunStart(run, depth, len(heads)):spatial.RunStart(run+1, depth,
				len(heads))] {
				group = append(group, head.ID)
			}
			if len(group) > 0 {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// starts returns roughly where each node is when its clips begin. A mover's rest pose is often just the origin.
func (b *modelBuilder) starts() []geom.Affine {
	starts := make([]geom.Affine, len(b.Nodes))
	for i := range starts {
		starts[i] = b.Nodes[i].Rest.Matrix()
	}
	for _, clip := range slices.Backward(b.Clips) {
		for _, t := range clip.Tracks {
			if t.Channel == anim.Translation && len(t.Times) > 0 {
				first := t.Values[len(t.Values)/len(t.Times)/6*3:] // a spline's key has a tangent before its value
				starts[t.Joint][3], starts[t.Joint][7], starts[t.Joint][11] = first[0], first[1], first[2]
			}
		}
	}
	for _, i := range b.order {
		if parent := b.Nodes[i].Parent; parent != anim.NoParent {
			starts[i] = starts[parent].Mul(starts[i])
		}
	}
	return starts
}

// buildSkeleton gives a rig its members as joints, followed by their still ancestors.
func (b *modelBuilder) buildSkeleton(r *Rig, members []int) (err error) {
	index := make(map[int]int, len(members))
	var joints []anim.Joint
	var standIns []int
	for joint, node := range members {
		index[node] = joint
		b.jointOf[node] = int32(joint)
		joints = append(joints, b.Nodes[node].Joint)
	}
	for i := 0; i < len(joints); i++ {
		parent := joints[i].Parent
		if parent == anim.NoParent {
			continue
		}
		if _, ok := index[parent]; !ok && b.depth[parent] > mostAncestors {
			if b.exactRest == nil {
				b.exactRest = b.restMatrices()
			}
			outer, inner := factor(b.exactRest[parent])
			index[parent], standIns = len(joints)+1, append(standIns, len(joints))
			joints = append(joints, anim.Joint{Parent: anim.NoParent, Rest: outer},
				anim.Joint{Parent: anim.NoParent, Rest: inner})
		} else if !ok {
			index[parent] = len(joints)
			joints = append(joints, b.Nodes[parent].Joint)
		}
		joints[i].Parent = index[parent]
	}
	for _, outer := range standIns {
		joints[outer+1].Parent = outer
	}
	r.Skeleton, err = anim.NewSkeleton(joints)
	return err
}
