// Package jobs shares numbered jobs among a frame's goroutines, and keeps a timeline of what each did.
//
// A frame lasts about a millisecond, and a cache line takes up to a quarter of a microsecond to
// cross between cores. So what matters most is that data stays with the core that had it in the frame
// before. Each worker is dealt the same run of a task's jobs every time, and takes them from the front.
// Only when its own have run out does it steal, from the back of another's run:
//
//	jobs      0 1 2 3 4 5 6 7 | 8 9 10 11 12 13 14 15
//	caller    ──────────────▶               ◀───────── steals
//	worker                      ───────────▶
//
// An idle worker watches only its own run, so waiting causes no traffic.
package jobs

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// worthSharing is the least work for which a task pays for the crossings that sharing it causes.
const worthSharing = 40 * time.Microsecond

// A Task is one kind of job. Keep it from frame to frame: it remembers whether it is worth sharing.
type Task struct {
	Run   func(job int, w *Worker)
	cheap bool
}

// Spare work arises while jobs run, and any worker may take a piece of it before its next job.
type Spare interface {
	// Waiting reports whether there may be a piece.
	Waiting() bool
	// Take does one, and reports whether there was one.
	Take(w *Worker) bool
}

// A Pool is the caller's goroutine and its helpers. Only the caller may use its methods.
type Pool struct {
	// Tag labels the tasks that are started from now on.
	Tag Tag
	// Forced shares every task and forbids stealing, so that in a test every worker takes part.
	Forced bool

	_       cacheLine
	workers []*Worker // the first is the caller
	spare   Spare
	clock   cpu.Clock
	spin    bool // there is a core for each worker
	group   sync.WaitGroup
	closed  atomic.Bool
	helpers atomic.Int32 // how many take part in this frame

	_     cacheLine
	start time.Duration
	tuner tuner

	_        cacheLine
	task     *Task
	tag      Tag
	numbered bool         // each job gets an entry in the timeline
	sharers  atomic.Int32 // how many workers may steal from each other
	failure  atomic.Pointer[error]

	_    cacheLine
	left atomic.Int32 // jobs that have not finished
	took atomic.Int64
}

// A cacheLine keeps fields that different cores write apart. CPUs fetch lines in pairs.
type cacheLine [128]byte

// New starts a helper for each further core, and at least one. They sleep between frames. spare may be nil.
func New(spare Spare) *Pool {
	cores := runtime.GOMAXPROCS(0)
	p := &Pool{spare: spare, clock: cpu.NewClock(), spin: cores > 1 && cores <= runtime.NumCPU()}
	for i := range max(cores, 2) {
		p.workers = append(p.workers, &Worker{
			Index: i, pool: p, wake: make(chan struct{}, 1), entries: make([]Entry, 0, 1024),
		})
	}
	for _, w := range p.workers[1:] {
		p.group.Go(w.serve)
	}
	return p
}

// Close stops the helpers and waits for them. It may be called more than once.
func (p *Pool) Close() {
	p.closed.Store(true)
	for _, w := range p.workers {
		w.wakeUp()
	}
	p.group.Wait()
}

// Size returns the number of workers, with the caller.
func (p *Pool) Size() int { return len(p.workers) }

// Caller returns the caller's own worker.
func (p *Pool) Caller() *Worker { return p.workers[0] }

// Begin starts a frame, in which up to so many helpers take part.
func (p *Pool) Begin(helpers int) {
	p.start = p.clock.Now()
	helpers = min(helpers, len(p.workers)-1)
	if !p.Forced && helpers > 0 && p.tuner.alone {
		helpers = 0
	}
	setIfChanged(&p.helpers, helpers)
	for _, w := range p.workers {
		w.entries = w.entries[:0]
	}
}

// End tells the pool that the frame is over, so that it can judge whether its helpers pay.
func (p *Pool) End() { p.tuner.observe(p.Now()) }

// setIfChanged spares the other cores' copies of a value that is the same in most frames.
func setIfChanged(to *atomic.Int32, value int) {
	if to.Load() != int32(value) {
		to.Store(int32(value))
	}
}

// Run does count jobs of a task, and returns when all have finished. If the context is
// cancelled it does none. A panic in one skips those that are left, and becomes an error.
func (p *Pool) Run(ctx context.Context, t *Task, count int) error {
	if err := context.Cause(ctx); err != nil || count == 0 {
		return err
	}
	p.deal(t, count, false)
	return p.Wait()
}

// Start is Run for a caller that has other things to do. The caller is dealt only job 0, and the
// helpers the rest. Call Help to do a job, and Wait at the end. Every job runs, even after a panic.
func (p *Pool) Start(t *Task, count int) { p.deal(t, count, true) }

func (p *Pool) deal(t *Task, count int, numbered bool) {
	p.task, p.tag, p.numbered = t, p.Tag, numbered
	p.left.Store(int32(count))
	helpers := min(int(p.helpers.Load()), count-1)
	if helpers <= 0 || t.cheap && !p.Forced {
		setIfChanged(&p.sharers, 0)
		p.Caller().run.set(0, count)
		return
	}
	setIfChanged(&p.sharers, 1+helpers)
	if p.Forced {
		p.sharers.Store(0)
	}
	own := count / (1 + helpers)
	if numbered {
		own = 1
	}
	// Job 0 of a started task is kept out of the runs, where it could be stolen.
	p.Caller().reserved = numbered
	if !numbered {
		p.Caller().run.set(0, own)
	}
	for i, w := range p.workers[1 : 1+helpers] {
		w.run.set(own+(count-own)*i/helpers, own+(count-own)*(i+1)/helpers)
		w.wakeUp()
	}
}

// Help does one job or one piece of spare work on the caller's goroutine, and reports whether there was any.
func (p *Pool) Help() bool {
	w := p.Caller()
	return w.work(1) || p.spare != nil && p.spare.Take(w)
}

// Owes reports whether the caller has yet to do job 0 of a task that is shared.
func (p *Pool) Owes() bool { return p.Caller().reserved }

// Wait helps until every job has finished, and returns the first panic as an error.
func (p *Pool) Wait() error {
	if p.task == nil {
		return nil
	}
	p.Caller().work(unlimited)
	p.Caller().await(func() bool { return p.left.Load() == 0 })
	p.task.cheap = time.Duration(p.took.Swap(0)) < worthSharing
	p.task = nil
	if err := p.failure.Swap(nil); err != nil {
		return *err
	}
	return nil
}

// WakeHelpers wakes the helpers that have gone to sleep, for spare work. Any worker may call it.
func (p *Pool) WakeHelpers() {
	for _, w := range p.workers[1 : 1+p.helpers.Load()] {
		w.wakeUp()
	}
}

// A Loan lends a pool to another stage of the frame.
type Loan struct {
	Pool     *Pool
	Portable bool // its jobs must keep to plain Go, with no vector kernels
	_        struct{}
}
