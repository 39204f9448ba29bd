package drawlist

import (
	"cmp"
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/world"
)

// order parts what the camera sees into opaque instances, by id, and blended ones, from back to front.
// Of two coplanar surfaces the later shows, so the order must not depend on the index's history.
func (b *batcher) order(found cull.Found) (opaque, blended []uint32) {
	n := len(found.Still) + len(found.Moving)
	ids, spare := b.scratch.Take(b.worker, n), b.scratch.Take(b.worker, n)
	copy(ids[copy(ids, found.Still):], found.Moving)
	radixSort(ids, spare)

	t := b.table
	opaque, blended = ids[:0], spare[:0]
	for _, id := range ids {
		if t.Keys[id]&world.Blended != 0 {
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

func radixSort(ids, spare []uint32) {
	const digit = 11
	const _ = uint(1<<(2*digit) - world.MaxInstances) // two digits are enough
	for shift := 0; shift < 2*digit; shift += digit {
		var next [1 << digit]uint32
		for _, id := range ids {
			next[id>>shift%(1<<digit)]++
		}
		var total uint32
		for i, count := range &next {
			next[i], total = total, total+count
		}
		for _, id := range ids {
			place := &next[id>>shift%(1<<digit)]
			spare[*place] = id
			*place++
		}
		ids, spare = spare, ids
	}
}
