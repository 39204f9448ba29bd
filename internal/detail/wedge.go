package detail

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A wedge is a triangle, set up for finding the distances of points.
type wedge struct {
	a, ab, ac mgl32.Vec3
	normal    mgl32.Vec3 // unit, or zero
	// The dot products of an offset from a with these are the shares of b and of c, in the plane.
	toB, toC mgl32.Vec3
}

func (w *wedge) set(a, b, c mgl32.Vec3) {
	w.a, w.ab, w.ac = a, b.Sub(a), c.Sub(a)
	cross := w.ab.Cross(w.ac)
	scale := 1 / length(cross)
	if w.normal = (mgl32.Vec3{}); scale < infinity() {
		w.normal = cross.Mul(scale)
	}
	w.toB, w.toC = w.ac.Cross(w.normal).Mul(scale), w.normal.Cross(w.ab).Mul(scale)
}

// square returns the square of a point's distance. If that is over a limit, it may return any number that is.
func (w *wedge) square(p mgl32.Vec3, limit float32) float32 {
	x, y, z := p[0]-w.a[0], p[1]-w.a[1], p[2]-w.a[2]
	height := w.normal[0]*x + w.normal[1]*y + w.normal[2]*z
	b, c := w.toB[0]*x+w.toB[1]*y+w.toB[2]*z, w.toC[0]*x+w.toC[1]*y+w.toC[2]*z
	if height*height >= limit || b >= 0 && c >= 0 && b+c <= 1 {
		return height * height
	}
	// The nearest point is on a side that the point lies beyond.
	square := infinity()
	if !(c >= 0) {
		square = squareToLine(x, y, z, &w.ab)
	}
	if !(b >= 0) {
		square = lesser(square, squareToLine(x, y, z, &w.ac))
	}
	if !(b+c <= 1) {
		bc := mgl32.Vec3{w.ac[0] - w.ab[0], w.ac[1] - w.ab[1], w.ac[2] - w.ab[2]}
		square = lesser(square, squareToLine(x-w.ab[0], y-w.ab[1], z-w.ab[2], &bc))
	}
	return square
}

// shares returns the corners' weights at a point of the triangle that is near p.
func (w *wedge) shares(p mgl32.Vec3) [3]float32 {
	offset := p.Sub(w.a)
	b, c := w.toB.Dot(offset), w.toC.Dot(offset)
	switch bc := w.ac.Sub(w.ab); {
	case c < 0:
		b, c = along(offset[0], offset[1], offset[2], &w.ab), 0
	case b < 0:
		b, c = 0, along(offset[0], offset[1], offset[2], &w.ac)
	case b+c > 1:
		c = along(offset[0]-w.ab[0], offset[1]-w.ab[1], offset[2]-w.ab[2], &bc)
		b = 1 - c
	}
	return [3]float32{1 - b - c, b, c}
}

// along returns the share of the way along a line from the origin at which a point is nearest.
func along(x, y, z float32, line *mgl32.Vec3) float32 {
	share := (x*line[0] + y*line[1] + z*line[2]) / (line[0]*line[0] + line[1]*line[1] + line[2]*line[2])
	if share > 0 {
		return lesser(share, 1)
	}
	return 0
}

func squareToLine(x, y, z float32, line *mgl32.Vec3) float32 {
	share := along(x, y, z, line)
	x, y, z = x-share*line[0], y-share*line[1], z-share*line[2]
	return x*x + y*y + z*z
}

func squareToSegment(p, a, b mgl32.Vec3) float32 {
	return squareToLine(p[0]-a[0], p[1]-a[1], p[2]-a[2], new(b.Sub(a)))
}

// lesser is faster than min, which must look for NaNs.
func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

func sqrt(x float32) float32      { return float32(math.Sqrt(float64(x))) }
func length(v mgl32.Vec3) float32 { return sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2]) }

// unit returns zero for a vector that has no direction.
func unit(v mgl32.Vec3) mgl32.Vec3 {
	if scale := 1 / length(v); scale < infinity() {
		return v.Mul(scale)
	}
	return mgl32.Vec3{}
}
