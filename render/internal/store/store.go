//go:build cgo

package store

import (
	"image"
	"math/bits"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// A Store follows one scene at a time. It keeps the meshes that the next scene shares with it.
type Store struct {
	Pictures Pictures

	meshes              meshStore
	transforms, palette matrixTexture
	tints               tintTexture
	scene               *scene.Scene
}

// New returns an empty store.
func New(driver *gpu.Driver) *Store {
	s := &Store{
		Pictures:   Pictures{driver: driver, images: map[*image.NRGBA]*userImage{}, views: map[string]*viewPicture{}},
		transforms: matrixTexture{unit: driver.Unit("uTransforms")},
		palette:    matrixTexture{unit: driver.Unit("uPalette")},
		tints:      tintTexture{unit: driver.Unit("uTints")},
	}
	s.meshes.reset()
	s.meshes.materials.driver = driver
	return s
}

// Follow sends what has changed in a scene, and binds its transforms and room for its poses. It
// returns the numbers that may have come to mean another mesh, or whose meshes have moved.
func (s *Store) Follow(from *scene.Scene) (world.Changes, error) {
	if from != s.scene {
		s.scene, s.transforms.version, s.tints.seen = from, 0, 0
		s.meshes.follower.Forget()
	}
	w := from.World()
	meshes := w.Meshes
	changes, err := s.meshes.sync(w, meshes)
	s.Pictures.sweep()
	if err == nil {
		s.meshes.sendVertices(w)
		err = s.tints.follow(&w.Tints)
	}
	if err == nil {
		err = s.transforms.follow(&w.Table)
	}
	if err == nil {
		err = s.palette.reserve(w.PaletteSize)
	}
	return changes, err
}

// Forget makes the next Follow look at everything, after a frame that failed.
func (s *Store) Forget() { s.scene = nil }

// Meshes returns the meshes by number.
func (s *Store) Meshes() []Mesh { return s.meshes.byNumber }

// Has reports whether any material of the scene has a feature.
func (s *Store) Has(f program.Feature) bool {
	return s.meshes.materials.having[bits.TrailingZeros32(uint32(f))] > 0
}

// Tinted reports whether any instance of the scene has had a tint.
func (s *Store) Tinted() bool { return s.tints.seen > 0 }

// SendPoses writes part of the frame's palette.
func (s *Store) SendPoses(first int, matrices []geom.Affine) { s.palette.write(first, matrices) }

// Free deletes everything.
func (s *Store) Free() {
	s.transforms.Free()
	s.palette.Free()
	s.tints.Free()
	s.Pictures.free()
	s.meshes.free()
}
