package visibility

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/shadow"
)

// An Occlusion is all that limits where a visible surface can be.
type Occlusion struct {
	*OcclusionBuffer
	frustum []geom.Plane
	bounds  geom.Box
}

// NewOcclusion returns that of a painted buffer, its camera's frustum, and the scene's bounds.
func NewOcclusion(b *OcclusionBuffer, frustum []geom.Plane, bounds geom.Box) Occlusion {
	// The padding gives a flat scene some thickness, which rounding cannot take away.
	return Occlusion{b, frustum, bounds.Padded(8 * roundingShare * (bounds.Min.Len() + bounds.Max.Len()))}
}

// clip cuts a box down to the scene's bounds, and reports whether nothing in what is left can be seen.
func (s *Occlusion) clip(box *geom.Box) (unseen bool) {
	for k := range 3 {
		lo, hi := cpu.Max(box.Min[k], s.bounds.Min[k]), cpu.Min(box.Max[k], s.bounds.Max[k])
		box.Min[k], box.Max[k] = lo, hi
		if lo > hi {
			return true
		}
	}
	hidden, judged := s.test(box, 0, columns)
	return hidden || !judged && box.Outside(s.frustum)
}

// LitSlots returns a bit for each slot of a lamp whose map may serve something that can be seen.
func (s *Occlusion) LitSlots(l *shadow.Light, position mgl32.Vec3) uint8 {
	// Three halvings halve its width. Parts that are only a few cells wide would tell no more than the whole.
	const mostHalvings, leastCells = 6, 4
	depth := max(s.divisor[0]*(l.Center.Sub(s.eye).Dot(s.axes[2])-l.Radius)+s.divisor[1], 0)
	halvings := 0
	for width := l.Radius * s.axes[1].Len(); halvings < mostHalvings && width > leastCells*depth; width /= 2 {
		halvings += 3
	}
	search := litSearch{Occlusion: s, light: l, position: position}
	search.visit(geom.Box{Min: l.Center, Max: l.Center}.Padded(l.Radius+s.slack), halvings)
	if search.lit != 0 {
		search.lit |= 1 << shadow.InsetSlot
	}
	return search.lit
}

// A litSearch halves a lamp's box until it has found a visible part in each face, or there is none.
type litSearch struct {
	*Occlusion
	light    *shadow.Light
	position mgl32.Vec3
	lit      uint8
}

func (s *litSearch) visit(box geom.Box, halvings int) {
	if s.faces(&box)&^s.lit == 0 || distance(&box, &s.light.Center) > s.light.Radius || s.clip(&box) {
		return
	} else if halvings == 0 {
		s.lit |= s.faces(&box)
		return
	}
	size, axis := box.Size(), 0
	for k := range size {
		if size[k] > size[axis] {
			axis = k
		}
	}
	low, high := box, box
	low.Max[axis] = box.Min[axis]/2 + box.Max[axis]/2
	high.Min[axis] = low.Max[axis]
	s.visit(low, halvings-1)
	s.visit(high, halvings-1)
}

// faces returns those that a box touches.
func (s *litSearch) faces(box *geom.Box) (slots uint8) {
	if !s.light.Cube {
		return 1
	}
	var gap float32 // a point is in a face only if it is at least this far along its axis
	for k, at := range &s.position {
		gap = cpu.Max(gap, cpu.Max(box.Min[k]-at, at-box.Max[k]))
	}
	gap -= s.slack + 1e-4*s.light.Radius
	for k, at := range &s.position {
		if box.Max[k]-at >= gap {
			slots |= 1 << (2 * k)
		}
		if at-box.Min[k] >= gap {
			slots |= 2 << (2 * k)
		}
	}
	return slots
}

func distance(box *geom.Box, p *mgl32.Vec3) float32 {
	var square float32
	for k := range p {
		gap := cpu.Max(cpu.Max(box.Min[k]-p[k], p[k]-box.Max[k]), 0)
		square += gap * gap
	}
	return float32(math.Sqrt(float64(square)))
}

