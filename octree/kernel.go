package octree

import (
	"math"
	"math/bits"

	"github.com/shadowpass/shadowpass/geom"
)

// These are the plain twins of the vector kernels, and match them bit for bit.
// Rounding is monotonic and the operations come in one order everywhere, so a
// verdict on a node's bounds holds for each box within them.

// classify returns a bit for each box that is outside one of the active planes,
// and sets crossing to the active planes that each box is not wholly inside.
func classify(b *block, planes []geom.Plane, active uint32, crossing *[width]uint32) (outside uint8) {
	*crossing = [width]uint32{}
	for ; active != 0; active &= active - 1 {
		index := bits.TrailingZeros32(active)
		p := &planes[index]
		x, y, z := innermostRows(p)
		outside |= below(&b[x], &b[y], &b[z], p)
		for i := range crossing {
			if !(dot(p, b[3-x][i], b[5-y][i], b[7-z][i]) >= -p.D) {
				crossing[i] |= 1 << index
			}
		}
	}
	return outside
}

// reject returns a bit for each of the first count boxes that is outside one of
// the active planes. The other bits mean nothing.
func reject(blocks *[leafSize / width]block, count int, planes []geom.Plane, active uint32) (outside uint64) {
	for ; active != 0; active &= active - 1 {
		p := &planes[bits.TrailingZeros32(active)]
		x, y, z := innermostRows(p)
		for first := 0; first < count; first += width {
			b := &blocks[first/width]
			outside |= uint64(below(&b[x], &b[y], &b[z], p)) << first
		}
	}
	return outside
}

// innermostRows returns the rows of a block that hold the corners farthest inside a plane.
func innermostRows(p *geom.Plane) (x, y, z uint32) {
	n := &p.Normal
	return 3 - math.Float32bits(n[0])>>31*3, 4 - math.Float32bits(n[1])>>31*3, 5 - math.Float32bits(n[2])>>31*3
}

// below returns a bit for each of eight points that is outside a plane.
func below(x, y, z *[width]float32, p *geom.Plane) (outside uint8) {
	for i := width - 1; i >= 0; i-- {
		var bit uint8
		if dot(p, x[i], y[i], z[i]) < -p.D {
			bit = 1
		}
		outside = outside<<1 | bit
	}
	return outside
}

func dot(p *geom.Plane, x, y, z float32) float32 {
	return float32(p.Normal[0]*x) + float32(p.Normal[1]*y) + float32(p.Normal[2]*z)
}
