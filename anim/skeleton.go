// Package anim samples skeletal animation. It needs neither cgo nor a GPU.
//
// Build a [Skeleton] and its [Clip] values once; they never change afterwards, and
// any number of goroutines may share them. Playing needs no state but a time:
// [Clip.Sample] writes into a [Pose] that the caller owns, [Pose.Blend] mixes
// poses, and [Pose.Matrices] and [Pose.Skin] turn one into matrices. A [Crowd]
// does all of that for many characters at once.
//
// A clip stores its keys frame by frame, each number in 16 bits, 8 or none, so a pose reads two short runs of memory.
// Tracks that do not move are never decoded, and are stored only where they differ from the rest pose. Eight joints,
// or eight characters, are sampled at a time with AVX2 or NEON, where the CPU has one and the purego build tag is not
// set.
package anim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A Transform places a joint in its parent's space: it scales, rotates, then translates.
//
// A zero Rotation means none, and a zero Scale beside it means 1. Beside a real rotation, a
// zero Scale shrinks the joint to nothing, so start from [At].
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       mgl32.Vec3
}

// At returns the transform that only translates.
func At(x, y, z float32) Transform {
	return Transform{mgl32.Vec3{x, y, z}, mgl32.QuatIdent(), mgl32.Vec3{1, 1, 1}}
}

// Matrix returns t as a matrix.
func (t Transform) Matrix() geom.Affine {
	t = t.filled()
	return geom.Compose(t.Translation, t.Rotation, t.Scale)
}

func (t Transform) filled() Transform {
	if t.Rotation == (mgl32.Quat{}) {
		t.Rotation, t.Scale = mgl32.QuatIdent(), cmp.Or(t.Scale, mgl32.Vec3{1, 1, 1})
	}
	return t
}

// NoParent is the Parent of a root joint.
const NoParent = -1

// A Joint describes one joint of a skeleton.
type Joint struct {
	Name    string
	Parent  int       // an index, before or after this one, or NoParent
	Rest    Transform // what a clip leaves alone; the zero value means no change
	Weights []float32 // rest weights of the morph targets on this joint, if any
}

// A Skeleton is a forest of joints, numbered as they were given.
type Skeleton struct {
	joints   []Joint
	rest     []block
	weights  []float32 // of all joints, at rest
	weightAt []int32   // where each joint's weights start
	// Breadth-first order keeps a joint well behind its parent, so that the CPU
	// works on several products at once.
	order    []int32
	roots    []product
	links    []product
	identity [1]geom.Affine // what the roots hang from

	depthFirst []visit // the order for a crowd
	depth      int     // the greatest
}

// A visit is a joint, and how many ancestors it has.
type visit struct{ joint, depth int32 }

// NewSkeleton checks the joints and copies them.
func NewSkeleton(joints []Joint) (*Skeleton, error) {
	if len(joints) > maxJoints {
		return nil, fmt.Errorf("%d joints is more than the limit of %d", len(joints), maxJoints)
	}
	s := &Skeleton{joints: slices.Clone(joints), rest: make([]block, (len(joints)+lanes-1)/lanes)}
	s.identity[0] = geom.Identity()
	children := make([][]int32, len(joints))
	for i := range s.joints {
		j := &s.joints[i]
		if err := j.prepare(len(joints)); err != nil {
			return nil, fmt.Errorf("joint %d %q: %w", i, j.Name, err)
		}
		if j.Parent == NoParent {
			s.order = append(s.order, int32(i))
			s.roots = append(s.roots, newProduct(i, 0))
		} else {
			children[j.Parent] = append(children[j.Parent], int32(i))
		}
		s.rest[i/lanes].set(i%lanes, j.Rest)
		s.weightAt = append(s.weightAt, int32(len(s.weights)))
		s.weights = append(s.weights, j.Weights...)
	}
	for next := 0; next < len(s.order); next++ {
		parent := s.order[next]
		for _, child := range children[parent] {
			s.order = append(s.order, child)
			s.links = append(s.links, newProduct(int(child), int(parent)))
		}
	}
	if len(s.order) < len(joints) {
		return nil, errors.New("the joints' parents form a cycle")
	}
	s.listDepthFirst(children)
	return s, nil
}

func (s *Skeleton) listDepthFirst(children [][]int32) {
	var stack []visit
	for _, root := range s.order[:len(s.roots)] {
		stack = append(stack, visit{root, 0})
	}
	for v, ok := cpu.Pop(&stack); ok; v, ok = cpu.Pop(&stack) {
		s.depthFirst, s.depth = append(s.depthFirst, v), max(s.depth, int(v.depth))
		for _, child := range children[v.joint] {
			stack = append(stack, visit{child, v.depth + 1})
		}
	}
}

func (j *Joint) prepare(count int) error {
	if j.Parent < NoParent || j.Parent >= count {
		return fmt.Errorf("parent %d does not exist", j.Parent)
	}
	j.Rest = j.Rest.filled()
	r := &j.Rest
	if !finite(r.Translation[:]) || !finite(r.Scale[:]) || !finite(j.Weights) || !finite([]float32{r.Rotation.Len()}) {
		return errors.New("the rest pose is not finite")
	}
	r.Rotation, j.Weights = r.Rotation.Normalize(), slices.Clone(j.Weights)
	return nil
}

// Len returns the number of joints.
func (s *Skeleton) Len() int { return len(s.joints) }

// Joint returns joint i. Its Weights are shared, and must not be changed.
func (s *Skeleton) Joint(i int) Joint { return s.joints[i] }

// Find returns the first joint with a name.
func (s *Skeleton) Find(name string) (joint int, ok bool) {
	joint = slices.IndexFunc(s.joints, func(j Joint) bool { return j.Name == name })
	return joint, joint >= 0
}

// Rest writes the rest pose into dst.
func (s *Skeleton) Rest(dst *Pose) {
	dst.bind(s)
	copy(dst.blocks, s.rest)
	copy(dst.weights, s.weights)
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return v-v != 0 })
}
