package visibility

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/scene"
)

// This file says which boxes the camera certainly cannot see, from a small depth buffer of this frame.
//
// The test is conservative. A cell holds a depth only if opaque surfaces cover the whole of it, with a margin of over
// a pixel, and that depth is the farthest that they reach. So nothing is lost through a gap, however thin, with any
// multisampling, or when the surfaces are drawn at a level of detail that is out by a pixel.
//
// The buffer is in upright strips, which goroutines may paint and test at once.

const (
	// Strips is the number of strips.
	Strips = 4

	stripWidth    = 32 // a row of a strip is a word of bits
	columns, rows = Strips * stripWidth, 72
	lanes         = 8

	marginPixels = 1.25
	// leastGap is the least share of its depth by which a thing must lie behind a surface. It is far more
	// than the GPU's depth test can get wrong.
	leastGap = 1e-3
	// roundingShare of a coordinate covers a few of float32's last places.
	roundingShare = 1.0 / (1 << 21)
)

// An OcclusionBuffer holds the nearness of each cell, or 0. Under perspective that is 1 / depth, and otherwise
// far - depth. Either is linear across a plane. The zero value hides nothing.
type OcclusionBuffer struct {
	cells [rows*columns + lanes]float32 // a kernel may read past the end of a row
	projection
	painted [Strips]struct {
		is bool
		_  [127]byte // each has its own cache line
	}
}

// A Viewport is what a buffer is for.
type Viewport struct {
	Camera        *scene.Camera // resolved
	Far           float32       // nothing lies deeper
	Width, Height int           // of the picture
	Portable      bool          // keeps to plain Go
}

type projection struct {
	projector
	near, far   float32
	perspective bool
	vector      bool
	// A surface must cover this many cells more on each side of a cell.
	marginX, marginY float64
	// A thing at some depth counts as being at depth × scale - offset.
	scale, offset float32
	slack         float32 // metres by which a box in world space may be out
}

// Reset empties the buffer for a view.
func (b *OcclusionBuffer) Reset(v Viewport) {
	for strip := range b.painted {
		for row := 0; row < rows && b.painted[strip].is; row++ {
			clear(b.cells[row*columns+strip*stripWidth:][:stripWidth])
		}
		if b.painted[strip].is {
			b.painted[strip].is = false
		}
	}
	c, half := v.Camera, v.Camera.HalfHeight(1)
	b.projection = projection{
		near: c.Near, far: v.Far, perspective: c.Height == 0, vector: !v.Portable && cpu.HasSIMD(),
		marginX: marginPixels * columns / float64(v.Width), marginY: marginPixels * rows / float64(v.Height),
		slack: roundingShare * c.Transform.Position().Len(),
	}
	b.eye = c.Transform.Position()
	aspect := float64(v.Width) / float64(v.Height)
	for i, scale := range [3]float64{columns / 2 / (half * aspect), rows / 2 / half, -1} {
		b.axes[i] = c.Transform.Axis(i).Mul(float32(scale))
	}
	pixel := float32(marginPixels * 2 * half / float64(v.Height))
	if b.perspective {
		b.divisor, b.scale = [2]float32{1, 0}, 1-mgl32.Clamp(pixel, leastGap, 0.5)
	} else {
		b.divisor, b.scale, b.offset = [2]float32{0, 1}, 1, pixel+16*roundingShare*v.Far
	}
}

// Painted reports whether anything has been painted since Reset.
func (b *OcclusionBuffer) Painted() bool {
	for strip := range b.painted {
		if b.painted[strip].is {
			return true
		}
	}
	return false
}

// Hides reports whether no pixel can show anything in a box.
func (b *OcclusionBuffer) Hides(box *geom.Box) bool { return b.hides(box, 0, columns) }

// hides is Hides for the columns from first to end.
func (b *OcclusionBuffer) hides(box *geom.Box, first, end int) bool {
	var padded geom.Box
	pad(&padded, box, b.slack)
	hidden, _ := b.test(&padded, first, end)
	return hidden
}

// pad is [geom.Box.Padded] with no copying.
func pad(dst, src *geom.Box, margin float32) {
	dst.Min[0], dst.Min[1], dst.Min[2] = src.Min[0]-margin, src.Min[1]-margin, src.Min[2]-margin
	dst.Max[0], dst.Max[1], dst.Max[2] = src.Max[0]+margin, src.Max[1]+margin, src.Max[2]+margin
}

// test is hides for a box that has been padded. It cannot judge one that reaches the near plane.
func (b *OcclusionBuffer) test(box *geom.Box, first, end int) (hidden, judged bool) {
	var f footprint
	if b.vector {
		projectVector(&b.projector, box, &f)
	} else {
		project(&b.projector, box, &f)
	}
	depth := f.depth*b.scale - b.offset
	if !(depth > b.near && f.left-f.minusRight+f.bottom-f.minusTop < math.MaxFloat32) {
		return false, false
	}
	left, right := cellsBetween(float64(f.left), float64(-f.minusRight), columns, first, end)
	bottom, top := cellsBetween(float64(f.bottom), float64(-f.minusTop), rows, 0, rows)
	if left >= right || bottom >= top {
		return true, true
	}
	cells, nearness := b.cells[bottom*columns+left:], float32(b.nearness(float64(depth)))
	if b.vector {
		return allNearerVector(&cells[0], right-left, top-bottom, nearness), true
	}
	return allNearer(cells, right-left, top-bottom, nearness), true
}

// nearness is never under 0, so an empty cell hides nothing.
func (l *projection) nearness(depth float64) float64 {
	if l.perspective {
		return 1 / depth
	}
	return cpu.Max(float64(l.far)-depth, 0)
}

// cellsBetween returns the cells that a stretch touches, of those from first to end. The stretch is measured
// from the middle of a buffer of some size.
func cellsBetween(lo, hi float64, size, first, end int) (from, to int) {
	const rounding = 1e-3
	lo, hi = lo+float64(size/2)-rounding, hi+float64(size/2)+rounding
	if !(lo < float64(end) && hi > float64(first)) {
		return 0, 0
	}
	return int(cpu.Max(lo, float64(first))), int(cpu.Min(hi, float64(end-1))) + 1
}
