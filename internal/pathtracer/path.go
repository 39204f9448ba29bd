package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// A pathTracer follows light back from the camera, from surface to surface.
//
// At each surface it aims a ray at the suns, at a lamp, at the bright parts of the sky and at something that glows
// (direct.go), and a few where the guide knows of light. It then goes on in a direction that the material picks. Most
// light can be found in several ways, so each way counts by how likely it was to find them (Veach and Guibas, 1995).
//
// The camera sees through glass by refraction. Any other light goes straight through that and through blended
// surfaces, and is tinted by them. What has been told to cast no shadow adds only its glow.
type pathTracer struct {
	bounces  int
	indirect bool // the suns and lamps do not light the first surface
	emitters rt.Emitters
	skyLight skyDistribution
	lamps    lightTree
	guide    guide
}

func newPathTracer(t *Tracer, bounces int) *pathTracer {
	p := &pathTracer{bounces: bounces, emitters: rt.NewEmitters(t.tree.Instances), lamps: newLightTree(t.lights)}
	if t.sky.panorama != nil && t.sky.share > 0 {
		p.skyLight = newSkyDistribution(t.sky.panorama.Light)
	}
	return p
}

// A path is one sample on its way.
type path struct {
	*Tracer
	*pathTracer
	random     sampler
	sum        radiance
	throughput vec     // the share of light from the next surface that reaches the camera
	bounced    vec     // the part of the sum that came by way of a second surface, or from the sky
	expected   float64 // the sum that it is likely to come to, once it has met a rough surface
	shadowRays shadowRays
	features   *features // if set, it looks only for these
}

// start returns a path for one sample of a pixel, and its ray from the camera.
func (p *pathTracer) start(t *Tracer, x, y int, random sampler) (path, rt.Ray) {
	one := path{Tracer: t, pathTracer: p, random: random, throughput: grey(1)}
	u, v := one.random.pair()
	return one, t.view(float64(x)+u, float64(y)+v)
}

func (p *path) addRadiance(light vec) { p.sum.add(radiance{light: light}, p.throughput) }

// powerHeuristic is the weight of a sample in multiple importance sampling (MIS), given its PDF under the strategy
// that took it and under the other (Veach and Guibas, 1995).
func powerHeuristic(own, other float64) float64 { return 1 / (1 + other/own*other/own) }

// traceCamera follows a ray from the camera, through blended surfaces and glass, until it is reflected.
func (p *path) traceCamera(r rt.Ray) {
	var inside *scene.Material
	for range maxLayers {
		h, direction := p.trace(r, refractedRay), r.Direction.Unit()
		if p.fog.density > 0 && inside == nil {
			through := p.throughFog(r, &h)
			if along, choice := p.random.pair(); !p.indirect {
				across, _ := p.random.pair()
				p.addRadiance(p.scattered(&through, along, choice, across))
			}
			p.throughput = p.throughput.Scale(through.transmittance)
		}
		if h.Instance == nil {
			p.addRadiance(p.sky.background(direction))
			return
		}
		s, m, metres := p.facing(&h, direction), h.Instance.Mesh.Material, h.T*r.Direction.Length()
		if chance, _ := p.random.pair(); chance >= s.opacity {
			r.Near = h.T * (1 + 1e-9)
			continue
		}
		if inside != nil {
			p.throughput = p.throughput.Mul(absorbed(inside, metres))
		}
		if m.Unlit {
			p.sum.add(radiance{s.color, 1}, p.throughput)
			return
		}
		haze, clearness := p.sky.hazed(direction, metres)
		p.addRadiance(haze)
		p.throughput = p.throughput.Scale(clearness)
		if thick(m) && !h.Front {
			r = s.pass(h.Instance, p.emerge(&s, m))
		} else {
			p.addRadiance(s.emissive)
			var through bool
			if p.features != nil {
				r, through = p.survey(&s, &h)
			} else {
				r, through = p.reflect(&s, &h)
			}
			if !through {
				return
			}
		}
		inside = nil
		if thick(m) && s.plane.Dot(r.Direction) < 0 == h.Front {
			inside = m
		}
	}
}

// facing returns the surface at a hit, with normals that the lobes can work with.
func (p *path) facing(h *hit, direction vec) surface {
	s := p.surfaceWithoutLobes(h, direction.Scale(-1))
	s.faceEye()
	p.setLobes(&s, h)
	s.faceEye()
	return s
}

