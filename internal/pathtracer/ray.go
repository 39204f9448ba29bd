package pathtracer

import (
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/scene"
)

type hit = rt.Hit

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

func newRay(origin, direction vec, near, far float64) rt.Ray {
	return rt.Ray{Origin: origin, Direction: direction, Near: near, Far: far}
}

// trace returns the nearest hit, or for an occlusion ray any hit.
func (t *Tracer) trace(r rt.Ray, why rayKind) hit {
	t.kind = why
	if why == occlusionRay {
		return t.rays.Occluder(r)
	}
	return t.rays.Closest(r)
}

// fork returns a tracer of the same snapshot, for another goroutine.
func (s *snapshot) fork() *Tracer {
	t := &Tracer{snapshot: s}
	t.rays = rt.Tracer{Tree: s.tree, Accept: func(h *rt.Hit) bool { return stops(h, t.kind) }}
	if s.filtered {
		t.filter = rt.NewFilter(s.tree)
	}
	return t
}

// transmittance returns what glass and blended surfaces leave of the light along a ray.
func (t *Tracer) transmittance(r rt.Ray) vec {
	if t.filter == nil {
		return grey(1)
	}
	return t.filter.Along(r)
}

// arriving returns the share of light that gets along a ray.
func (t *Tracer) arriving(r rt.Ray) vec {
	if t.unoccluded(r) == 0 {
		return vec{}
	}
	return t.transmittance(r)
}

func stops(h *hit, why rayKind) bool {
	m := h.Instance.Mesh.Material
	switch {
	case why < occlusionRay && !h.Front && !m.DoubleSided && (why != refractedRay || !thick(m)):
		return false
	case why == bounceRay: // lines and points have no area, and so give no light
		return h.Blocks() || rt.Glows(m) && len(h.Instance.Mesh.Lines)+len(h.Instance.Mesh.Points) == 0
	case why == backdropRay && (m.Alpha == scene.Blend || m.Transmits()), why == maskRay && m.NeverCasts():
		return false
	}
	return m.Alpha == scene.Blend && why <= refractedRay || h.Solid()
}

func thick(m *scene.Material) bool { return m.Transmits() && m.Thickness > 0 }
