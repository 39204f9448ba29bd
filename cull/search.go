package cull

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/world"
)

// What each worker keeps in its own cache. Larger needs are met from the arenas' shared blocks.
const ownHits, ownIDs, ownViews = 4096, 32768, 512

// A searcher queries the indices for the views of a job.
type searcher struct {
	tracker    *tracker
	collectors []*collector // by worker
	ids        jobs.Arena[uint32]
	views      jobs.Arena[Found]
}

// A collector gathers what an index reports to one worker.
type collector struct {
	worker int
	arena  *jobs.Arena[uint32]
	visit  func(id uint32) bool // adds a hit; it is made once so that a query does not allocate
	hits   []uint32
	count  int
	own    [ownHits]uint32
}

func (s *searcher) init(workers int) {
	for i := range workers {
		c := &collector{worker: i, arena: &s.ids}
		c.visit = func(id uint32) bool {
			if c.count == len(c.hits) {
				c.grow()
			}
			c.hits[c.count] = id
			c.count++
			return true
		}
		s.collectors = append(s.collectors, c)
	}
}

func (s *searcher) reset(t *tracker) {
	s.tracker = t
	s.ids.Reset(len(s.collectors), ownIDs)
	s.views.Reset(len(s.collectors), ownViews)
}

func (s *searcher) search(worker int, views []View) []Found {
	c, table := s.collectors[worker], s.tracker.table
	for i := range views {
		cpu.Prefetch(views[i].Planes)
	}
	found := s.views.Take(worker, len(views))
	for i := range views {
		v, f := &views[i], Found{}
		if !v.NoStill {
			planes := v.Planes
			if v.StillPlanes != nil {
				planes = v.StillPlanes
			}
			c.query(s.tracker.still, planes)
			f.Still = c.keep(table, v.Casters)
		}
		c.query(s.tracker.moving, v.Planes)
		c.dropOutside(table, v.Planes)
		f.Moving = c.keep(table, v.Casters)
		found[i] = f
	}
	return found
}

func (c *collector) query(index Index, planes []geom.Plane) {
	c.hits, c.count = c.own[:], 0
	index.CullConvex(planes, c.visit)
	c.hits = c.hits[:c.count]
}

func (c *collector) grow() {
	c.hits = append(c.arena.Take(c.worker, 4*c.count)[:0], c.hits...)[:4*c.count]
}

// dropOutside tests moving instances exactly, since their boxes in the index are padded.
func (c *collector) dropOutside(t *world.Table, planes []geom.Plane) {
	// Another core may have just written these, so ask for them all before waiting for the first.
	cpu.PrefetchEach(t.Bounds, c.hits)
	cpu.PrefetchEach(t.Stamps, c.hits)
	kept := c.hits[:0]
	for _, id := range c.hits {
		if !t.Bounds[id].Outside(planes) {
			kept = append(kept, id)
		}
	}
	c.hits = kept
}

// keep returns the hits, or only those that cast, in memory that lasts for the frame.
func (c *collector) keep(t *world.Table, casters bool) []uint32 {
	kept := c.hits
	if cap(kept) == ownHits {
		kept = c.arena.Take(c.worker, len(c.hits))
	}
	if !casters {
		return kept[:copy(kept, c.hits)]
	}
	n, keys := 0, t.Keys
	for _, id := range c.hits {
		if keys[id]&world.NoCast == 0 {
			kept[n] = id
			n++
		}
	}
	return kept[:n]
}
