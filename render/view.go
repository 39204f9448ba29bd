//go:build cgo

package render

import (
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/pass"
)

// A view is all that belongs to one camera: what it sees, its plan and shadow maps, its target and its passes.
type view struct {
	*device
	camera int // the number of the scene's camera, or -1 for Frame.Eye
	used   bool
	idle   int // frames since it was drawn

	sight    visibility.Stage
	hiding   hiding
	planner  planner
	work     work
	lighting lighting.Table
	request  probes.Request

	shadows   pass.Shadow
	simplify  bool   // its maps were drawn with levels of detail
	technique string // and for this
	target    pass.Target
	linear    bool // its last frame kept the linear picture
	passes    pass.List
	frame     pass.Frame // what they are given
}

func newView(d *device) *view {
	v := &view{device: d, passes: pass.NewList()}
	v.frame = pass.Frame{Submitter: d.submitter, Store: d.store, Target: &v.target, Lighting: &v.lighting}
	return v
}

// configure takes on a frame's settings.
func (v *view) configure(f *Frame, technique gpu.Technique) {
	shown := f.View.spec()
	simplify := f.Disable&OptLOD == 0 && f.Filter != FilterExact && (!shown.data || f.View == ViewAmbient)
	if simplify != v.simplify || f.Technique != v.technique || f.Disable&OptCache != 0 || shown.allCasters {
		v.shadows.Cache.Forget()
	}
	v.simplify, v.technique, v.planner.technique, v.linear = simplify, f.Technique, technique, f.Linear
	v.shadows.Cache.Scissor = f.CullFrom == nil && !shown.atlas
	v.shadows.Prepare(f.Quality.atlasSize(), technique)
	v.frame.SSAO = f.Ambient != AmbientFlat && (f.View.isColor() || f.View == ViewAmbient)
	v.frame.Bounced = v.frame.SSAO && f.Ambient == AmbientBounced
	v.frame.SSR = v.frame.Bounced && f.View.isColor() && !shown.indirect
	v.frame.Atlas, v.frame.ShowsLines, v.frame.XRay = 0, shown.lines != nil, shown.xray
	if shown.atlas {
		v.frame.Atlas = f.Quality.atlasSize()
	}
}

func (v *view) free() {
	v.shadows.Free()
	v.target.Free()
	v.passes.Free()
}
