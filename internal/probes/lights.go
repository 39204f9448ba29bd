package probes

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// A beam is all of a light that decides where it falls.
type beam struct {
	on, sun, rect, noShadow bool
	position, axis          vec
	reach                   float64
	coneScale, coneOffset   float64
	x, y                    vec // as pbr.Axes, for a rectangle or a slide
	texture                 *image.NRGBA
}

type light struct {
	beam
	color rgb
	slide *linear.Image // its texture, about as blurred as a surfel sees it
	moved uint32        // the version in which the beam last changed
}

// A lightSet is the scene's lights and sky, as the surfels were last lit.
type lightSet struct {
	version uint32 // counts the changes to any of it
	lights  []light
	// local says that only lamps changed in the last version, and changes holds spheres round what they reach or
	// reached.
	local   bool
	changes []sphere
	tints   uint64

	sky        [skyCount]rgb
	skyOf      skySource
	blackSky   bool
	skyOrWhite [skyCount]rgb // white in place of a black one

	lightIndex
}

type sphere struct {
	center vec
	radius float64
}

type skySource struct {
	environment scene.Environment
	gradient    pbr.Gradient
}

// moveAll has every shadow ray cast again.
func (l *lightSet) moveAll() {
	l.version++
	l.local = false
	for i := range l.lights {
		l.lights[i].moved = l.version
	}
}

// follow takes on a scene's lights, sky and tints.
func (l *lightSet) follow(s *scene.Scene) {
	sources, changed, local := s.Lights(), false, true
	if len(sources) != len(l.lights) {
		l.lights, changed, local = cpu.Extend(l.lights, len(sources))[:len(sources)], true, false
		l.moveAll()
	}
	for i := range sources {
		from, own := &sources[i], &l.lights[i]
		b := beamOf(s, from)
		color := spatial.XYZ(from.Color.Mul(from.Intensity * cmp.Or(s.Exposure, 1)).Elem())
		if b == own.beam && color == own.color {
			continue
		} else if !changed {
			l.changes = l.changes[:0]
		}
		l.changes = append(l.changes, sphere{b.position, b.reach}, sphere{own.position, own.reach})
		local = local && !b.sun && !own.sun
		if b.texture != own.texture {
			if own.slide = nil; b.texture != nil {
				own.slide = pbr.NewSlide(b.texture, 16)
			}
		}
		if b != own.beam {
			own.beam, own.moved = b, l.version+1
		}
		own.color, changed = color, true
	}
	if changed {
		l.build(l.lights)
	}
	e := &s.Environment
	sky := skySource{*e, pbr.NewGradient(e.Zenith, e.Horizon, e.Ground, sources, e.Glow)}
	if e.Glow == 0 || e.Panorama != nil {
		sky.gradient.ToSun = vec{} // it makes no difference
	}
	if sky != l.skyOf || l.version == 0 {
		l.skyOf, changed, local = sky, true, false
		l.averageSky()
	}
	if tints := s.World().Tints.Latest; changed || tints != l.tints {
		const fewChanges = 32
		l.local, l.tints = local && tints == l.tints && len(l.changes) <= fewChanges, tints
		l.version++
	}
}

// spares reports whether the last version left all within a sphere as it was.
func (l *lightSet) spares(center vec, radius float64) bool {
	return l.local && !slices.ContainsFunc(l.changes, func(c sphere) bool {
		offset := c.center.Sub(center)
		return offset.Dot(offset) < (c.radius+radius)*(c.radius+radius)
	})
}

func beamOf(s *scene.Scene, l *scene.Light) beam {
	if l.Intensity == 0 {
		return beam{}
	}
	scale, offset := pbr.ConeFalloff(l)
	b := beam{on: true, sun: l.Kind == scene.Sun, rect: l.Kind == scene.Rect, noShadow: l.NoShadow, texture: l.Texture}
	if x, y := pbr.Axes(l); b.rect || b.texture != nil {
		b.x, b.y = spatial.Wide(x), spatial.Wide(y)
	}
	b.coneScale, b.coneOffset = float64(scale), float64(offset)
	if l.Kind != scene.Point {
		b.axis = spatial.Wide(l.Direction()).Unit()
	}
	if !b.sun {
		b.position, b.reach = spatial.Wide(l.Transform.Position()), float64(s.Reach(l))
	}
	return b
}

