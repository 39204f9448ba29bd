package octree

import (
	"math/bits"

	"github.com/shadowpass/shadowpass/geom"
)

// Refit tightens the bounds that moves and removals have left too large, and lays the tree out afresh
// if insertions and removals have changed half of it. Its cost follows the changes since the last call.
// Queries are right without it, only slower. Call it after a batch of changes.
func (t *Tree[T]) Refit() {
	if t.changes > max(t.count/2, leafSize) {
		t.rebuildAll()
	}
	t.drain(drainRate * t.changes)
	t.changes = 0
	for _, index := range t.loose {
		if l := &t.leaves[index]; l.loose {
			l.loose = false
			l.bounds = l.tightBounds()
			t.publish(l.place, l.bounds)
		}
	}
	t.loose = t.loose[:0]
}

// Bounds returns a box round every item. After [Tree.Refit] it is the smallest.
func (t *Tree[T]) Bounds() geom.Box {
	bounds := geom.EmptyBox()
	for _, root := range t.roots() {
		bounds.Add(new(t.nodes[root].union()))
	}
	return bounds
}

// Walk calls visit with the bounds of every node and leaf that holds something,
// parents first, to draw or analyse the tree. The root has depth 0.
func (t *Tree[T]) Walk(visit func(bounds geom.Box, depth int)) {
	for _, root := range t.roots() {
		t.walk(root, t.nodes[root].union(), 0, visit)
	}
}

func (t *Tree[T]) walk(at ref, bounds geom.Box, depth int, visit func(geom.Box, int)) {
	if bounds.Empty() {
		return
	}
	visit(bounds, depth)
	if at.isLeaf() {
		return
	}
	n := &t.nodes[at]
	for used := n.used; used != 0; used &= used - 1 {
		i := bits.TrailingZeros8(used)
		t.walk(n.children[i], n.bounds.box(i), depth+1, visit)
	}
}

func (t *Tree[T]) markLoose(index int32) {
	if l := &t.leaves[index]; !l.loose {
		l.loose = true
		t.loose = append(t.loose, index)
	}
}

// enlarge grows the bounds of a leaf and its ancestors to hold a box.
func (t *Tree[T]) enlarge(l *leaf[T], box *geom.Box) {
	if l.bounds.Contains(box) {
		return
	}
	l.bounds.Add(box)
	for at := l.place; at.parent != noParent; {
		n := &t.nodes[at.parent]
		bounds := n.bounds.box(int(at.child))
		if bounds.Contains(box) {
			return
		}
		bounds.Add(box)
		n.bounds.setBox(int(at.child), &bounds)
		at = n.place
	}
}

// publish records the bounds of a child, and of each ancestor that this changes.
func (t *Tree[T]) publish(at place, bounds geom.Box) {
	for at.parent != noParent {
		n := &t.nodes[at.parent]
		if n.bounds.box(int(at.child)) == bounds {
			return
		}
		n.bounds.setBox(int(at.child), &bounds)
		at, bounds = n.place, n.union()
	}
}

func (n *node) union() geom.Box {
	bounds := geom.EmptyBox()
	n.bounds.addTo(&bounds, width)
	return bounds
}

func (l *leaf[T]) tightBounds() geom.Box {
	bounds := geom.EmptyBox()
	for first := 0; first < int(l.count); first += width {
		l.blocks[first/width].addTo(&bounds, min(int(l.count)-first, width))
	}
	return bounds
}

// addTo grows bounds to hold the first n boxes.
func (b *block) addTo(bounds *geom.Box, n int) {
	for axis := range 3 {
		lo, hi := bounds.Min[axis], bounds.Max[axis]
		for i := range n {
			if v := b[axis][i]; v < lo {
				lo = v
			}
			if v := b[3+axis][i]; v > hi {
				hi = v
			}
		}
		bounds.Min[axis], bounds.Max[axis] = lo, hi
	}
}
