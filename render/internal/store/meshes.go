//go:build cgo

package store

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A Mesh is a scene.Mesh on the GPU.
type Mesh struct {
	*Shape
	Source   *scene.Mesh // nil if its number is free
	Material *Material
}

// A meshStore keeps on the GPU the meshes that a scene uses, and only those.
type meshStore struct {
	geometries [2]Geometry
	materials  materialStore
	shapes     map[shapeKey]*Shape
	byNumber   []Mesh
	follower   world.MeshFollower
	waiting    []*Shape // to be uploaded
	packed     []vertex // of a mesh that changes
}

func (s *meshStore) reset() {
	s.geometries = [2]Geometry{newGeometry(false), newGeometry(true)}
	s.shapes, s.byNumber, s.follower = map[shapeKey]*Shape{}, nil, world.MeshFollower{}
}

// sync catches up with a world, and returns the numbers whose meshes have changed or moved.
func (s *meshStore) sync(w *world.World, meshes []*scene.Mesh) (world.Changes, error) {
	changes := s.follower.CatchUp(w)
	if !changes.Any() {
		return changes, nil
	}
	s.byNumber = cpu.Extend(s.byNumber, len(meshes))
	var kept []*Shape
	if changes.Afresh {
		kept = s.hold(meshes)
	}
	for number := range changes.Numbers() {
		if m := &s.byNumber[number]; m.Source != nil {
			s.materials.release(m.Material)
			s.release(m.Shape)
			*m = Mesh{}
		}
	}
	for number := range changes.Numbers() {
		if number < len(meshes) && meshes[number] != nil && s.byNumber[number].Source == nil {
			source := meshes[number]
			s.byNumber[number] = Mesh{s.shape(source, w.LODs[number]), source, s.materials.get(source.Material)}
		}
	}
	for _, shape := range kept {
		s.release(shape)
	}
	s.materials.sweep()
	if s.shrink() {
		changes = changes.Everything()
	}
	return changes, s.uploadWaiting()
}

// hold keeps the shapes of those meshes that another scene shares with this one, until they are released.
func (s *meshStore) hold(meshes []*scene.Mesh) (kept []*Shape) {
	wanted := make(map[*scene.Mesh]bool, len(meshes))
	for _, m := range meshes {
		wanted[m] = true
	}
	for _, m := range s.byNumber {
		if m.Source != nil && wanted[m.Source] {
			m.users, kept = m.users+1, append(kept, m.Shape)
		}
	}
	return kept
}

func (s *meshStore) shape(m *scene.Mesh, d *lod.Mesh) *Shape {
	key := keyOf(m, d)
	shape := s.shapes[key]
	if shape == nil {
		// The mesh itself may be edited once it has left the scene, while another still has these slices.
		shape = &Shape{Geometry: &s.geometries[min(len(m.Influences), 1)], key: key, source: new(*m)}
		s.shapes[key], s.waiting = shape, append(s.waiting, shape)
	}
	shape.users++
	return shape
}

func (s *meshStore) release(shape *Shape) {
	if shape.users--; shape.users == 0 {
		shape.free()
		delete(s.shapes, shape.key)
	}
}

// shrink empties the buffers that are mostly unused, and reports whether there were any. What is left in them
// is uploaded again, which costs a third of what has gone since they grew.
func (s *meshStore) shrink() (shrunk bool) {
	for i := range s.geometries {
		g := &s.geometries[i]
		if !g.vertices.wasteful() && !g.indices.wasteful() {
			continue
		}
		g.free()
		*g, shrunk = newGeometry(i == 1), true
		for _, m := range s.byNumber {
			if m.Source != nil && m.Geometry == g && m.indices.count > 0 {
				m.vertices, m.indices, s.waiting = extent{}, extent{}, append(s.waiting, m.Shape)
			}
		}
	}
	return shrunk
}

func (s *meshStore) uploadWaiting() error {
	defer func() { clear(s.waiting); s.waiting = s.waiting[:0] }()
	for _, shape := range s.waiting {
		shape.Geometry.vertices.expected += len(shape.source.Positions)
		shape.Geometry.indices.expected += len(shape.allIndices())
	}
	for _, shape := range s.waiting {
		if err := shape.upload(); err != nil {
			s.free()
			s.reset()
			return fmt.Errorf("uploading mesh %q: %w", shape.source.Name, err)
		}
	}
	for i := range s.geometries {
		s.geometries[i].describe()
	}
	return nil
}

// sendVertices brings the meshes that change up to date.
func (s *meshStore) sendVertices(w *world.World) {
	for _, id := range w.Changing {
		number := w.Keys[id].Mesh()
		shape := s.byNumber[number].Shape
		if shape.revision == w.Revision(number) {
			continue
		}
		shape.revision, s.packed = w.Revision(number), cpu.Extend(s.packed, shape.vertices.count)
		packVertices(s.packed[:shape.vertices.count], shape.source, 0)
		fill(&shape.Geometry.vertices, 0, shape.vertices, shape.source.Positions)
		fill(&shape.Geometry.vertices, 1, shape.vertices, s.packed[:shape.vertices.count])
	}
}

func (s *meshStore) free() {
	for _, shape := range s.shapes {
		gpu.Free(gl.DeleteTextures, &shape.extras)
	}
	for i := range s.geometries {
		s.geometries[i].free()
	}
	s.materials.free()
}
