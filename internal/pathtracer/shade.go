package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	softRays  = 64 // to a light that has a size, for each pixel; also to the sky
	maxLayers = 32 // of blended surfaces and glass
)

// A radiance is the light that comes back along a ray from the camera.
type radiance struct {
	light vec
	unlit float64 // the share of it that is not to be tone mapped
}

func (g *radiance) add(other radiance, weight vec) {
	g.light, g.unlit = g.light.Add(other.light.Mul(weight)), g.unlit+other.unlit*weight.MaxComponent()
}

// A sampling is how one sample of a pixel is shaded.
type sampling struct {
	occluded  bool
	unbounded bool    // things block the sky at any distance
	indirect  bool    // the suns and lamps are left out
	rays      int     // for each soft thing
	spin      float64 // turns their pattern
}

// see returns what the rasteriser aims at along a ray.
func (t *Tracer) see(r rt.Ray, why rayKind, e sampling) (sum radiance) {
	kept, direction := grey(1), r.Direction.Unit()
	for range maxLayers {
		h := t.trace(r, why)
		if t.fog.density > 0 {
			through := t.throughFog(r, &h)
			for i := 0; i < e.rays && !e.indirect; i++ {
				u, v := e.square(i)
				sum.add(radiance{light: t.scattered(&through, v, u, fraction(u+v*math.Sqrt2*float64(e.rays)))},
					kept.Scale(1/float64(e.rays)))
			}
			kept = kept.Scale(through.transmittance)
		}
		if h.Instance == nil {
			break
		}
		s, m := t.surface(&h, direction.Scale(-1)), h.Instance.Mesh.Material
		own, through := radiance{s.color, 1}, vec{}
		if !m.Unlit {
			haze, clearness := t.sky.hazed(direction, s.position.Sub(t.eye.Offset).Length())
			own, through = radiance{light: t.shade(&s, &h, e).Scale(clearness).Add(haze)},
				s.transmittance.Scale(clearness)
		}
		if pbr.Refracts(m) {
			own.add(t.refracted(&s, &h, e), through)
			through = vec{}
		}
		sum.add(own, kept.Scale(s.opacity))
		if kept = kept.Mul(grey(1).Mix(through, s.opacity)); kept == (vec{}) {
			return sum
		}
		r.Near = h.T * (1 + 1e-9)
	}
	sum.add(radiance{light: t.sky.background(direction)}, kept)
	return sum
}

func (t *Tracer) shade(s *surface, h *hit, e sampling) vec {
	m, open := h.Instance.Mesh.Material, 1.0
	if e.occluded && m.Alpha != scene.Blend && !m.Transmits() && t.sky.share > 0 {
		open = t.ambientOcclusion(h, &s.point, e)
	}
	sum := s.emissive.Add(t.sky.ambient(s, m, open))
	for i := 0; i < len(t.lights) && !e.indirect; i++ {
		points := 1
		if t.lights[i].Kind == scene.Rect {
			points = max(e.rays, 16)
		}
		var room light
		for k := range points {
			u, v := sampling{rays: points, spin: e.spin}.square(k)
			l := t.lights[i].at(u, v, &room)
			if toLight, _, share := l.from(s.position); share > 0 && s.normal.Dot(toLight) > 0 {
				share *= t.visibility(l, h.Instance, &s.point, max(e.rays/points, 1), e.spin) / float64(points)
				sum = sum.Add(l.colorTowards(toLight).Mul(t.tint(l, h.Instance,
					&s.point)).Mul(s.brdfCosine(toLight)).Scale(share))
			}
		}
	}
	return sum
}

// spiral returns point i of a pattern that covers the unit disc evenly.
func (e sampling) spiral(i int) (x, y float64) {
	sin, cos := math.Sincos(2 * math.Pi * (float64(i)*math.Phi + e.spin))
	radius := math.Sqrt((float64(i) + fraction(7*e.spin+0.5)) / float64(e.rays))
	return radius * cos, radius * sin
}

// square returns point i of one that covers the unit square.
func (e sampling) square(i int) (u, v float64) {
	return fraction(float64(i)*math.Phi + e.spin), (float64(i) + fraction(7*e.spin+0.5)) / float64(e.rays)
}

func fraction(x float64) float64 { return x - math.Floor(x) }

// ambientOcclusion returns the share of an even sky's light that reaches a point which the camera sees, past whatever
// casts within reach. It is for the triangle's own plane.
func (t *Tracer) ambientOcclusion(h *hit, p *point, e sampling) (open float64) {
	if h.Instance.NoReceive {
		return 1
	}
	reach := t.sky.reach
	if e.unbounded {
		reach = math.MaxFloat32
	} else if reach <= 0 {
		reach = pbr.SSAORadiusShare * t.camera.HalfHeight(h.T)
	}
	origin, axes := p.position.Add(p.plane.Scale(p.rayOffset(h.Instance))), spatial.OrthonormalBasis(p.plane)
	for i := range e.rays {
		x, y := e.spiral(i) // raised to the hemisphere, a disc is spread as the cosine is
		open += t.unoccluded(newRay(origin, axes.Transposed(xyz(x, y, math.Sqrt(max(1-x*x-y*y, 0)))), 0, reach))
	}
	return open / float64(e.rays)
}

// refracted is the twin of that in glass.glsl.
func (t *Tracer) refracted(s *surface, h *hit, e sampling) (sum radiance) {
	l := h.Instance.Mesh.Material
	texel, _ := h.Texel(&l.ThicknessMap, false)
	thickness := float64(l.Thickness) * texel.Y * math.Cbrt(math.Abs(h.Instance.ToWorld.Determinant()))
	eta := float64(pbr.Eta(l))
	inside, _ := refract(s.toEye, s.normal.Scale(math.Copysign(1, s.normal.Dot(s.toEye))), eta)
	exit, direction := s.position.Add(inside.Scale(thickness)), s.toEye.Scale(-1)
	if t.camera.Height == 0 {
		direction = exit.Sub(t.eye.Offset).Unit()
	}
	origin, axes := exit.Sub(direction.Scale(direction.Dot(exit.Sub(s.position)))), spatial.OrthonormalBasis(direction)
	const least = pbr.MinRoughness
	spread := (s.roughness*s.roughness - least*least) * (1 - eta)
	blur := sampling{rays: min(e.rays, 1+int(4000*spread), 16), spin: e.spin}
	for i := range blur.rays {
		x, y := blur.spiral(i)
		r := newRay(origin, axes.Transposed(xyz(1.5*spread*x, 1.5*spread*y, 1)), 0, math.MaxFloat32)
		sum.add(t.see(r, backdropRay, sampling{indirect: e.indirect, rays: max(e.rays/blur.rays, 1), spin: e.spin +
			float64(i)/math.Phi}),
			grey(1/float64(blur.rays)))
	}
	sum.light = sum.light.Mul(absorbed(l, thickness))
	return sum
}

// absorbed returns what is left of white light after some metres of glass.
func absorbed(l *scene.Material, metres float64) vec {
	a := spatial.Wide(pbr.Absorption(l)).Scale(-metres)
	return xyz(math.Exp(a.X), math.Exp(a.Y), math.Exp(a.Z))
}
