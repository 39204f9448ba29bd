//go:build cgo

package render

import (
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

const cameraJob = -1

// A jobList is a frame's culling: a job for each light that has maps, and one for the camera.
type jobList struct {
	list        []cull.Job
	lights      []int // by job, or cameraJob
	views       []cull.View
	maps        int
	prepareMain func()

	uploaded bool // the GPU has the scene as it is in this frame
}

func (j *jobList) fill(plan *shadow.Plan, cache *shadow.Cache, changed []geom.Box, camera *scene.Camera, f *Frame) {
	j.list, j.lights = slices.Grow(j.list[:0], len(plan.Lights)+1), slices.Grow(j.lights[:0], len(plan.Lights)+1)
	j.views, j.uploaded = slices.Grow(j.views[:0], cap(plan.Views)+1), false
	cache.Begin()
	for light := range plan.Lights {
		maps, first := plan.Lights[light].Views, len(j.views)
		if len(maps) == 0 || f.View.ofOneLight() && light != f.Light {
			continue
		}
		for i := range maps {
			still, moving := cache.Volumes(&maps[i], changed)
			j.views = append(j.views, cull.View{Still: still, Moving: moving})
		}
		j.list, j.lights = append(j.list, cull.Job{Views: j.views[first:]}), append(j.lights, light)
	}
	j.maps = len(j.views)
	j.views = append(j.views, cull.View{Still: plan.Frustum[:], Moving: plan.Frustum[:], Camera: camera})
	// The camera's job is a long one, so it goes first among those that the workers take.
	place := min(1, len(j.list))
	j.list = slices.Insert(j.list, place, cull.Job{Views: j.views[j.maps:], Prepare: j.prepareMain})
	j.lights = slices.Insert(j.lights, place, cameraJob)
}

// A sink is the renderer as the culler sees it.
type sink Renderer

func (s *sink) Posed(first int, matrices []geom.Affine) {
	if r := (*Renderer)(s); r.upload() {
		r.palette.write(first, matrices)
	}
}

func (s *sink) Culled(job int, result *cull.Result) {
	r := (*Renderer)(s)
	if !r.upload() {
		return
	}
	light := r.jobs.lights[job]
	if r.frame.View >= Octree {
		r.debug.note(r, light, result)
	}
	if light == cameraJob {
		r.main.seen = result
	} else {
		r.submitter.fail(r.shadows.draw(&r.submitter, r.plan.Lights[light].Views, result, &r.stats))
	}
}

// upload sends what has changed in the scene, and reports whether the frame can go on.
// It waits for the first result, so that the workers cull meanwhile.
func (r *Renderer) upload() bool {
	s := &r.submitter
	if !r.jobs.uploaded {
		r.jobs.uploaded = true
		w := r.scene.Internal()
		s.fail(s.begin(w, &r.frame))
		s.fail(r.transforms.follow(&w.Table))
		s.fail(r.palette.reserve(w.PaletteSize))
		s.fail(r.shadows.begin(r.frame.Quality.atlasSize(), r.jobs.maps > 0))
	}
	return s.err == nil
}
