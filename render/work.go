//go:build cgo

package render

import (
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/shadow"
)

// A purpose is what a job is for.
type purpose struct {
	kind  jobKind
	light int // or -1
}

type jobKind uint8

const (
	mapsJob   jobKind = iota // the casters that a light's maps lack
	raysJob                  // all of a light's casters, for the exact filter
	cameraJob                // the draws of what the camera sees
	tableJob                 // the lighting table
)

// work is a frame's jobs for the culler.
type work struct {
	jobs     []cull.Job
	purposes []purpose           // by job
	mapsOf   [][]shadow.View     // by job
	searches [][]mapcache.Search // by job
	views    []cull.View
	maps     int
}

func (w *work) reset(plan *shadow.Plan) {
	w.jobs = slices.Grow(w.jobs[:0], 2*len(plan.Lights)+2)
	w.purposes = slices.Grow(w.purposes[:0], cap(w.jobs))
	w.mapsOf = slices.Grow(w.mapsOf[:0], cap(w.jobs))
	w.searches = slices.Grow(w.searches[:0], cap(w.jobs))
	w.views, w.maps = slices.Grow(w.views[:0], 2*cap(plan.Views)), 0
}

// add adds a job for some maps, with the views from a first one on.
func (w *work) add(kind jobKind, maps []shadow.View, first int, searches []mapcache.Search, then cull.Stage) {
	w.jobs, w.searches = append(w.jobs, cull.Job{Views: w.views[first:], Then: then}), append(w.searches, searches)
	w.purposes, w.mapsOf = append(w.purposes, purpose{kind, maps[0].Light}), append(w.mapsOf, maps)
}

func (w *work) addMaps(maps []shadow.View, searches []mapcache.Search, then cull.Stage) {
	for i := range searches {
		w.views = append(w.views, searches[i].View)
	}
	w.maps += len(maps)
	w.add(mapsJob, maps, len(w.views)-len(searches), searches, then)
}

func (w *work) addRays(maps []shadow.View, then cull.Stage) {
	for i := range maps {
		w.views = append(w.views, cull.View{Planes: maps[i].Casters, Casters: true})
	}
	w.add(raysJob, maps, len(w.views)-len(maps), nil, then)
}

// addPicture adds the other two jobs. They are long ones, so they go first among those that the
// workers take. The GL thread keeps the first light.
func (w *work) addPicture(camera, table cull.Stage) {
	place := min(1, len(w.jobs))
	w.jobs = slices.Insert(w.jobs, place, cull.Job{Then: camera}, cull.Job{Then: table})
	w.purposes = slices.Insert(w.purposes, place, purpose{cameraJob, -1}, purpose{tableJob, -1})
	w.mapsOf, w.searches = slices.Insert(w.mapsOf, place, nil, nil), slices.Insert(w.searches, place, nil, nil)
}

// job returns the number of the job that has a purpose, or -1.
func (w *work) job(kind jobKind, light int) int {
	return slices.Index(w.purposes, purpose{kind, light})
}
