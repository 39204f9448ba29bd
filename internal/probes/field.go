package probes

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A Field is the bounced light of one scene, for any number of views. One goroutine may use it at a time.
type Field struct {
	lazy     bool // the last request was
	follower follower
	movers   []box

	// The mutex guards the rest, while a lazy field's goroutine is working.
	mutex     sync.Mutex
	geometry  geometry
	patches   patchStore
	tracers   []*tracer
	selector  selector
	last      Request // that the selection is for
	hadMovers bool
	pending   []*probe
	untraced  []*probe
	closure   closure
	kept      int // probes, by the last eviction
	traced    int // probes, ever
	lights    lightSet
	solver    solver
	openSky   probe
	meter     meter
	atlas     Atlas
	table     Table
	result    Result
	updated   time.Time

	background background
}

// New returns an empty field.
func New() *Field {
	f := &Field{result: Result{Gain: 1}}
	f.selector = selector{geometry: &f.geometry, cells: map[gridKey]*cell{}, probes: map[gridKey]*probe{}}
	f.solver.init(f)
	return f
}

// A Request says what a view needs.
type Request struct {
	Eye        geom.Affine
	Resolution Resolution
	Frustum    [6]geom.Plane
	Bounds     geom.Box                    // of the scene; if it is empty, only the exposure is found
	Occlusion  *visibility.OcclusionBuffer // if set, spares the probes that it hides
	Metered    bool                        // it wants an exposure
	// Lazy has the rays traced on a goroutine of the field's own. The update returns what is ready.
	Lazy bool
}

func (r *Request) eye() vec { return spatial.Wide(r.Eye.Position()) }

// A Result is what the shaders need. It is valid until the next update.
type Result struct {
	Atlas *Atlas
	Table *Table
	// Gain is what to multiply the picture by, to suit an interior.
	Gain float32
	// Settled says that nothing is left to trace or to fade in. Progress is about how much has been, from 0 to 1.
	Settled  bool
	Progress float32
	// Probes is how many the view uses, and Traced how many have been traced since the last update.
	Probes, Traced int
}

// Update brings the light up to date for a view of a scene that has been advanced. candidates are the instances in the
// view's frustum. After an error the field must be closed.
func (f *Field) Update(
	ctx context.Context, loan jobs.Loan, s *scene.Scene, r *Request, candidates [][]uint32,
) (*Result, error) {
	if !r.Lazy {
		f.pause()
	}
	f.lock()
	defer f.mutex.Unlock()
	f.lazy = r.Lazy
	w, now := s.World(), time.Now()
	f.follower.follow(w)
	f.result.Atlas, f.result.Table = &f.atlas, &f.table
	if !f.lazy && len(f.follower.edits) > 0 {
		change, err := f.geometry.apply(ctx, f.follower.take())
		if err != nil {
			return nil, err
		}
		f.background.since = 1
		f.invalidate(&change)
	}
	f.lights.follow(s)
	faded := false
	switch b := &f.background; {
	case b.building:
	case f.lazy && b.since == 0 && len(f.follower.edits) > 0: // there is no geometry yet
		f.meter.active = true
		if err := cmp.Or(f.prepare(ctx), f.solver.solve(ctx, loan, &w.Table)); err != nil {
			return nil, err
		}
		f.table.build(r, &f.atlas)
	default:
		f.choose(w, r, candidates)
		if err := cmp.Or(f.background.err, f.prepare(ctx), f.solver.solve(ctx, loan, &w.Table)); err != nil {
			return nil, err
		}
		faded = f.table.list(f.selector.wantedCells, now, f.lazy)
		f.table.build(r, &f.atlas)
		faded = f.expose(r, now) && faded
	}
	f.table.aim(r)
	f.report(faded)
	f.updated = now
	return &f.result, nil
}

// choose finds the probes that the view needs, if those may have changed.
func (f *Field) choose(w *world.World, r *Request, candidates [][]uint32) {
	f.listMovers(w, candidates)
	if *r != f.last || len(f.movers) > 0 || f.hadMovers {
		f.selector.choose(r, f.movers, f.lazy)
		f.last, f.hadMovers = *r, len(f.movers) > 0
		f.listPending()
	}
	f.evict()
	// Lights that change have the whole closure solved again, so it must not keep much that is no longer needed.
	if f.solver.version != f.lights.version && 2*f.closure.probes > 3*len(f.selector.wantedProbes) && !f.busy() {
		f.restart()
	}
	if r.Metered {
		f.reserveTracers(1)
		f.meter.trace(f.tracers[0], r.eye())
	}
}

func (f *Field) listMovers(w *world.World, candidates [][]uint32) {
	f.movers = f.movers[:0]
	for _, ids := range candidates {
		for _, id := range ids {
			if f.follower.known[id].Mesh == nil && !w.Bounds[id].Empty() {
				f.movers = append(f.movers, boxOf(&w.Bounds[id]))
			}
		}
	}
}

// busy reports whether there is something to trace.
func (f *Field) busy() bool {
	return len(f.pending)+len(f.closure.untraced)+len(f.closure.round) > 0 || !f.meter.active
}

// prepare traces what is missing. A lazy field does only what is quick, and leaves the rest to its goroutine.
func (f *Field) prepare(ctx context.Context) (err error) {
	if f.lazy {
		return f.prepareLazily(ctx)
	}
	for worked := true; worked && err == nil; {
		worked, err = f.step(ctx, math.MaxInt32, runtime.GOMAXPROCS(0))
	}
	return err
}

// expose finds the gain, and reports whether it has reached it. A lazy field eases it in with the light.
func (f *Field) expose(r *Request, now time.Time) (settled bool) {
	gain, known := 1.0, true
	if r.Metered {
		gain, known = f.meter.gain(&f.solver, spatial.Wide(r.Eye.Axis(2)).Scale(-1))
	}
	if !known {
		return false
	}
	stops, limit := math.Log2(gain/float64(f.result.Gain)), 4*now.Sub(f.updated).Seconds()
	if settled = !f.lazy || math.Abs(stops) <= limit; !settled {
		gain = float64(f.result.Gain) * math.Exp2(math.Copysign(limit, stops))
	}
	f.result.Gain = float32(gain)
	return settled
}

func (f *Field) report(faded bool) {
	r, wanted := &f.result, len(f.selector.wantedProbes)
	r.Settled = faded && !f.busy() && len(f.follower.edits) == 0
	r.Probes, r.Traced, f.traced = wanted, f.traced, 0
	r.Progress = 1
	if !r.Settled {
		r.Progress = 0.99 * float32(wanted-len(f.pending)) / float32(max(wanted, 1))
	}
	if !r.Settled && f.background.since == 0 {
		r.Progress = 0
	}
}
