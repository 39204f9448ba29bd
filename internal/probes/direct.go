package probes

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// fewLights is the most that a surfel casts full sets of shadow rays to.
const fewLights = 8

// A directCache has the mean irradiance that each of a few lights gives a surfel, for a unit of its strength.
type directCache struct {
	version uint32
	count   uint8
	tinted  uint8 // a bit for each that has a tint
	lights  [fewLights]uint32
	shares  [fewLights]float32
	tints   *[fewLights]rgb // made when a light first has one
}

// direct returns the mean radiance that a white surfel would reflect of the suns and lamps. It casts rays only to those
// that have moved.
func (t *tracer) direct(s *surfel, l *lightSet) (sum rgb) {
	lights, suns := l.near(t.near, s)
	t.near = lights
	if len(lights) > fewLights { // suns still get all their rays
		own := min(suns, fewLights)
		lights, sum = lights[:own], t.crowd(s, l, lights[own:suns])
	}
	old := s.direct
	s.direct = directCache{version: l.version, tints: old.tints}
	var oldTints [fewLights]rgb
	if old.tints != nil {
		oldTints = *old.tints
	}
	for _, i := range lights {
		one, c := &l.lights[i], &s.direct
		tint := spatial.XYZ(1, 1, 1)
		if k := slices.Index(old.lights[:old.count], i); k >= 0 && one.moved <= old.version {
			c.shares[c.count] = old.shares[k]
			if old.tinted>>k&1 != 0 {
				tint = oldTints[k]
			}
		} else if c.shares[c.count] = float32(t.share(s, &one.beam)); c.shares[c.count] > 0 && t.tints(one) {
			tint = t.meanTint(s, one)
		}
		c.keepTint(tint)
		sum = sum.Add(times(one.color, tint).Scale(c.shares[c.count]))
		c.lights[c.count] = i
		c.count++
	}
	return sum.Scale(1 / math.Pi)
}

func (c *directCache) keepTint(tint rgb) {
	if tint == spatial.XYZ(1, 1, 1) {
		return
	} else if c.tints == nil {
		c.tints = &[fewLights]rgb{}
	}
	c.tints[c.count], c.tinted = tint, c.tinted|1<<c.count
}

// meanTint returns that of a light over the samples that it reaches, or failing those over them all.
func (t *tracer) meanTint(s *surfel, l *light) rgb {
	var sum vec
	var total float64
	for i := range s.samples {
		at, normal := s.point(i)
		weight := l.falloff(at, normal, s.spacing()*s.spacing())
		if weight > 0 && !t.reaches(&l.beam, at, s.hint(i, &l.beam)) {
			weight *= 1e-3
		}
		sum, total = sum.Add(t.tint(l, at).Scale(weight)), total+weight
	}
	return narrow(sum.Scale(1 / total))
}

// hint returns where to remember what shades a sample. A sun's shadows are far from their casters, so they cost the
// most to find, and each sample has its own. Lamps share one.
func (s *surfel) hint(i int, b *beam) *rt.Hint {
	if b.sun {
		return &s.hints[1+i]
	}
	return &s.hints[0]
}

func (s *surfel) spacing() float64 { return sideOf(s.level) / lineSide }