// reflect adds all the light that a surface reflects, over as many bounces as are allowed. Or else the path goes
// through the surface, and it returns the ray on the other side.
func (p *path) reflect(s *surface, h *hit) (onward rt.Ray, through bool) {
	var direct vec
	defer func() { p.bounced = p.bounced.Add(p.sum.light.Sub(direct)) }()
	p.expected = 0
	weight := 1.0 // of the last scattered ray, against the guided ones
	for bounce := 0; ; bounce++ {
		c, o, whole := p.guide.at(s.position, s.plane), s.lobeProbabilities(), p.throughput
		if bounce > 0 || !p.indirect {
			p.throughput = whole.Scale(weight)
			p.sampleLights(s, h.Instance, c)
			p.throughput = whole
		}
		if bounce == 0 {
			direct = p.sum.light
		}
		p.sampleSky(s, h.Instance, &o)
		p.sampleEmitters(s, h.Instance, &o)
		last := bounce == p.bounces
		rays := p.plan(s, &o, c, bounce)
		u, v := p.random.pair()
		p.sampleGuide(s, h.Instance, &o, c, rays, last)
		if rays.scattered < 1 && p.random.next() >= rays.scattered {
			return rt.Ray{}, false
		}
		p.throughput = whole.Scale(1 / rays.scattered)
		r, direction, pdf := p.scatter(s, h.Instance, &o, u, v)
		if p.throughput == (vec{}) {
			return rt.Ray{}, false
		} else if math.IsInf(pdf, 1) && bounce == 0 {
			return r, true
		}
		if weight = 1; rays.guided > 0 {
			weight = powerHeuristic(rays.scattered*pdf, rays.guided*c.pdf(direction))
		}
		*h = p.traceBounce(r, direction, pdf, weight, !h.Instance.NoReceive)
		if h.Instance == nil || last {
			return rt.Ray{}, false
		}
		*s, p.random.independent = p.facing(h, r.Direction), true
	}
}

// A budget is the mean number of rays of each kind that leave a surface. With under one scattered ray, the path may end
// early, and those that go on make up for it (Russian roulette).
type budget struct{ scattered, guided float64 }

// These and the other factors of the roulettes gave the least time × variance in three interiors. Half or twice as much
// changes that by under a fifth.
const (
	certainBounces = 3   // that a path makes before the roulette starts, if it does not know what to expect
	guidedRays     = 3.5 // to a source that would give all of a sample's light
	mostGuidedRays = 4
	shadowRayWorth = 6 // a light that is likely to add this small a part of a sample is sure of its ray
)

// plan decides how many rays leave a surface, by how much of the sample's light they are likely to find.
func (p *path) plan(s *surface, o *lobeProbabilities, c *cell, bounce int) budget {
	reflected, last := p.throughput.Mul(s.albedo()).MaxComponent(), bounce == p.bounces
	rough := o.diffuse > 0.5 || s.roughness > 0.5 // the guide knows nothing of what a mirror shows
	rays := budget{scattered: 1}
	switch {
	case p.expected > 0:
		rays.scattered = survival(p.throughput, reflected*c.incident(last)/p.expected)
	case bounce >= certainBounces:
		rays.scattered = min(p.throughput.MaxComponent(), 0.95)
	case rough:
		p.expected = p.sum.light.MaxComponent() + reflected*c.incident(last)
	}
	if rough && p.expected > 0 {
		rays.guided = min(guidedRays*reflected*c.excess/p.expected, mostGuidedRays)
	}
	return rays
}

// survival returns the chance that a path goes on, from the share of its sample's light that is still to come (Vorba
// and Křivánek, 2016). The throughput bounds it, so that a path which the guide wrongs does not grow into a firefly.
func survival(throughput vec, toCome float64) float64 {
	return min(max(3*toCome, 1.5*throughput.MaxComponent()), 1)
}

