//go:build cgo

package render

import (
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/pass"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// drawPicture runs the passes that follow the shadow maps, in order.
func (r *Renderer) drawPicture(s *scene.Scene, f *Frame) error {
	view, style, seen := f.View.spec(), r.submitter.Style(), r.lists.List(r.work.job(cameraJob, -1))
	r.timer.Next()
	if err := r.lights.Send(&r.lighting); err != nil {
		return err
	}
	mirrored := style.Panorama && r.store.Has(program.Glossy)
	if err := r.lights.SendSky(s.Environment.Panorama.Sky(), mirrored, style.PanoramaShown); err != nil {
		return err
	}
	r.color.Queue(r.submitter, seen, &r.lighting)
	r.meter.charge("upload")
	if width, height := r.lighting.Source.ReliefSize(); style.Occluded {
		if err := r.ambient.Draw(r.submitter, r.color.Relief, width, height); err != nil {
			return err
		}
		r.meter.charge("ambient")
	}
	shape := pass.Shape{Width: f.Width, Height: f.Height, Samples: f.Samples, Format: r.format(f)}
	if err := r.target.Begin(shape, pbr.Flag(f.View == ViewAmbient)); err != nil {
		return err
	}
	if view.atlas {
		pass.ShowAtlas(r.submitter, r.planner.maps.Views, f.Quality.atlasSize(), f.Width, f.Height)
	} else {
		r.drawSurfaces()
	}
	if view.lines != nil {
		r.outlines = r.outlines[:0]
		view.lines(&r.outlines, r.outlineSource(s, f, seen))
		r.lines.Draw(r.submitter, r.outlines, view.xray)
	}
	r.target.Finish(r.submitter)
	r.meter.charge("develop")
	return r.submitter.Err()
}

func (r *Renderer) drawSurfaces() {
	r.color.DrawDepths(r.submitter)
	r.meter.charge("depth")
	r.color.DrawOpaque(r.submitter)
	r.meter.charge("opaque")
	r.color.DrawSky(r.submitter)
	r.meter.charge("sky")
	r.color.DrawBlended(r.submitter, &r.target)
	r.meter.charge("blended")
}

// format returns what the target must hold. It goes by the whole scene, so that it stays as the camera moves.
func (r *Renderer) format(f *Frame) pass.Format {
	switch {
	case f.Linear || f.View.spec().data:
		return pass.Floats
	case f.View.isColor() && r.store.Has(program.SeeThrough):
		return pass.Halves
	default:
		return pass.Developed
	}
}

// style returns what a frame asks of the shaders, once the store has followed its scene.
func (r *Renderer) style(s *scene.Scene, f *Frame) program.Style {
	style := program.Style{
		Filter: f.Filter.String(), View: f.View.String(), LogDepth: r.planner.logDepth,
		Technique: f.Technique, OwnMap: r.planner.technique.Format != "",
		Tinted:   r.store.Tinted(),
		Linear:   r.format(f) != pass.Developed,
		Occluded: f.Ambient == AmbientOccluded && (f.View.isColor() || f.View == ViewAmbient),
	}
	if f.Samples > 1 {
		style.Samples = f.Samples
	}
	if e := &s.Environment; f.View.isColor() {
		style.View, style.Panorama = program.ColorView, e.Panorama.Sky() != nil
		style.PanoramaShown = style.Panorama && !e.PlainBackground
	}
	return style
}

func (r *Renderer) outlineSource(s *scene.Scene, f *Frame, seen *drawlist.List) outline.Source {
	from := outline.Source{
		Scene: s, Culler: r.culler, Plan: &r.planner.maps, Culled: &r.planner.culled,
		Aspect: float32(f.Width) / float32(f.Height), Seen: seen,
	}
	if job := r.work.job(mapsJob, f.Light); job >= 0 {
		from.Maps, from.Casters = from.Plan.Lights[f.Light].Views, r.lists.List(job)
	}
	return from
}
