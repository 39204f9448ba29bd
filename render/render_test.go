//go:build cgo

package render_test

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

func TestNoModeOrSwitchChangesThePicture(t *testing.T) {
	r, s, f := newRig(t, render.Options{}), must(assets.Load(t.Context(), "demo", assets.Options{})).Scene, small()
	f.Time = 20
	want, stats := r.draw(s, f)
	if stats.CharactersPosed == 0 || stats.ShadowViews < 10 {
		t.Fatalf("got %+v", stats)
	}
	for _, c := range []struct {
		mode cull.Mode
		off  render.Optimization
	}{
		{cull.Serial, render.OptCache}, {cull.Pipelined, render.OptCache},
		{0, render.OptTight}, {0, render.OptOctree}, {0, render.OptInstancing}, {0, render.OptSIMD},
		{0, render.OptOcclusion},
	} {
		f.Cull, f.Disable = c.mode, c.off
		got, _ := r.draw(s, f)
		if d := differing(got, want, 0); d > 0 && (c.off != render.OptSIMD || d > 0.002) {
			t.Errorf("%+v changed %.3f%% of the pixels", c, 100*d)
		}
	}
	f.Disable = 0
	if got, _ := r.second(render.Options{NoExtensions: true}).draw(s, f); differing(got, want, 0) > 0 {
		t.Error("the picture needs the extensions")
	}
}

func TestCachedFramesEqualFreshOnes(t *testing.T) {
	cached := newRig(t, render.Options{NoExtensions: true})
	fresh := cached.second(render.Options{})
	for name, change := range map[string]func(y yard, f *render.Frame, step int){
		"a character animates in place": func(_ yard, f *render.Frame, step int) { f.Time = 0.4 * float64(step) },
		"a caster is hidden and shown": func(y yard, _ *render.Frame, step int) {
			check(y.SetHidden(y.crate, step%2 == 1))
		},
		"casters are removed": func(y yard, _ *render.Frame, step int) {
			check(y.Remove([]scene.Handle{y.crate, y.character, y.lamp}[step-1]))
		},
		"a caster moves in steps": func(y yard, _ *render.Frame, step int) {
			check(y.Move(y.crate, geom.Translate(float32(step), 1, 1)))
		},
		"a light moves in steps": func(y yard, _ *render.Frame, step int) {
			check(y.Move(y.lamp, geom.Translate(-float32(step), 3, 3)))
		},
		"the camera turns": func(y yard, _ *render.Frame, step int) {
			check(y.Move(y.camera, geom.LookAt(vec3{0, 6, 9}, vec3{5 * float32(step), 0, 3 * float32(step)})))
		},
		"tiles are resized and reassigned": func(y yard, _ *render.Frame, step int) {
			check(y.SetHidden(y.lamp, step == 2))
			must(y.AddLight(scene.Light{
				Kind: scene.Point, Intensity: 9, Range: 14, Transform: geom.Translate(-float32(step), 4, 0),
			}))
		},
	} {
		y, f := newYard(t), small()
		var before *image.RGBA
		for frame := range 12 {
			if frame%3 == 0 && frame > 0 {
				change(y, &f, frame/3)
			}
			got, stats := cached.draw(y.Scene, f)
			plain := f
			plain.Disable, plain.Cull = render.OptCache|render.OptTight, cull.Serial
			if want, _ := fresh.draw(y.Scene, plain); differing(got, want, 0) > 0 {
				t.Fatalf("%s: frame %d differs from a fresh one", name, frame)
			}
			if frame%3 == 2 && stats.ShadowViewsDrawn > 0 || frame == 3 && differing(got, before, 0) == 0 {
				t.Errorf("%s: frame %d redrew %d maps, or the change did not show", name, frame, stats.ShadowViewsDrawn)
			}
			before = got
		}
	}
}

func TestSteadyFramesRedrawNoStillCasterAndDoNotAllocate(t *testing.T) {
	t.Run("pcf", func(t *testing.T) { steadyFrames(t, render.FilterPCF, "") })
	t.Run("exact", func(t *testing.T) { steadyFrames(t, render.FilterExact, "") })
	t.Run("moments", func(t *testing.T) { steadyFrames(t, render.FilterPCF, "moments") })
}

