package pathtracer

import (
	"context"
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// A pathTracer follows light back from the camera, from surface to surface.
//
// At each surface it aims a ray at the suns, at a lamp, at the sky and at something that glows, and then goes on in
// a direction that the material picks. The sky and what glows can be found either way, so each way counts by how
// likely it was to find them (Veach and Guibas, 1995).
//
// The camera sees through glass by refraction. Any other light goes straight through that and through blended
// surfaces, and is tinted by them. What has been told to cast no shadow adds only its glow.
type pathTracer struct {
	bounces  int
	indirect bool // the suns and lamps do not light the first surface
	emitters rt.Emitters
	skyLight skyDistribution
}

func newPathTracer(t *Tracer, bounces int) *pathTracer {
	p := &pathTracer{bounces: bounces, emitters: rt.NewEmitters(t.tree.Instances)}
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
	throughput vec // the share of light from the next surface that reaches the camera
}

func (p *pathTracer) pixel(ctx context.Context, t *Tracer, x, y, samples int) (mean radiance) {
	for i := 0; i < samples && (i%64 != 63 || ctx.Err() == nil); i++ {
		one := path{Tracer: t, pathTracer: p, random: sampler{uint32(i), hash(uint32(y*t.width + x))},
			throughput: grey(1)}
		u, v := one.random.pair()
		if one.traceCamera(t.view(float64(x)+u, float64(y)+v)); one.sum.light.Length() < math.Inf(1) {
			mean.add(one.sum, grey(1/float64(samples)))
		}
	}
	return mean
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
			if r, through = p.reflect(&s, &h); !through {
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
	const certain = 3 // bounces, after which a dim path may end early and the others make up for it
	for bounce := 0; ; bounce++ {
		o := s.lobeProbabilities()
		if bounce > 0 || !p.indirect {
			p.sampleLights(s, h.Instance)
		}
		p.sampleSky(s, h.Instance, o)
		p.sampleEmitters(s, h.Instance, o)

		choice, survival := p.random.pair()
		u, v := p.random.pair()
		var r rt.Ray
		var pdf float64
		var direction vec
		if choice < 1-o.transmission {
			direction = s.sampleBRDF(o, choice, u, v)
			if pdf = s.pdf(o, direction); !(pdf > 0) {
				return rt.Ray{}, false
			}
			p.throughput = p.throughput.Mul(s.brdfCosine(direction)).Scale(1 / pdf)
			r, _ = s.leave(h.Instance, direction)
		} else {
			p.throughput = p.throughput.Mul(s.transmittance).Scale(1 / o.transmission)
			direction, pdf = s.enter(h.Instance.Mesh.Material, u, v), math.Inf(1)
			r = s.pass(h.Instance, direction)
			if bounce == 0 {
				return r, true
			}
		}
		if bounce >= certain {
			chance := min(p.throughput.MaxComponent(), 0.95)
			if survival >= chance {
				return rt.Ray{}, false
			}
			p.throughput = p.throughput.Scale(1 / chance)
		}
		if p.throughput == (vec{}) {
			return rt.Ray{}, false
		}
		receives := !h.Instance.NoReceive
		*h = p.traceBounce(r, direction, pdf, receives)
		if h.Instance == nil || bounce == p.bounces {
			return rt.Ray{}, false
		}
		*s = p.facing(h, r.Direction)
	}
}

// traceBounce follows a ray that a material picked with a density, and adds the sky or whatever glows along it. It
// returns the surface that reflects next, if there is one. way is the ray's direction before any turning.
func (p *path) traceBounce(r rt.Ray, direction vec, pdf float64, receives bool) hit {
	skyLight := func() vec {
		return p.sky.light(direction).Scale(powerHeuristic(pdf,
			p.skyLight.pdf(p.sky.inPanorama(direction))))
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
			if p.addRadiance(p.emitted(&h, r.Direction)); h.Blocks() {
				break
			}
		} else if spatial.Wide(m.Emissive) != (vec{}) {
			share := 1.0
			if direction == r.Direction { // nothing is aimed at along a turned ray
				share = powerHeuristic(pdf, p.emitters.PDF(&h, direction, h.T))
			}
			p.addRadiance(p.emitted(&h, r.Direction).Scale(share))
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

// sampleLights aims at every sun, and at one lamp, which is chosen by how much it would add.
func (p *path) sampleLights(s *surface, o *rt.Instance) {
	choice, _ := p.random.pair()
	u, v := p.random.pair()
	var chosen *light
	var adds vec
	var total float64
	for i := range p.lights {
		l := p.lights[i].at(u, v, &p.room)
		toLight, _, share := l.from(s.position)
		if share <= 0 || s.normal.Dot(toLight) <= 0 {
			continue
		}
		light := l.colorTowards(toLight).Mul(s.brdfCosine(toLight)).Scale(share)
		if l.Kind == scene.Sun {
			p.addRadiance(p.shadowed(light, l, o, &s.point, u, v))
			continue
		}
		// Each takes the place of the one before by its share of the total so far. What is left of choice is reused.
		total += light.MaxComponent()
		if chance := light.MaxComponent() / total; choice < chance {
			chosen, adds, choice = &p.lights[i], light, choice/chance
		} else if chance > 0 {
			choice = (choice - chance) / (1 - chance)
		}
	}
	if chosen != nil {
		p.addRadiance(p.shadowed(adds.Scale(total/adds.MaxComponent()), chosen.at(u, v, &p.room), o, &s.point, u, v))
	}
}

// shadowed returns what is left of a light's radiance after one shadow ray.
func (p *path) shadowed(radiance vec, l *light, o *rt.Instance, at *point, u, v float64) vec {
	if p.sampleVisibility(l, o, at, u, v) == 0 {
		return vec{}
	}
	return radiance.Mul(p.tint(l, o, at))
}

func (p *path) sampleSky(s *surface, o *rt.Instance, probabilities lobeProbabilities) {
	if p.skyLight.rows == nil {
		return
	}
	inPanorama := p.skyLight.sample(p.random.pair())
	direction, pdf := p.sky.inWorld(inPanorama), p.skyLight.pdf(inPanorama)
	light := s.brdfCosine(direction)
	if r, _ := s.leave(o, direction); light != (vec{}) && !o.NoReceive {
		light = light.Mul(p.arriving(r))
	}
	if light != (vec{}) {
		p.addRadiance(light.Mul(p.sky.light(direction)).Scale(powerHeuristic(pdf,
			s.pdf(probabilities, direction)) / pdf))
	}
}

func (p *path) sampleEmitters(s *surface, o *rt.Instance, probabilities lobeProbabilities) {
	if !p.emitters.Any() {
		return
	}
	u, v := p.random.pair()
	h := p.emitters.Sample(p.tree.Instances, u, v)
	h.Front = true
	at := pointOf(&h)
	r, turned := s.leave(o, at.position.Sub(s.position).Unit())
	offset := at.position.Sub(r.Origin)
	r.Direction, r.Far, h.Front = offset.Unit(), offset.Length()*(1-1e-7), at.plane.Dot(offset) < 0
	pdf := p.emitters.PDF(&h, r.Direction, r.Far)
	if light := s.brdfCosine(r.Direction); !turned && pdf < math.Inf(1) && light != (vec{}) {
		p.addRadiance(light.Mul(p.arriving(r)).Mul(p.emitted(&h, r.Direction)).Scale(powerHeuristic(pdf,
			s.pdf(probabilities, r.Direction)) / pdf))
	}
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
