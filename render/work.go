//go:build cgo

package render

import (
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/shadow"
)

// What a job is for, if not a light.
const cameraJob, tableJob = -1, -2

// work is a frame's jobs for the culler: one for each light that has maps, one for the camera,
// and one that fills the lighting table.
type work struct {
	jobs   []cull.Job
	lights []int // by job: the number of its light, cameraJob or tableJob
	views  []cull.View
	maps   int
}

func (w *work) reset(plan *shadow.Plan) {
	w.jobs = slices.Grow(w.jobs[:0], len(plan.Lights)+2)
	w.lights = slices.Grow(w.lights[:0], len(plan.Lights)+2)
	w.views, w.maps = slices.Grow(w.views[:0], cap(plan.Views)), 0
}

// addLight adds the job of a light, which looks only for the casters that the cache lacks.
func (w *work) addLight(maps []shadow.View, cache *mapcache.Cache, changed []geom.Box, then cull.Stage) {
	first := len(w.views)
	for i := range maps {
		w.views = append(w.views, cache.Search(&maps[i], changed))
	}
	w.maps += len(maps)
	w.jobs, w.lights = append(w.jobs, cull.Job{Views: w.views[first:], Then: then}), append(w.lights, maps[0].Light)
}

// addPicture adds the other two jobs. They are long ones, so they go first among those that the
// workers take. The GL thread keeps the first light.
func (w *work) addPicture(camera, table cull.Stage) {
	place := min(1, len(w.jobs))
	w.jobs = slices.Insert(w.jobs, place, cull.Job{Then: camera}, cull.Job{Then: table})
	w.lights = slices.Insert(w.lights, place, cameraJob, tableJob)
}

// job returns the number of the job for a light or the camera, or -1.
func (w *work) job(light int) int { return slices.Index(w.lights, light) }
