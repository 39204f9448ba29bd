package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A guide knows roughly where light comes from, so that paths can be sent towards windows and sunlit patches (path
// guiding: Müller, Gross and Novák, 2017). It only ever shapes a PDF, so what it gets wrong costs noise and not bias.
//
// Surfaces are sorted into six k-d trees by the axis that they face along. Each leaf is a cell.
type guide struct {
	roots [6]int32 // a node's number, or the complement of a cell's
	nodes []guideNode
	cells []cell
}

type guideNode struct {
	axis     int32
	split    float32
	children [2]int32
}

const (
	guideSide  = 16 // bins along each side of a cell's histogram
	lightSlots = 32
)

// A cell is what a guide knows of a patch of surface.
//
// Its histogram is a square round the unit disc. A direction falls where it lies as seen along the normal, so equal
// bins have equal shares of the cosine, and there is no trigonometry.
type cell struct {
	axes   spatial.Transform
	excess float64 // the mean radiance that the histogram stands for
	// These are the mean radiance that arrives straight from the sky or from what glows, and by any way but from lamps.
	emitted, total float64
	// visibility is the share of shadow rays that reach each light, and never 0. Lights share slots if there are many.
	visibility [lightSlots]float32
	rows       [guideSide]float32            // their running total, up to 1
	bins       [guideSide][guideSide]float32 // likewise, within each row
}

// untrainedGuide returns one that leaves paths as they are.
func untrainedGuide() guide {
	g := guide{roots: [6]int32{^0, ^0, ^0, ^0, ^0, ^0}, cells: make([]cell, 1)}
	for i := range lightSlots {
		g.cells[0].visibility[i] = 1
	}
	return g
}

// face returns which of the six ways along the axes a normal is nearest to.
func face(normal vec) int {
	axis := longestAxis(normal)
	if normal.Array()[axis] < 0 {
		return axis + 3
	}
	return axis
}

func (g *guide) at(position, normal vec) *cell {
	link, p := g.roots[face(normal)], spatial.Narrow(position)
	for link >= 0 {
		n, side := &g.nodes[link], 0
		if p[n.axis] >= n.split {
			side = 1
		}
		link = n.children[side]
	}
	return &g.cells[^link]
}

// incident returns the radiance that a scattered ray is expected to find, at the last bounce or before.
func (c *cell) incident(last bool) float64 {
	if last {
		return c.emitted
	}
	return c.total
}

// bin returns where a direction falls, and its cosine.
func (c *cell) bin(direction vec) (column, row int, cosine float64) {
	d := c.axes.Vector(direction)
	return min(int((d.X+1)*(guideSide/2)), guideSide-1), min(int((d.Y+1)*(guideSide/2)), guideSide-1), d.Z
}

// sample returns no direction for a point of a bin that is off the disc.
func (c *cell) sample(u, v float64) vec {
	row, down := invertCDF(&c.rows, v)
	column, across := invertCDF(&c.bins[row], u)
	x, y := (float64(column)+across)*2/guideSide-1, (float64(row)+down)*2/guideSide-1
	if x*x+y*y >= 1 {
		return vec{}
	}
	return c.axes.Transposed(xyz(x, y, math.Sqrt(1-x*x-y*y)))
}

func (c *cell) pdf(direction vec) float64 {
	column, row, cosine := c.bin(direction)
	return pmf(&c.rows, row) * pmf(&c.bins[row], column) * (guideSide * guideSide / 4) * max(cosine, 0)
}

// invertCDF returns the bin that a number below 1 falls in, and how far into it.
func invertCDF(cdf *[guideSide]float32, u float64) (i int, rest float64) {
	for _, top := range cdf[:guideSide-1] {
		if float64(top) <= u {
			i++
		}
	}
	return i, 1 - (float64(cdf[i])-u)/pmf(cdf, i)
}

func pmf(cdf *[guideSide]float32, i int) float64 {
	if i == 0 {
		return float64(cdf[0])
	}
	return float64(cdf[i]) - float64(cdf[i-1])
}
