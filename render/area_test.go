//go:build cgo

package render_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// both returns the linear pictures of the rasteriser and of the path tracer.
func (r rig) both(s *scene.Scene, f render.Frame, samples int) [2]*linear.Image {
	traced := must(reference.Render(r.t.Context(), s, reference.Options{
		Eye: f.Eye, Width: f.Width, Height: f.Height, PathTraced: true, Samples: samples,
	}))
	return [2]*linear.Image{r.light(s, f), traced.Linear}
}

func looking(from, at vec3) render.Frame {
	return render.Frame{Eye: &scene.Camera{Transform: geom.LookAt(from, at)}, Width: 64, Height: 36, Samples: 1,
		Quality: render.QualityMedium}
}

func floorOf(m *scene.Material) *scene.Scene {
	s := &scene.Scene{Exposure: 1}
	must(s.Add(scene.Instance{Mesh: scene.Plane(60, 60, m)}))
	return s
}

func near(got, want vec3, share float32) bool { return got.Sub(want).Len() <= share*want.Len() }

func TestARectangleLightsAMatteFloorByItsFormFactor(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	r := newRig(t, render.Options{})
	// These are the textbook's form factors of a point under the middle of a rectangle, and beside the foot of one.
	corner := func(a, b float64) float64 {
		return (a/math.Hypot(1, a)*math.Atan(b/math.Hypot(1, a)) + b/math.Hypot(1, b)*math.Atan(a/math.Hypot(1,
			b))) / (2 * math.Pi)
	}
	upright := (math.Atan(1.5) - math.Atan(1.5/math.Hypot(1, 1.5))/math.Hypot(1, 1.5)) / math.Pi
	for _, c := range []struct {
		at   geom.Affine
		want float64
	}{
		{geom.Translate(0, 1, 0).Mul(geom.Rotate(-math.Pi/2, vec3{1, 0, 0})), 4 * corner(1.5, 1)},
		{geom.Translate(0, 0.5, 1), upright}, // a quarter of it is under the floor
		{geom.Translate(0, 0.5, -1), 0},
	} {
		s := floorOf(swatch.Chalk())
		must(s.AddLight(scene.Light{Kind: scene.Rect, Width: 3, Height: 2, Intensity: 1, Transform: c.at,
			NoShadow: true}))
		f := looking(vec3{0, 8, 0.1}, vec3{})
		f.Eye.FOV = 0.05
		albedo := swatch.Chalk().BaseColor[0]
		for i, picture := range r.both(s, f, 256) {
			if got := meanAround(picture, 0.5, 0.5, 3); !near(got, white().Mul(albedo*float32(c.want)), 0.03) {
				t.Errorf("renderer %d gives %v, and not %.3f", i, got, albedo*float32(c.want))
			}
		}
	}
}

func TestARectangleShowsInAGlossyFloorAsInThePathTracer(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	r := newRig(t, render.Options{})
	for _, roughness := range []float32{0.2, 0.4, 0.7} {
		m := scene.Matte(0.9, 0.9, 0.9)
		m.Metallic, m.Roughness = 1, roughness
		s := floorOf(m)
		must(s.AddLight(scene.Light{Kind: scene.Rect, Width: 3, Height: 1.5, Intensity: 1,
			Transform: geom.LookAt(vec3{0, 2.5, -3}, vec3{})}))
		p := r.both(s, looking(vec3{0, 3, 3.6}, vec3{}), 128)
		for _, radius := range []int{3, 14} {
			if got, want := meanAround(p[0], 0.5, 0.5, radius), meanAround(p[1], 0.5, 0.5, radius); !near(got, want,
				0.1) {
				t.Errorf("with a roughness of %v it is %v, and not %v", roughness, got, want)
			}
		}
	}
}

