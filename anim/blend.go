package anim

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// A Mask gives each joint of a skeleton its own share in a blend.
type Mask struct {
	skeleton *Skeleton
	shares   []row
}

// NewMask takes a share from 0 to 1 for every joint.
func NewMask(s *Skeleton, shares []float32) (*Mask, error) {
	if len(shares) != s.Len() || !finite(shares) {
		return nil, fmt.Errorf("a mask needs %d finite shares, one for each joint", s.Len())
	}
	m := &Mask{s, make([]row, len(s.rest))}
	for i, share := range shares {
		m.shares[i/lanes][i%lanes] = share
	}
	return m, nil
}

// Blend sets p to a mix of a and b, either of which may be p itself. The share of b
// in a joint is weight times the joint's share in the mask, clamped to 0..1; a nil
// mask counts as all ones and NaN as 0. Rotations take the shorter arc, by normalised
// linear interpolation. To mix more poses, blend each in turn with its weight over
// the sum so far. It panics if the skeletons differ.
func (p *Pose) Blend(a, b *Pose, weight float32, mask *Mask) {
	s := a.skeleton
	if b.skeleton != s || mask != nil && mask.skeleton != s {
		panic("anim: blending across different skeletons")
	}
	p.bind(s)
	if len(p.blocks) == 0 {
		return
	}
	shares, stride := []row{{1, 1, 1, 1, 1, 1, 1, 1}}, 0
	if mask != nil {
		shares, stride = mask.shares, 1
	}
	weight = blendWeight(weight)
	if p.vector() {
		blendVector(&p.blocks[0], &a.blocks[0], &b.blocks[0], &shares[0], stride*4*lanes, len(p.blocks), weight)
	} else {
		for i := range p.blocks {
			blend(&p.blocks[i], &a.blocks[i], &b.blocks[i], &shares[i*stride], weight)
		}
	}
	if len(p.weights) == 0 {
		return
	}
	for joint := range s.joints {
		share := min(max(weight*shares[joint/lanes*stride][joint%lanes], 0), 1)
		dst, from, to := p.Weights(joint), a.Weights(joint), b.Weights(joint)
		for i := range dst {
			dst[i] = from[i]*(1-share) + to[i]*share
		}
	}
}

// blendWeight makes a weight finite and not negative.
func blendWeight(weight float32) float32 {
	if weight > 0 {
		return min(weight, 1e30)
	}
	return 0
}

// Add adds to p a share of the change from one pose to another, as an additive layer does. The share is as in
// [Pose.Blend]. Rotations turn about the joint's own axes, and scales multiply. It panics if the skeletons differ.
func (p *Pose) Add(from, to *Pose, weight float32, mask *Mask) {
	s := p.skeleton
	if from.skeleton != s || to.skeleton != s || mask != nil && mask.skeleton != s {
		panic("anim: adding across different skeletons")
	}
	for joint := range s.joints {
		share := weight
		if mask != nil {
			share *= mask.shares[joint/lanes][joint%lanes]
		}
		if share = min(share, 1); !(share > 0) {
			continue
		}
		t, a, b := p.Local(joint), from.Local(joint), to.Local(joint)
		turn := a.Rotation.Conjugate().Mul(b.Rotation)
		if turn.W < 0 {
			turn = turn.Scale(-1)
		}
		t.Rotation = t.Rotation.Mul(mgl32.Quat{W: 1 - share + share*turn.W, V: turn.V.Mul(share)}).Normalize()
		for i := range 3 {
			t.Translation[i] += share * (b.Translation[i] - a.Translation[i])
			if a.Scale[i] != 0 {
				t.Scale[i] *= 1 + share*(b.Scale[i]/a.Scale[i]-1)
			}
		}
		p.SetLocal(joint, t)
		for i, w := range to.Weights(joint) {
			p.Weights(joint)[i] += share * (w - from.Weights(joint)[i])
		}
	}
}
