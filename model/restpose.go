package model

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// A restPose is a tree of nodes, in the space of its model.
type restPose struct {
	nodes     []Node
	order     []int // parents first
	depths    []int
	matrices  []geom.Affine
	rotations []mgl32.Quat
}

func newRestPose(nodes []Node) (*restPose, error) {
	n := len(nodes)
	p := &restPose{nodes: nodes, depths: make([]int, n), matrices: make([]geom.Affine, n), rotations: make([]mgl32.Quat,
		n)}
	children := make([][]int, n+1)
	for i := range nodes {
		if parent := nodes[i].Parent; parent >= anim.NoParent && parent < n {
			children[parent+1] = append(children[parent+1], i)
		}
	}
	p.order = children[0]
	for next := 0; next < len(p.order); next++ {
		i := p.order[next]
		parent := nodes[i].Parent
		p.order, p.depths[i] = append(p.order, children[i+1]...), p.depth(parent)+1
		p.matrices[i], p.rotations[i] = p.matrix(parent).Mul(p.local(i).Matrix()),
			p.rotation(parent).Mul(p.local(i).Rotation)
	}
	if len(p.order) < n {
		return nil, errors.New("a node's parent does not exist, or the nodes form a cycle")
	}
	return p, nil
}

func (p *restPose) local(node int) anim.Transform {
	t := p.nodes[node].Rest
	if t.Rotation == (mgl32.Quat{}) {
		t.Rotation, t.Scale = mgl32.QuatIdent(), cmp.Or(t.Scale, mgl32.Vec3{1, 1, 1})
	}
	t.Rotation = t.Rotation.Normalize()
	return t
}

// These take anim.NoParent for the model itself.

func (p *restPose) depth(node int) int {
	if node < 0 {
		return 0
	}
	return p.depths[node]
}

func (p *restPose) matrix(node int) geom.Affine {
	if node < 0 {
		return geom.Identity()
	}
	return p.matrices[node]
}

func (p *restPose) rotation(node int) mgl32.Quat {
	if node < 0 {
		return mgl32.QuatIdent()
	}
	return p.rotations[node]
}

// bone returns the way from one node to another.
func (p *restPose) bone(from, to int) mgl32.Vec3 {
	return p.matrix(to).Position().Sub(p.matrix(from).Position())
}

// length returns a node's distance from its parent.
func (p *restPose) length(node int) float32 { return p.bone(p.nodes[node].Parent, node).Len() }

// paths returns the nodes from below the nearest common ancestor of two, down to each. It also returns that ancestor.
func (p *restPose) paths(a, b int) (toA, toB []int, common int) {
	for a != b {
		if p.depth(a) > p.depth(b) {
			toA, a = append(toA, a), p.nodes[a].Parent
		} else {
			toB, b = append(toB, b), p.nodes[b].Parent
		}
	}
	slices.Reverse(toA)
	slices.Reverse(toB)
	return toA, toB, a
}

// leg returns the length of a thigh and a shin, and how much higher the hips would be if those were upright. It also
// reports whether the leg stands on the ground. In a file of clips it may not, since the rest pose is often a first
// frame.
func (p *restPose) leg(joints []int) (length, bend float32, stands bool) {
	length = p.bone(joints[0], joints[1]).Len() + p.bone(joints[1], joints[2]).Len()
	bend = length - p.bone(joints[2], joints[0])[1]
	return length, bend, bend < length/4 && mgl32.Abs(p.bone(-1, joints[len(joints)-1])[1]) < length/2
}
