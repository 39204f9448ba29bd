//go:build cgo

package store

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// A Shape is all of a mesh but its material, on the GPU. Meshes that share their slices share one.
type Shape struct {
	Geometry *Geometry

	key               shapeKey
	source            *scene.Mesh // one of them
	users             int
	revision          uint64 // of its vertices, if they change
	vertices, indices extent // empty until it is uploaded
	extras            uint32 // a texture, as deform.glsl describes it, or 0
	offsetTexels      int    // in that, for each vertex of each morph target
}

type shapeKey struct {
	slices [11]memory
	detail *lod.Mesh
}

type memory struct {
	start  unsafe.Pointer
	length int
}

func memoryOf[E any](s []E) memory {
	if len(s) == 0 {
		return memory{}
	}
	return memory{unsafe.Pointer(&s[0]), len(s)}
}

func keyOf(m *scene.Mesh, d *lod.Mesh) shapeKey {
	return shapeKey{[...]memory{
		memoryOf(m.Indices), memoryOf(m.Positions), memoryOf(m.Normals), memoryOf(m.Tangents), memoryOf(m.UV[0]),
		memoryOf(m.UV[1]), memoryOf(m.Colors), memoryOf(m.Influences), memoryOf(m.Targets), memoryOf(m.Lines),
		memoryOf(m.Points),
	}, d}
}

// Indices returns where the whole mesh lies among its geometry's indices. Any other levels follow it.
func (s *Shape) Indices() (first, count uint32) {
	return uint32(s.indices.first), uint32(len(s.source.Elements()))
}

// Mode returns the kind of primitive that the indices make.
func (s *Shape) Mode() uint32 {
	switch {
	case len(s.source.Lines) > 0:
		return gl.LINES
	case len(s.source.Points) > 0:
		return gl.POINTS
	default:
		return gl.TRIANGLES
	}
}

func (s *Shape) allIndices() []uint32 {
	if s.key.detail != nil {
		return s.key.detail.Indices
	}
	return s.source.Elements()
}

// HasExtras reports whether it has morph targets, or more than four joints to a vertex.
func (s *Shape) HasExtras() bool { return s.extras != 0 }

// BindExtras gives those to the current program.
func (s *Shape) BindExtras(p *program.Program, unit uint32) {
	gpu.BindTable(unit, s.extras)
	gl.Uniform4i(p.ExtraLayout, int32(s.vertices.first), int32(len(s.source.Targets)), int32(s.furtherSets()),
		int32(s.offsetTexels))
}

func (s *Shape) upload() error {
	source := s.source
	s.vertices, s.indices = s.Geometry.add(source, s.allIndices())
	if len(source.Targets)+s.furtherSets() > 0 && s.extras == 0 {
		if err := s.uploadExtras(); err != nil {
			return err
		}
	}
	return gpu.Err()
}

func (s *Shape) free() {
	s.Geometry.vertices.give(s.vertices)
	s.Geometry.indices.give(s.indices)
	gpu.Free(gl.DeleteTextures, &s.extras)
}
