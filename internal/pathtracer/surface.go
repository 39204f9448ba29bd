package pathtracer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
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

func (h *hit) blend(at func(vertex uint32) vec) vec {
	return at(h.Corners[0]).Scale(h.Barycentric.X).Add(at(h.Corners[1]).Scale(h.Barycentric.Y)).
		Add(at(h.Corners[2]).Scale(h.Barycentric.Z))
}

// edges returns two sides of the triangle, in the space of an attribute.
func (h *hit) edges(at func(vertex uint32) vec) (ab, ac vec) {
	a := at(h.Corners[0])
	return at(h.Corners[1]).Sub(a), at(h.Corners[2]).Sub(a)
}

func (h *hit) side() float64 {
	if h.Front {
		return 1
	}
	return -1
}

func (h *hit) position(vertex uint32) vec {
	return spatial.Wide(h.Instance.Mesh.Positions[vertex])
}

func (h *hit) point() point {
	o := h.Instance
	ab, ac := h.edges(h.position)
	p := point{
		position: o.ToWorld.Point(h.blend(h.position)),
		plane:    o.ToLocal.Transposed(ab.Cross(ac)).Unit().Scale(h.side()),
	}
	p.smoothed = p.plane
	if len(o.Mesh.Normals) == 0 {
		return p
	}
	normal := func(v uint32) vec {
		return o.ToLocal.Transposed(spatial.Wide(o.Mesh.Normals[v])).Unit().Scale(h.side())
	}
	if n := h.blend(normal); n.Length() > 1e-3 {
		height := func(v uint32) vec { return grey(normal(v).Dot(o.ToWorld.Point(h.position(v)).Sub(p.position))) }
		p.smoothed, p.bulge = n.Unit(), max(h.blend(height).X, 0)
	}
	return p
}

// uv returns the function that gives a map's coordinates at a vertex.
func (h *hit) uv(m *scene.Map) func(uint32) vec {
	set := h.Instance.Mesh.UV[m.UVSet]
	return func(v uint32) vec {
		uv := mgl32.Vec3{0, 0, 1}
		if len(set) > 0 {
			uv = set[v].Vec3(1)
		}
		return spatial.Wide(pbr.UVTransform(m).Mul3x1(uv))
	}
}

func wrap(i, size int, mode scene.Wrap) int {
	switch mode {
	case scene.Clamp:
		return min(max(i, 0), size-1)
	case scene.Mirror:
		i = wrap(i, 2*size, scene.Repeat)
		return min(i, 2*size-1-i)
	default:
		return (i%size + size) % size
	}
}

// texel filters the full-size image. A missing one is white. Where alpha is coverage, a texel's colour counts by it.
func (t *Tracer) texel(h *hit, m *scene.Map, encoded bool) (color vec, alpha float64) {
	if m.Image == nil {
		return grey(1), 1
	}
	uv, size := h.blend(h.uv(m)), m.Image.Rect.Size()
	x, y := uv.X*float64(size.X)-0.5, uv.Y*float64(size.Y)-0.5
	if m.Nearest {
		x, y = math.Floor(x+0.5), math.Floor(y+0.5)
	}
	left, top, covered := math.Floor(x), math.Floor(y), vec{}
	for i := range 4 {
		dx, dy := i%2, i/2
		weight := (1 - math.Abs(x-left-float64(dx))) * (1 - math.Abs(y-top-float64(dy)))
		p := m.Image.Pix[wrap(int(top)+dy, size.Y, m.WrapV)*m.Image.Stride+4*wrap(int(left)+dx, size.X, m.WrapU):]
		value := xyz(float64(p[0]), float64(p[1]), float64(p[2])).Scale(1.0 / 255)
		if encoded {
			value = xyz(t.decode[p[0]], t.decode[p[1]], t.decode[p[2]])
		}
		color, alpha = color.Add(value.Scale(weight)), alpha+weight*float64(p[3])/255
		covered = covered.Add(value.Scale(weight * float64(p[3]) / 255))
	}
	if material := h.Instance.Mesh.Material; m == &material.BaseColorMap && material.Alpha != scene.Opaque &&
		alpha > 0 {
		return covered.Scale(1 / alpha), alpha
	}
	return color, alpha
}

func (t *Tracer) baseColor(h *hit) (color vec, alpha float64) {
	mesh := h.Instance.Mesh
	color, alpha = t.texel(h, &mesh.Material.BaseColorMap, true)
	if tint := spatial.Wide(h.Instance.Tint); tint != (vec{}) {
		color = color.Mul(tint)
	}
	if len(mesh.Colors) > 0 {
		color = color.Mul(h.blend(func(v uint32) vec { return spatial.Wide(mesh.Colors[v].Vec3()) }))
		alpha *= h.blend(func(v uint32) vec { return grey(float64(mesh.Colors[v][3])) }).X
	}
	return color.Mul(spatial.Wide(mesh.Material.BaseColor.Vec3())), alpha * float64(mesh.Material.BaseColor[3])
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
	m, s := h.Instance.Mesh.Material, surface{point: h.point(), toEye: toEye}
	s.color, s.opacity = t.baseColor(h)
	if m.Alpha != scene.Blend {
		s.opacity = 1
	}
	occlusion, _ := t.texel(h, &m.OcclusionMap, false)
	glow, _ := t.texel(h, &m.EmissiveMap, true)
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
	o, normal := h.Instance, smoothed.Scale(h.side())
	tangents := o.Mesh.Tangents
	if len(tangents) == 0 {
		return smoothed
	}
	tangent := h.blend(func(v uint32) vec { return o.ToWorld.Vector(spatial.Wide(tangents[v].Vec3())).Unit() })
	bitangent := normal.Cross(tangent).Scale(float64(tangents[h.Corners[0]][3]) * o.ToWorld.Determinant())
	if bitangent.Length() == 0 || scale == 0 {
		return smoothed
	}
	n, _ := t.texel(h, m, false)
	n = n.Scale(2).Sub(grey(1))
	return tangent.Unit().Scale(n.X).Add(bitangent.Unit().Scale(n.Y)).Scale(float64(scale)).
		Add(normal.Scale(n.Z)).Unit().Scale(h.side())
}