func steadyFrames(t *testing.T, filter render.Filter, technique string) {
	t.Helper()
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	f.Filter, f.Technique = filter, technique
	must(y.AddActor(scene.Actor{Model: y.model, Animation: scene.Loop(0), Transform: geom.Translate(900, 0, 0)}))
	var stats render.Stats
	frame := func() {
		f.Time += 0.01
		stats = must(r.Draw(context.Background(), y.Scene, f))
	}
	must(y.AddActor(scene.Actor{Model: y.model, Animation: scene.Loop(0), Transform: geom.Translate(1, 0.2, 1)}))
	for i := range 30 { // every worker gets its first turn at every kind of job
		f.Cull = cull.Mode(i % 3)
		frame()
	}
	places := testkit.Allocations(func() {
		for i := range 60 {
			f.Cull = cull.Mode(i % 3)
			frame()
		}
	})
	if len(places) > 0 || stats.StillCasters > 0 || stats.Casters == 0 || stats.CharactersPosed != 2 {
		stats.Timeline = nil
		t.Errorf("it allocated in %v, and got %+v", places, stats)
	}
}

// A caster that has kept still for long enough moves to the still index, and so into the saved maps.
func TestACasterThatSettlesKeepsItsShadow(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{}), "settling")
	card := s.shade()
	s.frame.View = render.ViewShadow
	settled := false
	for frame := range 170 {
		if frame == 3 {
			check(s.Move(card, geom.Translate(1, 2, 2)))
		}
		s.shoot()
		if settled = settled || frame > 100 && s.stats.StillCasters > 0; frame >= 3 {
			s.sees(-1, 2, vec3{})
			s.sees(-1, 0, white())
		}
	}
	if !settled {
		t.Error("it never settled")
	}
}

// offEdges compares only pixels round which the truth is flat.
func offEdges(got, truth *image.RGBA, tolerance uint8) (share float64) {
	masked := &image.RGBA{Pix: slices.Clone(got.Pix)}
	for i := truth.Stride + 4; i < len(truth.Pix)-truth.Stride-4; i++ {
		for _, j := range []int{i - 4, i + 4, i - truth.Stride, i + truth.Stride} {
			if max(truth.Pix[i], truth.Pix[j])-min(truth.Pix[i], truth.Pix[j]) > 4 {
				copy(masked.Pix[i&^3:][:4], truth.Pix[i&^3:])
			}
		}
	}
	return differing(masked, truth, tolerance)
}

func TestColorAgreesWithTheRayTracer(t *testing.T) {
	r, f := newRig(t, render.Options{NoExtensions: true}), render.Frame{Width: 320, Height: 180, Samples: 1, Time: 1}
	for name, change := range map[string]func(yard){
		"plain": func(yard) {},
		"a second morphed mesh": func(y yard) {
			model, _, err := assets.LoadModel(t.Context(),
				tempFile(t, "c.glb", testkit.Character()), assets.Options{})
			check(err)
			must(y.AddActor(scene.Actor{Model: model, Animation: scene.Loop(1), Transform: geom.Translate(0, 0.2, 4)}))
		},
		"orthographic": func(y yard) {
			check(y.SetCamera(y.camera, scene.Camera{Height: 12, Transform: geom.LookAt(vec3{0, 20, 20}, vec3{})}))
		},
		"wide spot and noon sun": func(y yard) {
			check(y.SetLight(y.lamp, scene.Light{
				Kind: scene.Spot, Intensity: 40, OuterCone: math.Pi / 2, Transform: geom.LookAt(vec3{1, 3, 3}, vec3{}),
			}))
			must(y.AddLight(scene.Light{Intensity: 1, Transform: geom.LookAt(vec3{0, 1, 0}, vec3{})}))
		},
		"cut-out, pane and bumps": func(y yard) {
			checker := &image.NRGBA{Pix: []uint8{
				200, 128, 230, 255, 128, 60, 230, 0, 128, 60, 230, 0, 200, 128, 230, 255,
			}, Stride: 8, Rect: image.Rect(0, 0, 2, 2)}
			for i, mode := range []scene.AlphaMode{scene.Mask, scene.Blend, scene.Opaque} {
				m := scene.Matte(1, 1, 1)
				m.Alpha = mode
				m.AlphaCutoff = 0.3
				m.BaseColor[3] = 0.6
				m.BaseColorMap = scene.Map{Image: checker, Nearest: true}
				m.NormalMap = m.BaseColorMap
				must(y.Add(scene.Instance{
					Mesh: scene.Plane(2.5, 2.5, m), Transform: geom.Translate(3*float32(i-1), 2.5, 2),
				}))
			}
		},
		"a hundred lamps with no range": func(y yard) {
			for i := range 100 {
				must(y.AddLight(scene.Light{
					Kind: scene.Point, Intensity: 0.3,
					Transform: geom.Translate(float32(i%10*4-18), 3, float32(i/10*4-18)),
				}))
			}
		},
	} {
		if testing.Short() && name != "plain" {
			continue
		}
		y := newYard(t)
		change(y)
		got, _ := r.draw(y.Scene, f)
		truth := trace(y.Scene, f).Image
		share := offEdges(got, truth, 3)
		t.Logf("%s: %.3f%%", name, 100*share)
		if share > 0.005 {
			t.Errorf("%s: %.2f%% of the pixels are more than 3 levels off", name, 100*share)
		}
	}
}

