package rt

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

const maxBins = 16

// An extent is a box that the compiler can keep in registers.
type extent struct{ lo, hi spatial.Vec32 }

func emptyExtent() extent {
	const far = math.MaxFloat32
	return extent{spatial.XYZ(far, far, far), spatial.XYZ(-far, -far, -far)}
}

func extentOf(b *geom.Box) extent {
	return extent{spatial.XYZ(b.Min[0], b.Min[1], b.Min[2]), spatial.XYZ(b.Max[0], b.Max[1], b.Max[2])}
}

func (e extent) with(o extent) extent {
	return extent{
		spatial.XYZ(min(e.lo.X, o.lo.X), min(e.lo.Y, o.lo.Y), min(e.lo.Z, o.lo.Z)),
		spatial.XYZ(max(e.hi.X, o.hi.X), max(e.hi.Y, o.hi.Y), max(e.hi.Z, o.hi.Z)),
	}
}

func (e extent) box() geom.Box {
	return geom.Box{Min: [3]float32{e.lo.X, e.lo.Y, e.lo.Z}, Max: [3]float32{e.hi.X, e.hi.Y, e.hi.Z}}
}

// area is in proportion to the chance that a ray hits the box.
func (e extent) area() float64 {
	x, y, z := float64(e.hi.X-e.lo.X), float64(e.hi.Y-e.lo.Y), float64(e.hi.Z-e.lo.Z)
	return x*y + y*z + z*x
}

func enclose(items []Item) extent {
	e := emptyExtent()
	for i := range items {
		e = e.with(extentOf(&items[i].Bounds))
	}
	return e
}

func center(b *geom.Box, axis int) float32 { return b.Min[axis]/2 + b.Max[axis]/2 }

// centers returns the box round the middles of every stride-th item.
func centers(items []Item, stride int) geom.Box {
	e := emptyExtent()
	for i := 0; i < len(items); i += stride {
		b := &items[i].Bounds
		p := spatial.XYZ(center(b, 0), center(b, 1), center(b, 2))
		e = e.with(extent{p, p})
	}
	return e.box()
}

// A split parts items by their middles, at a border between two bins along an axis.
type split struct {
	axis      int
	lo, scale float32 // from a middle to its bin
	border    int
	cost      float64 // the chance that a ray hits each part, times the work if it does
}

func (c *split) place(item *Item) float32 { return (center(&item.Bounds, c.axis) - c.lo) * c.scale }

// bestSplit judges by every stride-th item, whose middles span a box. Work is counted in groups of items that are
// tested at once. The cost is infinite if there is no cut.
func bestSplit(items []Item, stride int, middles *geom.Box, axis, group int) split {
	count := min(2+len(items)/4, maxBins)
	c := split{axis, middles.Min[axis], float32(count) / (middles.Max[axis] - middles.Min[axis]), 0, math.Inf(1)}
	if !(c.scale > 0 && c.scale <= math.MaxFloat32) {
		return c
	}
	var bounds [maxBins]extent
	var sizes [maxBins]int
	for k := range count {
		bounds[k] = emptyExtent()
	}
	for i := 0; i < len(items); i += stride {
		k := min(int(c.place(&items[i])), count-1)
		bounds[k], sizes[k] = bounds[k].with(extentOf(&items[i].Bounds)), sizes[k]+stride
	}
	// The first bin and the last are never empty, so neither part is.
	var beyond [maxBins]float64
	perGroup := 1 / float64(group)
	for k, sum, size := count-1, emptyExtent(), 0; k > 0; k-- {
		sum, size = sum.with(bounds[k]), size+sizes[k]
		beyond[k] = sum.area() * math.Ceil(float64(size)*perGroup)
	}
	for k, sum, size := 1, bounds[0], sizes[0]; k < count; k++ {
		if cost := sum.area()*math.Ceil(float64(size)*perGroup) + beyond[k]; cost < c.cost {
			c.border, c.cost = k, cost
		}
		sum, size = sum.with(bounds[k]), size+sizes[k]
	}
	return c
}

// apply reorders items, and returns where the second part starts. With no cut, or too deep, that is half way.
func (c *split) apply(items []Item, depth int) (middle int) {
	if c.border == 0 || depth >= maxAreaDepth {
		return len(items) / 2
	}
	for i := range items {
		first := c.place(&items[i]) < float32(c.border)
		items[i], items[middle] = items[middle], items[i] // whatever the outcome, so that there is no branch to miss
		if first {
			middle++
		}
	}
	return middle
}
