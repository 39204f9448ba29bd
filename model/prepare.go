package model

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/lod"
)

// A preparation is a mesh's detail, and a digest of what that was made from.
type preparation struct {
	*lod.Mesh
	seed   maphash.Seed
	digest uint64
}

// Prepared returns a copy of the mesh that is faster to draw. The copy has levels of detail and an order that
// suits the vertex cache, and a large one that never deforms is cut into pieces that can be culled. Its fields are the
// same, and share their memory, unless a normal map needs tangents that it lacks. A mesh that has not been prepared is
// always drawn whole and in full. The loaders in package assets prepare theirs.
//
// It takes about ten microseconds of CPU a triangle, and shares a large rigid mesh among all cores. Any goroutine may
// call it, even while the mesh is being drawn. It fails if the mesh is not valid or the context ends. If the copy's
// vertices are later changed, or its material comes to show other attributes, it counts as unprepared. Triangles that
// overlap in one plane may be drawn in another order, unless the material is blended.
func (m *Mesh) Prepared(ctx context.Context) (*Mesh, error) {
	if _, err := m.Check(); err != nil {
		return nil, err
	}
	prepared := *m
	if err := prepared.prepare(ctx); err != nil {
		return nil, err
	}
	return &prepared, nil
}

func (m *Mesh) prepare(ctx context.Context) error {
	*m = *m.WithTangents()
	if len(m.Indices) == 0 || m.MorphsSurface() {
		return nil // the simplifier takes only triangles, and cannot judge colours or textures that move
	}
	source := m.source()
	source.Progress = lod.ProgressOf(ctx)
	if len(m.Influences) > 0 {
		source.Weights = m.weights()
	}
	if len(m.Targets) > 0 {
		source.Morphs = m.offsets()
	}
	built, err := lod.Build(ctx, source)
	if err != nil {
		return err
	}
	seed := maphash.MakeSeed()
	m.preparation = &preparation{built, seed, m.digest(seed)}
	return nil
}

// LOD returns the levels of detail for our own packages, which users need not ask for. It is nil unless the mesh is
// as it was when it was prepared. It reads every vertex.
func (m *Mesh) LOD() *lod.Mesh {
	if p := m.preparation; p != nil && !m.MorphsSurface() && m.Material.Shader == nil && p.digest == m.digest(p.seed) {
		return p.Mesh
	}
	return nil
}

// digest covers all that the detail was made from.
func (m *Mesh) digest(seed maphash.Seed) uint64 {
	s := m.source()
	lists := [][]byte{
		bytesOf(s.Indices), bytesOf(s.Positions), bytesOf(s.Normals), bytesOf(s.Tangents), bytesOf(s.UV[0]),
		bytesOf(s.UV[1]), bytesOf(s.Colors),
	}
	for _, set := range m.Influences {
		lists = append(lists, bytesOf(set))
	}
	for _, t := range m.Targets {
		lists = append(lists, bytesOf(t.Positions), bytesOf(t.Vertices))
	}
	sum := uint64(m.Material.Alpha)
	if s.Blended {
		sum = ^sum
	}
	for _, list := range lists {
		sum = lod.Mix(sum + maphash.Bytes(seed, list))
	}
	return sum
}

func bytesOf[E any](s []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// source leaves out the attributes that do not show, so that their seams do not hold the simplifier back. It
// has no weights or morphs, which take time to list.
func (m *Mesh) source() *lod.Source {
	t := m.Material
	s := &lod.Source{
		Indices: m.Indices, Positions: m.Positions, Colors: m.Colors,
		Blended: t.Transparent(), CutOut: t.Alpha != Opaque,
	}
	if !t.Unlit {
		s.Normals = m.Normals
	}
	if t.tangentMap() != nil {
		s.Tangents = m.Tangents
	}
	for _, texture := range t.Maps() {
		if texture.Image != nil {
			s.UV[texture.UVSet] = m.UV[texture.UVSet]
		}
	}
	return s
}

// weights lists each vertex's joints in order, so that equal vertices have equal lists.
func (m *Mesh) weights() [][]lod.Weight {
	byVertex := make([][]lod.Weight, len(m.Positions))
	all := make([]lod.Weight, 0, 4*len(m.Influences)*len(m.Positions))
	for v := range byVertex {
		first := len(all)
		for _, set := range m.Influences {
			for i, share := range set[v].Weights {
				if share > 0 {
					all = append(all, lod.Weight{Joint: set[v].Joints[i], Share: share})
				}
			}
		}
		byVertex[v] = all[first:]
		slices.SortFunc(byVertex[v], func(a, b lod.Weight) int { return cmp.Compare(a.Joint, b.Joint) })
	}
	return byVertex
}

// offsets lists what each vertex is moved by, in the order of the targets.
func (m *Mesh) offsets() [][]lod.Offset {
	byVertex := make([][]lod.Offset, len(m.Positions))
	for i := range m.Targets {
		for k, by := range m.Targets[i].Positions {
			if v := m.Targets[i].Vertex(k); by != (mgl32.Vec3{}) {
				byVertex[v] = append(byVertex[v], lod.Offset{Target: int32(i), By: by})
			}
		}
	}
	return byVertex
}
