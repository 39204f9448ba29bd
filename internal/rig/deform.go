package rig

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// Deform is the CPU twin of the vertex shader.
func Deform(in *model.Instance, flags PartFlags, palette []geom.Affine, entry int) {
	from := in.Mesh
	if flags&PartSkinned == 0 {
		in.Transform = in.Transform.Mul(palette[entry])
		if len(from.Targets) == 0 {
			return
		}
	}
	m := *from
	m.Positions = slices.Clone(m.Positions)
	m.Normals = slices.Clone(m.Normals)
	m.Tangents = slices.Clone(m.Tangents)
	if m.MorphsSurface() {
		m.UV, m.Colors = [2][]mgl32.Vec2{slices.Clone(m.UV[0]), slices.Clone(m.UV[1])}, slices.Clone(m.Colors)
	}
	m.Influences, m.Targets, in.Mesh = nil, nil, &m
	for i := range from.Targets {
		applyMorph(&m, &from.Targets[i], morphWeight(from, palette, entry, i))
	}
	if len(from.Targets) > 0 {
		settleMorphs(&m, from.MorphsSurface())
	}
	if flags&PartSkinned == 0 {
		return
	}
	for v := range m.Positions {
		transformVertex(&m, v, new(skinMatrix(from, v, palette[entry:])))
	}
	if in.Transform.Mirrors() != (flags&PartMirrored != 0) {
		m.Indices = slices.Clone(m.Indices)
		slices.Reverse(m.Indices)
	}
}

func morphWeight(m *model.Mesh, palette []geom.Affine, entry, target int) float32 {
	return palette[entry-weightEntries(m)+target/WeightsPerMatrix][target%WeightsPerMatrix]
}

// skinMatrix mixes the joints of a vertex.
func skinMatrix(m *model.Mesh, v int, joints []geom.Affine) (sum geom.Affine) {
	for _, set := range m.Influences {
		for i, weight := range &set[v].Weights {
			if weight == 0 {
				continue
			}
			for k, element := range &joints[set[v].Joints[i]] {
				sum[k] += weight * element
			}
		}
	}
	return sum
}

func applyMorph(m *model.Mesh, t *model.MorphTarget, weight float32) {
	for k, offset := range t.Positions {
		p := &m.Positions[t.Vertex(k)]
		*p = p.Add(offset.Mul(weight))
	}
	for k := range min(len(t.Normals), len(m.Normals)) {
		n := &m.Normals[t.Vertex(k)]
		*n = n.Add(t.Normals[k].Mul(weight))
	}
	for k := range min(len(t.Tangents), len(m.Tangents)) {
		tangent := &m.Tangents[t.Vertex(k)]
		*tangent = tangent.Add(t.Tangents[k].Mul(weight).Vec4(0))
	}
	for set, uvs := range m.UV {
		for k := range min(len(t.UV[set]), len(uvs)) {
			uvs[t.Vertex(k)] = uvs[t.Vertex(k)].Add(t.UV[set][k].Mul(weight))
		}
	}
	for k := range min(len(t.Colors), len(m.Colors)) {
		m.Colors[t.Vertex(k)] = m.Colors[t.Vertex(k)].Add(t.Colors[k].Mul(weight))
	}
}

// settleMorphs puts morphed tangents at right angles to their normals again, and morphed colours within 0 to 1.
func settleMorphs(m *model.Mesh, colors bool) {
	for v := range min(len(m.Tangents), len(m.Normals)) {
		n := spatial.Unit(m.Normals[v])
		m.Tangents[v] = m.Tangents[v].Sub(n.Mul(n.Dot(m.Tangents[v].Vec3())).Vec4(0))
	}
	for v := 0; colors && v < len(m.Colors); v++ {
		for k, c := range m.Colors[v] {
			m.Colors[v][k] = mgl32.Clamp(c, 0, 1)
		}
	}
}

func transformVertex(m *model.Mesh, v int, a *geom.Affine) {
	m.Positions[v] = a.Point(m.Positions[v])
	if len(m.Normals) > 0 {
		m.Normals[v] = spatial.Unit(a.Normal(m.Normals[v]))
	}
	if len(m.Tangents) > 0 {
		m.Tangents[v] = spatial.Unit(a.Vector(m.Tangents[v].Vec3())).Vec4(m.Tangents[v][3])
		if a.Mirrors() {
			m.Tangents[v][3] *= -1
		}
	}
}

// DeformPositions is Deform for positions alone, without allocating.
func DeformPositions(m *model.Mesh, flags PartFlags, palette []geom.Affine, entry int, dst []mgl32.Vec3) {
	if copy(dst, m.Positions); flags&PartPosed == 0 {
		return
	}
	for i := range m.Targets {
		if weight := morphWeight(m, palette, entry, i); weight != 0 {
			applyMorph(&model.Mesh{Positions: dst}, &m.Targets[i], weight)
		}
	}
	for v := range dst {
		if flags&PartSkinned != 0 {
			dst[v] = skinMatrix(m, v, palette[entry:]).Point(dst[v])
		} else {
			dst[v] = palette[entry].Point(dst[v])
		}
	}
}