// averageSky finds the mean radiance of each sector.
func (l *lightSet) averageSky() {
	e, d := &l.skyOf.environment, tables()
	sin, cos := math.Sincos(float64(e.Rotation))
	l.sky, l.blackSky = [skyCount]rgb{}, true
	for i := range d.subRays {
		sum, step := vec{}, subCount/2 // a gradient is smooth, and needs fewer samples
		if e.Panorama != nil {
			step = 1
		}
		count := 0.0
		for k := 0; k < subCount; k, count = k+step, count+1 {
			to := d.subRays[i][k]
			if e.Panorama == nil {
				sum = sum.Add(l.skyOf.gradient.At(to))
				continue
			}
			turned := spatial.Narrow(xyz(cos*to.X-sin*to.Z, to.Y, sin*to.X+cos*to.Z))
			sum = sum.Add(spatial.Wide(pbr.SamplePanorama(e.Panorama.Sky().Small, turned).Mul(cmp.Or(e.Strength, 1))))
		}
		sector := &l.sky[d.skyOf[i]]
		*sector = sector.Add(narrow(sum.Scale(float64(e.Ambient) / count / (rayCount / skyCount))))
		l.blackSky = l.blackSky && *sector == rgb{}
	}
	l.skyOrWhite = l.sky
	for i := 0; i < skyCount && l.blackSky; i++ {
		l.skyOrWhite[i] = spatial.XYZ(1, 1, 1)
	}
}

// falloff returns the irradiance that a beam of unit strength would give a point with nothing in the way. The point
// stands for an area, so a lamp that nearly touches it cannot give it more than all its light on that side.
func (b *beam) falloff(at, normal vec, area float64) float64 {
	if b.sun {
		return cpu.Max(-normal.Dot(b.axis), 0)
	}
	offset := b.position.Sub(at)
	facing, square := normal.Dot(offset), offset.Dot(offset)
	used := square / (b.reach * b.reach)
	if facing <= 0 || used >= 1 {
		return 0
	}
	if b.rect {
		return math.Pi * pbr.FormFactor(normal, offset, b.x,
			b.y) * (1 - used*used) * float64(pbr.Flag(b.axis.Dot(offset) < 0))
	}
	perLength := 1 / math.Sqrt(square)
	spot := cpu.Min(cpu.Max(b.coneOffset-b.coneScale*b.axis.Dot(offset)*perLength, 0), 1)
	return facing * perLength * spot * spot * (1 - used*used) / cpu.Max(square, area/(2*math.Pi))
}

func (b *beam) rayFrom(at vec) rt.Ray {
	if b.sun {
		return rt.Ray{Origin: at, Direction: b.axis.Scale(-1), Far: farthest}
	}
	return rt.Ray{Origin: at, Direction: b.position.Sub(at), Far: 1 - 1e-4}
}

// reaches reports whether nothing lies between a point and the light.
func (t *tracer) reaches(b *beam, at vec, hint *rt.Hint) bool {
	return b.noShadow || !t.solids.Blocked(b.rayFrom(at), hint)
}

// tints reports whether a light's colour may differ from place to place.
func (t *tracer) tints(l *light) bool { return l.slide != nil || t.geometry.filters > 0 && !l.noShadow }

// tint returns what a light's slide, and any glass on the way, leave of it at a point.
func (t *tracer) tint(l *light, at vec) vec {
	tint := xyz(1, 1, 1)
	if l.slide != nil {
		tint = pbr.Project(l.slide, at.Sub(l.position), l.axis, l.x, l.y)
	}
	if t.geometry.filters > 0 && !l.noShadow {
		tint = tint.Mul(t.filter.Along(l.rayFrom(at)))
	}
	return tint
}
