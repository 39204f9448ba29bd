package cull

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
)

// A View is a convex volume to cull.
type View struct {
	Planes  []geom.Plane // with none, everything is inside
	Casters bool         // leaves out what casts no shadow

	// A shadow map that is kept from frame to frame needs its still casters from a wider
	// volume when it is drawn, and then not at all.
	StillPlanes []geom.Plane // if not nil, take the place of Planes for still instances
	NoStill     bool         // leaves the still instances out
}

// A Job is what one goroutine culls in one go, such as the maps of one light.
type Job struct {
	Views []View
	// Then, if set, goes on with the result on the same goroutine, before it is sent.
	Then Stage
}

// A Stage is further work on a result, such as sorting it into draw calls.
type Stage interface {
	// Process may reorder and overwrite the result's ids. It is called for several results at once.
	// worker is below the greater of GOMAXPROCS and 2, and no two calls at once have the same.
	Process(worker int, r *Result)
}

// A Result is what a job found. It is valid until the next Start.
type Result struct {
	Job   int     // its index
	Views []Found // one for each of the job's

	err error
}

// Found holds the ids of the instances whose boxes are not [geom.Box.Outside] a view, in no
// particular order. Each part of an actor has its own. [scene.Scene.Owner] gives their handles.
type Found struct{ Still, Moving []uint32 }

var errRunning = errors.New("the culler has been started; call Wait first")

// A pipeline runs the jobs of one Start.
type pipeline struct {
	pool      *jobs.Pool
	task      jobs.Task
	searcher  searcher
	jobs      []Job
	results   []Result
	channel   chan *Result // it has room for them all, so that no worker ever waits to send
	abandoned atomic.Bool

	_        [128]byte // the rest is the caller's alone
	ctx      context.Context
	running  bool
	expected int // results that have not been received
	current  *Result
	err      error
}

func (p *pipeline) init(pool *jobs.Pool) {
	p.pool, p.task.Run = pool, p.run
	p.searcher.init(pool.Size())
}

// Start sets the workers on some jobs, and keeps the first for this goroutine. Take the results
// with [Culler.Next], and always finish with [Culler.Wait], which reports any error. Until then
// neither the jobs nor the scene may change. It fails if instances have changed since Advance.
func (c *Culler) Start(ctx context.Context, list []Job) {
	p := &c.pipeline
	switch {
	case p.running:
		p.fail(errRunning)
	case c.scene == nil:
		p.err = errors.New("there is no advanced scene to cull")
	case c.tracker.behind():
		p.err = errors.New("the scene has changed since the culler advanced it; call Advance again")
	case c.borrowed:
		if p.err = c.wake(ctx, list); p.err != nil {
			c.scene = nil
			return
		}
		fallthrough
	default:
		p.start(ctx, c.tracker, list)
	}
}

func (p *pipeline) start(ctx context.Context, t *tracker, list []Job) {
	if cap(p.channel) < len(list) {
		p.channel = make(chan *Result, 2*len(list))
	}
	p.jobs, p.results = list, cpu.Extend(p.results, cap(p.channel))
	p.ctx, p.running, p.expected, p.err = ctx, true, len(list), nil
	p.abandoned.Store(false)
	p.searcher.reset(t)
	p.pool.Start(&p.task, len(list))
}

// run does one job, on any goroutine.
func (p *pipeline) run(index int, w *jobs.Worker) {
	job, r := &p.jobs[index], &p.results[index]
	*r = Result{Job: index}
	defer func() {
		r.err = jobs.Recovered(recover())
		p.channel <- r
	}()
	if p.abandoned.Load() {
		return
	}
	r.Views = p.searcher.search(w.Index, job.Views)
	if job.Then != nil {
		job.Then.Process(w.Index, r)
	}
}

// Next waits for another result, and reports whether there is one. Results come in any order.
// It returns false early if the context is cancelled or a job panics.
func (c *Culler) Next() bool {
	p := &c.pipeline
	p.current = nil
	if p.running && p.err == nil {
		p.fail(context.Cause(p.ctx))
	}
	if p.expected == 0 || p.err != nil {
		return false
	}
	if r := p.receive(); p.err == nil {
		p.current = r
	}
	return p.current != nil
}

// Result returns the result that Next found.
func (c *Culler) Result() *Result { return c.pipeline.current }

// receive takes a result from the channel. While there is none it does jobs itself, and only
// when all have been taken does it wait.
func (p *pipeline) receive() *Result {
	arrived := func() bool { return len(p.channel) > 0 }
	for p.pool.Owes() || !arrived() {
		if !p.pool.Help() {
			p.pool.Caller().Spin(arrived)
			break
		}
	}
	r := <-p.channel
	p.expected--
	p.fail(r.err)
	return r
}

// fail keeps the first error, and has the workers skip the jobs that are left.
func (p *pipeline) fail(err error) {
	if err != nil && p.err == nil {
		p.err = err
		p.abandoned.Store(true)
	}
}

// Wait skips any jobs that are left, waits for those that are under way, and returns what went
// wrong since Start. After a cancellation or a panic, the next Advance starts afresh.
func (c *Culler) Wait() error {
	p := &c.pipeline
	if p.running {
		if p.expected > 0 {
			p.abandoned.Store(true)
		}
		for p.expected > 0 {
			p.receive()
		}
		p.fail(p.pool.Wait())
		if p.err != nil {
			c.scene = nil
		}
		if !c.borrowed {
			p.pool.End()
		}
	}
	err := p.err
	p.ctx, p.running, p.current, p.err = nil, false, nil, nil
	return err
}
