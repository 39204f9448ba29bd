// Package cull is the core of the renderer: it finds what lies in each of many convex volumes, on all
// cores, and sends each answer over a channel while the others are still being worked out.
//
//	caller    advance ─ job 0 ─ use 0 ─ use 1 ─ … ─ use n
//	workers   (share it) └ jobs 1…n ── channel ──▶
//
// A frame has two steps. [Culler.Advance] moves the scene to a time, and brings two spatial
// indices up to date: one of the instances that are still, and one of those that move. Then
// [Culler.Start] sets the workers on some jobs, one for each light, and the caller draws each
// light's maps as its result arrives:
//
//	c.Start(ctx, jobs)
//	for c.Next() {
//		draw(c.Result())
//	}
//	err := c.Wait()
//
// Whenever no result is waiting, the caller does a job itself. So the three modes are one code
// path, with no worker, one or many. [Culler.Cull] is the same loop for a caller that only wants handles.
//
// An [Index] of your own can take the octree's place. The package needs neither cgo nor a GPU, and a
// steady frame allocates nothing.
package cull

import (
	"context"
	"errors"
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A Mode says how many goroutines share a frame. It never changes what is found.
type Mode uint8

// The modes.
const (
	Parallel  Mode = iota // one for each core; the zero value
	Pipelined             // the caller and one worker
	Serial                // only the caller
)

// String returns "parallel", "pipelined" or "serial".
func (m Mode) String() string { return [...]string{"parallel", "pipelined", "serial"}[min(m, Serial)] }

func (m Mode) helpers() int {
	return [...]int{Parallel: math.MaxInt, Pipelined: 1, Serial: 0}[min(m, Serial)]
}

// Options configure a Culler. The zero value is the fastest.
type Options struct {
	Mode     Mode
	NewIndex func() Index // the default is NewOctree
}

// A Culler keeps spatial indices of one scene at a time, and the workers that query them.
// Make one with [New]. One goroutine may call it at a time.
type Culler struct {
	pool     *jobs.Pool
	borrowed bool // it is the renderer's: so is the pool, and the scene is advanced lazily
	closed   bool
	mode     Mode
	newIndex func() Index

	scene     *scene.Scene // nil until it has been advanced, and after a failure
	world     *world.World
	scratches []rig.Scratch // by worker
	stepping  jobs.Task
	tracker   *tracker

	pipeline pipeline
	handles  handleFinder
}

// New starts the workers, which sleep between frames. [Culler.Close] stops them.
func New(o Options) *Culler {
	c := NewOn(jobs.Loan{Pool: jobs.New(nil)}, o)
	c.borrowed = false
	return c
}

// NewOn is New for the renderer, which has other work for the same goroutines. No other module can
// call it, and it is not part of the promised API.
func NewOn(loan jobs.Loan, o Options) *Culler {
	c := &Culler{
		pool: loan.Pool, borrowed: true, mode: o.Mode, newIndex: o.NewIndex,
		scratches: rig.NewScratches(loan.Pool.Size(), loan.Portable),
	}
	if c.newIndex == nil {
		c.newIndex = func() Index { return newTreeIndex(loan.Portable) }
	}
	c.stepping.Run = func(job int, w *jobs.Worker) { c.world.Step(job, &c.scratches[w.Index]) }
	c.pipeline.init(c.pool)
	return c
}

// SetMode changes the mode, from the next Advance on.
func (c *Culler) SetMode(m Mode) { c.mode = m }

// Close stops the workers and waits for them. It may be called more than once.
func (c *Culler) Close() {
	_ = c.Wait() // whoever wanted the error has had it
	c.closed, c.scene = true, nil
	if !c.borrowed {
		c.pool.Close()
	}
}

// Advance is [scene.Scene.Advance] on all the workers. It also brings the indices up to
// date, at a cost that follows what has changed. Call it after changing the scene.
func (c *Culler) Advance(ctx context.Context, s *scene.Scene, t float64) error {
	switch {
	case c.closed:
		return errors.New("the culler is closed")
	case s == nil:
		return errors.New("the scene is nil")
	case c.pipeline.running:
		return errRunning
	}
	return c.advance(ctx, s, t)
}

func (c *Culler) advance(ctx context.Context, s *scene.Scene, t float64) (err error) {
	defer func() {
		if err = errors.Join(err, jobs.Recovered(recover())); err != nil {
			c.scene = nil
		}
	}()
	c.pool.Begin(c.mode.helpers())
	if s != c.scene {
		w := s.World()
		c.scene, c.world, c.tracker = s, w, newTracker(&w.Table, c.newIndex)
	}
	if err := c.step(ctx, t); err != nil {
		return err
	}
	return c.tracker.follow(ctx, c.pool)
}

func (c *Culler) step(ctx context.Context, t float64) error {
	sizes := world.LightSizes{Sun: c.scene.SunSize, Lamp: c.scene.LampSize}
	defer c.world.End()
	return c.pool.Run(ctx, &c.stepping, c.world.Begin(t, sizes, c.borrowed))
}

// wake brings up to date the movers that a lazy advance left asleep, where some jobs will look.
func (c *Culler) wake(ctx context.Context, list []Job) error {
	for i := range list {
		for k := range list[i].Views {
			c.world.Want(list[i].Views[k].Planes) // a sleeper never counts as still
		}
	}
	count := c.world.Wake()
	if count == 0 {
		return nil
	}
	err := c.pool.Run(ctx, &c.stepping, count)
	if c.world.End(); err != nil {
		return err
	}
	return c.tracker.catchUp(ctx, c.pool, false)
}

// Bounds is [scene.Scene.Bounds] as of the last Advance, without looking at every instance.
func (c *Culler) Bounds() geom.Box {
	if c.tracker == nil {
		return geom.Box{}
	}
	bounds := c.tracker.bounds
	if c.borrowed { // and so the same, whichever movers are asleep
		bounds.Add(new(c.world.Envelope()))
	}
	return bounds
}

// Changed returns boxes that hold every still instance that came or went in the last Advance. A
// shadow map of still casters can be kept while none of them is in its volume. An instance counts
// as moving from when it changes until it has kept still for 128 frames.
func (c *Culler) Changed() []geom.Box {
	if c.tracker == nil {
		return nil
	}
	return c.tracker.changed
}

// Walk visits the nodes of the indices, if they have a method like [octree.Tree.Walk].
func (c *Culler) Walk(visit func(bounds geom.Box, depth int)) {
	if c.tracker != nil {
		walk(c.tracker.still, visit)
		walk(c.tracker.moving, visit)
	}
}
