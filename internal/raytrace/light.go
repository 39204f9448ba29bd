package raytrace

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/scene"
)

type light struct {
	scene.Light
	position, axis, color vec
	coneScale, coneOffset float64
	reach                 float64 // where the rasteriser ends it
}

func newLight(s *scene.Scene, l *scene.Light) light {
	scale, offset := shading.ConeFalloff(l)
	return light{
		*l, wide(l.Transform.Position()), wide(l.Direction()).unit(),
		wide(l.Color).scale(float64(l.Intensity) * float64(cmp.Or(s.Exposure, 1))),
		float64(scale), float64(offset), float64(s.Reach(l)),
	}
}

// from returns the way to the light, its distance, and the share of it that would arrive.
// A light with no range is never cut off.
func (l *light) from(p vec) (toLight vec, distance, share float64) {
	if l.Intensity == 0 {
		return vec{}, 0, 0
	}
	if l.Kind == scene.Sun {
		return l.axis.scale(-1), math.MaxFloat32, 1
	}
	offset := l.position.sub(p)
	toLight, distance = offset.unit(), max(offset.length(), 1e-6)
	spot := saturate(l.coneOffset - l.coneScale*l.axis.dot(toLight))
	share = spot * spot / (distance * distance)
	if l.Range > 0 {
		used := distance / float64(l.Range)
		share *= max(1-used*used*used*used, 0)
	}
	return toLight, distance, share
}

// A facet that faces the light by less than this cosine is not trusted to shade itself. The ray then starts
// from the curved surface that it stands for, as in shadow.glsl. It is below minCosine, so the truth is geometric.
const grazing = 0.04

// visibility returns the share of a light that nothing blocks. With more than one ray, a
// light that has a size is a disc that faces the point, sampled on a spiral turned by spin.
func (t *Tracer) visibility(l *light, o *object, p *point, rays int, spin float64) float64 {
	toLight, distance, _ := l.from(p.position)
	if l.NoShadow || o.NoReceive {
		return 1
	}
	flat, smooth := p.plane.dot(toLight), p.smoothed.dot(toLight)
	if max(flat, smooth) <= 0 {
		return 0
	}
	// The lift is far above float64's rounding, and far below float32's.
	lift, up := 1e-10*(p.position.length()+p.position.sub(o.toWorld.offset).length()+1e-3), p.plane
	if flat < grazing && smooth > flat+1e-3 {
		lift, up = lift+p.bulge, p.smoothed
	}
	origin := p.position.add(up.scale(lift))
	if l.Size == 0 || rays == 1 {
		return t.clear(ray{origin, toLight, 0, distance})
	}
	spread := float64(l.Size) / 2 / distance
	if l.Kind == scene.Sun {
		spread = math.Tan(min(float64(l.Size)/2, 1))
	}
	u := vec{toLight.y - toLight.z, toLight.z - toLight.x, toLight.x - toLight.y}.unit()
	if u == (vec{}) {
		u = vec{1, -1, 0}.unit()
	}
	v, lit, above := toLight.cross(u), 0.0, 0.0
	for i := range rays {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i)*math.Phi + spin))
		// The part of the disc below the surface is left to the cosine of incidence.
		radius := spread * math.Sqrt((float64(i)+0.5)/float64(rays))
		if d := toLight.add(u.scale(cos).add(v.scale(sin)).scale(radius)); up.dot(d) > 0 {
			lit, above = lit+t.clear(ray{origin, d, 0, distance}), above+1
		}
	}
	return lit / max(above, 1)
}

func (t *Tracer) clear(r ray) float64 {
	if t.trace(r, blocking).object == nil {
		return 1
	}
	return 0
}

// spin varies evenly from pixel to pixel (Roberts's R2 sequence).
func spin(x, y int) float64 { return float64(x)*0.7548776662 + float64(y)*0.5698402910 }