func TestMultisamplingLeavesNoSeamBetweenTriangles(t *testing.T) {
	r, s, f := newRig(t, render.Options{}), &scene.Scene{}, render.Frame{Width: 320, Height: 180, Samples: 4}
	must(s.Add(scene.Instance{Mesh: scene.Plane(60, 60, scene.Matte(0.5, 0.5, 0.5))}))
	must(s.AddLight(scene.Light{Intensity: 1, Transform: geom.LookAt(vec3{1, 1, 0}, vec3{})}))
	must(s.AddCamera(scene.Camera{Transform: geom.LookAt(vec3{0, 4, 6}, vec3{})}))
	smooth, _ := r.draw(s, f)
	f.Samples = 1
	if plain, _ := r.draw(s, f); differing(smooth, plain, 2) > 0 {
		t.Errorf("%.2f%% of a flat floor differs", 100*differing(smooth, plain, 2))
	}
}

func TestPenumbraIsAsWideAsTheRayTracers(t *testing.T) {
	r := newRig(t, render.Options{NoExtensions: true})
	f := render.Frame{Width: 400, Height: 40, Filter: render.FilterPCSS, View: render.ViewShadow}
	for _, light := range []scene.Light{
		{Size: 0.05}, {Kind: scene.Spot, Size: 0.4, OuterCone: 0.6}, {Kind: scene.Point, Size: 0.4},
	} {
		for _, height := range []float32{1.2, 3} {
			s, white := &scene.Scene{}, scene.Matte(1, 1, 1)
			light.Intensity, light.Transform = 1, geom.LookAt(vec3{0, 8, 0}, vec3{})
			must(s.AddLight(light))
			must(s.Add(scene.Instance{Mesh: scene.Plane(8, 8, white)}))
			must(s.Add(scene.Instance{Mesh: scene.Plane(4, 8, white), Transform: geom.Translate(2, height, 0)}))
			must(s.AddCamera(scene.Camera{Height: 0.3, Transform: geom.LookAt(vec3{0, 0.3, 1}, vec3{})}))
			got, _ := r.draw(s, f)
			var ours, theirs float64 // the area under v(1-v), which grows with the width
			for i, v := range trace(s, f).Linear.Pix {
				ours += float64(got.Pix[4*i]) * float64(255-got.Pix[4*i])
				theirs += float64(255 * v[0] * (255 - 255*v[0]))
			}
			t.Logf("%v at %v m: %.2f", light.Kind, height, ours/theirs)
			if !(math.Abs(ours/theirs-1) < 0.15) {
				t.Errorf("%v, caster at %v m: the penumbra is %.2f times the true one", light.Kind, height, ours/theirs)
			}
		}
	}
}

