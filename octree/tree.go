// Package octree is a dynamic spatial index that culls boxes against convex volumes.
//
// The zero Tree is ready to use and has no fixed extent. A query reports its hits
// through a callback and keeps its state on the stack, so it has no limit on
// results, does not allocate, and may run in any number of goroutines at once.
// Insert, Move, Remove and Refit need exclusive access.
//
// A node divides its boxes among eight children by their centres, in three
// rounds of halving along the longest side. In a world as tall as it is wide
// those are the usual octants; in a flat one, all eight children stay in use.
// The cuts follow the contents, not a grid, so depth is logarithmic in the
// number of boxes wherever they lie. Queries test the tight bounds of the
// children, eight at a time with AVX2 or NEON, drop each plane
// that a child is wholly inside, and accept whole subtrees once none is left.
package octree

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A Tree holds items of type T, each with a box. It must not be copied once used.
type Tree[T any] struct {
	// Portable makes queries use plain Go even where there is a vector kernel.
	// The results are the same.
	Portable bool

	// The first root takes new items. The second, if there is one, has those that are still to be moved to it.
	root       [2]ref
	draining   bool
	nodes      []node
	leaves     []leaf[T]
	freeNodes  []int32
	freeLeaves []int32

	slots     []slot // by handle
	freeSlots []uint32
	parked    map[uint32]T // items whose box is empty, by slot

	count   int        // items in leaves
	changes int        // insertions and removals since the last Refit
	loose   []int32    // leaves whose bounds may be too large
	scratch []entry[T] // for rebuilding
}

// A Handle names an item in the Tree that returned it. It goes stale when the
// item is removed. The zero Handle is stale. A tree cannot tell another's handles from its own.
type Handle struct{ slot, generation uint32 }

// A slot says where the item of a handle is.
type slot struct {
	generation uint32 // odd while in use
	leaf       int32  // or parkedLeaf
	lane       uint8
}

const parkedLeaf = -1

func (t *Tree[T]) roots() []ref {
	switch {
	case t.count == 0:
		return nil
	case t.draining:
		return t.root[:]
	default:
		return t.root[:1]
	}
}

// Len returns the number of items.
func (t *Tree[T]) Len() int { return t.count + len(t.parked) }

// Insert adds an item. While its box is empty or holds a NaN, no query reports it.
func (t *Tree[T]) Insert(box geom.Box, item T) Handle {
	index, ok := cpu.Pop(&t.freeSlots)
	if !ok {
		index = uint32(len(t.slots))
		t.slots = append(t.slots, slot{})
	}
	t.slots[index].generation++
	t.changes++
	t.attach(index, &box, item)
	return Handle{index, t.slots[index].generation}
}

// Move gives an item a new box. It returns false, and does nothing, if h is stale.
func (t *Tree[T]) Move(h Handle, box geom.Box) bool {
	if !t.valid(h) {
		return false
	}
	if s := t.slots[h.slot]; s.leaf != parkedLeaf && ordinary(&box) {
		if l := &t.leaves[s.leaf]; l.owns(&box) {
			if l.retreats(int(s.lane), &box) {
				t.markLoose(s.leaf)
			}
			l.setBox(int(s.lane), &box)
			t.enlarge(l, &box)
			return true
		}
	}
	t.attach(h.slot, &box, t.detach(h.slot))
	t.drain(drainRate)
	t.compact()
	return true
}

// Remove deletes an item. It returns false, and does nothing, if h is stale.
func (t *Tree[T]) Remove(h Handle) bool {
	if !t.valid(h) {
		return false
	}
	t.detach(h.slot)
	t.slots[h.slot].generation++
	t.freeSlots = append(t.freeSlots, h.slot)
	t.changes++
	t.compact()
	return true
}

func (t *Tree[T]) valid(h Handle) bool {
	return h.generation&1 == 1 && int(h.slot) < len(t.slots) && t.slots[h.slot].generation == h.generation
}

// attach files an item under a slot.
func (t *Tree[T]) attach(index uint32, box *geom.Box, item T) {
	if box.Empty() {
		if t.parked == nil {
			t.parked = map[uint32]T{}
		}
		t.parked[index], t.slots[index].leaf = item, parkedLeaf
		return
	}
	if !ordinary(box) {
		// An infinite side would make NaN of a zero in a plane's normal.
		for axis := range 3 {
			box.Min[axis] = mgl32.Clamp(box.Min[axis], -math.MaxFloat32, math.MaxFloat32)
			box.Max[axis] = mgl32.Clamp(box.Max[axis], -math.MaxFloat32, math.MaxFloat32)
		}
	}
	if len(t.nodes) == 0 {
		t.rebuildAll()
	}
	center := box.Center()
	at := t.find(center)
	for t.leaves[at].count == leafSize {
		t.split(at)
		at = t.find(center)
	}
	t.count++
	t.put(at, &entry[T]{box: *box, slot: index, item: item})
	t.enlarge(&t.leaves[at], box)
}

// detach takes a slot's item out of its leaf, filling the gap with the last one.
func (t *Tree[T]) detach(index uint32) T {
	s := t.slots[index]
	if s.leaf == parkedLeaf {
		item := t.parked[index]
		delete(t.parked, index)
		return item
	}
	l, lane := &t.leaves[s.leaf], int(s.lane)
	if nothing := geom.EmptyBox(); l.retreats(lane, &nothing) {
		t.markLoose(s.leaf)
	}
	item := l.items[lane]
	t.count--
	l.count--
	last := l.box(int(l.count))
	l.setBox(lane, &last)
	l.items[lane], l.slots[lane] = l.items[l.count], l.slots[l.count]
	t.slots[l.slots[lane]].lane = s.lane
	clear(l.items[l.count : l.count+1])
	return item
}

// find returns the leaf whose cell holds a point.
func (t *Tree[T]) find(p mgl32.Vec3) int32 {
	for at := t.root[0]; ; {
		n, child := &t.nodes[at], 0
		for step := width / 2; step > 0; step /= 2 {
			if p[n.axis[child+step]] > n.cut[child+step] {
				child += step
			}
		}
		at = n.children[child]
		if at.isLeaf() {
			return at.leaf()
		}
	}
}

// ordinary reports whether a box is finite and not empty.
func ordinary(b *geom.Box) bool {
	x, y, z := b.Max[0]-b.Min[0], b.Max[1]-b.Min[1], b.Max[2]-b.Min[2]
	return x >= 0 && y >= 0 && z >= 0 && x+y+z <= math.MaxFloat32
}
