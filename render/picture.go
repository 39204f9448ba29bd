//go:build cgo

package render

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/pass"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// mostLayers is how many layers of blended surfaces are put in order at each pixel, from the back. Any in front of
// those go by the order of their objects.
const mostLayers = 3

// schedule chooses the passes and the target, once the store has followed the scene. It returns what the frame asks
// of the shaders.
func (v *view) schedule(r *resident, f *Frame) program.Style {
	s, rich := r.scene, f.View.isColor() && !f.Draft
	v.frame.Fog, v.frame.Bloom = rich && s.Environment.Fog.Density > 0, s.Bloom*pbr.Flag(rich && !f.Linear)
	v.frame.MostLayers = mostLayers * int(pbr.Flag(rich))
	shape := pass.Shape{Width: f.Width, Height: f.Height, Format: pass.Display}
	switch linear := v.passes.Schedule(&v.frame); {
	case f.Linear || f.View.spec().data:
		shape.Format = pass.Floats
	case linear && f.View.isColor():
		shape.Format = pass.Halves
	}
	shape.Samples = v.driver.Samples(int32(shape.Format), f.Samples)
	v.target.Begin(shape, pbr.Flag(f.View == ViewAmbient))

	style := program.Style{
		Filter: f.Filter.String(), View: f.View.String(), LogDepth: v.planner.logDepth,
		Technique: f.Technique, OwnMap: v.planner.technique.Format != "",
		Tinted: v.store.Tinted(), Linear: shape.Format != pass.Display, SSAO: v.frame.SSAO,
		Lights: v.planner.kinds, Fog: v.frame.Fog, Tone: s.ToneMapper, Bounced: v.frame.Bounced,
		IndirectOnly: f.View == ViewIndirect, Clipped: f.ClipPlane != geom.Plane{},
	}
	if rich && v.store.Has(program.SeeThrough) {
		r.filters.Follow(s.World())
		style.TintedShadows = r.filters.Count > 0
	}
	if shape.Samples > 1 {
		style.Samples = shape.Samples
	}
	if e := &s.Environment; f.View.isColor() {
		style.View, style.Panorama = program.ColorView, e.Panorama.Sky() != nil
		style.PanoramaShown = style.Panorama && !e.PlainBackground
	}
	return style
}

// drawPicture sends what the passes read, and runs them.
func (v *view) drawPicture(r *resident, f *Frame) error {
	style, seen := v.submitter.Style(), v.lists.List(v.work.job(cameraJob, -1))
	v.timer.Next()
	if err := r.lights.Send(&v.driver, &v.lighting); err != nil {
		return err
	}
	glossy := style.Panorama && v.store.Has(program.Glossy)
	if err := r.lights.SendSky(&v.driver, r.scene.Environment.Panorama.Sky(), glossy, style.PanoramaShown); err != nil {
		return err
	}
	v.frame.Queue(seen)
	plane := f.ClipPlane
	v.submitter.Clip(plane.Normal.Vec4(plane.D + plane.Normal.Dot(v.planner.eye.Transform.Position())))
	v.frame.Lines = v.frame.Lines[:0]
	if lines := f.View.spec().lines; lines != nil {
		lines(&v.frame.Lines, v.outlineSource(r, f, seen))
	}
	v.meter.charge("upload")
	since := v.pool.Now()
	err := v.passes.Run(&v.frame, func(name string, users bool) {
		v.meter.charge(name)
		now := v.pool.Now()
		if users {
			v.watch.passes = append(v.watch.passes, Span{Activity: Drawing, Light: -1, Pass: name, Start: since,
				End: now})
		}
		since = now
	})
	if err == nil && f.Name != "" {
		v.target.Keep(&v.store.Pictures, f.Name)
	}
	return err
}

func (v *view) outlineSource(r *resident, f *Frame, seen *drawlist.List) outline.Source {
	from := outline.Source{
		Scene: r.scene, Culler: r.culler, Plan: &v.planner.maps, Culled: &v.planner.culled,
		Aspect: float32(f.Width) / float32(f.Height), Seen: seen,
	}
	if job := v.work.job(mapsJob, f.Light); job >= 0 {
		from.Maps, from.Casters = from.Plan.Lights[f.Light].Views, v.lists.List(job)
	}
	return from
}
