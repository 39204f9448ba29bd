package exact

import (
	"image"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A meshTree is where one mesh's BLAS lies among the texels.
type meshTree struct {
	shape
	mesh   *scene.Mesh
	blas   *rt.BLAS
	root   int // where it lies at rest
	alphas int // where those of its image lie
}

// A meshStore keeps what lasts from frame to frame, at the start of the texels: the tree of each mesh
// that has cast a shadow, and the alphas of cut-outs. It only appends, and starts afresh once over half is waste.
type meshStore struct {
	byNumber []*meshTree
	alphas   map[*image.NRGBA]int
	end      int
	cutOuts  bool

	follower world.MeshFollower

	unbuilt   []*meshTree // those that this frame is the first to need
	newImages []*image.NRGBA
}

// follow drops the trees of meshes that have left the scene.
func (s *meshStore) follow(w *world.World, meshes []*scene.Mesh) {
	s.unbuilt, s.newImages = s.unbuilt[:0], s.newImages[:0]
	changes := s.follower.CatchUp(w)
	if !changes.Any() {
		return
	}
	s.byNumber, s.cutOuts = cpu.Extend(s.byNumber, len(meshes)), false
	for number := range changes.Numbers() {
		s.byNumber[number] = nil
	}
	used, counted := 0, map[*image.NRGBA]bool{nil: true}
	for number, tree := range s.byNumber {
		if number < len(meshes) && meshes[number] != nil {
			s.cutOuts = s.cutOuts || cutOut(meshes[number])
		}
		if tree == nil {
			continue
		}
		used += tree.size()
		if picture := alphaImage(tree.mesh); !counted[picture] {
			used, counted[picture] = used+alphaTexels(picture), true
		}
	}
	if s.alphas == nil || used < s.end/2 {
		clear(s.byNumber)
		s.alphas, s.end = map[*image.NRGBA]int{}, 0
	}
}

func alphaImage(m *scene.Mesh) *image.NRGBA {
	if !cutOut(m) {
		return nil
	}
	return m.Material.BaseColorMap.Image
}

// need makes sure that a mesh has a tree, or is listed to get one.
func (s *meshStore) need(w *world.World, number uint32) {
	if s.byNumber[number] == nil {
		s.byNumber[number] = &meshTree{mesh: w.Meshes[number], blas: w.BLAS(number)}
		s.unbuilt = append(s.unbuilt, s.byNumber[number])
	}
}

// place finds room for the new trees, once they have their shapes, and for their images.
func (s *meshStore) place() {
	for _, tree := range s.unbuilt {
		tree.root, s.end = s.end, s.end+tree.size()
		if picture := alphaImage(tree.mesh); picture != nil {
			if _, ok := s.alphas[picture]; !ok {
				s.alphas[picture], s.end = s.end, s.end+alphaTexels(picture)
				s.newImages = append(s.newImages, picture)
			}
			tree.alphas = s.alphas[picture]
		}
	}
}

// write lays out a new tree or, after those, a new image.
func (s *meshStore) write(job int, texels []Texel) {
	if job < len(s.unbuilt) {
		tree := s.unbuilt[job]
		tree.writeMesh(texels[tree.root:][:tree.size()], tree.mesh, tree.mesh.Positions)
		return
	}
	picture := s.newImages[job-len(s.unbuilt)]
	writeAlphas(texels[s.alphas[picture]:][:alphaTexels(picture)], picture)
}
