package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/shading"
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
	g.light, g.unlit = g.light.add(other.light.mul(weight)), g.unlit+other.unlit*weight.brightest()
}

// A sampling is how one sample of a pixel is shaded.
type sampling struct {
	occluded bool
	rays     int     // for each soft thing
	spin     float64 // turns their pattern
}

// see returns what the rasteriser aims at along a ray.
func (t *Tracer) see(r ray, why rayKind, e sampling) (sum radiance) {
	kept, direction := grey(1), r.direction.unit()
	for range maxLayers {
		h := t.trace(r, why)
		if h.object == nil {
			break
		}
		s, m := t.surface(&h, direction.scale(-1)), h.object.Mesh.Material
		own, through := radiance{s.color, 1}, vec{}
		if !m.Unlit {
			haze, clearness := t.sky.hazed(direction, s.position.sub(t.eye.offset).length())
			own, through = radiance{light: t.shade(&s, &h, e).scale(clearness).add(haze)},
				s.transmittance.scale(clearness)
		}
		if shading.Refracts(m) {
			own.add(t.refracted(&s, &h, e), through)
			through = vec{}
		}
		sum.add(own, kept.scale(s.opacity))
		if kept = kept.mul(grey(1).mix(through, s.opacity)); kept == (vec{}) {
			return sum
		}
		r.near = h.t * (1 + 1e-9)
	}
	sum.add(radiance{light: t.sky.background(direction)}, kept)
	return sum
}

func (t *Tracer) shade(s *surface, h *hit, e sampling) vec {
	m, open := h.object.Mesh.Material, 1.0
	if e.occluded && m.Alpha != scene.Blend && !m.Transmits() && t.sky.share > 0 {
		open = t.ambientOcclusion(h, &s.point, e)
	}
	sum := s.emissive.add(t.sky.ambient(s, m, open))
	for i := range t.lights {
		l := &t.lights[i]
		if toLight, _, share := l.from(s.position); share > 0 && s.normal.dot(toLight) > 0 {
			seen := t.visibility(l, h.object, &s.point, e.rays, e.spin)
			sum = sum.add(l.color.mul(s.brdfCosine(toLight)).scale(share * seen))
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

func fraction(x float64) float64 { return x - math.Floor(x) }

// ambientOcclusion returns the share of an even sky's light that reaches a point which the camera sees, past whatever
// casts within reach. It is for the triangle's own plane.
func (t *Tracer) ambientOcclusion(h *hit, p *point, e sampling) (open float64) {
	if h.object.NoReceive {
		return 1
	}
	reach := t.sky.reach
	if reach <= 0 {
		reach = shading.SSAORadiusShare * t.camera.HalfHeight(h.t)
	}
	origin, axes := p.position.add(p.plane.scale(p.rayOffset(h.object))), orthonormalBasis(p.plane)
	for i := range e.rays {
		x, y := e.spiral(i) // raised to the hemisphere, a disc is spread as the cosine is
		open += t.unoccluded(ray{origin, axes.transposed(vec{x, y, math.Sqrt(max(1-x*x-y*y, 0))}), 0, reach})
	}
	return open / float64(e.rays)
}

// refracted is the twin of that in glass.glsl.
func (t *Tracer) refracted(s *surface, h *hit, e sampling) (sum radiance) {
	l := h.object.Mesh.Material
	texel, _ := t.texel(h, &l.ThicknessMap, false)
	thickness := float64(l.Thickness) * texel.y * math.Cbrt(math.Abs(h.object.toWorld.determinant()))
	eta := float64(shading.Eta(l))
	inside, _ := refract(s.toEye, s.normal.scale(math.Copysign(1, s.normal.dot(s.toEye))), eta)
	exit, direction := s.position.add(inside.scale(thickness)), s.toEye.scale(-1)
	if t.camera.Height == 0 {
		direction = exit.sub(t.eye.offset).unit()
	}
	origin, axes := exit.sub(direction.scale(direction.dot(exit.sub(s.position)))), orthonormalBasis(direction)
	const least = pbr.MinRoughness
	spread := (s.roughness*s.roughness - least*least) * (1 - eta)
	blur := sampling{rays: min(e.rays, 1+int(4000*spread), 16), spin: e.spin}
	for i := range blur.rays {
		x, y := blur.spiral(i)
		r := ray{origin, axes.transposed(vec{1.5 * spread * x, 1.5 * spread * y, 1}), 0, math.MaxFloat32}
		sum.add(t.see(r, backdropRay, sampling{rays: max(e.rays/blur.rays, 1), spin: e.spin + float64(i)/math.Phi}),
			grey(1/float64(blur.rays)))
	}
	sum.light = sum.light.mul(absorbed(l, thickness))
	return sum
}

// absorbed returns what is left of white light after some metres of glass.
func absorbed(l *scene.Material, metres float64) vec {
	a := wide(shading.Absorption(l)).scale(-metres)
	return vec{math.Exp(a.x), math.Exp(a.y), math.Exp(a.z)}
}
