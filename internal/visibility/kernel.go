package visibility

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// These are the plain twins of the vector kernels, and match them bit for bit. The
// conversions to float32 stop the compiler from fusing a multiplication with an addition.

// A projector takes world positions to the buffer. The kernels depend on its layout.
type projector struct {
	eye mgl32.Vec3
	// The dot products of an offset from the eye with these are X, Y and depth. A point's
	// place, in cells from the middle, is X and Y over divisor[0] × depth + divisor[1].
	axes    [3]mgl32.Vec3
	divisor [2]float32
}

// A footprint is the rectangle round a box in the buffer, and its least depth. Each is a minimum over the corners.
// The rectangle means nothing unless the depth is positive.
type footprint struct{ left, minusRight, bottom, minusTop, depth float32 }

func project(p *projector, box *geom.Box, f *footprint) {
	most := float32(math.Inf(1))
	*f = footprint{most, most, most, most, most}
	sides := [2]mgl32.Vec3{box.Min.Sub(p.eye), box.Max.Sub(p.eye)}
	for i := range 8 {
		var view [3]float32
		for k, a := range &p.axes {
			view[k] = float32(a[0]*sides[i&1][0]) + float32(a[1]*sides[i>>1&1][1]) + float32(a[2]*sides[i>>2][2])
		}
		w := float32(p.divisor[0]*view[2]) + p.divisor[1]
		x, y := view[0]/w, view[1]/w
		*f = footprint{
			cpu.Min(f.left, x), cpu.Min(f.minusRight, -x), cpu.Min(f.bottom, y), cpu.Min(f.minusTop,
				-y), cpu.Min(f.depth,
				view[2]),
		}
	}
}

// allNearer reports whether every cell of a rectangle, which starts at the first, is greater than a nearness.
func allNearer(cells []float32, width, height int, nearness float32) bool {
	for row := range height {
		for _, cell := range cells[row*columns:][:width] {
			if !(cell > nearness) {
				return false
			}
		}
	}
	return true
}

// A ramp is the nearness start + right × column + up × row, but no less than floor.
type ramp struct{ start, right, up, floor float32 }

func (r *ramp) at(column, row int) float32 {
	return cpu.Max(r.floor, r.start+float32(r.right*float32(column))+float32(r.up*float32(row)))
}

// fill raises to a ramp those cells of a strip whose bits are set, in a row for each mask.
func fill(cells []float32, masks []uint32, r *ramp) {
	for row, mask := range masks {
		for ; mask != 0; mask &= mask - 1 {
			column := bits.TrailingZeros32(mask)
			cell := &cells[row*columns+column]
			*cell = cpu.Max(*cell, r.at(column, row))
		}
	}
}
