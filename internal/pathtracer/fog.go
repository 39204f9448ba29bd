package pathtracer

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// A fog is a scene.Fog. Its functions are twins of those in fog.glsl.
type fog struct {
	density, height, thinning, anisotropy float64
	albedo                                vec
}

func newFog(f *scene.Fog) fog {
	own := fog{density: float64(f.Density), height: float64(f.Height), anisotropy: float64(f.Anisotropy),
		albedo: spatial.Wide(cmp.Or(f.Color, mgl32.Vec3{1, 1, 1}))}
	if f.Falloff > 0 {
		own.thinning = 1 / float64(f.Falloff)
	}
	return own
}

func (f *fog) densityAt(y float64) float64 {
	return f.density * math.Exp(min((f.height-y)*f.thinning, 40))
}

// opticalDepth integrates the density along a ray from a height, which rises so much for each metre.
func (f *fog) opticalDepth(y, rise, metres float64) float64 {
	if k := rise * f.thinning; k != 0 {
		return f.densityAt(y) * -math.Expm1(min(-k*metres, 80)) / k
	}
	return f.densityAt(y) * metres
}

// metresTo is its inverse.
func (f *fog) metresTo(y, rise, depth float64) float64 {
	if k := rise * f.thinning; k != 0 {
		return -math.Log1p(-depth*k/f.densityAt(y)) / k
	}
	return depth / f.densityAt(y)
}

// henyeyGreenstein is the phase function, of the cosine between the ways that the light goes before and after.
func (f *fog) henyeyGreenstein(cosine float64) float64 {
	g := f.anisotropy
	root := math.Sqrt(1 + g*g - 2*g*cosine)
	return (1 - g*g) / (4 * math.Pi * root * root * root)
}

// A stretch is the part of a camera's ray up to the next surface.
type stretch struct {
	origin, direction     vec
	metres, transmittance float64
}

func (t *Tracer) throughFog(r rt.Ray, h *hit) stretch {
	s := stretch{origin: r.Origin.Add(r.Direction.Scale(r.Near)), direction: r.Direction.Unit(), metres: 1e9}
	if h.Instance != nil {
		s.metres = (h.T - r.Near) * r.Direction.Length()
	}
	s.transmittance = math.Exp(-t.fog.opticalDepth(s.origin.Y, s.direction.Y, s.metres))
	return s
}

// scattered estimates the light that the fog sends along a stretch, from three numbers between 0 and 1. It aims at
// every sun, and at one lamp, which is chosen by how much it would add.
func (t *Tracer) scattered(s *stretch, along, choice, across float64) (sum vec) {
	var chosen struct {
		ray      rt.Ray
		adds     vec
		noShadow bool
	}
	total, spin := 0.0, fraction(7919*choice)
	for i := range t.lights {
		l := t.lights[i].at(across, spin, &t.room)
		metres, weight := t.sampleFog(s, l, along)
		at := s.origin.Add(s.direction.Scale(metres))
		toLight, distance, share := l.from(at)
		if !(weight*share > 0) {
			continue
		}
		adds := l.colorTowards(toLight).Scale(weight * share * t.fog.henyeyGreenstein(toLight.Dot(s.direction)))
		r := newRay(at, toLight, 0, distance*(1-1e-6))
		if l.Kind == scene.Sun {
			if !l.NoShadow {
				adds = adds.Mul(t.arriving(r))
			}
			sum = sum.Add(adds)
			continue
		}
		total += adds.MaxComponent()
		if chance := adds.MaxComponent() / total; choice < chance {
			chosen.ray, chosen.adds, chosen.noShadow, choice = r, adds, l.NoShadow, choice/chance
		} else if chance > 0 {
			choice = (choice - chance) / (1 - chance)
		}
	}
	if total > 0 {
		chosen.adds = chosen.adds.Scale(total / chosen.adds.MaxComponent())
		if !chosen.noShadow {
			chosen.adds = chosen.adds.Mul(t.arriving(chosen.ray))
		}
	}
	return sum.Add(chosen.adds).Mul(t.fog.albedo)
}

// sampleFog picks a distance along a stretch, and returns the density times the transmittance there, over the PDF. For
// a sun that PDF is the same product. For a lamp it is even in the angle from the lamp (Kulla and Fajardo, 2012).
func (t *Tracer) sampleFog(s *stretch, l *light, u float64) (metres, weight float64) {
	f, y, rise := &t.fog, s.origin.Y, s.direction.Y
	if l.Kind == scene.Sun {
		return f.metresTo(y, rise, -math.Log1p(-u*(1-s.transmittance))), 1 - s.transmittance
	}
	offset := l.position.Sub(s.origin)
	nearest := offset.Dot(s.direction)
	gap := max(offset.Sub(s.direction.Scale(nearest)).Length(), 1e-6)
	first, last := math.Atan(-nearest/gap), math.Atan((s.metres-nearest)/gap)
	past := gap * math.Tan(first+u*(last-first))
	metres = nearest + past
	return metres, (last - first) * (gap*gap +
		past*past) / gap * f.densityAt(y+rise*metres) * math.Exp(-f.opticalDepth(y, rise, metres))
}
