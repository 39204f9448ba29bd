package shadow

import (
	"iter"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A vec is a position or a direction.
type vec = spatial.Vec

func xyz(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }

// A frame is an origin and three orthonormal axes.
type frame struct{ origin, x, y, z vec }

// along returns a frame whose Z is a direction and whose X is level, so that a map's
// texels stay put however the light is rolled. Straight up and down are fine.
func along(origin, z vec) frame {
	x := xyz(1, 0, 0)
	if level := (xyz(z.Z, 0, -z.X)); level.Length() > 1e-6 {
		x = level.Unit()
	}
	y := z.Cross(x).Unit()
	return frame{origin, y.Cross(z), y, z}
}

// rolled turns a map's texels off the vertical. An upright edge would otherwise follow one
// column, and its whole shadow be off by the same part of a texel.
func (f frame) rolled() frame {
	const cos, sin = 0.936, 0.352
	return frame{f.origin, f.direction(cos, sin, 0), f.direction(-sin, cos, 0), f.z}
}

func (f *frame) direction(x, y, z float64) vec {
	return xyz(f.x.X*x+f.y.X*y+f.z.X*z, f.x.Y*x+f.y.Y*y+f.z.Y*z, f.x.Z*x+f.y.Z*y+f.z.Z*z)
}

func (f *frame) point(x, y, z float64) vec { return f.origin.Add(f.direction(x, y, z)) }

// plane returns the world plane of a unit normal and an offset in the frame.
func (f *frame) plane(x, y, z, d float64) plane {
	n := f.direction(x, y, z)
	return plane{n, d - n.Dot(f.origin)}
}

func (f *frame) axes() [3][3]float64 { return [3][3]float64{f.x.Array(), f.y.Array(), f.z.Array()} }

// A plane has a unit normal that points inwards.
type plane struct {
	normal vec
	d      float64
}

func (p plane) distance(v vec) float64 { return p.normal.Dot(v) + p.d }

// rounded moves the plane outwards by a margin and narrows it to float32.
func (p plane) rounded(margin float64) geom.Plane {
	return geom.Plane{Normal: spatial.Narrow(p.normal), D: float32(p.d + margin)}
}

// A hexahedron is a box or a frustum. Bits 0, 1 and 2 of a corner's index choose the
// high side in X, Y and Z. Side 2k is the low side of axis k, and 2k+1 the high.
type hexahedron struct {
	corners [8]vec
	sides   [6]plane
}

// frustum sets h to the part between two depths of a pyramid whose half size at depth z
// is base + z × slope, in X and in Y.
func (h *hexahedron) frustum(f *frame, base, slope [2]float64, near, far float64) {
	for i := range h.corners {
		z := near
		if i&4 != 0 {
			z = far
		}
		h.corners[i] = f.point(float64(i&1*2-1)*(base[0]+z*slope[0]), float64(i&2-1)*(base[1]+z*slope[1]), z)
	}
	kx, ky := 1/math.Sqrt(1+slope[0]*slope[0]), 1/math.Sqrt(1+slope[1]*slope[1])
	h.sides[0] = f.plane(kx, 0, slope[0]*kx, base[0]*kx)
	h.sides[1] = f.plane(-kx, 0, slope[0]*kx, base[0]*kx)
	h.sides[2] = f.plane(0, ky, slope[1]*ky, base[1]*ky)
	h.sides[3] = f.plane(0, -ky, slope[1]*ky, base[1]*ky)
	h.sides[4], h.sides[5] = f.plane(0, 0, 1, -near), f.plane(0, 0, -1, far)
}

// separates reports whether all of other is outside one side of h.
func (h *hexahedron) separates(other *hexahedron) bool {
sides:
	for _, side := range &h.sides {
		for i := range other.corners {
			if side.distance(other.corners[i]) >= 0 {
				continue sides
			}
		}
		return true
	}
	return false
}

func (h *hexahedron) excludesSphere(center vec, radius float64) bool {
	for _, side := range &h.sides {
		if side.distance(center) < -radius {
			return true
		}
	}
	return false
}

// A span is the least and greatest of something.
type span struct{ lo, hi float64 }

func (s span) size() float64 { return s.hi - s.lo }

func (s *span) include(v float64) { s.lo, s.hi = cpu.Min(s.lo, v), cpu.Max(s.hi, v) }

func noExtent() [3]span {
	none := span{math.Inf(1), math.Inf(-1)}
	return [3]span{none, none, none}
}

// include widens an extent along the frame's axes to hold a point.
func (f *frame) include(extent *[3]span, p vec) {
	p = p.Sub(f.origin)
	for k, v := range [3]float64{f.x.Dot(p), f.y.Dot(p), f.z.Dot(p)} {
		extent[k].include(v)
	}
}

func (h *hexahedron) extent(f *frame) [3]span {
	extent := noExtent()
	for _, corner := range &h.corners {
		f.include(&extent, corner)
	}
	return extent
}

// overlap measures the intersection of two hexahedra along the axes of a frame.
func overlap(a, b *hexahedron, f *frame) (extent [3]span, ok bool) {
	extent = noExtent()
	for corner := range sharedCorners(a, b) {
		f.include(&extent, corner)
		ok = true
	}
	return extent, ok
}

// sharedCorners yields the vertices of that intersection. Each is an end of an edge of one, clipped by the other.
func sharedCorners(a, b *hexahedron) iter.Seq[vec] {
	return func(yield func(vec) bool) {
		for edge := range 48 {
			own, other, i, bit := a, b, edge%24/3, 1<<(edge%3)
			if edge >= 24 {
				own, other = b, a
			}
			if i&bit != 0 {
				continue
			}
			if from, to, inside := other.clip(own.corners[i], own.corners[i|bit]); inside &&
				(!yield(from) || !yield(to)) {
				return
			}
		}
	}
}

func (h *hexahedron) clip(from, to vec) (_, _ vec, inside bool) {
	for _, side := range &h.sides {
		switch a, b := side.distance(from), side.distance(to); {
		case a < 0 && b < 0:
			return from, to, false
		case a < 0:
			from = from.Add(to.Sub(from).Scale(a / (a - b)))
		case b < 0:
			to = to.Add(from.Sub(to).Scale(b / (b - a)))
		}
	}
	return from, to, true
}

// A hull is the convex hull of a hexahedron and a light: the only place where a caster
// can shade something in the hexahedron.
type hull struct {
	planes [12]plane
	count  int
}

// wrap sets the hull for a light in homogeneous coordinates: a position with w = 1, or a
// direction towards a sun with w = 0. It keeps the sides that have the light inside, and
// joins the light to each edge between a kept side and a dropped one.
func (u *hull) wrap(h *hexahedron, light vec, w float64) {
	var inside [6]float64
	u.count = 0
	for i, side := range &h.sides {
		inside[i] = side.normal.Dot(light) + side.d*w
		if inside[i] >= 0 {
			u.add(side)
		}
	}
	for i, kept := range &h.sides {
		for j, dropped := range &h.sides {
			if inside[i] < 0 || inside[j] >= 0 || i/2 == j/2 {
				continue
			}
			// The mix of two planes holds their common edge, and these weights put the light on it.
			a, b := -inside[j], inside[i]
			normal := kept.normal.Scale(a).Add(dropped.normal.Scale(b))
			if length := normal.Length(); length > 1e-9*(a+b) {
				u.add(plane{normal.Scale(1 / length), (kept.d*a + dropped.d*b) / length})
			}
		}
	}
}

func (u *hull) add(p plane) {
	if u.count < len(u.planes) { // fewer planes only make a larger hull
		u.planes[u.count] = p
		u.count++
	}
}

// keepCutting drops the planes that have all of a sphere inside, since testing them would reject nothing in it.
func (u *hull) keepCutting(center vec, radius float64) {
	u.count = len(slices.DeleteFunc(u.planes[:u.count], func(p plane) bool { return p.distance(center) >= radius }))
}
