package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/rt"
)

// This file is next-event estimation: the rays that a path aims at sources of light.

// shadowRays has a bit for each light that a ray was aimed at, and for each that it reached. See cell.visibility.
type shadowRays struct{ aimed, lit uint32 }

// sampleLights aims at every sun, and at one lamp, which is chosen by how much it is likely to add.
func (p *path) sampleLights(s *surface, o *rt.Instance, c *cell) {
	choice, _ := p.random.pair()
	u, v := p.random.pair()
	for _, i := range p.lamps.suns {
		p.sampleLight(s, o, c, i, 1, u, v)
	}
	const rough = 0.5 // above this, highlights are too faint to count in the choice
	glossy := s.roughness < rough && !p.random.independent
	i, chance := p.lamps.sample(s.position, s.normal, choice, func(i int) float64 {
		l, visible := p.lights[i].at(u, v, &p.room), float64(c.visibility[i%lightSlots])
		if offset := l.position.Sub(s.position); offset.Dot(s.normal) <= 0 || !l.inRange(s.position) {
			return 0
		} else if glossy {
			return visible * s.reflects(l).MaxComponent() * math.Pi / max(s.albedo().MaxComponent(), 1e-9)
		}
		toLight, _, share := l.from(s.position)
		return visible * share * l.brightest * s.normal.Dot(toLight)
	})
	if chance > 0 {
		p.sampleLight(s, o, c, i, chance, u, v)
	}
}

// sampleLight adds a light that was chosen with some probability. Where it is likely to add little, its shadow ray is
// subject to Russian roulette.
func (p *path) sampleLight(s *surface, o *rt.Instance, c *cell, light int, chance, u, v float64) {
	l, slot := p.lights[light].at(u, v, &p.room), light%lightSlots
	radiance := s.reflects(l).Scale(1 / chance)
	if radiance == (vec{}) {
		return
	}
	likely := shadowRayWorth * float64(c.visibility[slot]) * radiance.Mul(p.throughput).MaxComponent()
	if likely < p.expected {
		if p.random.next()*p.expected >= likely {
			return
		}
		radiance = radiance.Scale(p.expected / likely)
	}
	if p.shadowRays.aimed |= 1 << slot; p.sampleVisibility(l, o, &s.point, u, v) > 0 {
		p.shadowRays.lit |= 1 << slot
		p.addRadiance(radiance.Mul(p.tint(l, o, &s.point)))
	}
}

// reflects returns the radiance that a light would send to the eye by way of the surface, if nothing blocked it.
func (s *surface) reflects(l *light) vec {
	toLight, _, share := l.from(s.position)
	if share <= 0 || s.normal.Dot(toLight) <= 0 {
		return vec{}
	}
	return l.colorTowards(toLight).Mul(s.brdfCosine(toLight)).Scale(share)
}

func (p *path) sampleSky(s *surface, o *rt.Instance, probabilities *lobeProbabilities) {
	if p.skyLight.rate == 0 {
		return
	}
	u, v := p.random.pair()
	if u >= p.skyLight.rate {
		return
	}
	inPanorama := p.skyLight.sample(u/p.skyLight.rate, v)
	direction, pdf := p.sky.inWorld(inPanorama), p.skyLight.pdf(inPanorama)
	light := s.brdfCosine(direction)
	if r, _ := s.leave(o, direction); light != (vec{}) && !o.NoReceive {
		light = light.Mul(p.arriving(r))
	}
	if light != (vec{}) && pdf > 0 {
		weight := powerHeuristic(pdf, s.pdf(probabilities, direction))
		p.addRadiance(light.Mul(p.sky.light(direction)).Scale(weight / pdf))
	}
}

func (p *path) sampleEmitters(s *surface, o *rt.Instance, probabilities *lobeProbabilities) {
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

// sampleGuide aims rays where the guide knows of a window or of a brightly lit surface. They gather what a scattered
// ray would, up to the light that comes straight from the lamps and suns to the next surface, and go no further.
func (p *path) sampleGuide(s *surface, in *rt.Instance, o *lobeProbabilities, c *cell, rays budget, last bool) {
	u, v := p.random.pair()
	whole, random := p.throughput, p.random
	p.random.independent = true
	for i := u; i < rays.guided; i++ { // which spreads them evenly, and gives that many on average
		direction := c.sample(fraction(v+math.Floor(i)*math.Phi), i/rays.guided)
		brdf, own := s.brdfCosine(direction), rays.guided*c.pdf(direction)
		if brdf == (vec{}) || !(own > 0) {
			continue
		}
		pdf := s.pdf(o, direction)
		p.throughput = whole.Mul(brdf).Scale(powerHeuristic(own, rays.scattered*pdf) / own)
		r, _ := s.leave(in, direction)
		if h := p.traceBounce(r, direction, pdf, 1, !in.NoReceive); h.Instance != nil && !last {
			next := p.facing(&h, r.Direction)
			p.sampleLights(&next, h.Instance, p.guide.at(next.position, next.plane))
		}
	}
	p.throughput, p.random.independent = whole, random.independent
}
