package probes

import (
	"cmp"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A surfel is a piece of surface whose light is taken to be even.
type surfel struct {
	gather
	patch    *patch
	anchor   vec      // a point in the air just off it
	samples  []sample // the first few lie far apart
	paints   []paint
	plain    rgb     // the part of its albedo that no tint changes
	radius   float32 // from its anchor to the farthest sample
	id, seed uint32
	level    int32
	// scouts is how many of its samples must agree on a light's shadow, for the others to be spared their rays.
	scouts  uint8
	flat    bool // its samples lie in one plane
	vast    bool // it sees the sky, and is a third as wide as its room or more; all its samples are divided for a sun
	bounced bool // its first bounce has been solved
	queued  bool // to be traced
	*lit         // made when it is traced
}

// lit is the part of a surfel that only one which is needed has.
type lit struct {
	direct directCache
	hints  []rt.Hint
	glow   rgb // the mean radiance that it gets straight from emitters
}

// A sample is a point of a surfel.
type sample struct {
	offset [3]int16 // from the anchor, in steps of offsetStep
	normal [3]int8
}

// offsetStep is a share of the cell's side. It is well under the height at which a sample is held over its surface.
const offsetStep, sampleHeight = 1.0 / (1 << 14), 2e-4

func (s *surfel) offset(i int) vec {
	o := &s.samples[i].offset
	return xyz(float64(o[0]), float64(o[1]), float64(o[2])).Scale(offsetStep * sideOf(s.level))
}

// A paint is the part of a surfel's albedo that comes from one instance.
type paint struct {
	instance uint32
	albedo   rgb
}

// point returns where a sample's rays start, and its normal.
func (s *surfel) point(i int) (at, normal vec) {
	p := &s.samples[i]
	normal = xyz(float64(p.normal[0]), float64(p.normal[1]), float64(p.normal[2])).Scale(1.0 / math.MaxInt8)
	return s.anchor.Add(s.offset(i)), normal
}

// take makes a surfel of some points.
func (s *surfel) take(points []*point) {
	share := 1 / float64(len(points))
	for _, p := range points {
		i := slices.IndexFunc(s.paints, func(other paint) bool { return other.instance == p.instance })
		if i < 0 {
			i, s.paints = len(s.paints), append(s.paints, paint{instance: p.instance})
		}
		s.paints[i].albedo = s.paints[i].albedo.Add(narrow(p.tinted.Scale(share)))
		s.plain = s.plain.Add(narrow(p.plain.Scale(share)))
	}
	// Farthest-point sampling: each is the one farthest from all before it, starting from the outermost.
	var gaps [8 * mostSamples]float64
	for i := range points {
		gaps[i] = math.Inf(1)
	}
	s.samples = make([]sample, min(len(points), mostSamples))
	next := len(points) - 1
	s.flat = true
	for k := range s.samples {
		p := points[next]
		// It moves only along its own line, which is known to be clear, and rounding cannot move it off that.
		offset := p.at.Sub(s.anchor).Scale(sideOf(-s.level)).Add(p.lifted.Sub(p.at).Unit().Scale(sampleHeight)).Array()
		for axis, n := range p.normal.Array() {
			s.samples[k].offset[axis] = int16(math.Round(offset[axis] / offsetStep))
			s.samples[k].normal[axis] = int8(math.Round(n * math.MaxInt8))
		}
		s.radius = max(s.radius, float32(s.offset(k).Length()))
		s.flat = s.flat && s.samples[k].normal == s.samples[0].normal &&
			math.Abs(p.normal.Dot(p.at.Sub(points[0].at))) < 1e-3*sideOf(s.level)
		for i, other := range points {
			offset := other.at.Sub(p.at)
			gaps[i] = min(gaps[i], offset.Dot(offset))
		}
		next = slices.Index(gaps[:len(points)], slices.Max(gaps[:len(points)]))
	}
}

// ray returns one of a surfel's rays, and the cosine of its angle to the normal. They are spread as that cosine is.
func (s *surfel) ray(i int) (origin, direction vec, cosine float64) {
	origin, normal := s.point(i % len(s.samples))
	u, v := r2(i, s.seed)
	sin, cos := math.Sincos(2 * math.Pi * u)
	radius, axes := math.Sqrt(v), spatial.OrthonormalBasis(normal.Unit())
	cosine = max(math.Sqrt(1-v), 0.02) // clear of the error in a rounded normal
	return origin, axes.Transposed(xyz(radius*cos, radius*sin, cosine)), cosine
}

// traceSurfel finds what a surfel sees.
//
// One that is small beside the room that it is in has little say in any probe, since each averages many such. So it
// gets fewer rays, and fewer shadow rays. What it sees is taken more coarsely than it is itself, so that the surfels of
// the later bounces are few; but never more coarsely than that room allows.
func (t *tracer) traceSurfel(s *surfel) {
	const scouting, most = 8, 128 // rays
	const cone = 0.8              // the most of a ray's length that the side of its surfel may be
	side, longest := sideOf(s.level), [2]float64{}
	for i := range scouting {
		origin, direction, _ := s.ray(i)
		length := t.nearest(origin, direction, 32*side).t
		longest = [2]float64{max(longest[0], length), max(longest[1], min(longest[0], length))}
	}
	influence := min(2.5*side/longest[1], 1) // it is 1 for a surfel nearly half as wide as its room
	count := max(int(most*influence*influence)*len(s.samples)/mostSamples, scouting+len(s.samples)/2)
	s.scouts = uint8(min(max(mostSamples*influence*influence, 3), float64(len(s.samples))))
	least := min(max(longest[1]/2, side), 4*side)

	t.begin()
	s.gather = gather{lengths: make([]uint8, count)}
	glow, glowSamples, weight := vec{}, 0, 1/float32(count)
	if t.geometry.emitters.Any() {
		glowSamples = count / 4
	}
	for i := range count {
		origin, direction, cosine := s.ray(i)
		h, emitted := t.cast(origin, direction, float64(count)*cosine/math.Pi, float64(glowSamples))
		glow, s.lengths[i] = glow.Add(emitted.Scale(float64(weight))), encodeLength(h.t, side)
		switch {
		case h.t == farthest:
			t.addSky(sectorOf(direction, skySide), origin, direction, weight)
		case h.black:
		case h.t < side/4: // its own folds
			t.add(s, direction, weight, -1)
		default: // failing a surfel, what it sees is taken to be like itself
			t.add(cmp.Or(t.surfelAt(origin, direction, &h, max(least, cone*h.t)), s), direction, weight,
				-1)
		}
	}
	t.end(&s.gather, false)
	s.vast = influence > 0.9 && s.flat && s.skyLinks > 0
	for i := range glowSamples {
		origin, normal := s.point(i % len(s.samples))
		u, v := r2(i, ^s.seed)
		if g, ok := t.sampleGlow(&s.gather, origin, u, v); ok {
			lobe := max(g.direction.Dot(normal), 0) / math.Pi
			glow = glow.Add(g.radiance.Scale(lobe / (float64(count)*lobe + float64(glowSamples)*g.pdf)))
		}
	}
	s.lit = &lit{glow: narrow(glow), hints: make([]rt.Hint, 1+len(s.samples))}
}
