package scene

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/shadowpass/shadowpass/internal/detail"
)

// A preparation is a mesh's detail, and a digest of what that was made from.
type preparation struct {
	*detail.Mesh
	seed   maphash.Seed
	digest uint64
}

// Prepared returns a copy of the mesh that is faster to draw. The copy has levels of detail and an order that
// suits the vertex cache, and a large one that never deforms is cut into pieces that can be culled. Its fields are the
// same, and share their memory. A mesh that has not been prepared is always drawn whole and in full. The loaders
// in package assets prepare theirs.
//
// It takes a few microseconds a triangle. Any goroutine may call it, even while the mesh is being drawn. It fails
// if the mesh is not valid or the context ends. Give the material its maps first: without one, texture
// coordinates are not kept in place. If the copy's indices or positions are later changed, it is unprepared again.
func (m *Mesh) Prepared(ctx context.Context) (*Mesh, error) {
	if _, err := m.check(); err != nil {
		return nil, err
	}
	built, err := detail.Build(ctx, m.source())
	if err != nil {
		return nil, err
	}
	prepared, seed := *m, maphash.MakeSeed()
	prepared.preparation = &preparation{built, seed, m.digest(seed)}
	return &prepared, nil
}

// detail returns nil unless the mesh is as it was when it was prepared. It reads every vertex.
func (m *Mesh) detail() *detail.Mesh {
	if p := m.preparation; p != nil && p.digest == m.digest(p.seed) {
		return p.Mesh
	}
	return nil
}

func (m *Mesh) digest(seed maphash.Seed) uint64 {
	ways := uint64(m.Material.Alpha) + uint64(len(m.Influences))<<8 + uint64(len(m.Targets))<<32
	return maphash.Bytes(seed, bytesOf(m.Indices)) ^ maphash.Bytes(seed, bytesOf(m.Positions)) ^ ways
}

func bytesOf[E any](s []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// source leaves out the attributes that do not show, so that their seams do not hold the simplifier back.
func (m *Mesh) source() *detail.Source {
	t := m.Material
	s := &detail.Source{
		Indices: m.Indices, Positions: m.Positions, Colors: m.Colors,
		Blended: t.Alpha == Blend, CutOut: t.Alpha != Opaque,
	}
	if !t.Unlit {
		s.Normals = m.Normals
	}
	if t.NormalMap.Image != nil {
		s.Tangents = m.Tangents
	}
	for _, texture := range t.maps() {
		if texture.Image != nil {
			s.UV[texture.UVSet] = m.UV[texture.UVSet]
		}
	}
	for _, target := range m.Targets {
		if len(target.Positions) > 0 {
			s.Morphs = append(s.Morphs, target.Positions)
		}
	}
	if len(m.Influences) > 0 {
		s.Weights = m.weights()
	}
	return s
}

// weights lists each vertex's joints in order, so that equal vertices have equal lists.
func (m *Mesh) weights() [][]detail.Weight {
	byVertex := make([][]detail.Weight, len(m.Positions))
	all := make([]detail.Weight, 0, 4*len(m.Influences)*len(m.Positions))
	for v := range byVertex {
		first := len(all)
		for _, set := range m.Influences {
			for i, share := range set[v].Weights {
				if share > 0 {
					all = append(all, detail.Weight{Joint: set[v].Joints[i], Share: share})
				}
			}
		}
		byVertex[v] = all[first:]
		slices.SortFunc(byVertex[v], func(a, b detail.Weight) int { return cmp.Compare(a.Joint, b.Joint) })
	}
	return byVertex
}
