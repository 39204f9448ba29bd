package pathtracer

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pathtracer/denoise"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// features are what the denoiser is told of the surfaces in a pixel, as sums over samples.
type features struct {
	albedo, normal, emitted vec
	depth                   float64
}

func (f *features) add(other *features, weight float64) {
	f.albedo, f.normal = f.albedo.Add(other.albedo.Scale(weight)), f.normal.Add(other.normal.Scale(weight))
	f.emitted, f.depth = f.emitted.Add(other.emitted.Scale(weight)), f.depth+other.depth*weight
}

// survey stands in for reflect on a path that only looks for features. It goes on through glass and by way of mirrors,
// since what is seen in those has edges and textures too.
func (p *path) survey(s *surface, h *hit) (onward rt.Ray, through bool) {
	const smooth = 0.15 // the roughness up to which a metal shows a picture
	f, o := p.features, s.lobeProbabilities()
	f.depth += h.T
	if o.transmission > 0.5 {
		u, v := p.random.pair()
		p.throughput = p.throughput.Mul(s.transmittance)
		return s.pass(h.Instance, s.enter(h.Instance.Mesh.Material, u, v)), true
	}
	f.albedo, f.normal = p.throughput.Mul(s.albedo()), s.normal
	if o.specular > 0.9 && s.roughness < smooth {
		r, _ := s.leave(h.Instance, mirror(s.toEye, s.normal))
		if seen := p.trace(r, cameraRay); seen.Instance != nil {
			next := p.facing(&seen, r.Direction)
			f.albedo, f.normal = f.albedo.Mul(next.albedo()), f.normal.Mix(next.normal, 0.5)
		}
	}
	return rt.Ray{}, false
}

// denoised returns the film's picture with its noise filtered out.
//
// What glows is taken away, and the rest is divided by the albedo, both as the pixel's own samples saw them. That
// leaves smooth lighting, of which the direct and the bounced parts are filtered apart, since only the first has sharp
// shadows. The albedo and the glow are then put back as more samples see them, so textures and edges are less noisy
// too.
func (g *progression) denoised(ctx context.Context) (*linear.Image, error) {
	const (
		fewest, most = 64, 256 // samples of the features
		darkest      = 0.02    // is added to the albedo, so that black can be divided by
	)
	count := min(max(g.samples, fewest), most)
	all := make([]denoise.Guide, len(g.film.pixels))
	layers := [2][]denoise.Sample{make([]denoise.Sample, len(all)), make([]denoise.Sample, len(all))}
	picture := linear.New(g.width, g.height)
	paths := &pathTracer{indirect: true} // which leaves out the light that fog scatters
	err := g.fork().eachPixel(ctx, func(t *Tracer, x, y int) {
		i := y*t.width + x
		p := &g.film.pixels[i]
		var own, mean features
		for k := range count {
			one, r := paths.start(t, x, y, newSampler(g.shot.Seed, uint32(i), uint32(k)))
			var f features
			one.features = &f
			one.traceCamera(r)
			f.emitted = one.sum.light
			if mean.add(&f, 1/float64(count)); k < int(p.Samples) {
				own.add(&f, 1/float64(min(int(p.Samples), count)))
			}
		}
		n, albedo := float64(p.Samples), own.albedo.Add(grey(darkest))
		direct := spatial.Wide(p.Direct).Scale(1 / n)
		for k, part := range [2]vec{direct, p.mean().Sub(direct)} {
			// With the last term, a pixel that has too few samples to disagree still counts as noisy.
			square := average(part) * average(part)
			variance := max(float64(p.Squares[k])/n-square, 0)/max(n-1, 1) + square/(n*n*n*n)
			if k == 0 {
				part = part.Sub(own.emitted)
			}
			layers[k][i] = denoise.Sample{
				Color:    spatial.Narrow(xyz(part.X/albedo.X, part.Y/albedo.Y, part.Z/albedo.Z)),
				Variance: float32(variance / (average(albedo) * average(albedo))),
			}
		}
		all[i] = denoise.Guide{
			Albedo: spatial.Narrow(mean.albedo.Add(grey(darkest))), Normal: spatial.Narrow(mean.normal),
			Depth: float32(mean.depth),
		}
		picture.Pix[i] = spatial.Narrow(mean.emitted)
	})
	for k := 0; k < len(layers) && err == nil; k++ {
		var smooth []denoise.Sample
		smooth, err = denoise.Filter(ctx, g.width, layers[k], all, [...]denoise.Kind{denoise.Direct,
			denoise.Bounced}[k])
		for i := range smooth {
			light := spatial.Wide(smooth[i].Color).Mul(spatial.Wide(all[i].Albedo)).Add(spatial.Wide(picture.Pix[i]))
			picture.Pix[i] = spatial.Narrow(light)
		}
	}
	for i, p := range picture.Pix {
		picture.Pix[i] = mgl32.Vec3{max(p[0], 0), max(p[1], 0), max(p[2], 0)}
	}
	return picture, err
}
