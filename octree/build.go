package octree

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// An entry is an item while it is out of its leaf.
type entry[T any] struct {
	box  geom.Box
	slot uint32
	item T
}

func (e *entry[T]) center(axis int) float32 { return e.box.Min[axis]/2 + e.box.Max[axis]/2 }

// split divides a full leaf. If that makes the tree too deep, it rebuilds the
// lowest ancestor that is too tall for its contents, which keeps the amortised
// cost logarithmic (Galperin and Rivest, "Scapegoat trees", 1993).
func (t *Tree[T]) split(index int32) {
	l := &t.leaves[index]
	at, span, cell := l.place, l.span, l.cell
	t.gather(^ref(index))
	t.buildGathered(at, span, cell)

	depth := 1
	for up := at; up.parent != noParent; up = t.nodes[up.parent].place {
		depth++
	}
	if depth <= maxHeight(t.count) {
		return
	}
	// Rebuilding much at once would stall whoever made this small change. The whole tree is then renewed bit by bit.
	goat, count := at.parent, t.countUnder(at.parent)
	for height := 2; goat != t.root[0] && height <= maxHeight(count) && t.affords(count); height++ {
		goat = t.nodes[goat].parent
		count = t.countUnder(goat)
	}
	if goat == t.root[0] || !t.affords(count) {
		t.renew()
		return
	}
	at, cell = t.nodes[goat].place, t.nodes[goat].cell
	t.gather(goat)
	t.buildGathered(at, 1, cell)
}

// maxHeight allows each level to divide by four where a perfect tree divides by eight.
func maxHeight(count int) int { return 2 + bits.Len(uint(count/leafSize))/2 }

func (t *Tree[T]) countUnder(at ref) (count int) {
	if at.isLeaf() {
		return int(t.leaves[at.leaf()].count)
	}
	for used := t.nodes[at].used; used != 0; used &= used - 1 {
		count += t.countUnder(t.nodes[at].children[bits.TrailingZeros8(used)])
	}
	return count
}

// compact renews the tree once its leaves are mostly empty.
func (t *Tree[T]) compact() {
	if len(t.leaves)-len(t.freeLeaves) > width+t.count/(leafSize/3) {
		t.renew()
	}
}

// rebuildAll builds a balanced tree whose leaves lie in memory in the order of a query.
func (t *Tree[T]) rebuildAll() {
	t.scratch = slices.Grow(t.scratch, t.count)
	if len(t.nodes) > 0 {
		t.gather(t.root[0])
	}
	if t.draining {
		t.gather(t.root[1])
	}
	// Room for the leaves that later splits make saves copying them all in the middle of some frame.
	t.nodes, t.leaves, t.loose = t.nodes[:0], slices.Grow(t.leaves[:0], 2*t.count/leafFill), t.loose[:0]
	t.freeNodes, t.freeLeaves, t.draining = t.freeNodes[:0], t.freeLeaves[:0], false
	t.buildRoot()
}

// buildRoot makes a new first root of what has been gathered.
func (t *Tree[T]) buildRoot() {
	nothing := geom.EmptyBox()
	everywhere := geom.Box{Min: nothing.Max, Max: nothing.Min}
	t.root[0] = t.newNode(place{parent: noParent}, everywhere)
	t.buildGathered(place{parent: t.root[0]}, width, everywhere)
}

// gather moves the items of a subtree to t.scratch and frees its nodes and leaves.
func (t *Tree[T]) gather(at ref) {
	if at.isLeaf() {
		l := &t.leaves[at.leaf()]
		for lane := range int(l.count) {
			t.scratch = append(t.scratch, entry[T]{l.box(lane), l.slots[lane], l.items[lane]})
		}
		clear(l.items[:])
		l.count, l.loose = 0, false
		t.freeLeaves = append(t.freeLeaves, at.leaf())
		return
	}
	for used := t.nodes[at].used; used != 0; used &= used - 1 {
		t.gather(t.nodes[at].children[bits.TrailingZeros8(used)])
	}
	t.freeNodes = append(t.freeNodes, int32(at))
}

