package spatial

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// MaxMagnitude leaves room to square and sum coordinates in float32.
const MaxMagnitude = 1e18

// Finite reports whether some numbers are all within MaxMagnitude.
func Finite(values ...float32) bool {
	for _, v := range values {
		if !(v >= -MaxMagnitude && v <= MaxMagnitude) {
			return false
		}
	}
	return true
}

// OrIdentity returns the identity for a zero transform.
func OrIdentity(a geom.Affine) geom.Affine { return cmp.Or(a, geom.Identity()) }

// Rigid removes scale, shear and mirroring, keeping the direction of Z.
func Rigid(a geom.Affine) geom.Affine {
	p, z := a.Position(), Unit(a.Axis(2))
	x := a.Axis(1).Cross(z)
	if x.Len() == 0 {
		return geom.Translate(p.Elem()).Mul(geom.LookAt(z, mgl32.Vec3{}))
	}
	x = Unit(x)
	y := z.Cross(x)
	return geom.Affine{x[0], y[0], z[0], p[0], x[1], y[1], z[1], p[1], x[2], y[2], z[2], p[2]}
}

// Unit leaves a zero vector as it is.
func Unit(v mgl32.Vec3) mgl32.Vec3 {
	if length := v.Len(); length > 0 {
		return v.Mul(1 / length)
	}
	return v
}

// TransformAt returns a motion's transform, or the still one if there is no motion or it gives a NaN.
func TransformAt(m func(t float64) geom.Affine, t float64, still *geom.Affine) geom.Affine {
	if m != nil {
		if a := m(t); Finite(a[:]...) {
			return a
		}
	}
	return *still
}

// Stretch returns at least the most by which a transform lengthens anything, and just that if it does not shear.
// It is Gershgorin's bound on the eigenvalues of the columns' dot products.
func Stretch(a *geom.Affine) float32 {
	xx, yy, zz := a[0]*a[0]+a[4]*a[4]+a[8]*a[8], a[1]*a[1]+a[5]*a[5]+a[9]*a[9], a[2]*a[2]+a[6]*a[6]+a[10]*a[10]
	xy, yz := cpu.Abs(a[0]*a[1]+a[4]*a[5]+a[8]*a[9]), cpu.Abs(a[1]*a[2]+a[5]*a[6]+a[9]*a[10])
	zx := cpu.Abs(a[2]*a[0] + a[6]*a[4] + a[10]*a[8])
	return float32(math.Sqrt(float64(cpu.Max(cpu.Max(xx+xy+zx, yy+xy+yz), zz+yz+zx))))
}

// A Vec32 is a [Vec] in float32. With mgl32's arrays, which Go keeps in memory, hot loops take twice as long.
type Vec32 struct{ X, Y, Z float32 }

// XYZ makes a vector.
func XYZ(x, y, z float32) Vec32 { return Vec32{x, y, z} }

// Add returns the sum.
func (a Vec32) Add(b Vec32) Vec32 { return Vec32{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns the difference.
func (a Vec32) Sub(b Vec32) Vec32 { return Vec32{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale multiplies by a number.
func (a Vec32) Scale(k float32) Vec32 { return Vec32{a.X * k, a.Y * k, a.Z * k} }

// Dot returns the dot product.
func (a Vec32) Dot(b Vec32) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Length returns the length.
func (a Vec32) Length() float32 { return cpu.Sqrt(a.Dot(a)) }

// Cross returns the cross product.
func (a Vec32) Cross(b Vec32) Vec32 {
	return Vec32{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Unit returns zero for a vector that has no direction.
func (a Vec32) Unit() Vec32 {
	if square := a.Dot(a); square > 0 {
		return a.Scale(1 / cpu.Sqrt(square))
	}
	return Vec32{}
}
