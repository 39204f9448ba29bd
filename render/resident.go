//go:build cgo

package render

import (
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/exact"
	"github.com/shadowpass/shadowpass/render/internal/pass"
	"github.com/shadowpass/shadowpass/scene"
)

// A resident is the renderer's copy of one scene, which all its views share: the spatial indices, the meshes and
// tables in the device's store, the sky, and what the exact filter traces.
type resident struct {
	*device
	scene    *scene.Scene
	culler   *cull.Culler
	cullerOf Optimization // the switches that it was made for
	lights   pass.Lights
	filters  drawlist.Filters
	trees    *exact.Trees  // nil unless the filter is exact
	field    *probes.Field // nil until a frame has bounced light
	probes   pass.Probes
	rays     pass.Rays

	keptTrees *exact.Trees
	treesIdle int
}

// follow takes on a frame's scene and settings, and reports whether the shadow maps can no longer be trusted.
func (r *resident) follow(s *scene.Scene, f *Frame) (stale bool) {
	stale, r.scene = s != r.scene, s
	if stale {
		r.dropField()
	}
	if switches := f.Disable & (OptOctree | OptSIMD); r.culler == nil || switches != r.cullerOf {
		o := cull.Options{NewIndex: r.options.NewIndex}
		if switches&OptOctree != 0 {
			o.NewIndex = cull.NewBruteForce
		}
		r.poser.Portable = switches&OptSIMD != 0
		r.culler, r.cullerOf, stale = cull.NewOn(r.loan(), o), switches, true
	}
	r.culler.SetMode(f.Cull)
	r.keepTrees(f.Filter == FilterExact)
	return stale
}

// keepTrees has the trees at hand for a frame that wants them. Another view may soon, so they are not dropped at once.
func (r *resident) keepTrees(wanted bool) {
	const mostIdle = 16 // frames
	r.trees, r.treesIdle = nil, r.treesIdle+1
	switch {
	case wanted && r.keptTrees == nil:
		r.rays.Free()
		r.keptTrees = &exact.Trees{}
		fallthrough
	case wanted:
		r.trees, r.treesIdle = r.keptTrees, 0
	case r.treesIdle > mostIdle:
		r.keptTrees = nil
		r.rays.Free()
	}
}

func (r *resident) dropField() {
	if r.field != nil {
		r.field.Close()
		r.field = nil
	}
}

func (r *resident) free() {
	r.dropField()
	r.probes.Free()
	r.rays.Free()
	r.lights.Free()
}
