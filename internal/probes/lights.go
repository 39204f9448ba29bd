package probes

import (
	"cmp"
	"image"
	"math"
	"math/bits"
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

// slabs is how many parts each axis is cut into, to find the lamps near a point.
const slabs = 64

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

	// A lamp may reach a box if, along each axis, it starts before the box ends and ends after the box starts. These
	// have a bit for each light, for each slab.
	places           []place // by light
	words            int
	started, unended [3][]uint64
	origin, perSlab  [3]float64
}

type sphere struct {
	center vec
	radius float64
}

// A place is all that near reads of a light, to keep that in the cache. A sun is at a unit of distance, and has no
// reach.
type place struct {
	at    vec
	reach float64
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
		l.index()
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

func (l *lightSet) slab(axis int, at float64) int {
	return int(cpu.Min(cpu.Max((at-l.origin[axis])*l.perSlab[axis], 0), slabs-1))
}

func (l *lightSet) index() {
	l.words, l.places = (len(l.lights)+63)/64, l.places[:0]
	for i := range l.lights {
		if b := &l.lights[i].beam; b.sun {
			l.places = append(l.places, place{at: b.axis.Scale(-1)})
		} else {
			l.places = append(l.places, place{b.position, b.reach})
		}
	}
	for axis := range 3 {
		lo, hi := math.Inf(1), math.Inf(-1)
		for i := range l.lights {
			if b := &l.lights[i].beam; b.on && !b.sun {
				lo, hi = min(lo, b.position.Array()[axis]-b.reach), max(hi, b.position.Array()[axis]+b.reach)
			}
		}
		l.origin[axis], l.perSlab[axis] = 0, 0
		if hi > lo {
			l.origin[axis], l.perSlab[axis] = lo, slabs/(hi-lo)
		}
		started := cpu.Extend(l.started[axis][:0], slabs*l.words)
		unended := cpu.Extend(l.unended[axis][:0], slabs*l.words)
		for i := range l.lights {
			b, first, last := &l.lights[i].beam, 0, slabs-1
			if at := b.position.Array()[axis]; !b.sun {
				first, last = l.slab(axis, at-b.reach), l.slab(axis, at+b.reach)
			}
			if b.on {
				started[first*l.words+i/64] |= 1 << (i % 64)
				unended[last*l.words+i/64] |= 1 << (i % 64)
			}
		}
		for i := l.words; i < len(started); i++ {
			started[i] |= started[i-l.words]
			unended[len(unended)-1-i] |= unended[len(unended)-1-i+l.words]
		}
		l.started[axis], l.unended[axis] = started, unended
	}
}

// near fills a list with the lights that may reach a surfel, in order.
func (l *lightSet) near(list []uint32, s *surfel) []uint32 {
	center, radius := s.anchor, float64(s.radius)
	var normal vec // unless it is flat, no light is behind all of it
	var height float64
	if s.flat {
		at, n := s.point(0)
		normal, height = n, n.Dot(center.Sub(at))
	}
	list, n := slices.Grow(list[:0], len(l.places))[:len(l.places)], 0
	var rows [6][]uint64
	for axis, at := range center.Array() {
		rows[axis] = l.started[axis][l.slab(axis, at+radius)*l.words:]
		rows[3+axis] = l.unended[axis][l.slab(axis, at-radius)*l.words:]
	}
	for w := range l.words {
		left := rows[0][w] & rows[1][w] & rows[2][w] & rows[3][w] & rows[4][w] & rows[5][w]
		for ; left != 0; left &= left - 1 {
			i := 64*w + bits.TrailingZeros64(left)
			p := &l.places[i]
			offset := p.at.Sub(center)
			margin := cpu.Min((p.reach+radius)*(p.reach+radius)-offset.Dot(offset), normal.Dot(offset)+height)
			if p.reach == 0 {
				margin = normal.Dot(p.at)
			}
			// A branch on whether to keep it would often be mispredicted.
			list[n] = uint32(i)
			if margin >= 0 {
				n++
			}
		}
	}
	return list[:n]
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
