package raytrace

import (
	"context"
	"math"

	"github.com/shadowpass/shadowpass/internal/microfacet"
	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/scene"
)

// A pathTracer follows light back from the camera, from surface to surface.
//
// At each surface it aims a ray at the suns, at a lamp, at the sky and at something that glows, and then goes on in
// a direction that the material picks. The sky and what glows can be found either way, so each way counts by how
// likely it was to find them (Veach and Guibas, 1995).
//
// What casts no shadow blocks no light here either. The camera sees it, and sees through glass by refraction, but
// reflected light passes through, and picks up only its glow.
type pathTracer struct {
	bounces  int
	emitters emitters
	skyLight skyLottery
}

func newPathTracer(t *Tracer, bounces int) *pathTracer {
	p := &pathTracer{bounces: bounces, emitters: newEmitters(t.objects)}
	if t.sky.panorama != nil && t.sky.share > 0 {
		p.skyLight = newSkyLottery(t.sky.panorama.Light)
	}
	return p
}

// A path is one sample on its way.
type path struct {
	*Tracer
	*pathTracer
	random sampler
	sum    glimpse
	weight vec // the share of light from the next surface that reaches the camera
}

func (p *pathTracer) pixel(ctx context.Context, t *Tracer, x, y, samples int) (mean glimpse) {
	for i := 0; i < samples && (i%64 != 63 || ctx.Err() == nil); i++ {
		one := path{Tracer: t, pathTracer: p, random: sampler{uint32(i), hash(uint32(y*t.width + x))}, weight: grey(1)}
		u, v := one.random.pair()
		if one.look(t.view(float64(x)+u, float64(y)+v)); one.sum.light.length() < math.Inf(1) {
			mean.add(one.sum, grey(1/float64(samples)))
		}
	}
	return mean
}

func (p *path) gain(light vec) { p.sum.add(glimpse{light: light}, p.weight) }

// balance is the power heuristic: the weight of a way that had one density, where another way had another.
func balance(own, other float64) float64 { return 1 / (1 + other/own*other/own) }

// look follows a ray from the camera, through blended surfaces and glass, until it is reflected.
func (p *path) look(r ray) {
	var inside *scene.Material
	for range maxLayers {
		h, way := p.trace(r, following), r.direction.unit()
		if h.object == nil {
			p.gain(p.sky.background(way))
			return
		}
		s, m, metres := p.facing(&h, way), h.object.Mesh.Material, h.t*r.direction.length()
		if chance, _ := p.random.pair(); chance >= s.opacity {
			r.near = h.t * (1 + 1e-9)
			continue
		}
		if inside != nil {
			p.weight = p.weight.mul(absorbed(inside, metres))
		}
		if m.Unlit {
			p.sum.add(glimpse{s.color, 1}, p.weight)
			return
		}
		haze, clearness := p.sky.hazed(way, metres)
		p.gain(haze)
		p.weight = p.weight.scale(clearness)
		if thick(m) && !h.front {
			r = s.pass(h.object, p.emerge(&s, m))
		} else {
			p.gain(s.emissive)
			var through bool
			if r, through = p.reflect(&s, &h); !through {
				return
			}
		}
		if inside = nil; thick(m) && s.plane.dot(r.direction) < 0 == h.front {
			inside = m
		}
	}
}

// facing returns the surface at a hit, with normals that the lobes can work with.
func (p *path) facing(h *hit, way vec) surface {
	s := p.unweighed(h, way.scale(-1))
	s.faceEye()
	p.weigh(&s, h)
	s.faceEye()
	return s
}

// reflect adds all the light that a surface reflects, over as many bounces as are allowed. Or else the path goes
// through the surface, and it returns the ray on the other side.
func (p *path) reflect(s *surface, h *hit) (onward ray, through bool) {
	const certain = 3 // bounces, after which a dim path may end early and the others make up for it
	for bounce := 0; ; bounce++ {
		o := s.odds()
		p.addLights(s, h.object)
		p.addSky(s, h.object, o)
		p.addGlow(s, h.object, o)

		choice, survival := p.random.pair()
		u, v := p.random.pair()
		var r ray
		var density float64
		var way vec
		if choice < 1-o.through {
			way = s.scatter(o, choice, u, v)
			if density = s.density(o, way); !(density > 0) {
				return ray{}, false
			}
			p.weight = p.weight.mul(s.reflected(way)).scale(1 / density)
			r, _ = s.leave(h.object, way)
		} else {
			p.weight = p.weight.mul(s.through).scale(1 / o.through)
			way, density = s.enter(h.object.Mesh.Material, u, v), math.Inf(1)
			if r = s.pass(h.object, way); bounce == 0 {
				return r, true
			}
		}
		if bounce >= certain {
			chance := min(p.weight.brightest(), 0.95)
			if survival >= chance {
				return ray{}, false
			}
			p.weight = p.weight.scale(1 / chance)
		}
		if p.weight == (vec{}) {
			return ray{}, false
		}
		receives := !h.object.NoReceive
		if *h = p.arrive(r, way, density, receives); h.object == nil || bounce == p.bounces {
			return ray{}, false
		}
		*s = p.facing(h, r.direction)
	}
}

