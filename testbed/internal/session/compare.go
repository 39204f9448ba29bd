package session

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// CheckLight reports a light number that a scene does not have. The default passes, since a sky needs none.
func CheckLight(s *scene.Scene, light int) error {
	if n := len(s.Lights()); light >= n && light > 0 {
		return fmt.Errorf("there is no light %d: there are %d, numbered from 0", light, n)
	}
	return nil
}

// Tracer advances a scene and returns a ray tracer for a frame of it.
func Tracer(
	ctx context.Context, s *scene.Scene, f render.Frame, progress func(done, total int),
) (*pathtracer.Tracer, error) {
	s.Advance(f.Time)
	if f.Eye == nil {
		f.Eye = &s.Cameras()[f.Camera]
	}
	camera, err := f.Eye.Resolved()
	if err != nil {
		return nil, err
	}
	return pathtracer.Build(ctx, s, camera, f.Width, f.Height, progress)
}

// Truth traces what the rasteriser aims at in a frame, which must be the tracer's. If light bounces and there is a
// preview to give each pass to, it goes on until the noise is faint.
func Truth(
	ctx context.Context, t *pathtracer.Tracer, f *render.Frame, preview func(pathtracer.Picture),
) (pathtracer.Picture, error) {
	const mostSamples, faint = 1024, 2 // the second is a percentage
	shot := pathtracer.Shot{
		View: pbr.View(f.View.String()), Light: f.Light, Exposure: cmp.Or(f.Exposure, 1),
		Samples: tracedSamples(f), Occluded: f.Ambient == render.AmbientOccluded,
	}
	if bounces(f) {
		shot.PathTraced, shot.Bounces, shot.Samples = true, probes.Bounces, 4*shot.Samples
	}
	if shot.PathTraced && preview != nil {
		shot.Samples, shot.Noise, shot.Preview = mostSamples, faint, preview
	}
	picture, err := t.Picture(ctx, shot)
	if err != nil {
		return picture, fmt.Errorf("tracing the truth: %w", err)
	}
	return picture, nil
}

// Draw rasterises a settled frame and reads it back.
func Draw(ctx context.Context, r Renderer, s *scene.Scene, f render.Frame) (*image.RGBA, render.Stats, error) {
	f.Wait = render.WaitAlways
	stats, err := r.Draw(ctx, s, f)
	if err != nil {
		return nil, stats, err
	}
	picture, err := r.Image()
	return picture, stats, err
}

// Mask rasterises the shadow term of the frame's light.
func Mask(ctx context.Context, r Renderer, s *scene.Scene, f render.Frame) (*image.Gray, error) {
	f.View = render.ViewShadow
	picture, _, err := Draw(ctx, r, s, f)
	if err != nil {
		return nil, err
	}
	return pathtracer.Gray(picture), nil
}

// Errors returns the picture of where the frame's light differs from the truth, and the tally.
func Errors(ctx context.Context, r Renderer, s *scene.Scene, f render.Frame) (*image.RGBA, pathtracer.Tally, error) {
	mask, err := Mask(ctx, r, s, f)
	if err != nil {
		return nil, pathtracer.Tally{}, err
	}
	tracer, err := Tracer(ctx, s, f, nil)
	if err != nil {
		return nil, pathtracer.Tally{}, err
	}
	return ErrorsOf(ctx, tracer, mask, f.Light)
}

// ErrorsOf is Errors for a mask that has been drawn.
func ErrorsOf(
	ctx context.Context, t *pathtracer.Tracer, mask *image.Gray, light int,
) (*image.RGBA, pathtracer.Tally, error) {
	sheet, err := pathtracer.NewSheet(ctx, t, mask.Rect)
	if err != nil {
		return nil, pathtracer.Tally{}, err
	}
	tally, err := sheet.Compare(ctx, light, mask)
	return sheet.Errors(), tally, err
}