// share returns the mean irradiance that a beam gives a surfel.
func (t *tracer) share(s *surfel, b *beam) float64 {
	const mostScoutsForLamp = 4 // it lights broadly, and has no small patches to find
	var falloffs [mostSamples]float64
	var lit, dark uint16
	scouts, area := int(s.scouts), s.spacing()*s.spacing()
	if !b.sun {
		scouts = min(scouts-1, mostScoutsForLamp)
	}
	for i := range s.samples {
		at, normal := s.point(i)
		if falloffs[i] = b.falloff(at, normal, area); falloffs[i] == 0 {
			continue
		}
		agreed := bits.OnesCount16(lit|dark) >= max(scouts, 1) && (lit == 0 || dark == 0)
		switch {
		case b.sun && s.vast:
		case agreed && lit == 0:
			return 0
		case agreed || t.reaches(b, at, s.hint(i, b)):
			lit |= 1 << i
		default:
			dark |= 1 << i
		}
	}
	sum := 0.0
	for i, falloff := range falloffs[:len(s.samples)] {
		seen, others := float64(lit>>i&1), lit
		if seen > 0 {
			others = dark
		}
		switch {
		case !b.sun || falloff == 0:
		case s.vast:
			seen = t.coverage(s, i, b, lattice{13, 5})
		case s.borders(i, others):
			seen = t.coverage(s, i, b, lattice{5, 2})
		}
		sum += falloff * seen
	}
	return sum / float64(len(s.samples))
}

// borders reports whether a sample lies next to any of some others.
func (s *surfel) borders(i int, others uint16) bool {
	limit := 1.2 * s.spacing()
	for ; others != 0; others &= others - 1 {
		offset := s.offset(bits.TrailingZeros16(others)).Sub(s.offset(i))
		if offset.Dot(offset) < limit*limit {
			return true
		}
	}
	return false
}

// A lattice is a Fibonacci lattice in a square: point k is in column k, and in row k × stride modulo the points.
type lattice struct{ points, stride int }

// coverage divides a sample at the edge of a sun's shadow, so that a room's light does not flicker as that edge creeps.
func (t *tracer) coverage(s *surfel, i int, b *beam, l lattice) (seen float64) {
	at, normal := s.point(i)
	axes := spatial.OrthonormalBasis(normal.Unit())
	hint, parts := *s.hint(i, b), float64(l.points)
	for column := range l.points {
		row := (column*l.stride + l.points/2 + 1) % l.points
		// They are raised a little, since the normal is rounded and the surface may curve.
		step := axes.Transposed(xyz((float64(column)+0.5)/parts-0.5, (float64(row)+0.5)/parts-0.5,
			1.0/160).Scale(s.spacing()))
		// One that lies through a wall does not count.
		if t.reaches(b, at.Add(step), &hint) && t.nearest(at, step.Unit(), step.Length()).t >= step.Length() {
			seen += 1 / parts
		}
	}
	if s.vast {
		*s.hint(i, b) = hint
	}
	return seen
}

// crowd returns the irradiance from all the lamps and some suns: all that they would give, times the share of a few
// shadow rays that get through. Those go to lights that are chosen by what they would give (Heitz, Hill and McGuire,
// 2018).
func (t *tracer) crowd(s *surfel, l *lightSet, suns []uint32) (sum rgb) {
	const rays = 2
	// One point stands for each part of the surfel. A surfel with more say has more of them.
	parts := min(1+int(s.scouts)/4, len(s.samples))
	area := s.spacing() * s.spacing() * float64(len(s.samples)) / float64(parts)
	for part := range parts {
		at, normal := s.point((len(s.samples) - 1 - part))
		var unshadowed rgb
		lights := l.appendLamps(append(t.crowded[:0], suns...), sphere{center: at}, at, normal, math.MaxInt)
		t.crowded, t.weights = lights, t.weights[:0]
		for _, i := range lights {
			one := &l.lights[i]
			unshadowed = unshadowed.Add(one.color.Scale(float32(one.falloff(at, normal, area))))
			t.weights = append(t.weights, luminance(unshadowed))
		}
		total := luminance(unshadowed)
		for k := 0; k < rays && total > 0; k++ {
			u, _ := r2(part, s.seed)
			chosen, _ := slices.BinarySearch(t.weights, total*float32((float64(k)+max(u, 1e-6))/rays))
			if one := &l.lights[lights[min(chosen, len(lights)-1)]]; t.reaches(&one.beam, at, &rt.Hint{}) {
				sum = sum.Add(times(unshadowed, narrow(t.tint(one, at))).Scale(1 / float32(rays*parts)))
			}
		}
	}
	return sum
}
