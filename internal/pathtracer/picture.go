package pathtracer

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/linear"
)

// A Shot says what picture to trace.
type Shot struct {
	View     pbr.View
	Light    int     // for the view of a shadow
	Exposure float32 // above 0
	Gain     float32 // brightens a path-traced picture, but not its linear form; 0 means 1
	Samples  int     // to a pixel of the colour view; at least 1
	Occluded bool    // things block the sky's light, within its reach

	PathTraced  bool // light bounces, and Occluded does not apply
	Bounces     int
	Progressive // if PathTraced
}

// A Picture is a view in two forms.
type Picture struct {
	pbr.Picture
	// If it was path traced, these are the fewest samples that a pixel has, and the noise as film.noise gives it.
	Samples int
	Noise   float64
}

// Picture traces a shot.
func (t *Tracer) Picture(ctx context.Context, shot Shot) (Picture, error) {
	if err := world.CheckLight(shot.Light, len(t.lights)); err != nil && shot.View == pbr.ViewShadow {
		return Picture{}, err
	} else if shot.PathTraced && shot.View.IsColor() {
		return t.pathTrace(ctx, &shot)
	}
	picture, unlit := pbr.NewPicture(t.width, t.height), make([]float32, t.width*t.height)
	err := t.eachPixel(ctx, func(t *Tracer, x, y int) {
		var g radiance
		var developed mgl32.Vec3
		if shot.View.IsColor() {
			g, developed = t.smooth(ctx, x, y, &shot)
		} else {
			g.light = t.measure(x, y, &shot)
			developed = shot.View.ToneMap(t.toneMapper, spatial.Narrow(g.light), 0)
		}
		picture.Set(x, y, spatial.Narrow(g.light), developed)
		unlit[y*t.width+x] = float32(g.unlit)
	})
	if t.bloom > 0 && shot.View.IsColor() && err == nil {
		picture = t.Develop(picture.Linear, shot.View, 1, func(i int) float32 { return unlit[i] })
	}
	return Picture{Picture: picture}, err
}

// Develop blooms and tone maps a picture of light. unlit returns the share of a pixel that is not to be tone mapped.
func (t *Tracer) Develop(light *linear.Image, view pbr.View, gain float32, unlit func(pixel int) float32) pbr.Picture {
	picture, spread := pbr.NewPicture(light.Width, light.Height), light
	if t.bloom > 0 {
		spread = pbr.Bloom(light, t.bloom)
	}
	jobs.Each(light.Height, func(y int) {
		for x, p := range spread.Row(y) {
			picture.Set(x, y, light.Row(y)[x], view.ToneMap(t.toneMapper, p.Mul(gain), unlit(y*light.Width+x)))
		}
	})
	return picture
}

// smooth averages a pixel's samples, both before they are developed and after, as the rasteriser does.
func (t *Tracer) smooth(ctx context.Context, x, y int, shot *Shot) (held radiance, developed mgl32.Vec3) {
	var color vec
	n := float64(shot.Samples)
	for i := 0; i < shot.Samples && (i%64 != 63 || ctx.Err() == nil); i++ {
		across, down := fraction(0.5+float64(i)*1.6180339887), (float64(i)+0.5)/n
		if shot.Samples == 4 { // where a GPU has them
			across = [4]float64{0.375, 0.875, 0.125, 0.625}[i]
		}
		e := sampling{
			occluded: shot.Occluded, indirect: shot.View == pbr.ViewIndirect,
			rays: max(softRays/shot.Samples, 2), spin: spin(x, y) + float64(i)/n,
		}
		g := t.see(t.view(float64(x)+across, float64(y)+down), cameraRay, e)
		exposed := spatial.Narrow(g.light).Mul(shot.Exposure)
		held.add(radiance{spatial.Wide(exposed), g.unlit}, grey(1/n))
		color = color.Add(spatial.Wide(pbr.ViewColor.ToneMap(t.toneMapper, exposed, float32(g.unlit))))
	}
	return held, spatial.Narrow(color.Scale(1 / n))
}

// measure returns the numbers that a view holds at a pixel's centre.
func (t *Tracer) measure(x, y int, shot *Shot) vec {
	const ambientRays = 128
	h := t.probe(x, y)
	switch {
	case shot.View == pbr.ViewAmbient && h.Instance != nil && (shot.Occluded || shot.PathTraced):
		return grey(t.ambientOcclusion(&h, new(pointOf(&h)), sampling{unbounded: shot.PathTraced, rays: ambientRays,
			spin: spin(x, y)}))
	case shot.View == pbr.ViewAmbient:
		return grey(1)
	case h.Instance == nil:
		return vec{}
	case shot.View == pbr.ViewShadow:
		return grey(t.shadow(&h, &t.lights[shot.Light], spin(x, y)))
	case shot.View == pbr.ViewDepth:
		return grey(h.T)
	case shot.View == pbr.ViewID:
		return grey(float64(h.Instance.ID) + 1)
	}
	s := t.surface(&h, t.view(float64(x)+0.5, float64(y)+0.5).Direction.Unit().Scale(-1))
	if shot.View == pbr.ViewNormal {
		return s.normal
	}
	return s.color
}

// AmbientError returns how far a picture of the ambient term is from the truth on average, and how far a flat
// one would be. It judges an even spread of about 20,000 pixels, of which it returns the number that show a surface.
// If unbounded, things block the sky at any distance.
func (t *Tracer) AmbientError(
	ctx context.Context, unbounded bool, term func(x, y int) float64,
) (ours, flat float64, n int, err error) {
	const pixels, rays = 20_000, 128
	step := 1
	for t.width*t.height > pixels*step*step {
		step++
	}
	rows := make([]vec, t.height)
	err = t.eachPixel(ctx, func(t *Tracer, x, y int) {
		if (x+y/step)%step != 0 || y%step != step/2 {
			return
		}
		if h := t.probe(x, y); h.Instance != nil {
			truth := t.ambientOcclusion(&h, new(pointOf(&h)), sampling{unbounded: unbounded, rays: rays,
				spin: spin(x, y)})
			rows[y] = rows[y].Add(xyz(max(term(x, y)-truth, truth-term(x, y)), 1-truth, 1))
		}
	})
	var sum vec
	for _, row := range rows {
		sum = sum.Add(row)
	}
	return sum.X / max(sum.Z, 1), sum.Y / max(sum.Z, 1), int(sum.Z), err
}
