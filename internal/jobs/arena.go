package jobs

import "sync/atomic"

// An Arena is memory that the jobs of one frame take from, and that is all given back at once.
//
// Each worker has a small block of its own, which stays in its cache. What does not fit there
// comes from one shared block, with room for all that the frame before asked for. So a steady frame
// allocates nothing, whichever worker gets the largest job, and no worker keeps room for that.
type Arena[E any] struct {
	own    []ownBlock[E]
	shared []E
	used   atomic.Int64 // of shared
}

type ownBlock[E any] struct {
	items       []E
	used, asked int
	_           cacheLine
}

// Reset takes everything back. The first call gives each of so many workers a block of a size.
func (a *Arena[E]) Reset(workers, size int) {
	for len(a.own) < workers {
		a.own = append(a.own, ownBlock[E]{items: make([]E, size)})
	}
	asked := 0
	for i := range a.own {
		b := &a.own[i]
		asked += b.asked
		b.used, b.asked = 0, 0
	}
	a.used.Store(0)
	if len(a.shared) < asked+asked/2 {
		a.shared = make([]E, 3*asked)
	}
}

// Take returns n elements, which hold anything. Workers may call it at once.
func (a *Arena[E]) Take(worker, n int) []E {
	b := &a.own[worker]
	b.asked += n
	if end := b.used + n; end <= len(b.items) {
		b.used = end
		return b.items[end-n : end : end]
	}
	if end := int(a.used.Add(int64(n))); end <= len(a.shared) {
		return a.shared[end-n : end : end]
	}
	return make([]E, n)
}

// Rewind gives a worker its own block again, in an arena whose memory no job needs once it has ended.
func (a *Arena[E]) Rewind(worker int) { a.own[worker].used = 0 }
