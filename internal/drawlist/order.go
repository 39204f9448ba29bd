package drawlist

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/shadowpass/shadowpass/internal/world"
)

// order parts what the camera sees into opaque instances, by id, and blended ones, from back to front.
// Of two coplanar surfaces the later shows, so the order must not depend on the index's history.
func (b *batcher) order(n int) (opaque, blended []uint32) {
	ids, t := b.sorted(b.scratch.Take(b.worker, n)), b.table
	opaque, blended = ids[:0], b.scratch.Take(b.worker, n)[:0]
	keys := t.Keys
	for _, id := range ids {
		if keys[id]&world.Blended != 0 {
			blended = append(blended, id)
		} else {
			opaque = append(opaque, id)
		}
	}
	back := b.camera.Transform.Axis(2)
	slices.SortFunc(blended, func(i, j uint32) int {
		return cmp.Or(cmp.Compare(t.Bounds[i].Center().Dot(back), t.Bounds[j].Center().Dot(back)), cmp.Compare(i, j))
	})
	return opaque, blended
}

// sorted lists the ids once each and in rising order, by setting a bit for each and reading the bits back.
func (b *batcher) sorted(dst []uint32) []uint32 {
	marks := b.scratch.Take(b.worker, len(b.table.Keys)/32+1)
	clear(marks)
	for _, ids := range b.seen {
		for _, id := range ids {
			marks[id/32] |= 1 << (id % 32)
		}
	}
	n := 0
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			dst[n] = uint32(32*i + bits.TrailingZeros32(word))
			n++
		}
	}
	return dst[:n]
}
