package shell

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const fanRays = 256

// A fan is rays from one point, spread evenly, and the number of triangles that each has hit.
type fan struct {
	origin     mgl32.Vec3
	directions [fanRays]mgl32.Vec3
	hits       [fanRays]int
	frontsOnly bool // a hit on a triangle's back spoils the ray
}

// aim spreads the rays along a golden spiral, over the sphere or only upwards.
func (f *fan) aim(origin mgl32.Vec3, upwards bool) {
	f.origin = origin
	for i := range f.directions {
		y := (float64(i) + 0.5) / fanRays
		if upwards {
			y = 0.1 + 0.9*y // a dome's rim may be a little above the point
		} else {
			y = 2*y - 1
		}
		sin, cos := math.Sincos(2*math.Pi*math.Phi*float64(i) + 1)
		radius := math.Sqrt(1 - y*y)
		f.directions[i] = mgl32.Vec3{float32(radius * cos), float32(y), float32(radius * sin)}
	}
}

// hit counts a part's triangles. A ray passes through one if it is on the inner side of all
// three planes that join an edge to the origin. A cut-out closes nothing.
func (f *fan) hit(p *Part) {
	if p.pierced() {
		return
	}
	for triangle := range slices.Chunk(p.Mesh.Indices, 3) {
		var corners, sides [3]mgl32.Vec3
		for k, index := range triangle {
			corners[k] = p.Transform.Point(p.Mesh.Positions[index]).Sub(f.origin).Normalize()
		}
		for k := range sides {
			sides[k] = corners[(k+1)%3].Cross(corners[(k+2)%3])
		}
		sign := sides[0].Dot(corners[0])
		worth := 1
		if front := sign < 0 != p.Transform.Mirrors(); f.frontsOnly && !front {
			worth = 2
		}
		for i := range f.directions {
			d := &f.directions[i]
			if sign*sides[0].Dot(*d) > 0 && sign*sides[1].Dot(*d) > 0 && sign*sides[2].Dot(*d) > 0 {
				f.hits[i] += worth
			}
		}
	}
}

func (f *fan) count(test func(hits int) bool) (n int) {
	for _, hits := range f.hits {
		if test(hits) {
			n++
		}
	}
	return n
}

// nearlyAll allows for a ray or two that slip through an edge.
func (f *fan) nearlyAll(test func(hits int) bool) bool { return f.count(test) >= fanRays-2 }
