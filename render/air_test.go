//go:build cgo

package render_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func TestThinFogRoundALampMatchesTheClosedForm(t *testing.T) {
	const density, intensity, height, away = 0.002, 400, 2.0, 10.0
	r := newRig(t, render.Options{})
	for _, roofed := range []bool{false, true} {
		s := &scene.Scene{Exposure: 1, Environment: scene.Environment{Fog: scene.Fog{Density: density}}}
		must(s.AddLight(scene.Light{Kind: scene.Point, Intensity: intensity, Transform: geom.Translate(0, height, 0)}))
		angle := math.Pi/2 + math.Atan(away/height) // that the line of sight spans, from the lamp
		if roofed {
			must(s.Add(scene.Instance{Mesh: scene.Plane(4, 400, scene.Matte(0, 0, 0)), Transform: geom.Translate(0, 1,
				-200)}))
			angle -= math.Pi / 2
		}
		f := looking(vec3{0, 0, away}, vec3{})
		f.Eye.FOV = 0.05
		want := white().Mul(float32(density * intensity * angle / (4 * math.Pi * height)))
		for i, picture := range r.both(s, f, 32) {
			if got := meanAround(picture, 0.5, 0.5, 6); !near(got, want, 0.06) {
				t.Errorf("roofed %v: renderer %d gives %v, and not %v", roofed, i, got, want)
			}
		}
	}
}

func TestFogAndItsShaftsMatchThePathTracer(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	y.Environment = scene.Environment{Fog: scene.Fog{Density: 0.08, Color: vec3{1, 0.7, 0.4}, Anisotropy: 0.5,
		Height: 1, Falloff: 3}}
	must(y.Add(scene.Instance{Mesh: scene.Plane(9, 9, swatch.Chalk()), Transform: geom.Translate(5, 6, 5)}))
	f := looking(vec3{-9, 2, -7}, vec3{0, 2, 0})
	f.Width, f.Height = 96, 54
	for _, f.Eye.Height = range []float32{0, 3.5} {
		p := r.both(y.Scene, f, 32)
		for i := range 9 {
			x, y := 0.2+0.3*float32(i%3), 0.2+0.3*float32(i/3)
			if got, want := meanAround(p[0], x, y, 6), meanAround(p[1], x, y, 6); !near(got, want, 0.1) {
				t.Errorf("with a height of %v, at %v, %v it is %v and not %v", f.Eye.Height, x, y, got, want)
			}
		}
	}
}

func TestToneMappersAndBloomAreTheSameInBothRenderers(t *testing.T) {
	r, s, f := newRig(t, render.Options{}), swatch.NewStudio(t), small()
	glow := swatch.Chalk()
	glow.Emissive = vec3{6, 1, 0.2}
	s.Place(swatch.Card(1, glow), 0, 0, 0)
	f.Eye, f.Width, f.Height = &s.Camera, 64, 64
	// Khronos's formula gives the second by hand.
	for mapper, want := range map[scene.ToneMapper]color.RGBA{
		scene.ToneNone: {255, 255, 124, 255}, scene.ToneNeutral: {254, 190, 177, 255},
	} {
		s.ToneMapper = mapper
		if got, _ := r.draw(s.Scene, f); got.RGBAAt(32, 32) != want {
			t.Errorf("%v gives %v", mapper, got.RGBAAt(32, 32))
		}
	}
	for s.ToneMapper = range scene.ToneNone + 1 {
		for _, s.Bloom = range []float32{0, 0.2} {
			got, _ := r.draw(s.Scene, f)
			if beside := got.RGBAAt(32, 22).R; differing(got, trace(s.Scene, f).Image, 3) > 0.005 ||
				beside > 20 != (s.Bloom > 0) {
				t.Errorf("%v with a bloom of %v: %.1f%% differs, and beside the light it is %d", s.ToneMapper, s.Bloom,
					100*differing(got, trace(s.Scene, f).Image, 3), beside)
			}
		}
	}
	if beside := r.light(s.Scene, f).At(32, 22); beside != (vec3{}) {
		t.Errorf("the linear picture has a bloom of %v", beside)
	}
}
