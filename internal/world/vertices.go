package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// Revision returns a number that rises whenever the vertices of a mesh change, or 0 if they never do.
func (w *World) Revision(mesh uint32) uint64 { return w.meshUses[mesh].revision }

// changes reports whether SetVertices has been called for a row.
func (w *World) changes(id uint32) bool {
	return len(w.Changing) > 0 && w.Revision(w.Keys[id].Mesh()) > 0
}

// SetVertices is scene.Scene.SetVertices.
func (w *World) SetVertices(h model.Handle, positions, normals []mgl32.Vec3) error {
	if !w.holds(h) {
		return ErrStale
	}
	id := idOf(h)
	m := w.ownMesh(id)
	if len(positions) != len(m.Positions) || len(normals) > 0 && len(normals) != len(m.Normals) {
		return fmt.Errorf("mesh %q has %d positions and %d normals, not %d and %d", m.Name, len(m.Positions),
			len(m.Normals), len(positions), len(normals))
	}
	for _, list := range [2][]mgl32.Vec3{positions, normals} {
		for i := range list {
			if !spatial.Finite(list[i][:]...) {
				return fmt.Errorf("mesh %q: vertex %d is NaN or infinite", m.Name, i)
			}
		}
	}
	if !w.changes(id) {
		m = w.giveOwnVertices(id)
	}
	copy(m.Positions, positions)
	copy(m.Normals, normals)
	use := &w.meshUses[w.Keys[id].Mesh()]
	use.revision, use.bounds = use.revision+1, geom.EmptyBox()
	for _, i := range m.Elements() {
		use.bounds.AddPoint(m.Positions[i])
	}
	if len(m.Points) > 0 {
		use.bounds = use.bounds.Padded(1e-5 * (1 + use.bounds.Center().Len()))
	}
	if len(normals) == 0 && len(m.Normals) > 0 && len(m.Indices) > 0 {
		findNormals(m)
	}
	if len(m.Tangents) > 0 {
		findTangents(m)
	}
	w.rebound(id)
	return nil
}

// giveOwnVertices gives a row a mesh that no other has, and returns it.
func (w *World) giveOwnVertices(id uint32) *model.Mesh {
	from, override := w.ownMesh(id), w.meshUses[w.Keys[id].Mesh()].override
	m := &model.Mesh{
		Name: from.Name, Material: from.Material, Indices: from.Indices, Lines: from.Lines, Points: from.Points,
		Positions: slices.Clone(from.Positions), Normals: slices.Clone(from.Normals), UV: from.UV, Colors: from.Colors,
	}
	if len(m.UV[0])+len(m.UV[1]) > 0 && len(m.Indices) > 0 { // or else MikkTSpace might split its vertices
		m.Tangents = make([]mgl32.Vec4, len(m.Positions))
	}
	w.replaceMesh(id, m, nil)
	w.meshUses[w.Keys[id].Mesh()].revision, w.Changing = 1, append(w.Changing, id)
	if override != nil {
		w.override(id, &override.material)
	}
	w.expectMotion(id)
	return m
}

// findNormals weights each triangle's normal by its area.
func findNormals(m *model.Mesh) {
	clear(m.Normals)
	for t := range slices.Chunk(m.Indices, 3) {
		normal := m.Positions[t[1]].Sub(m.Positions[t[0]]).Cross(m.Positions[t[2]].Sub(m.Positions[t[0]]))
		for _, v := range t {
			m.Normals[v] = m.Normals[v].Add(normal)
		}
	}
	for v, n := range m.Normals {
		m.Normals[v] = n.Mul(1 / cmp.Or(n.Len(), 1))
	}
}

// findTangents sums the direction in which U grows over each vertex's triangles (Lengyel, 2001).
func findTangents(m *model.Mesh) {
	uv := m.UV[m.Material.NormalMap.UVSet]
	if len(uv) == 0 {
		return
	}
	clear(m.Tangents)
	for t := range slices.Chunk(m.Indices, 3) {
		a, b := uv[t[1]].Sub(uv[t[0]]), uv[t[2]].Sub(uv[t[0]])
		first := m.Positions[t[0]]
		along := m.Positions[t[1]].Sub(first).Mul(b[1]).Sub(m.Positions[t[2]].Sub(first).Mul(a[1]))
		sign := float32(math.Copysign(1, float64(a[0]*b[1]-a[1]*b[0])))
		for _, v := range t {
			m.Tangents[v] = m.Tangents[v].Add(along.Mul(sign).Vec4(-sign)) // glTF's V runs down
		}
	}
	for v, t := range m.Tangents {
		along := t.Vec3()
		if len(m.Normals) > 0 {
			along = along.Sub(m.Normals[v].Mul(along.Dot(m.Normals[v]) / cmp.Or(m.Normals[v].LenSqr(), 1)))
		}
		m.Tangents[v] = along.Mul(1 / cmp.Or(along.Len(), 1)).Vec4(float32(math.Copysign(1, float64(t[3]))))
	}
}

// frozen returns a copy of a changing mesh as it is now.
func frozen(m *model.Mesh) *model.Mesh {
	still := *m
	still.Positions, still.Normals = slices.Clone(m.Positions), slices.Clone(m.Normals)
	still.Tangents = slices.Clone(m.Tangents)
	return &still
}