func TestASpotProjectsItsPictureTheRightWayUp(t *testing.T) {
	r, s := newRig(t, render.Options{}), floorOf(swatch.Chalk())
	colors := [4]color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {}}
	f := looking(vec3{0, 5, 0.01}, vec3{})
	must(s.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 60, InnerCone: 0.5, OuterCone: 0.6, Transform: f.Eye.Transform,
		Texture: painted(2, func(x, y int) color.NRGBA { return colors[2*y+x] }).Image,
	}))
	for renderer, picture := range r.both(s, f, 1) {
		for i, want := range [4]vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, white().Normalize()} {
			if got := picture.At(26+12*(i%2), 12+12*(i/2)); !near(got.Normalize(), want, 0.01) {
				t.Errorf("renderer %d has %v in quarter %d", renderer, got, i)
			}
		}
	}
}

func TestALightWithASizeIsSoftByDefaultAndUnderExact(t *testing.T) {
	r, s, f := newRig(t, render.Options{}), floorOf(swatch.Chalk()), looking(vec3{0, 5, 4}, vec3{})
	must(s.Add(scene.Instance{Mesh: scene.Box(vec3{2, 0.1, 2}, swatch.Chalk()), Transform: geom.Translate(-3, 3, 0)}))
	must(s.AddLight(scene.Light{Intensity: 1, Size: 0.1, Transform: geom.LookAt(vec3{-1, 1, 0}, vec3{})}))
	f.Width, f.Height, f.View = 160, 90, render.ViewShadow
	misfit := func() float64 {
		mask, _ := r.draw(s, f)
		return must(reference.ScoreMask(t.Context(), s, reference.Options{Eye: f.Eye}, mask)).Soft
	}
	soft := misfit()
	f.Draft = true
	hard := misfit()
	f.Draft, f.Filter = false, render.FilterExact
	if exact := misfit(); soft > 0.3*hard || exact > 0.3*hard {
		t.Errorf("the errors are %.5f by default and %.5f with rays, against %.5f for a hard edge", soft, exact, hard)
	}
}

func pane(tint vec3, blended bool) *scene.Mesh {
	m := swatch.Chalk()
	m.BaseColor, m.Transmission, m.Roughness, m.DoubleSided = tint.Vec4(1), 1, 0, true
	if blended {
		m.BaseColor[3], m.Transmission, m.Alpha = 0.5, 0, scene.Blend
	}
	return scene.Plane(4, 4, m)
}

func TestGlassTintsWhatLiesBehindItAndNothingElse(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, light := range []scene.Light{
		{Intensity: math.Pi, Transform: geom.LookAt(vec3{0.1, 1, 0}, vec3{})},
		{Kind: scene.Point, Intensity: 81 * math.Pi, Range: 900, Transform: geom.Translate(0, 9, 0)},
	} {
		s, f := floorOf(swatch.Chalk()), looking(vec3{0, 1, 1}, vec3{})
		must(s.AddLight(light))
		open := meanAround(r.light(s, f), 0.5, 0.5, 1)[0]
		glass := must(s.Add(scene.Instance{Mesh: pane(vec3{0.8, 0.4, 0.2}, false), Transform: geom.Translate(0, 3, 0)}))
		must(s.Add(scene.Instance{Mesh: pane(white(), true), Transform: geom.Translate(0, 4, 0)}))
		must(s.Add(scene.Instance{Mesh: pane(vec3{0, 0, 1}, false), Transform: geom.Translate(0, -1, 0)}))
		must(s.Add(scene.Instance{Mesh: pane(vec3{0, 1, 0}, false), Transform: geom.Translate(0, 5, 0), NoCast: true}))
		expect := func(want vec3) {
			t.Helper()
			r.light(s, f) // so that the maps are kept
			for i, picture := range r.both(s, f, 1) {
				if got := meanAround(picture, 0.5, 0.5, 1); !near(got, want.Mul(open), 0.02) {
					t.Errorf("under a %v, renderer %d gives %v and not %v", light.Kind, i, got, want.Mul(open))
				}
			}
		}
		expect(vec3{0.4, 0.2, 0.1})
		check(s.SetTint(glass, vec3{0.5, 1, 1}))
		expect(vec3{0.2, 0.2, 0.1})
		check(s.Remove(glass))
		expect(white().Mul(0.5))
	}
}

