package pathtracer

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A vertex is what a training path found at one surface. Its colours are averaged to grey.
type vertex struct {
	position, normal, direction mgl32.Vec3
	weight                      float32 // the cosine's PDF of the direction, over its true PDF
	// the radiance that the surface reflects of the lights, and its share of the rest
	direct, albedo float32
	lights         float32 // the part of direct that is from the lamps and suns
	emitted        float32 // what the scattered ray found, of the sky and of what glows
	goesOn         bool    // that ray ended at the next vertex
	shadowRays     shadowRays
	cell           int32
}

// train fits the guide to some paths that go into no picture. They depend on the scene, the camera and the picture's
// size, and not on the seed or the number of samples, so a trace that is taken up again has the same guide.
func (p *pathTracer) train(ctx context.Context, t *Tracer) error {
	const perPixel, mostPaths, batch = 8, 1 << 18, 1024
	found := make([][]vertex, (min(perPixel*t.width*t.height, mostPaths)+batch-1)/batch)
	p.guide = untrainedGuide()
	err := jobs.ForWorkers(ctx, len(found), func() func(int) {
		own := t.fork()
		return func(b int) {
			for i := range batch {
				one := path{Tracer: own, pathTracer: p, random: newSampler(0, math.MaxUint32, uint32(b*batch+i))}
				u, v := one.random.pair()
				found[b] = one.explore(own.view(u*float64(t.width), v*float64(t.height)), found[b])
			}
		}
	})
	if err == nil {
		p.guide = fitGuide(slices.Concat(found...), p.bounces)
	}
	return err
}

// explore appends the vertices of a training path.
func (p *path) explore(r rt.Ray, found []vertex) []vertex {
	const deepest = 2
	h := p.trace(r, backdropRay)
	p.random.independent = true
	for bounce := 0; h.Instance != nil; bounce++ {
		s := p.facing(&h, r.Direction.Unit())
		c := p.guide.at(s.position, s.plane)
		o := s.lobeProbabilities()
		p.sum, p.throughput, p.shadowRays = radiance{}, grey(1), shadowRays{}
		p.sampleLights(&s, h.Instance, c)
		lights := p.sum.light
		p.sampleSky(&s, h.Instance, &o)
		p.sampleEmitters(&s, h.Instance, &o)
		at := vertex{
			position: spatial.Narrow(s.position), normal: spatial.Narrow(s.plane), shadowRays: p.shadowRays,
			lights: bounded(average(lights)), direct: bounded(average(p.sum.light)),
			albedo: float32(average(s.albedo())),
		}
		var direction vec
		var pdf float64
		u, v := p.random.pair()
		if r, direction, pdf = p.scatter(&s, h.Instance, &o, u, v); p.throughput == (vec{}) {
			return append(found, at)
		}
		p.sum, p.throughput = radiance{}, grey(1)
		h = p.traceBounce(r, direction, pdf, 1, !h.Instance.NoReceive)
		at.direction, at.weight = spatial.Narrow(direction), float32(max(s.normal.Dot(direction), 0)/math.Pi/pdf)
		at.emitted, at.goesOn = bounded(average(p.sum.light)), h.Instance != nil && bounce < p.bounces
		if bounce > deepest { // it is here only to say what the last ray found
			at.goesOn, at.weight = false, 0
		}
		if found = append(found, at); !at.goesOn {
			break
		}
	}
	return found
}

// bounded keeps one stray number from spoiling a cell.
func bounded(x float64) float32 {
	if x < 1e18 {
		return float32(x)
	}
	return 0
}
