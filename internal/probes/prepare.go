package probes

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
)

// Bounces is how many surfaces light may meet before the one that is seen.
const Bounces = 4

// A closure lists the surfels that some probes need: those that they link to, those that those link to, and so on.
// The lists only grow, so what has been worked out for the first part of each stays right.
type closure struct {
	needed   []uint8 // by surfel: a bit for each bounce that lists it
	bounces  [Bounces]worklist
	all      worklist
	untraced []*surfel
	round    []*probe // those that are ready once nothing is untraced
	probes   int      // that it is of
}

// A worklist has three parts, in order: those whose light is known, those whose own needs are all traced, and the rest.
type worklist struct {
	ids              []uint32
	solved, complete int
}

func (w *worklist) reset() { *w = worklist{ids: w.ids[:0]} }

// require lists a surfel for a bounce, with all that it needs in turn.
func (c *closure) require(surfels []*surfel, id uint32, bounce int) {
	if c.needed[id] == 0 {
		c.all.ids = append(c.all.ids, id)
	}
	c.needed[id] |= 1 << bounce
	c.bounces[bounce].ids = append(c.bounces[bounce].ids, id)
	if s := surfels[id]; s.traced {
		c.follow(surfels, &s.gather, bounce+1)
	} else if !s.queued {
		s.queued, c.untraced = true, append(c.untraced, s)
	}
}

// follow requires what a gather links to.
func (c *closure) follow(surfels []*surfel, g *gather, bounce int) {
	if bounce == Bounces {
		return
	}
	for _, l := range g.surfelLinks() {
		if c.needed[l.to]&(1<<bounce) == 0 {
			c.require(surfels, l.to, bounce)
		}
	}
}

// commit ends a round.
func (c *closure) commit() {
	c.all.complete = len(c.all.ids)
	for i := range c.bounces {
		c.bounces[i].complete = len(c.bounces[i].ids)
	}
	for _, p := range c.round {
		p.ready = true
	}
	clear(c.round)
	c.round = c.round[:0]
}

// restart empties the closure. What has been traced is kept, so filling it again is quick.
func (f *Field) restart() {
	c := &f.closure
	for _, s := range c.untraced {
		s.queued = false
	}
	for _, p := range f.selector.probes {
		p.active, p.ready = false, false
	}
	clear(c.needed)
	c.untraced, c.round, c.probes = c.untraced[:0], c.round[:0], 0
	c.all.reset()
	for i := range c.bounces {
		c.bounces[i].reset()
	}
	f.meter.active, f.solver.marked = false, 0
	f.listPending()
}

// listPending lists the wanted probes that no round has taken. The coarsest are last, to be taken first.
func (f *Field) listPending() {
	f.pending = f.pending[:0]
	for _, p := range f.selector.wantedProbes {
		if !p.active {
			f.pending = append(f.pending, p)
		}
	}
	if f.lazy {
		slices.SortFunc(f.pending, func(a, b *probe) int { return int(a.key.level - b.key.level) })
	}
}

// step traces up to about so many rays, on so many goroutines, and reports whether there was anything to do.
func (f *Field) step(ctx context.Context, rays, workers int) (worked bool, err error) {
	const raysPerSurfel = 64
	c := &f.closure
	if len(c.untraced) > 0 {
		return true, f.traceSurfels(ctx, min(len(c.untraced), rays/raysPerSurfel), workers)
	}
	c.commit()
	if !f.meter.active {
		f.meter.activate(c, f.patches.surfels)
		return true, nil
	}
	// A probe that is already traced costs next to nothing.
	first := len(f.pending)
	for left := rays; first > 0 && left > 0; left -= rayCount / 64 {
		first--
		if !f.pending[first].traced {
			left -= rayCount
		}
	}
	c.round, f.pending = append(c.round, f.pending[first:]...), f.pending[:first]
	untraced := f.untraced[:0]
	for _, p := range c.round {
		if !p.traced {
			untraced = append(untraced, p)
		}
	}
	f.untraced, f.traced = untraced, f.traced+len(untraced)
	if len(untraced) > 0 {
		if err := f.share(ctx, len(untraced), workers,
			func(t *tracer, i int) { t.traceProbe(untraced[i]) }); err != nil {
			return false, err
		}
	}
	for _, p := range c.round {
		p.active, c.probes = true, c.probes+1
		c.follow(f.patches.surfels, &p.gather, 0)
	}
	return len(c.round) > 0, nil
}

func (f *Field) traceSurfels(ctx context.Context, count, workers int) error {
	c := &f.closure
	batch := slices.Clone(c.untraced[len(c.untraced)-count:])
	c.untraced = c.untraced[:len(c.untraced)-count]
	if err := f.share(ctx, count, workers, func(t *tracer, i int) { t.traceSurfel(batch[i]) }); err != nil {
		return err
	}
	for _, s := range batch {
		s.queued = false
		for bounce := range Bounces {
			if c.needed[s.id]&(1<<bounce) != 0 {
				c.follow(f.patches.surfels, &s.gather, bounce+1)
			}
		}
	}
	return nil
}

// share does some tasks on several goroutines, each with a tracer of its own.
func (f *Field) share(ctx context.Context, count, workers int, do func(t *tracer, task int)) error {
	var next atomic.Int64
	f.reserveTracers(workers)
	err := jobs.For(ctx, min(workers, count), func(worker int) {
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			do(f.tracers[worker], i)
		}
	})
	f.closure.needed = cpu.Extend(f.closure.needed, len(f.patches.surfels))
	return err
}

func (f *Field) reserveTracers(count int) {
	for len(f.tracers) < count {
		f.tracers = append(f.tracers, newTracer(&f.geometry, &f.patches))
	}
}
