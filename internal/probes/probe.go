package probes

import (
	"cmp"
	"math"
	"slices"
)

// A probe is the light at a corner of the grid, from all round.
type probe struct {
	gather
	key    gridKey
	buried bool // it lies inside something, and has no links
	origin vec  // where its rays start: the corner, unless that is too near a surface
	planes [4]uint32
	scale  [TileSide * TileSide]float32 // for each texel, one over the sum of its rays' lobes
	glow   *irradiance                  // from emitters; nil if there is none

	active bool // the surfels that it needs are listed
	ready  bool // and all traced
	shown  bool // it has had light, though perhaps before an edit
	slot   uint16
	shaded uint32 // the version of the light that its tile has
	wanted uint32 // the last selection that had it
}

// traceProbe places a probe and finds what it sees.
func (t *tracer) traceProbe(p *probe) {
	const glowRays = 64
	p.gather, p.glow = gather{traced: true}, nil
	if p.origin, p.buried = t.place(p.key); p.buried {
		return
	}
	side, glowSamples := p.key.side(), 0
	if t.geometry.emitters.Any() {
		glowSamples = glowRays
	}
	t.begin()
	p.lengths = make([]uint8, skyCount)
	for i, direction := range &t.rays {
		var glow vec
		t.hits[i], glow = t.cast(p.origin, direction, rayCount/(4*math.Pi), float64(glowSamples))
		t.addGlow(p, direction, glow.Scale(1.0/rayCount))
	}
	edges := t.edges()
	t.probeRays = t.probeRays[:0]
	for i := range t.hits {
		longest := t.hits[i].t
		if !edges[i] {
			t.addRay(p, i, t.rays[i], &t.hits[i], 1.0/rayCount)
		}
		for k := 0; k < subCount && edges[i]; k++ {
			h := t.nearest(p.origin, t.subRays[i][k], farthest)
			t.addRay(p, i, t.subRays[i][k], &h, 1.0/rayCount/subCount)
			longest = max(longest, h.t)
		}
		p.lengths[t.skyOf[i]] = max(p.lengths[t.skyOf[i]], encodeLength(longest, side))
	}
	t.linkRays(p)
	t.end(&p.gather, true)
	for i := range glowSamples {
		u, v := r2(i, p.key.hash(2))
		if g, ok := t.sampleGlow(&p.gather, p.origin, u, v); ok {
			t.addGlow(p, g.direction, g.radiance.Scale(1/(rayCount+4*math.Pi*float64(glowSamples)*g.pdf)))
		}
	}
	t.normalize(p)
	p.planes = t.planes.fit(p, &t.rays, &t.hits)
}

// linkRays links each ray to a surfel about as wide as the gap between rays is there. That filters what the probe sees,
// so that a patch of sunlight counts for the same whether two rays hit it or three.
//
// Walls and floors carry the sharpest light. If the probe sees few surfels, it can afford to take those more finely.
func (t *tracer) linkRays(p *probe) {
	const (
		closeness = 0.87 // the cosine of 30°
		cone      = 0.6  // of a ray's length. A side is rounded down to a power of two, so this is the most.
		fewLinks  = 35
	)
	sideFor := func(r *probeRay) float64 { return max(2*p.key.side(), cone*r.t) }
	for i := range t.probeRays {
		if r := &t.probeRays[i]; !r.black {
			r.surfel = t.surfelAt(p.origin, r.direction, &r.rayHit, sideFor(r))
			if r.surfel != nil {
				t.add(r.surfel, r.direction, r.weight, -1)
			}
		}
	}
	few := len(t.links) <= fewLinks
	t.forgetLinks()
	for i := range t.probeRays {
		r := &t.probeRays[i]
		if r.black {
			continue
		}
		// A hit that found no surfel may be on something too small for the samples of so large a patch.
		s := r.surfel
		if s == nil && (few || r.t < sideFor(r)/4) || s != nil && few && s.flat && len(s.samples) >= mostSamples/2 {
			r.surfel = cmp.Or(t.surfelAt(p.origin, r.direction, &r.rayHit, sideFor(r)/2), s)
		}
		if r.surfel != nil {
			t.add(r.surfel, r.direction, r.weight, closeness)
		} else {
			t.lost += r.weight
		}
	}
}

// A probeRay is one that hit a surface.
type probeRay struct {
	rayHit
	direction vec
	weight    float32
	surfel    *surfel
}

func (t *tracer) addRay(p *probe, i int, direction vec, h *rayHit, weight float32) {
	if h.t == farthest {
		t.addSky(int(t.skyOf[i]), p.origin, direction, weight)
	} else {
		t.probeRays = append(t.probeRays, probeRay{rayHit: *h, direction: direction, weight: weight})
	}
}

// edges marks the rays on each side of the rim of an opening, such as a window. Most of a room's light may come through
// a few rays, so these are divided. With many of them there are no small openings, and it marks none.
func (t *tracer) edges() (edges [rayCount]bool) {
	const most, ratio = 64, 4
	var lengths [rayCount / 9]float64
	for i := range lengths {
		lengths[i] = t.hits[9*i+i%5].t
	}
	slices.Sort(lengths[:])
	count, room := 0, lengths[len(lengths)*3/4]
	for i := range t.hits {
		for _, k := range t.adjacent[i] {
			// Nothing is known of how much of a lone ray's square is open, except on average.
			if t.hits[i].t > ratio*room && t.hits[k].t <= ratio*room && t.hasOpenNeighbour(i, ratio*room) {
				edges[i], edges[k] = true, true
			}
		}
	}
	for _, edge := range &edges {
		if edge {
			count++
		}
	}
	if count > most {
		return [rayCount]bool{}
	}
	return edges
}

func (t *tracer) hasOpenNeighbour(i int, far float64) bool {
	return slices.ContainsFunc(t.adjacent[i][:], func(k uint16) bool { return t.hits[k].t > far })
}

func (t *tracer) addGlow(p *probe, direction, radiance vec) {
	if radiance == (vec{}) {
		return
	} else if p.glow == nil {
		p.glow = &irradiance{}
	}
	terms := [1]term{{narrow(radiance.Scale(wholeWeight)), uint32(sectorOf(direction, linkSide))}}
	p.glow.add(terms[:], t.directions, true)
}

// normalize makes an even light come out as it is, in spite of the links' rounded directions.
func (t *tracer) normalize(p *probe) {
	var sums lobe
	total := float32(0)
	for _, l := range p.links {
		total += float32(l.weight)
		for i, cosine := range &t.lobes[l.lobe] {
			sums[i] += float32(l.weight) * cosine
		}
	}
	for i := range p.scale {
		sum := t.normals[i].of(&sums)
		// Rays that hit something unlit have no link, so the sum is no guide unless nearly all have.
		p.scale[i] = 2.0 / wholeWeight
		if total > 0.99*wholeWeight && sum > 0 {
			p.scale[i] = 1 / sum
		}
	}
}
