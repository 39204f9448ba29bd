package lighting

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

type lightDepth struct {
	light int
	depth float32
}

// sort lists the visible lights. Many are put in order of depth, so that those of one slice share a few words, and a
// pixel can skip the rest. The wide ones, which are in most slices, go first.
func (l *Table) sort() {
	lights, eye := l.Source.Plan.Lights, &l.Source.Eye.Transform
	l.order = slices.Grow(l.order[:0], len(lights))
	for i := range lights {
		if lights[i].Visible {
			depth := eye.Position().Sub(lights[i].Center).Dot(eye.Axis(2)) - lights[i].Radius
			l.order = append(l.order, lightDepth{i, depth})
		}
	}
	if len(lights) > 32 {
		slices.SortFunc(l.order, func(a, b lightDepth) int {
			return cmp.Or(cmp.Compare(a.depth, b.depth),
				a.light-b.light)
		})
	}
}

// bin sets a light's bit in the columns, rows and depth slices that its sphere covers. A pixel
// takes the lights that its column, its row and its slice all have. That is nearly as tight as a list
// for every cell of the view, and takes their sum in memory instead of their product.
func (l *Table) bin(row int, light *scene.Light, planned *shadow.Light) {
	const slack = 0.01 // of a bin, for the GPU's rounding
	mark := func(first, count int, lo, hi float32) {
		bins, word := l.Bins[first*l.Words:], row/32
		for i, last := int(max(lo-slack, 0)), int(mgl32.Clamp(hi+slack, 0, float32(count-1))); i <= last; i++ {
			bins[i*l.Words+word/32] |= 1 << (word % 32)
			bins[i*l.Words+l.summaries+word] |= 1 << (row % 32)
		}
	}
	if light.Kind == scene.Sun {
		mark(0, BinCount, 0, BinCount)
		return
	}
	t, radius, scale := &l.Source.Eye.Transform, planned.Radius, l.Block.binScale
	offset, half := planned.Center.Sub(t.Position()), float32(l.Source.Eye.HalfHeight(1))
	depth := -offset.Dot(t.Axis(2))
	for axis, side := range [2]struct {
		first, count int
		half         float32
	}{{0, binColumns, half * l.Source.aspect()}, {binColumns, binRows, half}} {
		x := offset.Dot(t.Axis(axis))
		lo, hi := x-radius, x+radius
		if l.Source.Eye.Height == 0 {
			lo, hi = tangents(x, depth, radius)
		}
		cells := float32(side.count) / 2
		mark(side.first, side.count, min((lo/side.half+1)*cells, 2*cells), (hi/side.half+1)*cells)
	}
	slice := func(z float32) float32 { return min((log2(max(z, 1e-20))-scale[3])*scale[2], binSlices-1) }
	mark(binColumns+binRows, binSlices, slice(depth-radius), slice(depth+radius))
}

// tangents returns the slopes of the lines from the origin that touch a circle, or
// huge ones where it reaches behind the origin. Each is the line to the centre, turned by the
// angle whose sine is radius / distance and whose cosine is length / distance.
func tangents(x, depth, radius float32) (lo, hi float32) {
	lo, hi = -1e9, 1e9
	if square := x*x + depth*depth - radius*radius; square > 0 {
		length := float32(math.Sqrt(float64(square)))
		if run := depth*length + x*radius; run > 0 {
			lo = (x*length - depth*radius) / run
		}
		if run := depth*length - x*radius; run > 0 {
			hi = (x*length + depth*radius) / run
		}
	}
	return lo, hi
}
