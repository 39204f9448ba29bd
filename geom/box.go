// Package geom holds the shapes that the other packages share: boxes, planes,
// convex volumes and affine transforms, on mgl32 types.
//
// Space is right-handed with Y up, as in glTF. A convex volume is a slice of
// planes whose normals point inwards.
package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Box is an axis-aligned box that includes its faces.
type Box struct{ Min, Max mgl32.Vec3 }

// EmptyBox returns the box that holds nothing, from which unions start.
func EmptyBox() Box {
	const m = math.MaxFloat32
	return Box{mgl32.Vec3{m, m, m}, mgl32.Vec3{-m, -m, -m}}
}

// Empty reports whether b holds no point. A box with a NaN in it is empty.
func (b Box) Empty() bool {
	return !(b.Min[0] <= b.Max[0] && b.Min[1] <= b.Max[1] && b.Min[2] <= b.Max[2])
}

// Center returns the middle of b.
func (b Box) Center() mgl32.Vec3 {
	return mgl32.Vec3{b.Min[0]/2 + b.Max[0]/2, b.Min[1]/2 + b.Max[1]/2, b.Min[2]/2 + b.Max[2]/2}
}

// Size returns the length of b along each axis.
func (b Box) Size() mgl32.Vec3 { return b.Max.Sub(b.Min) }

// Corner returns corner i of 8. Bits 0, 1 and 2 of i choose Max over Min in X, Y and Z.
func (b Box) Corner(i int) mgl32.Vec3 {
	p := b.Min
	for axis := range p {
		if i>>axis&1 != 0 {
			p[axis] = b.Max[axis]
		}
	}
	return p
}

// Add grows b to hold other. It ignores NaNs in other, and [EmptyBox] adds nothing.
// It does not look for other boxes that are inside out.
func (b *Box) Add(other *Box) {
	for axis := range 3 {
		if v := other.Min[axis]; v < b.Min[axis] {
			b.Min[axis] = v
		}
		if v := other.Max[axis]; v > b.Max[axis] {
			b.Max[axis] = v
		}
	}
}

// AddPoint grows b to hold p.
func (b *Box) AddPoint(p mgl32.Vec3) { b.Add(&Box{p, p}) }

// Padded returns b with every face moved outwards by margin.
func (b Box) Padded(margin float32) Box {
	m := mgl32.Vec3{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Contains reports whether all of other lies in b.
func (b *Box) Contains(other *Box) bool {
	return b.Min[0] <= other.Min[0] && b.Min[1] <= other.Min[1] && b.Min[2] <= other.Min[2] &&
		b.Max[0] >= other.Max[0] && b.Max[1] >= other.Max[1] && b.Max[2] >= other.Max[2]
}

// Outside reports whether b lies wholly outside one of the planes. This is the
// test of every culler in the module, down to the rounding. It keeps some boxes
// that only come near an edge of the volume.
func (b *Box) Outside(planes []Plane) bool {
	// The corner farthest inside a plane is picked by index, since a branch would often be mispredicted.
	xs, ys, zs := [2]float32{b.Max[0], b.Min[0]}, [2]float32{b.Max[1], b.Min[1]}, [2]float32{b.Max[2], b.Min[2]}
	for i := range planes {
		p := &planes[i]
		x, y, z := xs[negative(p.Normal[0])], ys[negative(p.Normal[1])], zs[negative(p.Normal[2])]
		// The conversions forbid fused multiply-adds, so that all CPUs agree.
		if float32(p.Normal[0]*x)+float32(p.Normal[1]*y)+float32(p.Normal[2]*z) < -p.D {
			return true
		}
	}
	return false
}

// negative returns 1 or 0, with no branch once compiled.
func negative(x float32) (bit uint8) {
	if x < 0 {
		bit = 1
	}
	return bit & 1
}