// arrive follows a ray that a material picked with a density, and adds the sky or whatever glows along it. It
// returns the surface that reflects next, if there is one. way is the ray's direction before any turning.
func (p *path) arrive(r ray, way vec, density float64, receives bool) hit {
	skyLight := func() vec {
		return p.sky.light(way).scale(balance(density,
			p.skyLight.density(p.sky.inPanorama(way))))
	}
	for range maxLayers {
		h := p.trace(r, bouncing)
		if h.object == nil {
			p.gain(skyLight())
			break
		}
		m := h.object.Mesh.Material
		if m.Unlit {
			if p.gain(p.glow(&h, r.direction)); p.blocks(&h) {
				break
			}
		} else if wide(m.Emissive) != (vec{}) {
			share := 1.0
			if way == r.direction { // nothing is aimed at along a turned ray
				share = balance(density, p.emitters.density(&h, way, h.t))
			}
			p.gain(p.glow(&h, r.direction).scale(share))
		}
		if blocks := p.blocks(&h); blocks && receives {
			return h
		} else if blocks { // no shadow falls on the surface, so it has the sky here in place of what bounces
			p.gain(skyLight())
			break
		}
		r.near = h.t * (1 + 1e-9)
	}
	return hit{}
}

// glow returns the light that a hit gives back along a way.
func (p *path) glow(h *hit, way vec) vec {
	m := h.object.Mesh.Material
	if !h.front && !m.DoubleSided || m.Alpha == scene.Mask && !p.solid(h) {
		return vec{}
	}
	s := p.surface(h, way.scale(-1))
	if m.Unlit {
		return s.color.scale(s.opacity)
	}
	return s.emissive.scale(s.opacity)
}

// addLights aims at every sun, and at one lamp, which is chosen by how much it would add.
func (p *path) addLights(s *surface, o *object) {
	choice, _ := p.random.pair()
	u, v := p.random.pair()
	var chosen *light
	var adds vec
	var total float64
	for i := range p.lights {
		l := &p.lights[i]
		toLight, _, share := l.from(s.position)
		if share <= 0 || s.normal.dot(toLight) <= 0 {
			continue
		}
		light := l.color.mul(s.reflected(toLight)).scale(share)
		if l.Kind == scene.Sun {
			p.gain(light.scale(p.glance(l, o, &s.point, u, v)))
			continue
		}
		// Each takes the place of the one before by its share of the total so far. What is left of choice is reused.
		total += light.brightest()
		if chance := light.brightest() / total; choice < chance {
			chosen, adds, choice = l, light, choice/chance
		} else if chance > 0 {
			choice = (choice - chance) / (1 - chance)
		}
	}
	if chosen != nil {
		p.gain(adds.scale(total / adds.brightest() * p.glance(chosen, o, &s.point, u, v)))
	}
}

func (p *path) addSky(s *surface, o *object, odds odds) {
	if p.skyLight.rows == nil {
		return
	}
	inPanorama := p.skyLight.pick(p.random.pair())
	way, density := p.sky.inWorld(inPanorama), p.skyLight.density(inPanorama)
	light := s.reflected(way)
	if r, _ := s.leave(o, way); light != (vec{}) && (o.NoReceive || p.clear(r) > 0) {
		p.gain(light.mul(p.sky.light(way)).scale(balance(density, s.density(odds, way)) / density))
	}
}

func (p *path) addGlow(s *surface, o *object, odds odds) {
	if p.emitters.objects == nil {
		return
	}
	u, v := p.random.pair()
	h := p.emitters.pick(p.objects, u, v)
	h.front = true
	at := h.point()
	r, turned := s.leave(o, at.position.sub(s.position).unit())
	offset := at.position.sub(r.origin)
	r.direction, r.far, h.front = offset.unit(), offset.length()*(1-1e-7), at.plane.dot(offset) < 0
	density := p.emitters.density(&h, r.direction, r.far)
	if light := s.reflected(r.direction); !turned && density < math.Inf(1) && light != (vec{}) && p.clear(r) > 0 {
		p.gain(light.mul(p.glow(&h, r.direction)).scale(balance(density, s.density(odds, r.direction)) / density))
	}
}

// enter returns the way that a ray goes on through the front of glass. A sheet's back is smooth, and turns it again.
func (s *surface) enter(l *scene.Material, u, v float64) vec {
	bending := float64(shading.Bending(l))
	way, _ := refract(s.toEye, facet(s.normal, s.toEye, s.roughness, u, v), bending)
	if l.Thickness == 0 {
		var ok bool
		if way, ok = refract(way.scale(-1), s.normal, 1/bending); !ok || s.roughness <= microfacet.LeastRoughness {
			return s.toEye.scale(-1)
		}
	}
	return way
}

// emerge returns the way that a ray goes on from the far side of thick glass: out, or mirrored back in.
func (p *path) emerge(s *surface, l *scene.Material) vec {
	u, v := p.random.pair()
	choice, _ := p.random.pair()
	normal, headOn := facet(s.normal, s.toEye, s.roughness, u, v), wide(shading.HeadOn(l)).brightest()
	way, ok := refract(s.toEye, normal, 1/float64(shading.Bending(l)))
	if !ok || choice < float64(l.Specular)*(headOn+(1-headOn)*microfacet.Graze(-way.dot(normal))) {
		return mirror(s.toEye, normal)
	}
	return way
}
