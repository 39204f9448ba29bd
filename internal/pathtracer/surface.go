package pathtracer

import (
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// A point is the geometry at a hit. The normals are on the side that the ray came from.
type point struct {
	position vec
	plane    vec     // the triangle's own normal
	smoothed vec     // the interpolated one
	bulge    float64 // how far the curved surface that the triangle stands for lies above it
}

// rayOffset is how far off a surface a ray starts. It is far above float64's rounding, and far below float32's.
func (p *point) rayOffset(o *rt.Instance) float64 {
	return 1e-10 * (p.position.Length() + p.position.Sub(o.ToWorld.Offset).Length() + 1e-3)
}

func sideOf(h *hit) float64 {
	if h.Front {
		return 1
	}
	return -1
}

func pointOf(h *hit) point {
	o := h.Instance
	ab, ac := h.Edges(h.Vertex)
	p := point{
		position: o.ToWorld.Point(h.Blend(h.Vertex)),
		plane:    o.ToLocal.Transposed(ab.Cross(ac)).Unit().Scale(sideOf(h)),
	}
	p.smoothed = p.plane
	if len(o.Mesh.Normals) == 0 {
		return p
	}
	normal := func(v uint32) vec {
		return o.ToLocal.Transposed(spatial.Wide(o.Mesh.Normals[v])).Unit().Scale(sideOf(h))
	}
	if n := h.Blend(normal); n.Length() > 1e-3 {
		height := func(v uint32) vec { return grey(normal(v).Dot(o.ToWorld.Point(h.Vertex(v)).Sub(p.position))) }
		p.smoothed, p.bulge = n.Unit(), max(h.Blend(height).X, 0)
	}
	return p
}

// A surface is what is at a hit, before any light falls on it.
type surface struct {
	point
	lobes
	normal                 vec // with the normal map
	toEye, color, emissive vec
	opacity                float64 // 1 unless it is blended
	roughness, occlusion   float64
}

func (t *Tracer) surface(h *hit, toEye vec) surface {
	s := t.surfaceWithoutLobes(h, toEye)
	t.setLobes(&s, h)
	return s
}

// surfaceWithoutLobes returns a surface without its lobes.
func (t *Tracer) surfaceWithoutLobes(h *hit, toEye vec) surface {
	h.PrefetchMaps()
	m, s := h.Instance.Mesh.Material, surface{point: pointOf(h), toEye: toEye}
	s.color, s.opacity = h.BaseColor()
	if m.Alpha != scene.Blend {
		s.opacity = 1
	}
	occlusion, _ := h.Texel(&m.OcclusionMap, false)
	glow, _ := h.Texel(&m.EmissiveMap, true)
	s.opacity, s.occlusion = saturate(s.opacity), 1+(occlusion.X-1)*float64(m.OcclusionStrength)
	s.normal, s.emissive = s.smoothed, glow.Mul(spatial.Wide(m.Emissive))
	if mesh := h.Instance.Mesh; len(mesh.Lines)+len(mesh.Points) > 0 && len(mesh.Normals) == 0 {
		s.color = s.color.Add(s.emissive)
	}
	if m.NormalMap.Image != nil {
		s.normal = t.applyNormalMap(h, s.smoothed, &m.NormalMap, m.NormalScale)
	}
	return s
}

// applyNormalMap applies a normal map to a normal on the ray's side.
func (t *Tracer) applyNormalMap(h *hit, smoothed vec, m *scene.Map, scale float32) vec {
	o, normal := h.Instance, smoothed.Scale(sideOf(h))
	tangents := o.Mesh.Tangents
	if len(tangents) == 0 {
		return smoothed
	}
	tangent := h.Blend(func(v uint32) vec { return o.ToWorld.Vector(spatial.Wide(tangents[v].Vec3())).Unit() })
	bitangent := normal.Cross(tangent).Scale(float64(tangents[h.Corners[0]][3]) * o.ToWorld.Determinant())
	if bitangent.Length() == 0 || scale == 0 {
		return smoothed
	}
	n, _ := h.Texel(m, false)
	n = n.Scale(2).Sub(grey(1))
	return tangent.Unit().Scale(n.X).Add(bitangent.Unit().Scale(n.Y)).Scale(float64(scale)).
		Add(normal.Scale(n.Z)).Unit().Scale(sideOf(h))
}
