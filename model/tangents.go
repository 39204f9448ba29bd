package model

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/model/internal/mikktspace"
)

// tangentMap returns the normal map whose texture coordinates give the tangents, or nil if there is none.
func (m *Material) tangentMap() *Map {
	if m.NormalMap.Image != nil {
		return &m.NormalMap
	} else if m.ClearcoatNormalMap.Image != nil {
		return &m.ClearcoatNormalMap
	}
	return nil
}

// WithTangents returns a valid mesh as it is, or else a copy with the tangents that its normal map needs.
func (m *Mesh) WithTangents() *Mesh {
	texture := m.Material.tangentMap()
	if texture == nil || len(m.Tangents) > 0 || len(m.Indices) == 0 || len(m.UV[texture.UVSet]) == 0 {
		return m
	}
	uvs := m.UV[texture.UVSet]
	if texture.Transform != (mgl32.Mat3{}) {
		uvs = slices.Clone(uvs)
		for v, uv := range uvs {
			uvs[v] = texture.Transform.Mul3x1(uv.Vec3(1)).Vec2()
		}
	}
	made, whole := mikktspace.Generate(m.Indices, m.Positions, m.Normals, uvs), *m
	whole.Indices, whole.Tangents = made.Indices, made.Tangents
	whole.split(made.Split)
	return &whole
}

// split appends a copy of each of some vertices to all but the tangents. It leaves the old slices as they were.
func (m *Mesh) split(vertices []uint32) {
	if len(vertices) == 0 {
		return
	}
	first := uint32(len(m.Positions))
	m.Positions, m.Normals = repeated(m.Positions, vertices), repeated(m.Normals, vertices)
	m.UV = [2][]mgl32.Vec2{repeated(m.UV[0], vertices), repeated(m.UV[1], vertices)}
	m.Colors, m.Influences, m.Targets = repeated(m.Colors, vertices), slices.Clone(m.Influences),
		slices.Clone(m.Targets)
	for i, set := range m.Influences {
		m.Influences[i] = repeated(set, vertices)
	}
	for i := range m.Targets {
		t, places := &m.Targets[i], vertices
		if listed := t.Vertices; len(listed) > 0 {
			t.Vertices, places = slices.Clip(listed), nil
			for k, v := range vertices {
				if place, moved := slices.BinarySearch(listed, v); moved {
					t.Vertices, places = append(t.Vertices, first+uint32(k)), append(places, uint32(place))
				}
			}
		}
		t.Positions, t.Normals, t.Tangents = repeated(t.Positions, places), repeated(t.Normals, places), nil
		t.UV = [2][]mgl32.Vec2{repeated(t.UV[0], places), repeated(t.UV[1], places)}
		t.Colors = repeated(t.Colors, places)
	}
}

// repeated returns an attribute followed by its values at some places, or nil if it is absent.
func repeated[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4 | Influence](values []V, places []uint32) []V {
	if len(values) == 0 {
		return nil
	}
	all := append(make([]V, 0, len(values)+len(places)), values...)
	for _, place := range places {
		all = append(all, values[place])
	}
	return all
}
