package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

// mostPixels is the most that a Builder keeps: 8192 x 4096.
const mostPixels = 1 << 25

// A PanoramaBuilder makes a panorama from a file's rows, as they are decoded. It repairs them, and reduces a large
// picture with a box filter, which keeps all of its light. So its memory is bounded, whatever the file's size.
type PanoramaBuilder struct {
	picture       *linear.Image
	columns, rows []footprint  // of the file's pixels; nil if it is not reduced
	narrowed      []mgl32.Vec3 // a row that has been reduced across
}

// A footprint is where one of the file's pixels lies along an axis of the smaller picture: within one pixel, or
// across the border of two.
type footprint struct {
	first   int
	weights [2]float32 // the shares of the first pixel and the next that it covers
}

// NewPanoramaBuilder takes the size of the file's picture.
func NewPanoramaBuilder(width, height int) *PanoramaBuilder {
	return newBuilder(width, height, mostPixels)
}

func newBuilder(width, height, most int) *PanoramaBuilder {
	scale := min(math.Sqrt(float64(most)/float64(width)/float64(height)), longestSide/float64(max(width, height)))
	if scale >= 1 {
		return &PanoramaBuilder{picture: linear.New(width, height)}
	}
	reduced := func(side int) int { return max(int(float64(side)*scale+1e-6), 1) } // whole, but for rounding
	b := &PanoramaBuilder{picture: linear.New(reduced(width), reduced(height))}
	b.columns, b.rows = footprints(width, b.picture.Width), footprints(height, b.picture.Height)
	b.narrowed = make([]mgl32.Vec3, b.picture.Width+1)
	return b
}

// footprints works in units of which a pixel of the file has to, and one of the smaller picture has from.
func footprints(from, to int) []footprint {
	all := make([]footprint, from)
	for i := range all {
		first := i * to / from
		inFirst := min((first+1)*from-i*to, to)
		all[i] = footprint{first, [2]float32{float32(inFirst) / float32(from), float32(to-inFirst) / float32(from)}}
	}
	return all
}

// AddRow takes one of the file's rows, which it may change. Each must be added once, in any order.
func (b *PanoramaBuilder) AddRow(y int, row []mgl32.Vec3) {
	repair(row)
	if b.rows == nil {
		copy(b.picture.Row(y), row)
		return
	}
	clear(b.narrowed)
	for x, f := range b.columns {
		addScaled(&b.narrowed[f.first], &row[x], f.weights[0])
		addScaled(&b.narrowed[f.first+1], &row[x], f.weights[1])
	}
	for i, weight := range b.rows[y].weights {
		if weight == 0 {
			continue
		}
		sums := b.picture.Row(b.rows[y].first + i)
		for x := range sums {
			addScaled(&sums[x], &b.narrowed[x], weight)
		}
	}
}

func addScaled(sum, p *mgl32.Vec3, weight float32) {
	sum[0] += p[0] * weight
	sum[1] += p[1] * weight
	sum[2] += p[2] * weight
}

// Image returns the panorama, once all the rows have been added.
func (b *PanoramaBuilder) Image() *linear.Image { return b.picture }
