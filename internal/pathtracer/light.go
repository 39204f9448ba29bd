package pathtracer

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

type light struct {
	scene.Light
	position, axis, color vec
	x, y                  vec // as pbr.Axes
	center                vec // a point of a rectangle has a position of its own
	coneScale, coneOffset float64
	reach                 float64 // where the rasteriser ends it
	slide                 *linear.Image
	fog                   *fog
	brightest             float64 // the greatest channel of color
}

func newLight(s *scene.Scene, l *scene.Light, slide *linear.Image, air *fog) light {
	scale, offset := pbr.ConeFalloff(l)
	x, y := pbr.Axes(l)
	position := spatial.Wide(l.Transform.Position())
	color := spatial.Wide(l.Color).Scale(float64(pbr.Candela(l)) * float64(cmp.Or(s.Exposure, 1)))
	return light{
		*l, position, spatial.Wide(l.Direction()).Unit(), color, spatial.Wide(x), spatial.Wide(y), position,
		float64(scale), float64(offset), float64(s.Reach(l)), slide, air, color.MaxComponent(),
	}
}

// at returns the light itself, or the point of a rectangle that two numbers from 0 to 1 pick, in some room.
func (l *light) at(u, v float64, room *light) *light {
	if l.Kind != scene.Rect {
		return l
	}
	*room = *l
	room.position, room.Size = l.center.Add(l.x.Scale(2*u-1)).Add(l.y.Scale(2*v-1)), 0
	return room
}

// from returns the way to the light, its distance, and the share of it that would arrive.
// A light with no range is never cut off.
func (l *light) from(p vec) (toLight vec, distance, share float64) {
	if l.Intensity == 0 {
		return vec{}, 0, 0
	}
	if l.Kind == scene.Sun {
		return l.axis.Scale(-1), math.MaxFloat32, 1
	}
	offset := l.position.Sub(p)
	distance = max(offset.Length(), 1e-6)
	inverse := 1 / distance
	toLight = offset.Scale(inverse)
	spot := saturate(l.coneOffset-l.coneScale*l.axis.Dot(toLight)) * inverse
	share = spot * spot
	if l.Kind == scene.Rect {
		share, offset = saturate(-l.axis.Dot(toLight))/(distance*distance), l.center.Sub(p)
	}
	if l.Range > 0 {
		used := offset.Dot(offset) / float64(l.Range*l.Range)
		share *= max(1-used*used, 0)
	}
	if l.fog.density > 0 {
		share *= math.Exp(-l.fog.opticalDepth(p.Y, toLight.Y, distance))
	}
	return toLight, distance, share
}

func (l *light) inRange(p vec) bool {
	offset := l.center.Sub(p)
	return l.Range == 0 || offset.Dot(offset) < float64(l.Range*l.Range)
}

// colorTowards returns its colour for a point from which it lies in some direction.
func (l *light) colorTowards(toLight vec) vec {
	if l.slide == nil {
		return l.color
	}
	return l.color.Mul(pbr.Project(l.slide, toLight.Scale(-1), l.axis, l.x, l.y))
}

// soft reports whether its shadows are.
func (l *light) soft() bool { return l.Size > 0 || l.Kind == scene.Rect }

// tint returns what glass leaves of the light on its way to a point, along the ray to its middle.
func (t *Tracer) tint(l *light, o *rt.Instance, p *point) vec {
	if t.filter == nil || l.NoShadow || o.NoReceive {
		return grey(1)
	}
	s, _ := l.shadowRayFrom(o, p)
	return t.filter.Along(s.Ray)
}

// A facet that faces the light by less than this cosine is not trusted to shade itself. The ray then starts
// from the curved surface that it stands for, as in shadow.glsl. It is below minCosine, so the truth is geometric.
const grazing = 0.04

// A shadowRay is the line from a point to a light, which is a disc that faces it.
type shadowRay struct {
	rt.Ray
	up     vec     // the surface's normal
	spread float64 // the tangent of the disc's angular radius
}

