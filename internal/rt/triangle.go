package rt

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A shear turns a ray into the Z axis. Two triangles then compute their shared edge from the
// same numbers, so no ray slips between them (Woop, Benthin and Wald, 2013).
type shear struct {
	origin        spatial.Vec // in the order of the next three
	x, y, z       int
	sx, sy, scale float64
}

func (s *shear) aim(origin, direction spatial.Vec) {
	o, d := origin.Array(), direction.Array()
	// The longest axis is found without a branch, which would be mispredicted for scattered rays.
	x, y, z := math.Float64bits(direction.X)<<1, math.Float64bits(direction.Y)<<1, math.Float64bits(direction.Z)<<1
	longest := 0
	if y > x {
		longest = 1
	}
	if z > max(x, y) {
		longest = 2
	}
	s.x, s.y, s.z = [...]int{1, 2, 0}[longest], [...]int{2, 0, 1}[longest], longest
	s.scale = 1 / d[s.z]
	s.origin, s.sx, s.sy = spatial.Vec{X: o[s.x], Y: o[s.y], Z: o[s.z]}, d[s.x]*s.scale, d[s.y]*s.scale
}

func (s *shear) apply(p *mgl32.Vec3) (x, y, z float64) {
	z = float64(p[s.z]) - s.origin.Z
	return float64(p[s.x]) - s.origin.X - float64(s.sx*z), float64(p[s.y]) - s.origin.Y - float64(s.sy*z), z
}

func (s *shear) intersect(positions []mgl32.Vec3, h *Hit) bool {
	ax, ay, az := s.apply(&positions[h.Corners[0]])
	bx, by, bz := s.apply(&positions[h.Corners[1]])
	cx, cy, cz := s.apply(&positions[h.Corners[2]])
	// The conversions forbid fused multiply-adds, which would round the two sides of an edge differently.
	u, v, w := float64(cx*by)-float64(cy*bx), float64(ax*cy)-float64(ay*cx), float64(bx*ay)-float64(by*ax)
	area := u + v + w
	if min(u, v, w) < 0 && max(u, v, w) > 0 || area == 0 {
		return false
	}
	h.Barycentric, h.Front = spatial.Vec{X: u, Y: v, Z: w}.Scale(1/area), area > 0 == (s.scale > 0)
	h.T = h.Barycentric.Dot(spatial.Vec{X: az, Y: bz, Z: cz}) * s.scale
	return true
}