func TestRectanglesAndStainedGlassBounce(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	r := newRig(t, render.Options{})
	for name, furnish := range map[string]func(m *room){
		"a rectangle": func(m *room) {
			m.Environment = scene.Environment{}
			must(m.AddLight(scene.Light{Kind: scene.Rect, Width: 2, Intensity: 2,
				Transform: geom.LookAt(vec3{0, 2.8, 0}, vec3{0.1, 0, 0})}))
		},
		"stained glass": func(m *room) {
			must(m.AddLight(m.sun(0)))
			m.add(pane(vec3{0.1, 0.5, 0.9}, false), geom.Translate(2.55, 1.7, 0).Mul(geom.Rotate(math.Pi/2,
				vec3{0, 0, 1})))
		},
	} {
		m, f := newRoom(geom.Identity(), true), bounced()
		furnish(m)
		f.View = render.ViewIndirect
		got, _ := r.bounce(m.Scene, f)
		want := must(reference.Render(t.Context(), m.Scene, reference.Options{
			Width: 48, Height: 27, View: reference.ViewIndirect, PathTraced: true, Bounces: 4,
		})).Linear
		if a, b := meanAround(got, 0.5, 0.5, 1000), meanAround(want, 0.5, 0.5, 1000); !near(a, b, 0.12) {
			t.Errorf("with %s the bounced light is %v, and not %v", name, a, b)
		}
	}
}

func TestCrossingLayersBlendInEachPixelsOwnOrder(t *testing.T) {
	r := newRig(t, render.Options{})
	s, f := &scene.Scene{}, looking(vec3{0.3, 3, 5}, vec3{})
	for i, tint := range []vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		m := pane(tint, true)
		m.Material.Unlit = true
		must(s.Add(scene.Instance{Mesh: m, Transform: geom.Rotate(float32(i), vec3{1, 0, 0.4}.Normalize())}))
	}
	f.Width, f.Height = 160, 90
	for _, f.Samples = range []int{1, 4} {
		for _, f.Eye.Height = range []float32{0, 6} {
			// The two renderers put their samples in different places, so an edge may be out by a quarter.
			if got, _ := r.draw(s, f); differing(got, trace(s, f).Image, 70) > 0.004 {
				t.Errorf("with %d samples and a height of %v, %.1f%% differs", f.Samples, f.Eye.Height,
					100*differing(got, trace(s, f).Image, 70))
			}
		}
	}
}

func TestGlassShowsTheGlassBehindItAndNotThePostBeforeIt(t *testing.T) {
	r, s, f := newRig(t, render.Options{}), floorOf(swatch.Paint(white().Mul(0.5))), looking(vec3{0, 5, 0.01}, vec3{})
	frosted := pane(white(), false)
	frosted.Material.Roughness = 0.6
	must(s.Add(scene.Instance{Mesh: frosted, Transform: geom.Translate(0, 2, 0)}))
	must(s.Add(scene.Instance{Mesh: pane(vec3{0.2, 1, 0.2}, false), Transform: geom.Translate(0, 1,
		0).Mul(geom.Scale(4, 1, 4))}))
	must(s.Add(scene.Instance{Mesh: scene.Plane(0.3, 9, swatch.Paint(red())), Transform: geom.Translate(0, 3, 0)}))
	f.Width, f.Height = 160, 90
	if got := r.light(s, f).At(92, 45); !near(got, vec3{0.1, 0.5, 0.1}.Mul(0.96*0.96), 0.03) {
		t.Errorf("beside the post it is %v", got)
	}
}

func TestADecalShowsOnTheFloorThatItLiesIn(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, mode := range []scene.AlphaMode{scene.Mask, scene.Blend} {
		s, m := floorOf(swatch.Paint(vec3{0, 0, 1})), swatch.Paint(red())
		m.Alpha = mode
		must(s.Add(scene.Instance{Mesh: scene.Plane(9, 9, m), Transform: geom.Rotate(0.35, vec3{0, 1, 0})}))
		for step := range 4 {
			if got := meanAround(r.light(s, looking(vec3{1.3 + 0.07*float32(step), 1.7, 4}, vec3{})), 0.5, 0.6,
				6); got[2] > 1e-4 {
				t.Errorf("mode %d: the floor shows through, as %v", mode, got)
			}
		}
	}
}
