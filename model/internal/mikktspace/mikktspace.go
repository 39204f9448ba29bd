// Package mikktspace works out the tangents that normal maps are baked against, and that glTF prescribes for a mesh
// which has none (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008).
//
// The corners round a vertex are grouped: two are together if their triangles share an edge, and lay the texture the
// same way up. A group's tangent is the mean of its triangles' directions of U, each in the plane of the normal and
// weighted by the angle at its corner. The result does not depend on how the mesh is indexed.
package mikktspace

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Result is a mesh's tangents. A vertex whose corners fall into several groups is split.
type Result struct {
	Indices  []uint32
	Tangents []mgl32.Vec4 // W × normal × tangent points up the image, against V; zero where the texture has no area
	Split    []uint32     // the vertex that each one after the mesh's own is a copy of
}

type mesh struct {
	indices            []uint32
	positions, normals []mgl32.Vec3
	uvs                []mgl32.Vec2

	signs   []int8   // by triangle: the tangent's W, or 0 if the texture has no area on it
	welded  []uint32 // by corner: a number that corners with equal attributes share
	parents []uint32 // by corner: a union-find forest of the groups
}

// Generate takes triangles. With no normals, they are flat.
func Generate(indices []uint32, positions, normals []mgl32.Vec3, uvs []mgl32.Vec2) Result {
	m := mesh{indices: indices, positions: positions, normals: normals, uvs: uvs, signs: make([]int8, len(indices)/3)}
	for t := range m.signs {
		_, m.signs[t] = m.alongU(t)
	}
	m.weld()
	m.group()
	sums := make([]mgl32.Vec3, len(indices))
	for corner := range uint32(len(indices)) {
		sums[m.head(corner)] = sums[m.head(corner)].Add(m.weighted(corner))
	}

	r := Result{Indices: slices.Clone(indices), Tangents: make([]mgl32.Vec4, len(positions))}
	owners, copies := make([]uint32, len(positions)), map[[2]uint32]uint32{} // owners are one more than a group's head
	for corner, v := range indices {
		head := m.head(uint32(corner))
		switch tangent := unit(sums[head]).Vec4(float32(m.signs[head/3])); {
		case tangent[3] == 0: // it takes whatever its vertex gets
		case owners[v] == 0 || owners[v] == head+1:
			owners[v], r.Tangents[v] = head+1, tangent
		default:
			key := [2]uint32{v, head}
			if _, ok := copies[key]; !ok {
				copies[key] = uint32(len(r.Tangents))
				r.Tangents, r.Split = append(r.Tangents, tangent), append(r.Split, v)
			}
			r.Indices[corner] = copies[key]
		}
	}
	if len(r.Split) == 0 {
		r.Indices = indices
	}
	return r
}

func next(corner uint32) uint32     { return corner/3*3 + (corner+1)%3 }
func previous(corner uint32) uint32 { return corner/3*3 + (corner+2)%3 }

// unit returns zero for a vector with no direction.
func unit(v mgl32.Vec3) mgl32.Vec3 {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	length := math.Sqrt(x*x + y*y + z*z)
	if !(length > 0 && length <= math.MaxFloat64) {
		return mgl32.Vec3{}
	}
	return mgl32.Vec3{float32(x / length), float32(y / length), float32(z / length)}
}

// edge returns the step from one corner to another.
func (m *mesh) edge(from, to uint32) mgl32.Vec3 {
	return m.positions[m.indices[to]].Sub(m.positions[m.indices[from]])
}

func (m *mesh) normal(corner uint32) mgl32.Vec3 {
	if len(m.normals) > 0 {
		return m.normals[m.indices[corner]]
	}
	first := corner / 3 * 3
	return unit(m.edge(first, first+1).Cross(m.edge(first, first+2)))
}

// alongU returns the direction in which U grows on a triangle, and the sign of its tangents.
func (m *mesh) alongU(triangle int) (direction mgl32.Vec3, sign int8) {
	first := uint32(3 * triangle)
	a := m.uvs[m.indices[first]]
	b, c := m.uvs[m.indices[first+1]].Sub(a), m.uvs[m.indices[first+2]].Sub(a)
	direction = unit(m.edge(first, first+1).Mul(c[1]).Sub(m.edge(first, first+2).Mul(b[1])))
	switch area := float64(b[0])*float64(c[1]) - float64(c[0])*float64(b[1]); {
	case direction == mgl32.Vec3{} || area == 0:
		return mgl32.Vec3{}, 0
	case area < 0: // V runs down the image, so this is the usual way up
		return direction.Mul(-1), 1
	default:
		return direction, -1
	}
}

// weighted returns what a corner adds to its group's tangent.
func (m *mesh) weighted(corner uint32) mgl32.Vec3 {
	n := unit(m.normal(corner))
	projected := func(v mgl32.Vec3) mgl32.Vec3 { return unit(v.Sub(n.Mul(n.Dot(v)))) }
	cosine := projected(m.edge(corner, next(corner))).Dot(projected(m.edge(corner, previous(corner))))
	direction, _ := m.alongU(int(corner / 3))
	return projected(direction).Mul(float32(math.Acos(float64(mgl32.Clamp(cosine, -1, 1)))))
}

func (m *mesh) weld() {
	type attributes struct {
		position, normal mgl32.Vec3
		uv               mgl32.Vec2
	}
	numbers, byVertex := make(map[attributes]uint32, len(m.positions)), make([]uint32, len(m.positions))
	m.welded = make([]uint32, len(m.indices))
	for corner, v := range m.indices {
		if byVertex[v] == 0 || len(m.normals) == 0 {
			key := attributes{m.positions[v], m.normal(uint32(corner)), m.uvs[v]}
			if byVertex[v] = numbers[key]; byVertex[v] == 0 {
				byVertex[v] = uint32(len(numbers) + 1)
				numbers[key] = byVertex[v]
			}
		}
		m.welded[corner] = byVertex[v]
	}
}

func (m *mesh) head(corner uint32) uint32 {
	for m.parents[corner] != corner {
		m.parents[corner] = m.parents[m.parents[corner]]
		corner = m.parents[corner]
	}
	return corner
}

// group joins the corners at each end of every edge that two triangles share. The two run along it in opposite ways.
func (m *mesh) group() {
	type halfEdge struct {
		ends   uint64
		corner uint32 // at which it starts
	}
	ends := func(from, to uint32) uint64 { return uint64(m.welded[from])<<32 | uint64(m.welded[to]) }
	edges := make([]halfEdge, len(m.indices))
	m.parents = make([]uint32, len(m.indices))
	for corner := range uint32(len(edges)) {
		edges[corner], m.parents[corner] = halfEdge{ends(corner, next(corner)), corner}, corner
	}
	slices.SortFunc(edges, func(a, b halfEdge) int {
		return cmp.Or(cmp.Compare(a.ends, b.ends), cmp.Compare(a.corner, b.corner))
	})
	for corner := range uint32(len(edges)) {
		i, found := slices.BinarySearchFunc(edges, ends(corner, previous(corner)),
			func(e halfEdge, wanted uint64) int { return cmp.Compare(e.ends, wanted) })
		if !found {
			continue
		}
		// A group's head is on a triangle that has a sign, if any of them is. One that has none joins either kind.
		own, other := m.head(corner), m.head(edges[i].corner)
		if m.signs[own/3] == 0 {
			m.parents[own] = other
		} else if m.signs[other/3] == 0 || m.signs[other/3] == m.signs[own/3] {
			m.parents[other] = own
		}
	}
}
