package lod

import (
	"context"
	"slices"
)

// A submesh is some groups of a mesh's triangles, and the means to simplify them. It may be the whole mesh.
type submesh struct {
	source    *Source
	original  []uint32   // by vertex of source: the mesh's own; nil if they are the same
	triangles []triangle // nil if none has been simplified yet
	groups    []group

	simplifier *simplifier
	orderer    orderer
}

// extract returns a submesh of a rigid mesh that has only the vertices that some triangles use, so that its simplifier
// needs little memory. It takes over the lists, and renumbers the vertices in them.
func extract(s *Source, corners []uint32, triangles []triangle, groups []group) *submesh {
	m, local := &submesh{triangles: triangles, groups: groups}, make(map[uint32]uint32, len(corners)/4)
	renumber := func(vertex uint32) uint32 {
		number, ok := local[vertex]
		if !ok {
			number = uint32(len(m.original))
			local[vertex], m.original = number, append(m.original, vertex)
		}
		return number
	}
	for i, vertex := range corners {
		corners[i] = renumber(vertex)
	}
	for i := range triangles {
		triangles[i].renumber(renumber)
	}
	m.source = &Source{
		Indices: corners, Positions: pick(s.Positions, m.original), Normals: pick(s.Normals, m.original),
		Tangents: pick(s.Tangents, m.original), Colors: pick(s.Colors, m.original), CutOut: s.CutOut,
		clustered: s.clustered,
	}
	for set, uv := range s.UV {
		m.source.UV[set] = pick(uv, m.original)
	}
	return m
}

// pick returns an attribute's values at some vertices, or nil if it is absent.
func pick[V any](attribute []V, vertices []uint32) []V {
	if len(attribute) == 0 {
		return nil
	}
	picked := make([]V, len(vertices))
	for i, vertex := range vertices {
		picked[i] = attribute[vertex]
	}
	return picked
}

func (t *triangle) renumber(to func(vertex uint32) uint32) {
	for i, w := range t.witnesses {
		if w != none {
			t.witnesses[i] = int32(to(uint32(w)))
		}
	}
}

// start makes the simplifier.
func (m *submesh) start(w *whole) {
	if m.triangles == nil {
		m.triangles = untouched(len(m.source.Indices) / 3)
	}
	m.simplifier = newSimplifier(m.source, m.triangles, m.groups, w)
}

// patches writes out the groups, whose triangles have their corners in a list, with the mesh's own vertices.
func (m *submesh) patches(corners []uint32) []patch {
	patches := make([]patch, len(m.groups))
	for i, g := range m.groups {
		indices := make([]uint32, 0, 3*len(g.triangles))
		triangles, depth := m.source.sortIntoClusters(g.triangles, corners)
		for _, t := range triangles {
			indices = append(indices, corners[3*t:][:3]...)
		}
		patches[i] = patch{indices, g.error, depth}
		for k := 0; k < 1<<depth && !m.source.Blended; k++ {
			m.orderer.reorder(indices[patches[i].start(k):patches[i].start(k+1)], len(m.source.Positions))
		}
		for k := 0; k < len(indices) && m.original != nil; k++ {
			indices[k] = m.original[indices[k]]
		}
	}
	return patches
}

// merge joins the groups in pairs, which makes the pieces of the next depth towards the root.
func (m *submesh) merge(ctx context.Context) {
	for i := 0; i < len(m.groups)/2 && ctx.Err() == nil; i++ {
		left, right := m.groups[2*i], m.groups[2*i+1]
		g := group{
			slices.Concat(left.triangles, right.triangles), span{left.leaves.first, right.leaves.last},
			left.error.atLeast(right.error),
		}
		if g.leaves.last-g.leaves.first+1 >= simplifiedLeaves {
			m.simplifier.reduce(ctx, &g, len(g.triangles)/2)
		}
		m.groups[i] = g
	}
	clear(m.groups[len(m.groups)/2:])
	m.groups = m.groups[:len(m.groups)/2]
}

// coarsen simplifies the only group further, and reports whether it tried.
func (m *submesh) coarsen(ctx context.Context) bool {
	const fewest = 12 // triangles, past which a draw costs as much as they do
	g := &m.groups[0]
	if len(g.triangles) <= fewest || ctx.Err() != nil {
		return false
	}
	share := levelShare
	if len(g.triangles) <= smallTriangles {
		share = smallShare
	}
	m.simplifier.reduce(ctx, g, int(share*float64(len(g.triangles))))
	return true
}
