//go:build cgo

package render_test

import (
	"image"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// rest draws until every map has been kept.
func (s *studio) rest() {
	for range 3 {
		s.shoot()
	}
}

func TestAnotherSceneGetsItsOwnMaps(t *testing.T) {
	// The scenes have the same bounds and lamp, and in the second every caster is a mover.
	r := newRig(t, render.Options{})
	for i, animation := range []scene.Animation{{}, scene.Loop(0)} {
		s := newStudio(t, r, "a new scene")
		s.frame.View = render.ViewShadow
		s.Put(s.AddLight(scene.Light{Kind: scene.Spot, Intensity: 1, Range: 20, Transform: geom.Translate(0, 0, 8)}))
		for _, at := range []struct{ side, x, z float32 }{{7, 0, 0}, {0.5, float32(2*i - 1), 4}} {
			s.Put(s.AddActor(scene.Actor{
				Model:     s.Puppet(swatch.Card(at.side, swatch.Chalk())),
				Transform: geom.Translate(at.x, 0, at.z), Animation: animation,
			}))
		}
		s.rest()
		s.sees(float32(4*i-2), 0, vec3{})
		s.sees(float32(2-4*i), 0, white())
	}
}

func TestNewShadersRedrawTheMaps(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "new shaders")
	s.shade()
	s.frame.View = render.ViewShadow
	s.rest()
	s.sees(-1, 0, vec3{})
	dir := filepath.Dir(tempFile(t, "depth.frag.glsl", "void main() { discard; }"))
	check(s.SetShaders(must(shaders.Load(dir))))
	s.shoot()
	s.sees(-1, 0, white())
}

func TestMeshesThatComeAndGoNeverShareMemory(t *testing.T) {
	s, random := newStudio(t, newRig(t, render.Options{}), "meshes"), rand.New(rand.NewPCG(1, 2))
	var handles [12]scene.Handle
	for range 150 {
		for range 3 {
			i := random.IntN(len(handles))
			_ = s.Remove(handles[i]) // it is stale the first time
			// The square's own triangles come first or last among a varying number that have no area.
			mesh := swatch.Card(0.5, swatch.Paint(red()))
			padding := make([]uint32, 3*random.IntN(9))
			mesh.Indices = [2][]uint32{append(padding, mesh.Indices...), append(mesh.Indices, padding...)}[i%2]
			mesh.Positions, mesh.UV[0] = append(mesh.Positions, make([]vec3, random.IntN(9))...), nil
			handles[i] = s.Place(mesh, float32(i%4), float32(i/4), 0)
		}
		s.shoot()
		for i, h := range handles {
			if h != (scene.Handle{}) {
				s.sees(float32(i%4)+0.2, float32(i/4)-0.1, red())
				s.sees(float32(i%4)-0.2, float32(i/4)+0.1, red())
			}
		}
	}
}

func TestPresentFillsItsRectangleTheRightWayUp(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "present")
	s.Place(swatch.Card(4, swatch.Paint(red())), -2, 2, 0)
	s.shoot()
	framebuffer, texture := gpu.New(gl.GenFramebuffers), gpu.NewTexture(0)
	pixels := make([]uint8, 4*4*4)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels))
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
	check(s.Present(framebuffer, image.Rect(2, 1, 4, 3)))
	gl.ReadPixels(0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels))
	for i := range 16 {
		if isRed := pixels[4*i] > 200; isRed != (i == 2*4+2) { // rows count from the bottom
			t.Errorf("pixel %d, %d has %d of red", i%4, i/4, pixels[4*i])
		}
	}
}