func TestShadowsStayPutWhileTheCameraMoves(t *testing.T) {
	const pixel = 1.0 / 32
	r := newRig(t, render.Options{})
	y := newYard(t)
	f := render.Frame{Width: 256, Height: 256, Quality: render.QualityLow, View: render.ViewShadow}
	var before *image.RGBA
	moved := 0
	for step := range 30 {
		// Each step is one pixel, so that a pixel's neighbour saw the same point in the frame before.
		x := pixel * float32(step)
		f.Eye = &scene.Camera{Height: 256 * pixel, Transform: geom.LookAt(vec3{x, 10, 0}, vec3{x, 0, 0})}
		now, _ := r.draw(y.Scene, f)
		if before != nil {
			shifted := &image.RGBA{Pix: slices.Clone(now.Pix)}
			for row := 0; row < len(now.Pix); row += now.Stride {
				copy(shifted.Pix[row:], before.Pix[row+4:row+now.Stride])
			}
			if differing(now, shifted, 8) > 0.0005 {
				moved++
			}
		}
		before = now
	}
	if moved > 1 {
		t.Errorf("the shadows changed in %d of 29 steps", moved)
	}
}

func TestOddScenes(t *testing.T) {
	r := newRig(t, render.Options{NoExtensions: true})
	y := newYard(t)
	f := small()
	random := rand.New(rand.NewPCG(1, 2))
	plain, _ := r.draw(y.Scene, f)
	must(y.Add(scene.Instance{Mesh: y.box, Transform: geom.Translate(0, 1, 0).Mul(geom.Scale(0, 0, 0))}))
	if got, _ := r.draw(y.Scene, f); differing(got, plain, 0) > 0 {
		t.Error("a box of no size shows")
	}
	got, stats := r.draw(&scene.Scene{Environment: scene.Daylight()}, render.Frame{
		Width: 1, Height: 1, Eye: &scene.Camera{},
	})
	if got.Pix[2] < 100 || stats.ObjectsDrawn > 0 {
		t.Errorf("an empty scene gave %v", got.Pix)
	}
	unlit := &scene.Scene{Environment: scene.Daylight()}
	must(unlit.Add(scene.Instance{Mesh: y.box}))
	got, stats = r.draw(unlit, render.Frame{
		Width: 1, Height: 1, Eye: &scene.Camera{Transform: geom.Translate(0, 0, 2)},
	})
	if got.Pix[0] <= got.Pix[2] || stats.ShadowViews > 0 {
		t.Errorf("a red box with no light gave %v", got.Pix)
	}
	for range 1000 {
		must(y.AddLight(scene.Light{
			Kind: scene.Point, Intensity: 0.3, Range: 1.5,
			Transform: geom.Translate(10*random.Float32()-5, 0.5, 8*random.Float32()-5),
		}))
	}
	got, stats = r.draw(y.Scene, f)
	if stats.LightsVisible != 1003 || stats.LightsUnshadowed == 0 || differing(got, plain, 8) < 0.2 {
		t.Errorf("1,000 lights gave %+v", stats)
	}
}

func TestFailuresLeaveTheRendererUsable(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	want, _ := r.draw(y.Scene, f)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	tooWide := scene.Matte(1, 1, 1)
	tooWide.BaseColorMap.Image = image.NewNRGBA(image.Rect(0, 0, 1<<20, 1))
	with := func(h scene.Handle) error {
		defer func() { check(y.Remove(h)) }()
		_, err := r.Draw(t.Context(), y.Scene, f)
		return err
	}
	for cause, fail := range map[string]func() error{
		"canceled": func() error { _, err := r.Draw(cancelled, y.Scene, f); return err },
		"is nil":   func() error { _, err := r.Draw(t.Context(), nil, f); return err },
		"filter.glsl:2": func() error {
			path := tempFile(t, "filter.glsl", "\nfloat shadowFilter(ShadowLookup s) { return oops; }")
			return r.SetShaders(must(shaders.Load(filepath.Dir(path))))
		},
		"uploading mesh": func() error { return with(must(y.Add(scene.Instance{Mesh: scene.Plane(1, 1, tooWide)}))) },
		"lost": func() error {
			return with(must(y.AddActor(scene.Actor{
				Model: y.model, Motion: func(float64) geom.Affine { panic("lost") },
			})))
		},
	} {
		if err := fail(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		if got, _ := r.draw(y.Scene, f); differing(got, want, 0) > 0 {
			t.Errorf("the picture is wrong after %q", cause)
		}
	}
}