// shadowRayFrom returns false if the point faces away from the light.
func (l *light) shadowRayFrom(o *rt.Instance, p *point) (shadowRay, bool) {
	toLight, distance, _ := l.from(p.position)
	flat, smooth := p.plane.Dot(toLight), p.smoothed.Dot(toLight)
	lift, up := p.rayOffset(o), p.plane
	if flat < grazing && smooth > flat+1e-3 {
		lift, up = lift+p.bulge, p.smoothed
	}
	spread := float64(l.Size) / 2 / distance
	if l.Kind == scene.Sun {
		spread = math.Tan(min(float64(l.Size)/2, 1))
	}
	return shadowRay{newRay(p.position.Add(up.Scale(lift)), toLight, 0, distance), up, spread}, max(flat, smooth) > 0
}

// towards returns the ray to a point of the unit disc, and whether that is above the surface. The part of the disc
// that is not is left to the cosine of incidence.
func (s shadowRay) towards(x, y float64) (r rt.Ray, above bool) {
	axes := spatial.OrthonormalBasis(s.Direction)
	s.Direction = axes.Transposed(xyz(s.spread*x, s.spread*y, 1))
	return s.Ray, s.up.Dot(s.Direction) > 0
}

// visibility returns the share of a light that nothing blocks. With more than one ray, a
// light that has a size is sampled on a spiral turned by spin.
func (t *Tracer) visibility(l *light, o *rt.Instance, p *point, rays int, spin float64) float64 {
	s, faces := l.shadowRayFrom(o, p)
	switch {
	case l.NoShadow || o.NoReceive:
		return 1
	case !faces:
		return 0
	case l.Kind == scene.Rect && rays > 1:
		var room light
		lit := 0.0
		for i := range rays {
			u, v := sampling{rays: rays, spin: spin}.square(i)
			lit += t.visibility(l.at(u, v, &room), o, p, 1, 0)
		}
		return lit / float64(rays)
	case l.Size == 0 || rays == 1:
		return t.unoccludedToCenter(l, s.Ray)
	}
	lit, count := 0.0, 0.0
	for i := range rays {
		if r, above := s.towards(sampling{rays: rays, spin: spin}.spiral(i)); above {
			lit, count = lit+t.unoccluded(r), count+1
		}
	}
	return lit / max(count, 1)
}

// sampleVisibility is visibility with one ray, to the point of the light that two numbers from 0 to 1 pick.
func (t *Tracer) sampleVisibility(l *light, o *rt.Instance, p *point, u, v float64) float64 {
	if s, faces := l.shadowRayFrom(o, p); faces && l.Size > 0 && !l.NoShadow && !o.NoReceive {
		sin, cos := math.Sincos(2 * math.Pi * u)
		if r, above := s.towards(math.Sqrt(v)*cos, math.Sqrt(v)*sin); above {
			return t.unoccluded(r)
		}
	}
	return t.visibility(l, o, p, 1, 0)
}

// unoccludedToCenter is clear for a ray to the centre of a light. A surface that a lamp lies on does not shade it.
// The ray ends exactly on such a surface, where rounding alone would decide whether it is hit.
func (t *Tracer) unoccludedToCenter(l *light, r rt.Ray) float64 {
	const (
		lastStretch = 0.9      // of the ray; a hit before it is not at the lamp, which saves the exact test
		justBefore  = 1 - 1e-9 // far above float64's rounding
	)
	for {
		h := t.trace(r, occlusionRay)
		if h.Instance == nil {
			return 1
		}
		if l.Kind == scene.Sun || h.T < lastStretch*r.Far || !l.liesInPlaneOf(&h) {
			return 0
		}
		r.Far = h.T * justBefore
	}
}

// liesInPlaneOf reports whether a lamp is in the plane of a triangle, as nearly as the scene's float32 numbers can say.
func (l *light) liesInPlaneOf(h *hit) bool {
	const rounding = 0x1p-22 // two units in the last place
	magnitude := l.position.Length()
	for _, corner := range h.Corners {
		magnitude = max(magnitude, h.Instance.ToWorld.Vector(h.Vertex(corner)).Length())
	}
	p := pointOf(h)
	return math.Abs(p.plane.Dot(l.position.Sub(p.position))) <= rounding*magnitude
}

func (t *Tracer) unoccluded(r rt.Ray) float64 {
	if t.trace(r, occlusionRay).Instance == nil {
		return 1
	}
	return 0
}

// spin varies evenly from pixel to pixel (Roberts's R2 sequence).
func spin(x, y int) float64 { return float64(x)*0.7548776662 + float64(y)*0.5698402910 }