func (t *Tree[T]) buildGathered(at place, span uint8, cell geom.Box) {
	t.build(t.scratch, at, span, cell)
	n := &t.nodes[at.parent]
	t.publish(n.place, n.union())
	clear(t.scratch)
	t.scratch = t.scratch[:0]
}

// build spreads entries over span of a node's children, starting at a place.
func (t *Tree[T]) build(entries []entry[T], at place, span uint8, cell geom.Box) {
	switch {
	case len(entries) <= leafFill:
		index := t.newLeaf(at, span, cell)
		l := &t.leaves[index]
		for i := range entries {
			t.put(index, &entries[i])
			l.bounds.Add(&entries[i].box)
		}
		t.link(at, ^ref(index), l.bounds)
	case span == 1:
		index := t.newNode(at, cell)
		t.build(entries, place{parent: index}, width, cell)
		t.link(at, index, t.nodes[index].union())
	default:
		leaves := (len(entries) + leafFill - 1) / leafFill
		middle, axis := len(entries)*(leaves/2)/leaves, longestAxis(entries)
		spatial.Select(entries, middle, func(e *entry[T]) float32 { return e.center(axis) })
		upper, cut := place{at.parent, at.child + span/2}, entries[middle].center(axis)
		t.nodes[at.parent].axis[upper.child] = uint8(axis)
		t.nodes[at.parent].cut[upper.child] = cut
		below, above := cell, cell
		below.Max[axis], above.Min[axis] = cut, cut
		t.build(entries[:middle], at, span/2, below)
		t.build(entries[middle:], upper, span/2, above)
	}
}

func (t *Tree[T]) link(at place, child ref, bounds geom.Box) {
	n := &t.nodes[at.parent]
	n.children[at.child] = child
	n.used |= 1 << at.child
	n.bounds.setBox(int(at.child), &bounds)
}

// put appends an entry to a leaf that has room.
func (t *Tree[T]) put(index int32, e *entry[T]) {
	l := &t.leaves[index]
	l.setBox(int(l.count), &e.box)
	l.items[l.count], l.slots[l.count] = e.item, e.slot
	t.slots[e.slot].leaf, t.slots[e.slot].lane = index, l.count
	l.count++
}

func (t *Tree[T]) newNode(at place, cell geom.Box) ref {
	index, ok := cpu.Pop(&t.freeNodes)
	if !ok {
		index = int32(len(t.nodes))
		t.nodes = append(t.nodes, node{})
	}
	n, nothing := &t.nodes[index], geom.EmptyBox()
	*n = node{place: at, cell: cell}
	for i := range width {
		n.cut[i] = float32(math.Inf(1))
		n.bounds.setBox(i, &nothing)
	}
	return ref(index)
}

func (t *Tree[T]) newLeaf(at place, span uint8, cell geom.Box) int32 {
	index, ok := cpu.Pop(&t.freeLeaves)
	if !ok {
		index = int32(len(t.leaves))
		t.leaves = append(t.leaves, leaf[T]{})
		t.loose = slices.Grow(t.loose, max(cap(t.leaves)-len(t.loose), 1)) // so that a move need not allocate
	}
	l := &t.leaves[index]
	l.place, l.span, l.cell, l.bounds = at, span, cell, geom.EmptyBox()
	return index
}

// longestAxis returns the axis along which the centres are most spread out. It
// leaves out the extremes of a sample, so that a stray box does not decide the cut.
func longestAxis[T any](entries []entry[T]) (longest int) {
	var sample [32]float32
	var most float32
	for axis := range 3 {
		for i := range sample {
			sample[i] = entries[i*len(entries)/len(sample)].center(axis)
		}
		slices.Sort(sample[:])
		if spread := sample[len(sample)-2] - sample[1]; spread > most {
			longest, most = axis, spread
		}
	}
	return longest
}
