package jobs

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// spinTime is how long a goroutine that has run out of work watches for more before it sleeps.
// Waking a thread takes about as long as a dozen jobs.
const spinTime = 300 * time.Microsecond

const unlimited = math.MaxInt

// A Worker is one goroutine of a pool.
type Worker struct {
	// Index is 0 for the caller. Use it to pick working memory.
	Index int

	pool     *Pool
	wake     chan struct{}
	entries  []Entry
	reserved bool // job 0 waits for it

	_      cacheLine
	run    run
	asleep atomic.Bool
	_      cacheLine
}

// A run is the jobs that a worker has left: the first in the low half, and the end in the high half.
type run struct{ state atomic.Uint64 }

func (r *run) set(first, end int) { r.state.Store(uint64(end)<<32 | uint64(first)) }

func (r *run) empty() bool {
	s := r.state.Load()
	return uint32(s) >= uint32(s>>32)
}

// take removes the first job or, for a thief, the last.
func (r *run) take(thief bool) (job int, ok bool) {
	for {
		s := r.state.Load()
		first, end := uint32(s), uint32(s>>32)
		switch {
		case first >= end:
			return 0, false
		case thief && r.state.CompareAndSwap(s, s-1<<32):
			return int(end - 1), true
		case !thief && r.state.CompareAndSwap(s, s+1):
			return int(first), true
		}
	}
}

// serve is the life of a helper.
func (w *Worker) serve() {
	p := w.pool
	hasSpare := func() bool { return p.spare != nil && w.Index <= int(p.helpers.Load()) && p.spare.Waiting() }
	for !p.closed.Load() {
		if hasSpare() && p.spare.Take(w) {
			continue
		}
		if !w.work(unlimited) {
			w.await(func() bool { return !w.run.empty() || hasSpare() || p.closed.Load() })
		}
	}
}

func (w *Worker) next() (job int, ok bool) {
	if w.reserved {
		w.reserved = false
		return 0, true
	}
	p := w.pool
	job, ok = w.run.take(false)
	if sharers := int(p.sharers.Load()); w.Index < sharers && w.Index <= int(p.helpers.Load()) {
		for i := 1; i < sharers && !ok; i++ {
			job, ok = p.workers[(w.Index+i)%sharers].run.take(true)
		}
	}
	return job, ok
}

// work does up to so many jobs, and reports whether it did any. It reports them all at once at
// the end, since the count is on a line that every worker writes.
func (w *Worker) work(most int) bool {
	job, ok := w.next()
	if !ok {
		return false
	}
	p, done := w.pool, 0
	first := p.Now()
	last := first
	for ok {
		w.do(job)
		done++
		if p.numbered {
			last = w.Record(p.tag, job, last)
			for w.Index > 0 && p.spare != nil && p.spare.Take(w) {
				last = p.Now()
			}
		}
		if ok = done < most; ok {
			job, ok = w.next()
		}
	}
	switch {
	case p.numbered:
	case w.Index > 0:
		last = w.Record(p.tag, NoJob, first)
	default:
		last = p.Now()
	}
	p.took.Add(int64(last - first))
	if p.left.Add(int32(-done)) == 0 {
		p.Caller().wakeUp()
	}
	return true
}

func (w *Worker) do(job int) {
	p := w.pool
	defer func() {
		if err := Recovered(recover()); err != nil {
			p.failure.CompareAndSwap(nil, new(err))
		}
	}()
	if p.numbered || p.failure.Load() == nil {
		p.task.Run(job, w)
	}
}

// Spin watches a condition for a short while, and reports whether it came true.
func (w *Worker) Spin(ready func() bool) bool {
	const pausesPerReading = 32 // of the clock
	p := w.pool
	for start := p.clock.Now(); p.spin && p.clock.Now()-start < spinTime; {
		for range pausesPerReading {
			if ready() {
				return true
			}
			pause()
		}
	}
	return ready()
}

// await returns when a condition holds. Whoever makes it true must then rouse the worker.
func (w *Worker) await(ready func() bool) {
	if ready() || w.Spin(ready) {
		return
	}
	w.asleep.Store(true)
	for !ready() {
		<-w.wake
	}
	w.asleep.Store(false)
}

func (w *Worker) wakeUp() {
	if w.asleep.Load() {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// A Fault is what a job panics with to fail a frame with a plain message, and no stack trace.
type Fault string

// Recovered turns the result of recover into an error, or nil.
func Recovered(cause any) error {
	switch cause := cause.(type) {
	case nil:
		return nil
	case Fault:
		return errors.New(string(cause))
	default:
		return fmt.Errorf("panic in a frame's job: %v\n%s", cause, debug.Stack())
	}
}
