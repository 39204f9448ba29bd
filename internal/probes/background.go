package probes

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/shadowpass/shadowpass/internal/jobs"
)

// background is the state of a lazy field's goroutine. That holds the field's mutex for about a millisecond at a time.
type background struct {
	running  bool
	building bool // it is applying edits, without the mutex, so nothing else may touch the geometry
	since    int  // the steps that it has taken since then
	err      error
	ctx      context.Context
	cancel   context.CancelFunc
	group    sync.WaitGroup
	turn     sync.Mutex // held by whoever is next for the field's
}

// prepareLazily takes the steps that need no ray, such as filling a closure again, and starts the goroutine on the
// rest.
func (f *Field) prepareLazily(ctx context.Context) error {
	b, c := &f.background, &f.closure
	for len(c.untraced) == 0 && f.busy() && !slices.ContainsFunc(f.pending, func(p *probe) bool { return !p.traced }) {
		if _, err := f.step(ctx, math.MaxInt32, 1); err != nil {
			return err
		}
	}
	if !b.running && (f.busy() || len(f.follower.edits) > 0) {
		if b.ctx == nil {
			b.ctx, b.cancel = context.WithCancel(context.Background())
		}
		b.running = true
		b.group.Go(f.work)
	}
	return nil
}

// lock takes the mutex in turn. Otherwise the goroutine would take it again before a waiting frame had woken.
func (f *Field) lock() {
	f.background.turn.Lock()
	defer f.background.turn.Unlock()
	f.mutex.Lock()
}

func (f *Field) work() {
	for more := true; more; runtime.Gosched() {
		f.lock()
		more, f.background.err = f.workOnce()
		more = more && f.background.err == nil && f.lazy
		f.background.running = more
		f.mutex.Unlock()
	}
}

func (f *Field) workOnce() (more bool, err error) {
	defer jobs.Recover(&err)
	// It leaves a core to the frames. Edits wait until a frame has chosen probes among the last ones and those have
	// been traced, or a wall that is being dragged would keep anything from ever being finished.
	const raysPerWorker, patience = 2 * rayCount, 8000
	b, workers := &f.background, max(runtime.GOMAXPROCS(0)-1, 1)
	finished := f.last != Request{} && !f.busy()
	if len(f.follower.edits) > 0 && (b.since == 0 || b.since > patience || finished) {
		edits := f.follower.take()
		b.building = true
		f.mutex.Unlock()
		change, err := f.geometry.apply(b.ctx, edits)
		f.mutex.Lock()
		b.building, b.since = false, 1
		f.invalidate(&change)
		return true, err
	}
	b.since++
	return f.step(b.ctx, workers*raysPerWorker, workers)
}

// pause has the goroutine stop after its present step, and waits for that.
func (f *Field) pause() {
	f.lock()
	f.lazy = false
	f.mutex.Unlock()
	f.background.group.Wait()
}

// Close stops a lazy field's goroutine, and waits for it.
func (f *Field) Close() {
	if b := &f.background; b.cancel != nil {
		b.cancel()
		b.group.Wait()
	}
}
