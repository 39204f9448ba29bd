//go:build cgo

package render_test

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"go.uber.org/goleak"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// TestMain holds Mesa to OpenGL 4.1. Any OpenGL error fails the frame that caused it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_GLSL_VERSION_OVERRIDE": "410"} {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	goleak.VerifyTestMain(m)
}

func Example() {
	stage := must(assets.Load(context.Background(), "../examples/scenes/pillars.toml", assets.Options{}))
	r := must(render.NewHeadless(render.Options{}))
	defer r.Close()
	stats := must(r.Draw(context.Background(), stage.Scene, render.Frame{
		Time: 2, Width: 64, Height: 36, Quality: render.QualityLow,
	}))
	fmt.Println(stats.LightsVisible, "lights in", must(r.Image()).Bounds())
	// Output: 2 lights in (0,0)-(64,36)
}

type vec3 = mgl32.Vec3

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// tempFile writes a file in a folder of its own. It removes both by name, since under Wine 8 os.RemoveAll fails on
// any folder that is not empty.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := testkit.WriteFile(t, t.TempDir(), name, content)
	t.Cleanup(func() { _, _ = os.Remove(path), os.Remove(filepath.Dir(path)) })
	return path
}

// A rig is a renderer for one test.
type rig struct {
	*render.Renderer
	t *testing.T
}

func newRig(t *testing.T, o render.Options) rig {
	t.Helper()
	r, err := render.NewHeadless(o)
	testkit.Need(t, err)
	t.Cleanup(r.Close)
	r.ForceSharing(true)
	return rig{r, t}
}

// second makes another renderer in the same context, with a history of its own.
func (r rig) second(o render.Options) rig {
	other := rig{must(render.New(o)), r.t}
	r.t.Cleanup(other.Close)
	return other
}

func (r rig) draw(s *scene.Scene, f render.Frame) (*image.RGBA, render.Stats) {
	r.t.Helper()
	f.Ambient = cmp.Or(f.Ambient, render.AmbientFlat) // most tests are of direct light
	stats, err := r.Draw(r.t.Context(), s, f)
	if err != nil {
		r.t.Fatal(err)
	}
	return must(r.Image()), stats
}

// trace returns the ray tracer's picture of a frame.
func trace(s *scene.Scene, f render.Frame) reference.Picture {
	return must(reference.Render(context.Background(), s, reference.Options{
		Time: f.Time, Camera: f.Camera, Eye: f.Eye, Width: f.Width, Height: f.Height, Samples: max(f.Samples, 1),
		View: reference.View(f.View.String()), Light: f.Light, Exposure: f.Exposure,
		Occluded: f.Ambient == render.AmbientOccluded,
	}))
}

func small() render.Frame { return render.Frame{Width: 240, Height: 135, Quality: render.QualityLow} }

// differing returns the share of pixels in which some channel differs by more than a tolerance.
func differing(a, b *image.RGBA, tolerance uint8) (share float64) {
	for i := 0; i < len(a.Pix); i += 4 {
		for k := i; k < i+3; k++ {
			if max(a.Pix[k], b.Pix[k])-min(a.Pix[k], b.Pix[k]) > tolerance {
				share += 4 / float64(len(a.Pix))
				break
			}
		}
	}
	return share
}

// A yard has boxes, a ball and a character under each kind of light.
type yard struct {
	*scene.Scene
	crate, character, lamp, camera scene.Handle
	box                            *scene.Mesh
	model                          *scene.Model
}

func newYard(t *testing.T) yard {
	t.Helper()
	y := yard{Scene: &scene.Scene{
		Environment: scene.Daylight(), Exposure: 1,
	}, box: scene.Box(vec3{1, 2, 1}, scene.Matte(0.7, 0.3, 0.2))}
	must(y.Add(scene.Instance{Mesh: scene.Plane(40, 40, scene.Matte(0.5, 0.5, 0.5))}))
	for i := range 24 {
		y.crate = must(y.Add(scene.Instance{
			Mesh: y.box, Transform: geom.Rotate(2.4*float32(i), vec3{0, 1, 0}).
				Mul(geom.Translate(15-float32(i)/2, 1, 0)).Mul(geom.Scale(float32(1-i%2*2), 1, 1)),
		}))
	}
	shiny := scene.Matte(0.9, 0.7, 0.3)
	shiny.Metallic, shiny.Roughness = 1, 0.4
	must(y.Add(scene.Instance{Mesh: scene.Sphere(1, 24, shiny), Transform: geom.Translate(-2, 1, 2)}))
	var err error
	y.model, _, err = assets.LoadModel(t.Context(), tempFile(t, "c.glb", testkit.Character()),
		assets.Options{})
	check(err)
	y.character = must(y.AddActor(scene.Actor{
		Model: y.model, Animation: scene.Loop(scene.AllClips), Transform: geom.Translate(0, 0.2, 0),
	}))
	must(y.AddLight(scene.Light{Intensity: 1.5, Transform: geom.LookAt(vec3{1, 1, 1.3}, vec3{})}))
	y.lamp = must(y.AddLight(scene.Light{
		Kind: scene.Point, Intensity: 20, Range: 12, Transform: geom.Translate(1, 3, 3),
	}))
	must(y.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 80, InnerCone: 0.4, OuterCone: 0.6, Transform: geom.LookAt(vec3{-5, 6, 4}, vec3{}),
	}))
	y.camera = must(y.AddCamera(scene.Camera{Transform: geom.LookAt(vec3{0, 6, 9}, vec3{})}))
	return y
}
