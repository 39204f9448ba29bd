package cull

import (
	"context"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// Cull calls use once for each view, with the instances and actors whose boxes are not
// [geom.Box.Outside] it. The calls are on this goroutine, in the order that the answers come
// back. found is in no particular order, and is valid until use returns, which must not
// change the scene. [scene.Scene.SurfacesOf] says what a handle is made of.
//
// It fails if instances have changed since Advance.
// A cancelled context or a panic skips the views that are left and gives an error. The next
// Advance then starts afresh.
func (c *Culler) Cull(ctx context.Context, views []View, use func(view int, found []scene.Handle)) error {
	h := &c.handles
	h.jobs = h.jobs[:0]
	for i := range views {
		h.jobs = append(h.jobs, Job{Views: views[i : i+1]})
	}
	c.Start(ctx, h.jobs)
	c.deliver(use)
	return c.Wait()
}

func (c *Culler) deliver(use func(view int, found []scene.Handle)) {
	defer func() { c.pipeline.fail(jobs.Recovered(recover())) }()
	for c.Next() {
		r := c.Result()
		use(r.Job, c.handles.owners(c.scene, c.tracker.table, r.Views[0]))
	}
}

// A handleFinder turns ids into handles.
type handleFinder struct {
	jobs   []Job
	found  []scene.Handle
	actors map[scene.Handle]bool // those in found, since each has several parts
}

func (h *handleFinder) owners(s *scene.Scene, t *world.Table, f Found) []scene.Handle {
	if h.actors == nil {
		h.actors = map[scene.Handle]bool{}
	}
	h.found = h.found[:0]
	clear(h.actors)
	for _, ids := range [2][]uint32{f.Still, f.Moving} {
		for _, id := range ids {
			handle := s.Owner(id)
			if t.Keys[id]&world.OfActor != 0 {
				if h.actors[handle] {
					continue
				}
				h.actors[handle] = true
			}
			h.found = append(h.found, handle)
		}
	}
	return h.found
}
