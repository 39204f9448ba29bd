package anim

import (
	"cmp"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
)

// skinShare is how far storage may move the skin, as a share of the figure's size. That is half a millimetre in a
// metre, less a margin for what lies between the keys and for 16 bits' own error.
const skinShare = 4e-4

// compress returns the smallest form of a clip that it finds to keep some boxes, one for each joint, close to where the
// exact one has them. A limit above 0 is the farthest that they may move, in model space. quantize builds a form.
//
// Each component gets the same allowance at the skin. How much of that is safe depends on how their errors happen to
// add up along the limbs, so it tries several, and measures each at every key (as in Frechette's ACL).
func compress(exact *Clip, boxes []geom.Box, limit float32, quantize func(allowance) *Clip) *Clip {
	s := exact.skeleton
	size := s.height(boxes)
	if !(size > 0 && size < math.MaxFloat32) {
		return exact
	}
	scales, _ := s.restScales()
	own := func(joint int) float32 { return scales[joint] * cmp.Or(largest(s.joints[joint].Rest.Scale), 1) }
	// Any joint may be given something to carry.
	boxes, reaches := slices.Clone(boxes[:s.Len()]), make([]float32, s.Len())
	for _, joint := range slices.Backward(s.order) {
		boxes[joint].Add(new(geom.Box{}.Padded(size / 20 / own(int(joint)))))
		reaches[joint] = max(reaches[joint], radius(boxes[joint])*own(int(joint)))
		if j := &s.joints[joint]; j.Parent != NoParent {
			reaches[j.Parent] = max(reaches[j.Parent], reaches[joint]+j.Rest.Translation.Len()*scales[joint])
		}
	}
	tolerance := skinShare * size
	if limit > 0 {
		tolerance = min(tolerance, limit)
	}
	for share := float32(1); share > 0.1; share *= 0.75 {
		c := quantize(func(t *Track, lo, hi float32) float32 {
			switch most := share * tolerance; t.Channel {
			case Translation:
				return most / scales[t.Joint]
			case Scale:
				return most / reaches[t.Joint] * largest(s.joints[t.Joint].Rest.Scale)
			default:
				// An error along the quaternion itself is normalised away, so a large component matters less.
				least := max(lo, -hi, 0)
				return min(most/(2*reaches[t.Joint]*float32(math.Sqrt(float64(max(1-least*least, 1e-4))))), 2e-3)
			}
		})
		if c.staysNear(exact, boxes, tolerance) {
			return c
		}
	}
	return exact
}

// height returns that of some boxes in the rest pose, or half of their longest side if that is more.
func (s *Skeleton) height(boxes []geom.Box) float32 {
	size := s.BlendBounds(boxes).Size()
	return max(size[1], largest(size)/2)
}

// staysNear reports whether no point of the boxes is over a distance from where another form of the clip has it.
func (c *Clip) staysNear(other *Clip, boxes []geom.Box, distance float32) bool {
	pose, ours, theirs := Pose{Portable: true}, make([]geom.Affine, len(boxes)), make([]geom.Affine, len(boxes))
	for i := range c.groups {
		for _, t := range c.groups[i].times {
			c.Sample(&pose, t)
			pose.Matrices(ours, nil)
			other.Sample(&pose, t)
			pose.Matrices(theirs, nil)
			for joint := range boxes {
				for k := range ours[joint] {
					ours[joint][k] -= theirs[joint][k]
				}
				var moved geom.Box
				if ours[joint].Box(&moved, &boxes[joint]); !(radius(moved) <= distance) {
					return false
				}
			}
		}
	}
	return true
}
