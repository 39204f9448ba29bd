//go:build cgo

package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/detail"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

const extrasWidth = 4096

// A Shape is all of a mesh but its material, on the GPU. Meshes that share their slices share one.
type Shape struct {
	Geometry *Geometry

	key               shapeKey
	source            *scene.Mesh // one of them
	users             int
	vertices, indices extent // empty until it is uploaded
	extras            uint32 // a texture, as deform.glsl describes it, or 0
}

type shapeKey struct {
	slices [9]memory
	detail *detail.Mesh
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

func keyOf(m *scene.Mesh, d *detail.Mesh) shapeKey {
	return shapeKey{[...]memory{
		memoryOf(m.Indices), memoryOf(m.Positions), memoryOf(m.Normals), memoryOf(m.Tangents), memoryOf(m.UV[0]),
		memoryOf(m.UV[1]), memoryOf(m.Colors), memoryOf(m.Influences), memoryOf(m.Targets),
	}, d}
}

// Indices returns where the whole mesh lies among its geometry's indices. Any other levels follow it.
func (s *Shape) Indices() (first, count uint32) {
	return uint32(s.indices.first), uint32(len(s.source.Indices))
}

func (s *Shape) allIndices() []uint32 {
	if s.key.detail != nil {
		return s.key.detail.Indices
	}
	return s.source.Indices
}

// HasExtras reports whether it has morph targets, or more than four joints to a vertex.
func (s *Shape) HasExtras() bool { return s.extras != 0 }

// BindExtras gives those to the current program.
func (s *Shape) BindExtras(p *program.Program) {
	gpu.BindTable(glstate.ExtrasUnit, s.extras)
	gl.Uniform3i(p.ExtraLayout, int32(s.vertices.first), int32(len(s.source.Targets)), int32(s.furtherSets()))
}

func (s *Shape) upload() error {
	g, source := s.Geometry, s.source
	// Drivers disagree on whether gl_VertexID counts a base vertex, so the indices include it.
	indices := slices.Clone(s.allIndices())
	s.vertices, s.indices = g.vertices.take(len(source.Positions)), g.indices.take(len(indices))
	for i := range indices {
		indices[i] += uint32(s.vertices.first)
	}
	fill(&g.indices, 0, s.indices, indices)
	fill(&g.vertices, 0, s.vertices, source.Positions)
	fill(&g.vertices, 1, s.vertices, packVertices(source))
	if len(source.Influences) > 0 {
		fill(&g.vertices, 2, s.vertices, source.Influences[0])
	}
	if n := len(source.Positions) * (3*len(source.Targets) + 2*s.furtherSets()); n > extrasWidth*gpu.MaxSize {
		return fmt.Errorf("its morph targets take %d texels, which is more than the limit of %d",
			n, extrasWidth*gpu.MaxSize)
	} else if n > 0 && s.extras == 0 {
		s.uploadExtras(n)
	}
	return gpu.Err()
}

func (s *Shape) free() {
	s.Geometry.vertices.give(s.vertices)
	s.Geometry.indices.give(s.indices)
	gpu.Free(gl.DeleteTextures, &s.extras)
}

func (s *Shape) furtherSets() int { return max(len(s.source.Influences)-1, 0) }

func (s *Shape) uploadExtras(count int) {
	source, width := s.source, min(count, extrasWidth)
	texels := make([]mgl32.Vec4, (count+width-1)/width*width)
	for v := range source.Positions {
		out := texels[v*(count/len(source.Positions)):]
		for _, target := range source.Targets {
			for i, offsets := range [3][]mgl32.Vec3{target.Positions, target.Normals, target.Tangents} {
				if has := [3]int{1, len(source.Normals), len(source.Tangents)}[i] > 0; has && len(offsets) > 0 {
					out[i] = offsets[v].Vec4(0)
				}
			}
			out = out[3:]
		}
		for set := range s.furtherSets() {
			in := &source.Influences[1+set][v]
			out[2*set] = mgl32.Vec4{
				float32(in.Joints[0]), float32(in.Joints[1]), float32(in.Joints[2]), float32(in.Joints[3]),
			}
			out[2*set+1] = in.Weights
		}
	}
	s.extras = gpu.NewTable(glstate.ExtrasUnit)
	gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA32F, int32(width), int32(len(texels)/width), 0, gl.RGBA, gl.FLOAT,
		unsafe.Pointer(&texels[0]))
}
