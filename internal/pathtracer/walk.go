package pathtracer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/scene"
)

// A ray is the points origin + t × direction for t from near to far.
type ray struct {
	origin, direction vec
	near, far         float64
}

// A hit is a point on a triangle. It has no object if the ray hit nothing.
type hit struct {
	object  *object
	name    uint64
	corners [3]uint32
	front   bool
	weights vec
	t       float64
}

// A rayKind says which surfaces a ray can hit.
type rayKind uint8

const (
	cameraRay    rayKind = iota // those that the picture shows
	refractedRay                // those, and the far side of thick glass
	backdropRay                 // those of them that are not see-through
	maskRay                     // those of them that a mask shows: the ones that block light
	occlusionRay                // any that blocks light; the ray ends at the first that it finds
	bounceRay                   // the nearest that blocks light or gives some
)

// A search is a ray on its way.
type search struct {
	ray
	why     rayKind
	best    hit
	sheared *object // whose space shear is in
	shear   shear
}

// trace returns the nearest hit, or for blocking any. Of two at one distance, the later wins.
func (t *Tracer) trace(r ray, why rayKind) hit {
	s := &t.search
	s.origin, s.direction, s.near, s.far = r.origin, r.direction, r.near, r.far
	s.why, s.sheared, s.best.object, s.best.name = why, nil, nil, 0
	from := r.origin.sub(t.center)
	if t.merged != nil && !t.cross(s, t.merged, from, r.direction, 0) || t.placed == nil {
		return s.best
	}
	t.top.Start(t.placed, from.x, from.y, from.z, r.direction.x, r.direction.y, r.direction.z, r.near, s.far)
	for number, ok := t.top.Next(); ok; number, ok = t.top.Next() {
		o := &t.objects[number]
		if !t.cross(s, o.triangles, o.toLocal.point(s.origin), o.toLocal.vector(s.direction), number<<32) {
			break
		}
		t.top.Shorten(s.far)
	}
	return s.best
}

// cross tries the triangles that a tree offers, and reports whether the search should go on.
func (t *Tracer) cross(s *search, tree *rt.Wide, from, direction vec, object uint64) bool {
	t.inner.Start(tree, from.x, from.y, from.z, direction.x, direction.y, direction.z, s.near, s.far)
	for name, ok := t.inner.Next(); ok; name, ok = t.inner.Next() {
		if t.try(s, object|name) {
			if s.why == occlusionRay {
				return false
			}
			t.inner.Shorten(s.far)
		}
	}
	return true
}

// try tests a triangle exactly, and reports whether it is the best hit so far.
func (t *Tracer) try(s *search, name uint64) bool {
	o := &t.objects[name>>32]
	if s.why == occlusionRay && o.NoCast {
		return false
	}
	if s.sheared != o {
		if s.sheared = o; o.inPlace {
			s.shear.aim(s.origin, s.direction)
		} else {
			s.shear.aim(o.toLocal.point(s.origin), o.toLocal.vector(s.direction))
		}
	}
	h := hit{object: o, name: name, corners: [3]uint32(o.Mesh.Indices[3*int(uint32(name)):])}
	if !s.shear.intersect(o.Mesh.Positions, &h) || h.t <= s.near || h.t > s.far || h.t == s.far && name < s.best.name ||
		!t.stops(&h, s.why) {
		return false
	}
	s.best, s.far = h, h.t
	return true
}

func (t *Tracer) stops(h *hit, why rayKind) bool {
	m := h.object.Mesh.Material
	switch {
	case why < occlusionRay && !h.front && !m.DoubleSided && (why != refractedRay || !thick(m)):
		return false
	case why == bounceRay:
		return t.blocks(h) || m.Emissive != mgl32.Vec3{} || m.Unlit
	case why == backdropRay && (m.Alpha == scene.Blend || m.Transmits()), why == maskRay && m.NeverCasts():
		return false
	}
	return m.Alpha == scene.Blend && why <= refractedRay || t.solid(h)
}

func thick(m *scene.Material) bool { return m.Transmits() && m.Thickness > 0 }

// solid reports whether the material's alpha at a hit is enough to block light.
func (t *Tracer) solid(h *hit) bool {
	m := h.object.Mesh.Material
	if m.Alpha == scene.Opaque {
		return true
	}
	_, alpha := t.baseColor(h)
	return alpha >= float64(m.ShadowCutoff())
}

func (t *Tracer) blocks(h *hit) bool { return !h.object.NoCast && t.solid(h) }

// A shear turns a ray into the Z axis. Two triangles then compute their shared edge from the
// same numbers, so no ray slips between them (Woop, Benthin and Wald, 2013).
type shear struct {
	origin        vec // in the order of the next three
	x, y, z       int
	sx, sy, scale float64
}

func (s *shear) aim(origin, direction vec) {
	o, d := origin.array(), direction.array()
	if s.x, s.y, s.z = 1, 2, 0; math.Abs(direction.z) > max(math.Abs(direction.x), math.Abs(direction.y)) {
		s.x, s.y, s.z = 0, 1, 2
	} else if math.Abs(direction.y) > math.Abs(direction.x) {
		s.x, s.y, s.z = 2, 0, 1
	}
	s.scale = 1 / d[s.z]
	s.origin, s.sx, s.sy = vec{o[s.x], o[s.y], o[s.z]}, d[s.x]*s.scale, d[s.y]*s.scale
}

func (s *shear) apply(p *mgl32.Vec3) (x, y, z float64) {
	z = float64(p[s.z]) - s.origin.z
	return float64(p[s.x]) - s.origin.x - float64(s.sx*z), float64(p[s.y]) - s.origin.y - float64(s.sy*z), z
}

func (s *shear) intersect(positions []mgl32.Vec3, h *hit) bool {
	ax, ay, az := s.apply(&positions[h.corners[0]])
	bx, by, bz := s.apply(&positions[h.corners[1]])
	cx, cy, cz := s.apply(&positions[h.corners[2]])
	// The conversions forbid fused multiply-adds, which would round the two sides of an edge differently.
	u, v, w := float64(cx*by)-float64(cy*bx), float64(ax*cy)-float64(ay*cx), float64(bx*ay)-float64(by*ax)
	area := u + v + w
	if min(u, v, w) < 0 && max(u, v, w) > 0 || area == 0 {
		return false
	}
	h.weights, h.front = vec{u, v, w}.scale(1/area), area > 0 == (s.scale > 0)
	h.t = h.weights.dot(vec{az, bz, cz}) * s.scale
	return true
}
