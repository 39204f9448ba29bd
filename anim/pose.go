package anim

import (
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A Pose is the local transform of every joint of a skeleton, and its morph weights.
// The zero value is ready to be written by [Clip.Sample], [Skeleton.Rest] or
// [Pose.Blend]. It takes on the skeleton of whatever writes it, and allocates only
// when that is larger than any before. One goroutine may use it at a time.
//
// Assigning a Pose shares its storage. To keep one, use [Pose.Copy].
type Pose struct {
	// Portable makes everything that writes or reads this pose use plain Go even
	// where there is a vector kernel. Results differ only by rounding.
	Portable bool

	skeleton *Skeleton
	blocks   []block
	weights  []float32
	locals   []pair        // scratch for Matrices
	model    []geom.Affine // and for Skin
	// constantsOf is the clip that last wrote the pose, if nothing has since. Sampling that
	// again need not write its constant tracks.
	constantsOf *Clip
}

func (p *Pose) vector() bool { return !p.Portable && cpu.HasSIMD() }

func (p *Pose) bind(s *Skeleton) {
	p.skeleton, p.constantsOf = s, nil
	p.blocks = resize(p.blocks, len(s.rest))
	p.weights = resize(p.weights, len(s.weights))
	p.locals = resize(p.locals, len(s.rest)*pairsInBlock)
}

func resize[E block | pair | float32 | geom.Affine](s []E, n int) []E {
	if n > cap(s) {
		return make([]E, n)
	}
	return s[:n]
}

// CopyFrom makes p the same pose as another.
func (p *Pose) CopyFrom(other *Pose) {
	p.bind(other.skeleton)
	copy(p.blocks, other.blocks)
	copy(p.weights, other.weights)
}

// Local returns the transform of a joint in its parent's space.
func (p *Pose) Local(joint int) Transform { return p.blocks[joint/lanes].get(joint % lanes) }

// SetLocal overrides the transform of a joint. Its rotation must be of unit length.
func (p *Pose) SetLocal(joint int, t Transform) {
	p.constantsOf = nil
	p.blocks[joint/lanes].set(joint%lanes, t.filled())
}

// Weights returns the morph weights of a joint, as a view into the pose.
func (p *Pose) Weights(joint int) []float32 {
	return p.weights[p.skeleton.weightAt[joint]:][:len(p.skeleton.joints[joint].Weights)]
}

// Matrices writes root times the model-space matrix of each joint to dst, which must
// have room for every joint. A nil root means none. It does not allocate.
func (p *Pose) Matrices(dst []geom.Affine, root *geom.Affine) {
	s := p.skeleton
	dst = dst[:s.Len():len(dst)]
	if len(dst) > 0 && p.vector() {
		localMatricesVector(&p.locals[0], &p.blocks[0], len(p.blocks))
	} else {
		localMatrices(p.locals, p.blocks, len(dst))
	}
	above := s.identity[:]
	if root != nil {
		above = []geom.Affine{*root}
	}
	p.multiply(dst, above, p.locals, s.roots)
	p.multiply(dst, dst, p.locals, s.links)
}

func (p *Pose) multiply(dst, left []geom.Affine, right []pair, products []product) {
	if len(products) > 0 && p.vector() {
		multiplyVector(&dst[0], &left[0], &right[0], &products[0], len(products))
	} else {
		multiply(dst, left, right, products)
	}
}

// A Skin is a list of things bound to joints: the bones of a mesh, or props.
type Skin struct {
	skeleton    *Skeleton
	inverseBind []pair
	products    []product
	entries     [][]int32 // by joint
}

// NewSkin binds entry i to joints[i] by inverseBind[i], which takes the vertices to
// that joint's space. For a prop it is the prop's place on the joint.
func NewSkin(s *Skeleton, joints []int, inverseBind []geom.Affine) (*Skin, error) {
	if len(joints) != len(inverseBind) || len(joints) > maxJoints {
		return nil, fmt.Errorf("a skin has %d joints and %d matrices", len(joints), len(inverseBind))
	}
	skin := &Skin{skeleton: s, inverseBind: make([]pair, (len(joints)+lanes-1)/lanes*pairsInBlock)}
	skin.entries = make([][]int32, s.Len())
	for i, joint := range joints {
		if joint < 0 || joint >= s.Len() {
			return nil, fmt.Errorf("a skin names joint %d of %d", joint, s.Len())
		}
		for k, v := range &inverseBind[i] {
			matrixAt(skin.inverseBind, paired(i))[k/4*8+k%4] = v
		}
		skin.products, skin.entries[joint] = append(skin.products, newProduct(i, joint)), append(skin.entries[joint],
			int32(i))
	}
	return skin, nil
}

// Len returns the number of entries.
func (s *Skin) Len() int { return len(s.products) }

// Skin writes the model-space skinning matrix of each entry to dst, which must have
// room for them. It panics if the skin is for another skeleton.
func (p *Pose) Skin(dst []geom.Affine, skin *Skin) {
	if skin.skeleton != p.skeleton {
		panic("anim: the skin and the pose have different skeletons")
	}
	p.model = resize(p.model, p.skeleton.Len())
	p.Matrices(p.model, nil)
	p.multiply(dst[:skin.Len():len(dst)], p.model, skin.inverseBind, skin.products)
}