// CasterOcclusion tests the casters of one map.
type CasterOcclusion struct {
	*Occlusion
	origin, axis mgl32.Vec3
	far          float32
	perspective  bool
	margin       float32 // how far aside the filter looks: in metres for a sun, and at depth 1 for a lamp
}

// Of returns the test for a map.
func (s *Occlusion) Of(v *shadow.View) CasterOcclusion {
	m := CasterOcclusion{Occlusion: s, far: float32(v.Far), perspective: v.Perspective}
	for k := range m.origin {
		m.origin[k], m.axis[k] = float32(v.Origin[k]), float32(v.Axes[2][k])
	}
	texel := 2 * math.Hypot(v.HalfSize[0], v.HalfSize[1]) / float64(v.Tile.Size) // its diagonal
	m.margin = float32(texel * float64(v.Border))
	if v.Perspective { // far is along the axis, and the corners lie farther off
		m.far *= float32(math.Sqrt(1 + math.Pow(math.Hypot(v.Center[0], v.Center[1])+texel*float64(v.Tile.Size)/2, 2)))
	}
	return m
}

// A sweep is a box that moves and grows: at time t each side has gone t times its speed.
type sweep struct {
	start, speed geom.Box
	brief        float32 // the time in which it goes about its own length. Halving a stretch that short gains little.
}

// Unseen reports whether the shadow of whatever is in a box falls on nothing that can be seen.
//
// The shadow is the box, swept away from the light until it leaves the scene or the map. A lamp's also grows.
//
//	lamp *    ┌┐ ─ ┌──┐ ─  ┌────┐
//	          └┘ ─ └──┘ ─  │    │     stretches of it are tested as boxes, and halved if they show
//	                       └────┘
func (m *CasterOcclusion) Unseen(box *geom.Box) bool {
	var s sweep
	var end float32
	x, y, z := box.Max[0]-box.Min[0], box.Max[1]-box.Min[1], box.Max[2]-box.Min[2]
	diagonal := float32(math.Sqrt(float64(x*x + y*y + z*z)))
	if m.perspective {
		gap := distance(box, &m.origin)
		margin := m.margin*(gap+diagonal) + m.slack
		pad(&s.start, box, margin)
		for k, o := range &m.origin {
			s.speed.Min[k], s.speed.Max[k] = s.start.Min[k]-o, s.start.Max[k]-o
		}
		const cornerRatio = 1.733 // a padded corner moves this much farther than the sides
		end, s.brief = m.far/cpu.Max(gap-cornerRatio*margin, 0)-1, diagonal/(gap+diagonal)
	} else {
		pad(&s.start, box, m.margin+m.slack)
		s.speed.Min, s.speed.Max, s.brief, end = m.axis, m.axis, diagonal, m.far
		for k, a := range &m.axis {
			end -= cpu.Min(a*(s.start.Min[k]-m.origin[k]), a*(s.start.Max[k]-m.origin[k]))
		}
	}
	for k := range 3 {
		if speed := s.speed.Max[k]; speed < 0 {
			end = cpu.Min(end, (m.bounds.Min[k]-s.start.Max[k])/speed)
		} else if speed := s.speed.Min[k]; speed > 0 {
			end = cpu.Min(end, (m.bounds.Max[k]-s.start.Min[k])/speed)
		}
	}
	const halvings = 3
	return end < math.MaxFloat32 && m.unseenBetween(&s, 0, cpu.Max(end, 0), halvings)
}

func (m *CasterOcclusion) unseenBetween(s *sweep, from, to float32, halvings int) bool {
	var box geom.Box
	for k := range 3 {
		box.Min[k] = s.start.Min[k] + cpu.Min(from*s.speed.Min[k], to*s.speed.Min[k])
		box.Max[k] = s.start.Max[k] + cpu.Max(from*s.speed.Max[k], to*s.speed.Max[k])
	}
	middle := (from + to) / 2
	return m.clip(&box) || halvings > 0 && to-from > s.brief && m.unseenBetween(s, from, middle, halvings-1) &&
		m.unseenBetween(s, middle, to, halvings-1)
}
