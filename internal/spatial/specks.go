package spatial

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// WithoutSpecks returns the bounds of a placed mesh less its specks, if it has any. Specks are triangles that have
// next to none of its area, and lie far beyond all the rest.
//
// It sorts the triangles into shells round the middle of the area, each twice as wide as the last. So it takes two
// passes, and no memory.
func WithoutSpecks(indices []uint32, positions []mgl32.Vec3, toWorld *geom.Affine) (bounds geom.Box, found bool) {
	const little = 0.01 // of the area
	each := func(visit func(box *geom.Box, area float64)) {
		for i := 0; i < len(indices); i += 3 {
			a, b, c := toWorld.Point(positions[indices[i]]), toWorld.Point(positions[indices[i+1]]),
				toWorld.Point(positions[indices[i+2]])
			box := geom.Box{Min: a, Max: a}
			box.AddPoint(b)
			box.AddPoint(c)
			visit(&box, float64(b.Sub(a).Cross(c.Sub(a)).Len()))
		}
	}
	var total float64
	var sum [3]float64
	each(func(box *geom.Box, area float64) {
		total += area
		for axis, v := range box.Center() {
			sum[axis] += area * float64(v)
		}
	})
	if !(total > 0 && total <= math.MaxFloat64) {
		return bounds, false
	}
	middle := mgl32.Vec3{float32(sum[0] / total), float32(sum[1] / total), float32(sum[2] / total)}

	var areas [256]float64 // by the exponent of a float32
	boxes := slices.Repeat([]geom.Box{geom.EmptyBox()}, len(areas))
	each(func(box *geom.Box, area float64) {
		shell := math.Float32bits(box.Center().Sub(middle).Len()+box.Size().Len()/2) >> 23 & 255
		areas[shell] += area
		boxes[shell].Add(box)
	})
	bounds, beyond := geom.EmptyBox(), total
	for shell := range boxes {
		if boxes[shell].Empty() {
			continue
		}
		wider := bounds
		if wider.Add(&boxes[shell]); beyond < little*total && wider.Size().Len() > farLarger/2*bounds.Size().Len() {
			return bounds, true
		}
		bounds, beyond = wider, beyond-areas[shell]
	}
	return bounds, false
}
