package pathtracer

import (
	"cmp"
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A Shot says what picture to trace.
type Shot struct {
	View     pbr.View
	Light    int     // for the view of a shadow
	Exposure float32 // above 0
	Gain     float32 // brightens a path-traced picture, but not its linear form; 0 means 1
	Samples  int     // to a pixel of the colour view; at least 1
	Occluded bool    // things block the sky's light, within its reach

	PathTraced bool // light bounces, and Occluded does not apply
	Bounces    int
}

// Picture traces a shot.
func (t *Tracer) Picture(ctx context.Context, shot Shot) (pbr.Picture, error) {
	if err := world.CheckLight(shot.Light, len(t.lights)); err != nil && shot.View == pbr.ViewShadow {
		return pbr.Picture{}, err
	}
	picture := pbr.NewPicture(t.width, t.height)
	var paths *pathTracer
	if shot.PathTraced && shot.View.IsColor() {
		paths = newPathTracer(t, shot.Bounces)
		paths.indirect = shot.View == pbr.ViewIndirect
	}
	var unlit []float32
	gain := float32(1)
	if paths != nil {
		gain = cmp.Or(shot.Gain, 1)
	}
	if t.bloom > 0 && shot.View.IsColor() {
		unlit = make([]float32, t.width*t.height)
	}
	err := t.eachPixel(ctx, func(t *Tracer, x, y int) {
		var g radiance
		var developed mgl32.Vec3
		switch {
		case !shot.View.IsColor():
			g.light = t.measure(x, y, &shot)
			developed = shot.View.ToneMap(t.toneMapper, spatial.Narrow(g.light), 0)
		case paths != nil: // its samples are too noisy to tone map one by one
			g = paths.pixel(ctx, t, x, y, shot.Samples)
			g.light = g.light.Scale(float64(shot.Exposure))
			developed = shot.View.ToneMap(t.toneMapper, spatial.Narrow(g.light).Mul(gain), float32(g.unlit))
		default:
			g, developed = t.smooth(ctx, x, y, &shot)
		}
		picture.Set(x, y, spatial.Narrow(g.light), developed)
		if unlit != nil {
			unlit[y*t.width+x] = float32(g.unlit)
		}
	})
	if unlit != nil && err == nil {
		for i, p := range pbr.Bloom(picture.Linear, t.bloom).Pix {
			picture.Set(i%t.width, i/t.width, picture.Linear.Pix[i], shot.View.ToneMap(t.toneMapper, p.Mul(gain),
				unlit[i]))
		}
	}
	return picture, err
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
