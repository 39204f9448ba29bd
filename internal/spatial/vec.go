package spatial

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// A Vec is three float64s. It is a struct, not an array, so that the compiler keeps it in registers.
type Vec struct{ X, Y, Z float64 }

// Wide converts a vector to float64.
func Wide(v mgl32.Vec3) Vec { return Vec{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow rounds a vector to float32.
func Narrow(v Vec) mgl32.Vec3 { return mgl32.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

// Add returns the sum.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns the difference.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul multiplies component by component.
func (a Vec) Mul(b Vec) Vec { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Scale multiplies by a number.
func (a Vec) Scale(k float64) Vec { return Vec{a.X * k, a.Y * k, a.Z * k} }

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Length returns the length.
func (a Vec) Length() float64 { return math.Sqrt(a.Dot(a)) }

// MaxComponent returns the greatest of the three.
func (a Vec) MaxComponent() float64 { return max(a.X, a.Y, a.Z) }

// Array returns the components.
func (a Vec) Array() [3]float64 { return [3]float64{a.X, a.Y, a.Z} }

// Mix interpolates linearly.
func (a Vec) Mix(b Vec, share float64) Vec { return a.Scale(1 - share).Add(b.Scale(share)) }

// Cross returns the cross product.
func (a Vec) Cross(b Vec) Vec { return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X} }

// Unit leaves a zero vector as it is.
func (a Vec) Unit() Vec {
	if length := a.Length(); length > 0 {
		return a.Scale(1 / length)
	}
	return a
}

// A Transform is an affine map, by rows.
type Transform struct{ X, Y, Z, Offset Vec }

// WideTransform converts a transform to float64.
func WideTransform(a geom.Affine) Transform {
	return Transform{Wide(mgl32.Vec3(a[0:3])), Wide(mgl32.Vec3(a[4:7])), Wide(mgl32.Vec3(a[8:11])), Wide(a.Position())}
}

// Vector applies the linear part.
func (t *Transform) Vector(v Vec) Vec { return Vec{t.X.Dot(v), t.Y.Dot(v), t.Z.Dot(v)} }

// Point applies the whole transform.
func (t *Transform) Point(p Vec) Vec { return t.Vector(p).Add(t.Offset) }

// Determinant returns that of the linear part.
func (t *Transform) Determinant() float64 { return t.X.Dot(t.Y.Cross(t.Z)) }

// Transposed applies the transpose. For an inverse, that carries normals forwards.
func (t *Transform) Transposed(v Vec) Vec {
	return t.X.Scale(v.X).Add(t.Y.Scale(v.Y)).Add(t.Z.Scale(v.Z))
}

// Inverse returns the inverse.
func (t *Transform) Inverse() Transform {
	k := 1 / t.Determinant()
	a, b, c := t.Y.Cross(t.Z).Scale(k), t.Z.Cross(t.X).Scale(k), t.X.Cross(t.Y).Scale(k)
	inverse := Transform{X: Vec{a.X, b.X, c.X}, Y: Vec{a.Y, b.Y, c.Y}, Z: Vec{a.Z, b.Z, c.Z}}
	inverse.Offset = inverse.Vector(t.Offset).Scale(-1)
	return inverse
}

// OrthonormalBasis returns three unit axes at right angles, of which the last is given (Duff and others, 2017).
func OrthonormalBasis(z Vec) Transform {
	sign := math.Copysign(1, z.Z)
	a := -1 / (sign + z.Z)
	b := z.X * z.Y * a
	return Transform{X: Vec{1 + sign*z.X*z.X*a, sign * b, -sign * z.X},
		Y: Vec{b, sign + z.Y*z.Y*a, -z.Y}, Z: z}
}
