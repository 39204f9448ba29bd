package octree

import (
	"math/bits"

	"github.com/shadowpass/shadowpass/geom"
)

const (
	// Rebuilding this many items takes about a third of a millisecond, which any change may cost.
	cheapRebuild = 2048
	// drainRate is how many items each change moves to a new tree.
	drainRate = 8
)

// affords reports whether rebuilding so many items at once is in proportion to the changes since the last Refit.
func (t *Tree[T]) affords(count int) bool { return count <= max(cheapRebuild, drainRate*t.changes) }

// renew replaces a tree that has grown lopsided or sparse. A large one is replaced over many changes: a
// sample of its items makes a balanced new tree, and drain moves the rest across. Until then, queries search both.
func (t *Tree[T]) renew() {
	switch {
	case t.affords(t.count):
		t.rebuildAll()
	case !t.draining:
		t.sample(t.root[0], new(int))
		t.root[1], t.draining = t.root[0], true
		t.buildRoot()
	}
}

// sample gathers about one item of each full leaf under a node. owed is how many it has passed since the last.
func (t *Tree[T]) sample(at ref, owed *int) {
	if !at.isLeaf() {
		for used := t.nodes[at].used; used != 0; used &= used - 1 {
			t.sample(t.nodes[at].children[bits.TrailingZeros8(used)], owed)
		}
		return
	}
	l := &t.leaves[at.leaf()]
	*owed += int(l.count)
	if *owed >= leafFill && l.count > 0 {
		*owed -= leafFill
		l.count--
		t.scratch = append(t.scratch, entry[T]{l.box(int(l.count)), l.slots[l.count], l.items[l.count]})
		clear(l.items[l.count : l.count+1])
		t.markLoose(at.leaf())
	}
}

// drain moves about so many items from the old tree to the new, a leaf at a time.
func (t *Tree[T]) drain(items int) {
	for ; t.draining && items > 0; items-- {
		at := t.root[1]
		for !at.isLeaf() && t.nodes[at].used != 0 {
			at = t.nodes[at].children[bits.TrailingZeros8(t.nodes[at].used)]
		}
		if at == t.root[1] {
			t.freeNodes, t.draining = append(t.freeNodes, int32(at)), false
			return
		}
		t.unlink(at)
		t.gather(at)
		var entries [leafSize]entry[T] // attach may need the scratch list
		n := copy(entries[:], t.scratch)
		clear(t.scratch)
		t.scratch, t.count, items = t.scratch[:0], t.count-n, items-n
		for i := range entries[:n] {
			t.attach(entries[i].slot, &entries[i].box, entries[i].item)
		}
	}
}

func (t *Tree[T]) unlink(at ref) {
	var from place
	if at.isLeaf() {
		from = t.leaves[at.leaf()].place
	} else {
		from = t.nodes[at].place
	}
	t.nodes[from.parent].used &^= 1 << from.child
	t.publish(from, geom.EmptyBox())
}
