package lod

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// bending returns how far the facet would be from an old vertex u, if any one joint turned by a right angle.
//
// A joint that turns by R about c moves a vertex p of weight w by w (R - I)(p - c). The facet's point moves by the
// mix of what its corners do. With Σ for that mix, the two differ by (R - I) times
//
//	Σ w (p - u)  +  (Σ w - the weight of u)(u - c)
//
// and R - I stretches by √2. The pivot is not known here. It lies where weights change, so if u has a mix of
// weights it is near u, and otherwise near a corner that has.
func (z *simplifier) bending(f *facet, shares [3]float32, was uint32) (distance float32) {
	if len(z.Weights) == 0 {
		return 0
	}
	weightOf := func(v uint32, joint uint16) (sum float32) {
		for _, w := range z.Weights[v] {
			if w.Joint == joint {
				sum += w.Share
			}
		}
		return sum
	}
	u := z.at[was]
	for _, v := range [4]uint32{was, f.vertices[0], f.vertices[1], f.vertices[2]} {
		for _, w := range z.Weights[v] {
			own := weightOf(was, w.Joint)
			var moment, pivot vec
			var mixed, most float32
			for k, corner := range f.vertices {
				weight, offset := weightOf(corner, w.Joint), z.at[corner].Sub(u)
				moment, mixed = moment.Add(offset.Scale(shares[k]*weight)), mixed+shares[k]*weight
				if change := shares[k] * cpu.Abs(weight-own); change > most {
					pivot, most = offset.Scale(cpu.Abs(2*own-1)), change
				}
			}
			if most > 0 {
				distance = max(distance, math.Sqrt2*max(moment.Length(), moment.Sub(pivot.Scale(mixed-own)).Length()))
			}
		}
	}
	return distance
}

// morphing returns how far the morph targets could part the facet from an old vertex, if they are unrelated.
func (z *simplifier) morphing(f *facet, shares [3]float32, was uint32) float32 {
	if len(z.Morphs) == 0 {
		return 0
	}
	lists := [4][]Offset{z.Morphs[was], z.Morphs[f.vertices[0]], z.Morphs[f.vertices[1]], z.Morphs[f.vertices[2]]}
	signed := [4]float32{1, -shares[0], -shares[1], -shares[2]}
	for square := float32(0); ; {
		target := int32(math.MaxInt32) // the first that is left in any list
		for k := range lists {
			if len(lists[k]) > 0 && lists[k][0].Target < target {
				target = lists[k][0].Target
			}
		}
		if target == math.MaxInt32 {
			return cpu.Sqrt(square)
		}
		var off vec
		for k := range lists {
			if list := lists[k]; len(list) > 0 && list[0].Target == target {
				off, lists[k] = off.Add(vecOf(&list[0].By).Scale(signed[k])), list[1:]
			}
		}
		square += off.Dot(off)
	}
}
