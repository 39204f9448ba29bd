//go:build cgo

package store

import (
	"image"
	"testing"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

type follower struct {
	*Store
	scene.Scene
	t *testing.T
}

func newFollower(t *testing.T) *follower {
	t.Helper()
	context, err := gpu.NewHeadless("")
	testkit.Need(t, err)
	t.Cleanup(context.Release)
	driver, err := gpu.Open()
	testkit.Need(t, err)
	return &follower{Store: New(&driver), t: t}
}

func (f *follower) add(m *scene.Mesh) scene.Handle {
	h, err := f.Add(scene.Instance{Mesh: m})
	if err != nil {
		f.t.Fatal(err)
	}
	return h
}

// follow removes some things, and returns how many numbers the store then looked at.
func (f *follower) follow(gone ...scene.Handle) (numbers int) {
	for _, h := range gone {
		if err := f.Remove(h); err != nil {
			f.t.Fatal(err)
		}
	}
	f.Advance(0)
	changes, err := f.Follow(&f.Scene)
	if err != nil {
		f.t.Fatal(err)
	}
	for range changes.Numbers() {
		numbers++
	}
	return numbers
}

func TestBuffersFollowWhatIsInTheScene(t *testing.T) {
	f := newFollower(t)
	var handles []scene.Handle
	for range 200 {
		handles = append(handles, f.add(scene.Sphere(1, 40, scene.Matte(1, 1, 1))))
	}
	f.follow()
	vertices := &f.meshes.geometries[0].vertices
	full := vertices.capacity
	f.add(scene.Sphere(1, 50, scene.Matte(1, 1, 1)))
	if numbers := f.follow(handles[0]); numbers != 2 || vertices.capacity != full {
		t.Errorf("swapping a mesh touched %d numbers, and took the buffer from %d to %d", numbers, full,
			vertices.capacity)
	}
	if numbers := f.follow(handles[1:190]...); numbers < 200 || vertices.capacity > full/10 ||
		len(f.meshes.materials.materials) != 11 {
		t.Errorf("with most gone, %d numbers were renewed, and the buffer is %d of %d", numbers, vertices.capacity,
			full)
	}
}

func TestMeshesShareWhatTheyCan(t *testing.T) {
	f, ball := newFollower(t), scene.Sphere(1, 40, scene.Matte(1, 1, 1))
	ball.Material.BaseColorMap.Image = image.NewNRGBA(image.Rect(0, 0, 4, 4))
	recoloured := func() *scene.Mesh {
		m := *ball
		m.Material = new(*ball.Material)
		return &m
	}
	first, second := f.add(recoloured()), f.add(recoloured())
	f.follow()
	key := textureKey{ball.Material.BaseColorMap.Image, pbr.Color}
	texture := f.meshes.materials.textures[key]
	if used := f.meshes.geometries[0].vertices.used; used != len(ball.Positions) {
		t.Errorf("two meshes with the same %d vertices take %d", len(ball.Positions), used)
	}
	third := f.add(recoloured())
	if f.follow(first, second); f.meshes.materials.textures[key] != texture {
		t.Error("a texture that is still wanted was uploaded again")
	}
	if f.follow(third); len(f.meshes.materials.textures)+len(f.meshes.shapes) > 0 {
		t.Error("an empty scene keeps a texture or a shape")
	}
}
