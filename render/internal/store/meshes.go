//go:build cgo

package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

const extrasWidth = 4096

// A Mesh is a scene.Mesh on the GPU.
type Mesh struct {
	Source   *scene.Mesh
	Geometry *Geometry
	Material *Material

	vertices, indices extent
	extras            uint32 // a texture, as deform.glsl describes it, or 0
}

// Indices returns where the mesh's indices lie in its geometry.
func (m *Mesh) Indices() (first, count uint32) {
	return uint32(m.indices.first), uint32(m.indices.count)
}

// HasExtras reports whether it has morph targets, or more than four joints to a vertex.
func (m *Mesh) HasExtras() bool { return m.extras != 0 }

// BindExtras gives those to the current program.
func (m *Mesh) BindExtras(p *program.Program) {
	gpu.BindTexture(glstate.ExtrasUnit, m.extras)
	gl.Uniform3i(p.ExtraLayout, int32(m.vertices.first), int32(len(m.Source.Targets)), int32(m.furtherSets()))
}

// A meshStore keeps on the GPU the meshes that a scene uses, and only those.
type meshStore struct {
	geometries [2]Geometry
	materials  materialStore
	uploaded   map[*scene.Mesh]*Mesh
	byNumber   []*Mesh
	version    uint64
	current    bool
}

func (s *meshStore) reset() {
	s.geometries = [2]Geometry{newGeometry(false), newGeometry(true)}
	s.uploaded = map[*scene.Mesh]*Mesh{}
	s.current = false
}

// forget makes the next sync look at every mesh.
func (s *meshStore) forget() { s.current = false }

// sync reports whether anything may have changed.
func (s *meshStore) sync(meshes []*scene.Mesh, version uint64) (changed bool, err error) {
	if s.current && s.version == version {
		return false, nil
	}
	wanted := make(map[*scene.Mesh]bool, len(meshes))
	var vertices, indices [2]int // still to upload
	for _, m := range meshes {
		wanted[m] = true
		if m != nil && s.uploaded[m] == nil {
			vertices[kind(m)] += len(m.Positions)
			indices[kind(m)] += len(m.Indices)
		}
	}
	for source, m := range s.uploaded {
		if !wanted[source] {
			s.drop(m)
		}
	}
	s.byNumber = s.byNumber[:0]
	for _, m := range meshes {
		if m != nil && s.uploaded[m] == nil {
			if err := s.upload(m, vertices[kind(m)], indices[kind(m)]); err != nil {
				s.free()
				s.reset()
				return true, fmt.Errorf("uploading mesh %q: %w", m.Name, err)
			}
			vertices[kind(m)] -= len(m.Positions)
			indices[kind(m)] -= len(m.Indices)
		}
		s.byNumber = append(s.byNumber, s.uploaded[m])
	}
	s.materials.keepOnly(s.byNumber)
	for i := range s.geometries {
		s.geometries[i].describe()
	}
	s.version, s.current = version, true
	return true, nil
}

func kind(m *scene.Mesh) int { return min(len(m.Influences), 1) }

func (s *meshStore) upload(source *scene.Mesh, verticesToCome, indicesToCome int) error {
	g := &s.geometries[kind(source)]
	m := &Mesh{
		Source:   source,
		Geometry: g,
		Material: s.materials.get(source.Material),
		vertices: g.vertices.take(len(source.Positions), verticesToCome),
		indices:  g.indices.take(len(source.Indices), indicesToCome),
	}
	s.uploaded[source] = m
	// Drivers disagree on whether gl_VertexID counts a base vertex, so the indices include it.
	indices := slices.Clone(source.Indices)
	for i := range indices {
		indices[i] += uint32(m.vertices.first)
	}
	fill(&g.indices, 0, m.indices, indices)
	fill(&g.vertices, 0, m.vertices, source.Positions)
	fill(&g.vertices, 1, m.vertices, packVertices(source))
	if len(source.Influences) > 0 {
		fill(&g.vertices, 2, m.vertices, source.Influences[0])
	}
	if n := len(source.Positions) * (3*len(source.Targets) + 2*m.furtherSets()); n > extrasWidth*gpu.MaxSize {
		return fmt.Errorf("its morph targets take %d texels, which is more than the limit of %d",
			n, extrasWidth*gpu.MaxSize)
	} else if n > 0 {
		m.uploadExtras(n)
	}
	return gpu.Err()
}

func (m *Mesh) furtherSets() int { return max(len(m.Source.Influences)-1, 0) }

func (m *Mesh) uploadExtras(count int) {
	source, width := m.Source, min(count, extrasWidth)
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
		for set := range m.furtherSets() {
			in := &source.Influences[1+set][v]
			out[2*set] = mgl32.Vec4{
				float32(in.Joints[0]), float32(in.Joints[1]), float32(in.Joints[2]), float32(in.Joints[3]),
			}
			out[2*set+1] = in.Weights
		}
	}
	m.extras = gpu.NewTexture(glstate.ExtrasUnit)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, int32(width), int32(len(texels)/width), 0, gl.RGBA, gl.FLOAT,
		unsafe.Pointer(&texels[0]))
}

func (s *meshStore) drop(m *Mesh) {
	m.Geometry.vertices.give(m.vertices)
	m.Geometry.indices.give(m.indices)
	gpu.Free(gl.DeleteTextures, &m.extras)
	delete(s.uploaded, m.Source)
}

func (s *meshStore) free() {
	for _, m := range s.uploaded {
		gpu.Free(gl.DeleteTextures, &m.extras)
	}
	for i := range s.geometries {
		s.geometries[i].free()
	}
	s.materials.keepOnly(nil)
}
