//go:build cgo

package render

import (
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/pass"
)

// A view is all that belongs to one camera: what it sees, its plan and shadow maps, its target and its passes.
type view struct {
	*device
	key  viewKey
	used bool
	idle int // frames since it was drawn

	sight    visibility.Stage
	hiding   hiding
	planner  planner
	work     work
	lighting lighting.Table
	request  probes.Request

	shadows pass.Shadow
	drawnAs mapStyle
	target  pass.Target
	linear  bool // its last frame kept the linear picture
	passes  pass.List
	users   []*pass.User // that are in it
	frame   pass.Frame   // what they are given
}

// A viewKey is a view's name or, if it has none, the number of its camera. That is -1 for Frame.Eye.
type viewKey struct {
	name   string
	camera int
}

// A mapStyle is all of a frame's settings that change what a map holds.
type mapStyle struct {
	simplify  bool // with levels of detail
	exact     bool // cut-outs are drawn otherwise
	technique string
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
	style := mapStyle{simplify, f.Filter == FilterExact, f.Technique}
	if style != v.drawnAs || f.Disable&OptCache != 0 || shown.allCasters {
		v.shadows.Cache.Forget()
	}
	v.drawnAs, v.planner.technique, v.linear = style, technique, f.Linear
	v.planner.plainDepth, v.frame.Colored, v.frame.UserLines = v.choosePasses(f), f.View.isColor(), [2]outline.Lines{}
	if f.Lines != nil && !shown.data && !shown.atlas {
		v.frame.UserLines = f.Lines.ends
	}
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
