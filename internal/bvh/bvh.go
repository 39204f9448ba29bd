// Package bvh builds bounding volume hierarchies over boxes, for the ray tracer and for exact shadow edges.
//
// Each node is split where the surface area heuristic is least, among the borders of a few bins along
// its longest side (Wald, 2007). Building allocates nothing, so a tree can be made afresh in every frame.
package bvh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

const (
	maxBins = 16
	// Below this depth nodes are halved by count, however their boxes lie.
	maxAreaDepth = 30
	// MaxDepth is the most nodes on a path from the root.
	MaxDepth = maxAreaDepth + 34
)

// An Item is a box, and the caller's number for what it holds.
type Item struct {
	Bounds geom.Box
	ID     uint32
}

// A Node is a leaf with some items, or has two children. Its first child is the next node.
type Node struct {
	Bounds geom.Box
	First  uint32 // of a leaf's items; otherwise the second child
	Count  uint16 // 0 unless it is a leaf
	Axis   uint16 // along which the second child lies beyond the first
}

// Triangles returns an item for each triangle.
func Triangles(positions []mgl32.Vec3, indices []uint32) []Item {
	items := make([]Item, len(indices)/3)
	for i := range items {
		items[i] = Item{geom.EmptyBox(), uint32(i)}
		for _, index := range indices[3*i:][:3] {
			items[i].Bounds.AddPoint(positions[index])
		}
	}
	return items
}

// Build returns the nodes of a tree in depth-first order, and reorders the items to match. It uses
// the memory of nodes if there is room, and there are fewer than two nodes for each item.
func Build(nodes []Node, items []Item, leafSize int) []Node {
	b := builder{nodes[:0], items, leafSize}
	if len(items) > 0 {
		b.build(0, len(items), 0)
	}
	return b.nodes
}

type builder struct {
	nodes    []Node
	items    []Item
	leafSize int
}

func center(b *geom.Box, axis int) float32 { return b.Min[axis]/2 + b.Max[axis]/2 }

func (b *builder) build(first, end, depth int) {
	bounds, centers, items := geom.EmptyBox(), geom.EmptyBox(), b.items[first:end]
	for i := range items {
		box := &items[i].Bounds
		bounds.Add(box)
		for axis := range 3 {
			c := center(box, axis)
			if c < centers.Min[axis] {
				centers.Min[axis] = c
			}
			if c > centers.Max[axis] {
				centers.Max[axis] = c
			}
		}
	}
	self := len(b.nodes)
	b.nodes = append(b.nodes, Node{Bounds: bounds, First: uint32(first)})
	if len(items) <= b.leafSize {
		b.nodes[self].Count = uint16(len(items))
		return
	}
	axis, size := 0, centers.Size()
	for k := range size {
		if size[k] > size[axis] {
			axis = k
		}
	}
	middle := len(items) / 2
	if size[axis] > 0 && depth < maxAreaDepth {
		middle = split(items, axis, centers.Min[axis], size[axis])
	}
	b.build(first, first+middle, depth+1)
	b.nodes[self].First, b.nodes[self].Axis = uint32(len(b.nodes)), uint16(axis)
	b.build(first+middle, end, depth+1)
}

// A bin is some items together.
type bin struct {
	bounds geom.Box
	count  int
}

func (b *bin) add(other *bin) {
	b.bounds.Add(&other.bounds)
	b.count += other.count
}

// cost is in proportion to the chance that a ray hits the bin, times the work if it does.
func (b *bin) cost() float64 {
	s := b.bounds.Size()
	x, y, z := float64(s[0]), float64(s[1]), float64(s[2])
	return float64(b.count) * (x*y + y*z + z*x)
}

// split partitions items, whose centres span a size along an axis, at the cheapest border between bins.
// The first bin and the last are never empty, so neither part is.
func split(items []Item, axis int, lo, size float32) (middle int) {
	var all [maxBins]bin
	bins := all[:min(len(items), maxBins)]
	for k := range bins {
		bins[k].bounds = geom.EmptyBox()
	}
	binOf := func(item *Item) int {
		return min(int((center(&item.Bounds, axis)-lo)/size*float32(len(bins))), len(bins)-1)
	}
	for i := range items {
		b := &bins[binOf(&items[i])]
		b.bounds.Add(&items[i].Bounds)
		b.count++
	}
	var beyond [maxBins]float64
	for k, sum := len(bins)-1, (bin{bounds: geom.EmptyBox()}); k > 0; k-- {
		sum.add(&bins[k])
		beyond[k] = sum.cost()
	}
	best, least := 1, math.Inf(1)
	for k, sum := 1, bins[0]; k < len(bins); k++ {
		if cost := sum.cost() + beyond[k]; cost < least {
			best, least = k, cost
		}
		sum.add(&bins[k])
	}
	for i := range items {
		if binOf(&items[i]) < best {
			items[i], items[middle] = items[middle], items[i]
			middle++
		}
	}
	return middle
}