// scatter picks the ray on which a path goes on, and weights the throughput for it. direction is the ray's before any
// turning. The PDF is infinite for a ray that goes through the surface.
func (p *path) scatter(
	s *surface, in *rt.Instance, o *lobeProbabilities, u, v float64,
) (r rt.Ray, direction vec, pdf float64) {
	if reflected := 1 - o.transmission; u >= reflected {
		p.throughput = p.throughput.Mul(s.transmittance).Scale(1 / o.transmission)
		direction = s.enter(in.Mesh.Material, (u-reflected)/o.transmission, v)
		return s.pass(in, direction), direction, math.Inf(1)
	}
	direction = s.sampleBRDF(o, u, v)
	if pdf = s.pdf(o, direction); !(pdf > 0) {
		p.throughput = vec{}
		return r, direction, 0
	}
	p.throughput = p.throughput.Mul(s.brdfCosine(direction)).Scale(1 / pdf)
	r, _ = s.leave(in, direction)
	return r, direction, pdf
}

// traceBounce follows a ray that a material picked with a density, and adds the sky or whatever glows along it, by a
// weight. It returns the surface that reflects next, if there is one. direction is the ray's direction before any
// turning.
func (p *path) traceBounce(r rt.Ray, direction vec, pdf, weight float64, receives bool) hit {
	skyLight := func() vec {
		return p.sky.light(direction).Scale(weight * powerHeuristic(pdf, p.skyLight.pdf(p.sky.inPanorama(direction))))
	}
	for range maxLayers {
		h := p.trace(r, bounceRay)
		if stretch := r; p.filter != nil && receives {
			if h.Instance != nil {
				stretch.Far = h.T * (1 - 1e-9)
			}
			p.throughput = p.throughput.Mul(p.filter.Along(stretch))
		}
		if h.Instance == nil {
			p.addRadiance(skyLight())
			break
		}
		m := h.Instance.Mesh.Material
		if m.Unlit {
			if p.addRadiance(p.emitted(&h, r.Direction).Scale(weight)); h.Blocks() {
				break
			}
		} else if spatial.Wide(m.Emissive) != (vec{}) {
			share := 1.0
			if direction == r.Direction { // nothing is aimed at along a turned ray
				share = powerHeuristic(pdf, p.emitters.PDF(&h, direction, h.T))
			}
			p.addRadiance(p.emitted(&h, r.Direction).Scale(weight * share))
		}
		if blocks := h.Blocks(); blocks && receives {
			return h
		} else if blocks { // no shadow falls on the surface, so it has the sky here in place of what bounces
			p.addRadiance(skyLight())
			break
		}
		if r.Near = h.T * (1 + 1e-9); h.Instance.Filters {
			p.throughput = p.throughput.Mul(p.filter.Along(newRay(r.Origin, r.Direction, h.T*(1-1e-9), r.Near)))
		}
	}
	return hit{}
}

// emitted returns the light that a hit gives back along a way.
func (p *path) emitted(h *hit, direction vec) vec {
	m := h.Instance.Mesh.Material
	if !h.Front && !m.DoubleSided || m.Alpha == scene.Mask && !h.Solid() {
		return vec{}
	}
	s := p.surface(h, direction.Scale(-1))
	if m.Unlit {
		return s.color.Scale(s.opacity)
	}
	return s.emissive.Scale(s.opacity)
}

// enter returns the way that a ray goes on through the front of glass. A sheet's back is smooth, and turns it again.
func (s *surface) enter(l *scene.Material, u, v float64) vec {
	eta := float64(pbr.Eta(l))
	direction, _ := refract(s.toEye, sampleMicrofacet(s.normal, s.toEye, s.roughness, u, v), eta)
	if l.Thickness == 0 {
		var ok bool
		if direction, ok = refract(direction.Scale(-1), s.normal, 1/eta); !ok || s.roughness <= pbr.MinRoughness {
			return s.toEye.Scale(-1)
		}
	}
	return direction
}

// emerge returns the way that a ray goes on from the far side of thick glass: out, or mirrored back in.
func (p *path) emerge(s *surface, l *scene.Material) vec {
	u, v := p.random.pair()
	choice, _ := p.random.pair()
	normal, f0 := sampleMicrofacet(s.normal, s.toEye, s.roughness, u, v),
		spatial.Wide(pbr.DielectricF0(l)).MaxComponent()
	direction, ok := refract(s.toEye, normal, 1/float64(pbr.Eta(l)))
	if !ok || choice < float64(l.Specular)*(f0+(1-f0)*pbr.SchlickWeight(-direction.Dot(normal))) {
		return mirror(s.toEye, normal)
	}
	return direction
}
