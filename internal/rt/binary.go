package rt

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// Each node is split where the surface area heuristic is least, among the borders of a few bins (Wald, 2007).
// [Build] makes a binary tree for a GPU. It tries only the longest side and allocates nothing, so a tree can be
// made afresh in every frame. [NewWide] makes one for a CPU, and tries others too.

const (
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

// AppendTriangles adds an item for each triangle. Its ID is its place among the items.
func AppendTriangles(items []Item, positions []mgl32.Vec3, indices []uint32) []Item {
	items = slices.Grow(items, len(indices)/3)
	for i := 0; i < len(indices); i += 3 {
		a, b, c := &positions[indices[i]], &positions[indices[i+1]], &positions[indices[i+2]]
		item := Item{ID: uint32(len(items))}
		for axis := range 3 {
			item.Bounds.Min[axis], item.Bounds.Max[axis] = min(a[axis], b[axis], c[axis]), max(a[axis], b[axis],
				c[axis])
		}
		items = append(items, item)
	}
	return items
}

// BuildBinary returns the nodes of a tree in depth-first order, and reorders the items to match. It uses
// the memory of nodes if there is room, and there are fewer than two nodes for each item.
func BuildBinary(nodes []Node, items []Item, leafSize int) []Node {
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

func (b *builder) build(first, end, depth int) {
	items, self := b.items[first:end], len(b.nodes)
	b.nodes = append(b.nodes, Node{Bounds: enclose(items).box(), First: uint32(first)})
	if len(items) <= b.leafSize {
		b.nodes[self].Count = uint16(len(items))
		return
	}
	middles := centers(items, 1)
	axis, size := 0, middles.Size()
	for k := range size {
		if size[k] > size[axis] {
			axis = k
		}
	}
	c := bestSplit(items, 1, &middles, axis, 1)
	middle := first + c.apply(items, depth)
	b.build(first, middle, depth+1)
	b.nodes[self].First, b.nodes[self].Axis = uint32(len(b.nodes)), uint16(axis)
	b.build(middle, end, depth+1)
}
