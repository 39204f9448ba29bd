package pathtracer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// A vec is a position, a direction or a colour.
type vec struct{ x, y, z float64 }

func wide(v mgl32.Vec3) vec   { return vec{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(v vec) mgl32.Vec3 { return mgl32.Vec3{float32(v.x), float32(v.y), float32(v.z)} }
func grey(v float64) vec      { return vec{v, v, v} }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) mul(b vec) vec       { return vec{a.x * b.x, a.y * b.y, a.z * b.z} }
func (a vec) scale(k float64) vec { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }
func (a vec) brightest() float64  { return max(a.x, a.y, a.z) }
func (a vec) array() [3]float64   { return [3]float64{a.x, a.y, a.z} }

func (a vec) mix(b vec, share float64) vec { return a.scale(1 - share).add(b.scale(share)) }

func (a vec) cross(b vec) vec { return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x} }

// unit leaves a zero vector as it is.
func (a vec) unit() vec {
	if length := a.length(); length > 0 {
		return a.scale(1 / length)
	}
	return a
}

func saturate(v float64) float64 { return min(max(v, 0), 1) }

// mirror reflects a unit vector that points away from a surface.
func mirror(away, normal vec) vec { return normal.scale(2 * normal.dot(away)).sub(away) }

// refract returns the way on through a surface, from the side that its normal is on, if there is one. The sine of
// its angle is bending times that of away.
func refract(away, normal vec, eta float64) (direction vec, ok bool) {
	cosine := normal.dot(away)
	square := 1 - eta*eta*(1-cosine*cosine)
	return normal.scale(eta*cosine - math.Sqrt(max(square, 0))).sub(away.scale(eta)), square > 0
}

// orthonormalBasis returns three unit axes at right angles, of which the last is given (Duff and others, 2017).
func orthonormalBasis(z vec) transform {
	sign := math.Copysign(1, z.z)
	a := -1 / (sign + z.z)
	b := z.x * z.y * a
	return transform{x: vec{1 + sign*z.x*z.x*a, sign * b, -sign * z.x}, y: vec{b, sign + z.y*z.y*a, -z.y}, z: z}
}

// A transform is an affine map, by rows.
type transform struct{ x, y, z, offset vec }

func widen(a geom.Affine) transform {
	return transform{wide(mgl32.Vec3(a[0:3])), wide(mgl32.Vec3(a[4:7])), wide(mgl32.Vec3(a[8:11])), wide(a.Position())}
}

func (t *transform) vector(v vec) vec { return vec{t.x.dot(v), t.y.dot(v), t.z.dot(v)} }
func (t *transform) point(p vec) vec  { return t.vector(p).add(t.offset) }

func (t *transform) determinant() float64 { return t.x.dot(t.y.cross(t.z)) }

// transposed applies the transpose. For an inverse, that carries normals forwards.
func (t *transform) transposed(v vec) vec {
	return t.x.scale(v.x).add(t.y.scale(v.y)).add(t.z.scale(v.z))
}

func (t *transform) inverse() transform {
	k := 1 / t.determinant()
	a, b, c := t.y.cross(t.z).scale(k), t.z.cross(t.x).scale(k), t.x.cross(t.y).scale(k)
	inverse := transform{x: vec{a.x, b.x, c.x}, y: vec{a.y, b.y, c.y}, z: vec{a.z, b.z, c.z}}
	inverse.offset = inverse.vector(t.offset).scale(-1)
	return inverse
}
