package spatial

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// farLarger is how many times the subject's size makes a thing a backdrop, or a distance makes it a stray.
const farLarger = 4

// FindSubject returns the bounds of the subject, and those with any backdrops too. It reorders the boxes.
//
// A backdrop, such as a ground or a sky dome, is one of a few things that are far larger than all the rest together.
// Among very few things, only spare of them can be one, or a ground. A stray is one of a few small things that lie
// far from the rest, and is in neither result.
func FindSubject(boxes []geom.Box, spare int) (subject, all geom.Box) {
	const few = 6
	slices.SortFunc(boxes, func(a, b geom.Box) int { return cmp.Compare(a.Size().LenSqr(), b.Size().LenSqr()) })
	count, smaller := len(boxes), geom.EmptyBox()
	for i := range boxes {
		left, times := len(boxes)-i, boxes[i].Size().Len()/smaller.Size().Len()
		if i > 0 && (left <= max(len(boxes)/few, spare) && times > farLarger ||
			left == 1 && IsGround(&boxes[i]) && times > 2*farLarger) {
			count = i
			break
		}
		smaller.Add(&boxes[i])
	}
	subject = withoutStrays(boxes[:count])
	all = subject
	for i := range boxes[count:] {
		all.Add(&boxes[count+i])
	}
	return subject, all
}

// IsGround reports whether a box is level, and far wider than it is thick.
func IsGround(b *geom.Box) bool {
	const flat = 8
	size := b.Size()
	return flat*size[1] < min(size[0], size[2])
}

// withoutStrays grows a box from the middle outwards. It stops at a wide gap if little lies beyond that. A thing
// counts for its area, which is how much of the picture it would take.
func withoutStrays(boxes []geom.Box) geom.Box {
	const little = 0.15
	weight := func(b *geom.Box) float64 { return float64(b.Size().LenSqr()) }
	var total float64
	var sum [3]float64
	for i := range boxes {
		total += weight(&boxes[i])
		for axis, v := range boxes[i].Center() {
			sum[axis] += weight(&boxes[i]) * float64(v)
		}
	}
	// Strays pull the mean far off, but the nearest thing to it is still one of the rest.
	mean := mgl32.Vec3{float32(sum[0] / total), float32(sum[1] / total), float32(sum[2] / total)}
	bounds, beyond := geom.EmptyBox(), total
	if !(total > 0) {
		return bounds
	}
	nearerTo := func(p mgl32.Vec3) func(a, b geom.Box) int {
		return func(a, b geom.Box) int { return cmp.Compare(a.Center().Sub(p).LenSqr(), b.Center().Sub(p).LenSqr()) }
	}
	middle := slices.MinFunc(boxes, nearerTo(mean)).Center()
	slices.SortFunc(boxes, nearerTo(middle))
	for i := range boxes {
		if beyond < little*total && boxes[i].Center().Sub(middle).Len() > farLarger*bounds.Size().Len() {
			break
		}
		bounds.Add(&boxes[i])
		beyond -= weight(&boxes[i])
	}
	return bounds
}
