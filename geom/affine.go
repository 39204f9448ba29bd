package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// An Affine is the top three rows of a 4x4 transform, row by row. The
// translation is in elements 3, 7 and 11. GPUs read it as three vec4s.
type Affine [12]float32

// Identity returns the transform that changes nothing.
func Identity() Affine { return Affine{0: 1, 5: 1, 10: 1} }

// Translate returns the transform that moves by (x, y, z).
func Translate(x, y, z float32) Affine { return Affine{1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z} }

// Scale returns the transform that stretches each axis.
func Scale(x, y, z float32) Affine { return Affine{0: x, 5: y, 10: z} }

// Rotate returns the anticlockwise turn by an angle in radians about a unit axis.
func Rotate(angle float32, axis mgl32.Vec3) Affine {
	return Compose(mgl32.Vec3{}, mgl32.QuatRotate(angle, axis), mgl32.Vec3{1, 1, 1})
}

// Compose returns the transform that scales, then rotates by a unit quaternion, then translates.
func Compose(translation mgl32.Vec3, rotation mgl32.Quat, scale mgl32.Vec3) Affine {
	x, y, z, w := rotation.V[0], rotation.V[1], rotation.V[2], rotation.W
	xx, yy, zz := 2*x*x, 2*y*y, 2*z*z
	xy, xz, yz, wx, wy, wz := 2*x*y, 2*x*z, 2*y*z, 2*w*x, 2*w*y, 2*w*z
	return Affine{
		(1 - yy - zz) * scale[0], (xy - wz) * scale[1], (xz + wy) * scale[2], translation[0],
		(xy + wz) * scale[0], (1 - xx - zz) * scale[1], (yz - wx) * scale[2], translation[1],
		(xz - wy) * scale[0], (yz + wx) * scale[1], (1 - xx - yy) * scale[2], translation[2],
	}
}

// LookAt places a camera or light at eye with its -Z axis towards target and its
// Y axis as near to up as it can be. Looking straight up or down is fine.
func LookAt(eye, target mgl32.Vec3) Affine {
	z := mgl32.Vec3{0, 0, 1}
	if back := eye.Sub(target); back.Len() > 0 {
		z = back.Normalize()
	}
	x := mgl32.Vec3{1, 0, 0}
	if level := (mgl32.Vec3{z[2], 0, -z[0]}); level.Len() > 1e-6 {
		x = level.Normalize()
	}
	y := z.Cross(x)
	return Affine{x[0], y[0], z[0], eye[0], x[1], y[1], z[1], eye[1], x[2], y[2], z[2], eye[2]}
}

// Mat4 returns a as a column-major matrix.
func (a Affine) Mat4() mgl32.Mat4 {
	return mgl32.Mat4{a[0], a[4], a[8], 0, a[1], a[5], a[9], 0, a[2], a[6], a[10], 0, a[3], a[7], a[11], 1}
}

// Mul returns the transform that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	return Affine{
		a[0]*b[0] + a[1]*b[4] + a[2]*b[8], a[0]*b[1] + a[1]*b[5] + a[2]*b[9],
		a[0]*b[2] + a[1]*b[6] + a[2]*b[10], a[0]*b[3] + a[1]*b[7] + a[2]*b[11] + a[3],
		a[4]*b[0] + a[5]*b[4] + a[6]*b[8], a[4]*b[1] + a[5]*b[5] + a[6]*b[9],
		a[4]*b[2] + a[5]*b[6] + a[6]*b[10], a[4]*b[3] + a[5]*b[7] + a[6]*b[11] + a[7],
		a[8]*b[0] + a[9]*b[4] + a[10]*b[8], a[8]*b[1] + a[9]*b[5] + a[10]*b[9],
		a[8]*b[2] + a[9]*b[6] + a[10]*b[10], a[8]*b[3] + a[9]*b[7] + a[10]*b[11] + a[11],
	}
}

// Axis returns the image of the unit vector along axis 0, 1 or 2.
func (a Affine) Axis(i int) mgl32.Vec3 { return mgl32.Vec3{a[i], a[4+i], a[8+i]} }

// Position returns the image of the origin.
func (a Affine) Position() mgl32.Vec3 { return a.Axis(3) }

// Point transforms a position.
func (a Affine) Point(p mgl32.Vec3) mgl32.Vec3 { return a.Vector(p).Add(a.Position()) }

// Vector transforms a direction, which translation does not affect.
func (a Affine) Vector(v mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{
		a[0]*v[0] + a[1]*v[1] + a[2]*v[2],
		a[4]*v[0] + a[5]*v[1] + a[6]*v[2],
		a[8]*v[0] + a[9]*v[1] + a[10]*v[2],
	}
}

// Normal transforms a surface normal. The result is not of unit length.
func (a Affine) Normal(n mgl32.Vec3) mgl32.Vec3 {
	if a.Mirrors() {
		n = n.Mul(-1)
	}
	x, y, z := a.Axis(0), a.Axis(1), a.Axis(2)
	return y.Cross(z).Mul(n[0]).Add(z.Cross(x).Mul(n[1])).Add(x.Cross(y).Mul(n[2]))
}

// Mirrors reports whether a turns right-handed space into left-handed.
func (a *Affine) Mirrors() bool {
	return a[0]*(a[5]*a[10]-a[6]*a[9])-a[1]*(a[4]*a[10]-a[6]*a[8])+a[2]*(a[4]*a[9]-a[5]*a[8]) < 0
}

// Box sets dst to the bounds of src once transformed. They may be the same box.
func (a *Affine) Box(dst, src *Box) {
	cx, cy, cz := (src.Min[0]+src.Max[0])/2, (src.Min[1]+src.Max[1])/2, (src.Min[2]+src.Max[2])/2
	hx, hy, hz := src.Max[0]-cx, src.Max[1]-cy, src.Max[2]-cz
	if !(hx >= 0 && hy >= 0 && hz >= 0) {
		*dst = EmptyBox()
		return
	}
	x, rx := a[0]*cx+a[1]*cy+a[2]*cz+a[3], abs(a[0])*hx+abs(a[1])*hy+abs(a[2])*hz
	y, ry := a[4]*cx+a[5]*cy+a[6]*cz+a[7], abs(a[4])*hx+abs(a[5])*hy+abs(a[6])*hz
	z, rz := a[8]*cx+a[9]*cy+a[10]*cz+a[11], abs(a[8])*hx+abs(a[9])*hy+abs(a[10])*hz
	dst.Min[0], dst.Min[1], dst.Min[2] = x-rx, y-ry, z-rz
	dst.Max[0], dst.Max[1], dst.Max[2] = x+rx, y+ry, z+rz
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
