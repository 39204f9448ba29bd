//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// Queue sends the camera's list, for all the passes that draw it.
func (f *Frame) Queue(seen *drawlist.List) {
	view, c := &seen.Picture, &f.calls
	f.Open()
	c.depthNormal, c.depths = nil, nil
	if f.SSAO {
		c.depthNormal = f.Submitter.Queue(submit.DepthNormal, view.Opaque, view.Blended)
	}
	if !f.Style().LogDepth { // a pixel that writes its depth is shaded before it is tested
		c.depths = f.Submitter.Queue(submit.Depth, view.Opaque)
	}
	c.opaque, c.dense = f.Submitter.Queue(submit.Main, view.Opaque), f.Submitter.Queue(submit.Dense, view.Blended)
	if f.SSR {
		c.smooth = f.Submitter.Queue(submit.Reflections, view.Opaque)
	}
	c.glass, c.peel, f.layers = f.Submitter.Queue(submit.Glass, view.Blended), nil, min(view.Tangled, f.MostLayers)
	if f.layers > 0 {
		c.peel = f.Submitter.Queue(submit.Peel, view.Blended)
	}
	if f.gBuffer != nil {
		c.gBuffer = f.Submitter.Queue(submit.GBuffer, view.Opaque, view.Blended)
	}
	c.blended = f.QueueInOrder(submit.Main, view.Blended)
	f.Send(seen.Instances)
	f.Look(f.Lighting.Source.Eye.Transform.Position(), &f.Lighting.Clip)
}

// depthPrepass lays depths first, so that a pixel is shaded once. Sorting from front to back would save the pass, but
// it would split instanced draws, and two coplanar surfaces would swap as the camera moved. Characters are left
// out: their triangles are so small that placing them twice costs more than it saves.
type depthPrepass struct{}

func (depthPrepass) Declare(f *Frame) Declaration {
	return Declaration{Name: "depth", Writes: onlyIf(f.Atlas == 0, Depth)}
}

func (depthPrepass) Draw(f *Frame) error {
	f.layDepths(f.calls.depths)
	return nil
}

func (f *Frame) layDepths(calls []submit.Call) {
	gl.ColorMask(false, false, false, false)
	f.Issue(calls)
	gl.ColorMask(true, true, true, true)
}

// opaque shades the opaque surfaces.
type opaque struct{}

func (opaque) Declare(f *Frame) Declaration {
	return Declaration{Name: "opaque", Reads: onlyIf(f.SSAO, AmbientOcclusion), Writes: onlyIf(f.Atlas == 0,
		Color|Depth)}
}

func (opaque) Draw(f *Frame) error {
	f.Issue(f.calls.opaque)
	return nil
}

// sky fills the rest of the picture. A view of numbers has none.
type sky struct{}

func (sky) Declare(f *Frame) Declaration {
	return Declaration{Name: "sky", Writes: onlyIf(f.Atlas == 0, Color)}
}

func (sky) Draw(f *Frame) error {
	style := f.Style()
	if style.View == program.ColorView && f.Use(program.Variant{Files: program.Screen("sky"),
		Style: style.ForSky()}) != nil {
		f.DrawFullScreen()
	}
	return nil
}
