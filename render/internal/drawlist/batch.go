package drawlist

import (
	"math/bits"

	"github.com/shadowpass/shadowpass/internal/world"
)

// A batcher fills one list.
type batcher struct {
	*Builder
	worker  int
	list    List
	flags   world.Key // of all its instances together
	pending []Draw    // those that are being refined
}

func instance(id uint32, key world.Key) Instance {
	return Instance{ID: id, Data: uint32(key&(world.NoReceive|world.Animated)>>1 | key&world.NoCast<<23)}
}

// extend adds n instances to the list, and returns where they start.
func (b *batcher) extend(n int) (first uint32) {
	first = uint32(len(b.list.Instances))
	b.list.Instances = withRoom(&b.instances, b.worker, b.list.Instances, n)[:int(first)+n]
	return first
}

// group adds instances with a draw for each batch among them. It is a counting sort, so batches
// come in the order that they first appear, and the order within each is kept.
func (b *batcher) group(ids []uint32) []Draw {
	if len(ids) == 0 {
		return nil
	}
	t := b.newTally(len(ids))
	all, keys, flags := b.table.Keys, t.keys[:len(ids)], b.flags
	for i, id := range ids {
		key := all[id]
		keys[i], flags = uint32(key), flags|key
	}
	b.flags = flags
	t.count()
	draws, next := b.draws.Take(b.worker, len(t.used)), b.extend(len(ids))
	for i, slot := range t.used {
		draws[i] = Draw{Batch: t.batch(slot), First: next, Count: t.counts[slot]}
		t.counts[slot], next = next, next+t.counts[slot]
	}
	out, counts := b.list.Instances, t.counts
	for i, id := range ids {
		key := world.Key(keys[i])
		place := counts[key.Batch()]
		counts[key.Batch()] = place + 1
		out[place] = instance(id, key)
	}
	return draws
}

// keepOrder adds instances with a draw for each.
func (b *batcher) keepOrder(ids []uint32) []Draw {
	draws, first := b.draws.Take(b.worker, len(ids)), b.extend(len(ids))
	for i, id := range ids {
		key, place := b.table.Keys[id], first+uint32(i)
		draws[i], b.list.Instances[place] = Draw{Batch: key.Batch(), First: place, Count: 1}, instance(id, key)
		b.flags |= key
	}
	return draws
}

// withLODs gives each instance of some draws its level, or its pieces.
func (b *batcher) withLODs(draws []Draw, v *viewpoint) []Draw {
	if !b.choices {
		return draws
	}
	b.pending = b.draws.Take(b.worker, 2*len(draws))[:0]
	for _, d := range draws {
		b.refine(d, v)
	}
	return b.pending
}

// A tally counts the instances of one list by batch. With few batches in the scene, each has a slot of its
// own. With many, the slots are a hash table that is only as large as the list needs, since an array
// by batch would cost every worker memory for every mesh.
type tally struct {
	keys    []uint32 // by instance; count puts the slot in the place of the batch
	counts  []uint32 // by slot
	batches []uint32 // by slot; nil if a batch is its own slot
	used    []uint32 // the slots, in the order that they were taken
}

func (b *batcher) newTally(instances int) (t tally) {
	slots, most := b.batches, min(instances, b.batches)+1
	if slots > max(4*instances, 1024) {
		slots = 1 << bits.Len(uint(2*instances-1)) // so that at most half of them fill
		t.batches = b.scratch.Take(b.worker, slots)
	}
	memory := b.scratch.Take(b.worker, slots+most+instances)
	t.counts, t.used, t.keys = memory[:slots], memory[slots:][:0:most], memory[slots+most:]
	clear(t.counts)
	return t
}

func (t *tally) count() {
	counts, used, n := t.counts, t.used[:cap(t.used)], 0
	for i, key := range t.keys {
		slot := world.Key(key).Batch()
		if t.batches != nil {
			slot = t.find(slot)
			t.keys[i] = uint32(world.BatchKey(slot) | world.Key(key)&(world.BatchKey(1)-1))
		}
		// A branch on whether the slot is new would often be mispredicted.
		count := counts[slot]
		used[n], counts[slot] = slot, count+1
		n += int((count - 1) >> 31)
	}
	t.used = used[:n]
}

// find returns the slot that a batch has, or else a free one for it.
func (t *tally) find(batch uint32) (slot uint32) {
	const golden = 0x9e3779b9 // 2³² over the golden ratio spreads evenly spaced numbers well
	size := uint32(len(t.counts))
	slot, _ = bits.Mul32(batch*golden, size)
	for t.counts[slot] != 0 && t.batches[slot] != batch {
		slot = (slot + 1) & (size - 1)
	}
	t.batches[slot] = batch
	return slot
}

func (t *tally) batch(slot uint32) uint32 {
	if t.batches == nil {
		return slot
	}
	return t.batches[slot]
}
