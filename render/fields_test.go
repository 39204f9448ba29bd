//go:build cgo

package render_test

import (
	"image"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func TestSwatches(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, filter := range []render.Filter{render.FilterPCF, render.FilterExact} {
		swatch.Run(t, func(_ *testing.T, s *scene.Scene, _ scene.Camera, time float64) *image.RGBA {
			f := render.Frame{
				Time: time, Width: swatch.Size, Height: swatch.Size,
				Samples: 1, Quality: render.QualityLow, Filter: filter,
			}
			if slices.ContainsFunc(s.Lights(), func(l scene.Light) bool { return l.Size > 0 }) {
				f.Filter, f.Quality = render.FilterPCSS, render.QualityMedium
			}
			picture, _ := r.draw(s, f)
			return picture
		})
	}
}

// TestEveryFieldHasAKnownAnswer fails when a field is added without a test of what it does to the picture.
func TestEveryFieldHasAKnownAnswer(t *testing.T) {
	covered := swatch.Covered()
	covered = append(covered, "Instance.Movable", "Actor.Movable", "Scene.Metered", "Frame.Wait") // see bounce_test.go
	covered = append(covered, "Light.Movable")                                                    // see lasting_test.go
	// See air_test.go and area_test.go.
	covered = append(covered, "Light.Width", "Light.Height", "Light.Texture", "Environment.Fog", "Scene.ToneMapper",
		"Scene.Bloom", "Frame.Draft")
	covered = append(covered, "Material.Shader", "Frame.ClipPlane", "Frame.Lines") // see effects_test.go
	for fields := range frameCases() {
		covered = append(covered, strings.Fields(fields)...)
	}
	for _, kind := range []reflect.Type{
		reflect.TypeFor[scene.Material](), reflect.TypeFor[scene.Map](), reflect.TypeFor[scene.Mesh](),
		reflect.TypeFor[scene.Light](), reflect.TypeFor[scene.Camera](), reflect.TypeFor[scene.Instance](),
		reflect.TypeFor[scene.Actor](), reflect.TypeFor[scene.Environment](), reflect.TypeFor[scene.Scene](),
		reflect.TypeFor[render.Frame](),
	} {
		for field := range kind.Fields() {
			name := kind.Name() + "." + field.Name
			if field.IsExported() && field.Name != "Name" && !slices.Contains(covered, name) {
				t.Errorf("no test names %s", name)
			}
		}
	}
	for view := render.ViewShadow; view.String() != (view - 1).String(); view++ {
		if viewCases()[view] == nil && view != render.ViewIndirect {
			t.Errorf("the view %v has no test", view)
		}
	}
}

// A studio is a swatch's scene with a renderer and a frame, for what only the rasteriser has.
type studio struct {
	*swatch.Studio
	rig
	name    string // a subtest would run on another goroutine than the renderer
	frame   render.Frame
	picture *image.RGBA
	stats   render.Stats
}

func newStudio(t *testing.T, r rig, name string) *studio {
	t.Helper()
	s := &studio{Studio: swatch.NewStudio(t), rig: r, name: name}
	s.frame = render.Frame{
		Eye: &s.Camera, Width: swatch.Size, Height: swatch.Size, Samples: 1, Quality: render.QualityLow,
	}
	return s
}

func (s *studio) shoot() {
	s.t.Helper()
	s.picture, s.stats = s.draw(s.Scene, s.frame)
}

// sees checks an encoded colour.
func (s *studio) sees(x, y float32, want vec3) {
	s.t.Helper()
	if got := swatch.At(s.picture, x, y); !swatch.Near(got, want, 2) {
		s.t.Errorf("%s: at %v, %v the colour is %.0f, and should be %.0f",
			s.name, x, y, got.Mul(255), want.Mul(255))
	}
}

func (s *studio) counts(what string, got, want int) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("%s: there are %d %s, and should be %d", s.name, got, what, want)
	}
}

// shade hangs a card at 1, 0 that a sun shades -1, 0 with.
func (s *studio) shade() (card scene.Handle) {
	s.Sun(45)
	s.Place(swatch.Card(7, swatch.Chalk()), 0, 0, 0)
	return s.Place(swatch.Card(1, swatch.Chalk()), 1, 0, 2)
}

func white() vec3 { return vec3{1, 1, 1} }
func red() vec3   { return vec3{1, 0, 0} }

func TestFrameFields(t *testing.T) {
	r, cases := newRig(t, render.Options{}), frameCases()
	for _, fields := range slices.Sorted(maps.Keys(cases)) {
		cases[fields](newStudio(t, r, fields))
	}
}

func frameCases() map[string]func(*studio) {
	return map[string]func(*studio){
		"Frame.Time": func(s *studio) {
			s.Put(
				s.AddActor(
					scene.Actor{Model: s.Puppet(swatch.Card(0.3, swatch.Paint(red()))), Animation: scene.Loop(0)},
				),
			)
			s.frame.Time = 3
			s.shoot()
			s.sees(0, 3, red())
		},
		"Frame.Camera Frame.Eye":                 camerasAndEyes,
		"Frame.CullFrom":                         cullingFromElsewhere,
		"Frame.Width Frame.Height":               sizes,
		"Frame.Samples":                          samples,
		"Frame.Quality Frame.Filter":             edgeWidths,
		"Frame.View Frame.Light":                 shadowView,
		"Frame.Cull":                             goroutinesOfEachMode,
		"Frame.Disable":                          switches,
		"Map.NoMipmaps":                          mipmaps,
		"Frame.Exposure Frame.Linear":            exposureAndLinearLight,
		"Frame.Ambient Environment.AmbientReach": ambientShadows,
		"Frame.Technique":                        whatATechniqueIsTold,
		"Frame.Splits":                           splitSchemes,
		"Frame.Profile":                          costs,
		"Frame.TimeGPU": func(s *studio) {
			s.shade()
			for _, s.frame.TimeGPU = range []bool{true, false} {
				s.shoot()
				want := s.frame.TimeGPU && must(gpu.Open()).Extensions["GL_ARB_timer_query"]
				if took := s.Finish(); (took.Main > 0) != want {
					s.t.Errorf("with TimeGPU %v, got %+v", s.frame.TimeGPU, took)
				}
			}
		},
	}
}

func camerasAndEyes(s *studio) {
	s.Place(swatch.Card(0.5, swatch.Paint(red())), 0, 0, 0)
	for x := range 2 {
		s.Put(s.AddCamera(scene.Camera{Height: s.Camera.Height, Transform: geom.Translate(float32(x+1), 0, 10)}))
	}
	s.frame.Camera = 1
	s.shoot()
	s.sees(0, 0, red())
	s.frame.Eye = nil
	s.shoot()
	s.sees(-2, 0, red())
}

func cullingFromElsewhere(s *studio) {
	card := swatch.Card(1, swatch.Paint(red()))
	s.Place(card, -2, 0, 0)
	s.Place(card, 2, 0, 0)
	s.frame.CullFrom = &scene.Camera{Height: 2, Transform: geom.Translate(2, 0, 5)}
	s.shoot()
	s.sees(2, 0, red())
	s.sees(-2, 0, vec3{})
	s.counts("objects", s.stats.ObjectsDrawn, 1)
}

func sizes(s *studio) {
	// The height is kept, so a metre is five pixels.
	s.Camera.Height, s.frame.Width, s.frame.Height = 8, 100, 40
	s.Place(swatch.Card(2, swatch.Paint(red())), 5, 2, 0)
	s.shoot()
	if got := litPart(s.picture); s.picture.Rect.Max != image.Pt(100, 40) || got != image.Rect(70, 5, 80, 15) {
		s.t.Errorf("the card fills %v of %v", got, s.picture.Rect)
	}
}

// litPart returns the bounds of the pixels that are not black.
func litPart(picture *image.RGBA) (part image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if c := picture.RGBAAt(x, y); max(c.R, c.G, c.B) > 1 {
				part = part.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return part
}

func samples(s *studio) {
	// The card's edge passes just to the right of a pixel's centre.
	s.Place(swatch.Card(2.01, swatch.Paint(red())), 0, 0, 0)
	s.shoot()
	s.sees(1, 0, red())
	s.frame.Samples = 4
	s.shoot()
	s.sees(1, 0, red().Mul(0.5))
	s.frame.Samples, s.frame.Quality = 0, render.QualityHigh
	s.shoot()
	s.sees(1, 0, red().Mul(0.5))
}

// edgeWidths counts the grey pixels across a shadow's edge. Each step of quality halves a texel, and
// PCF is three texels wide.
func edgeWidths(s *studio) {
	s.shade()
	s.frame.View, s.frame.Width, s.frame.Height = render.ViewShadow, 4000, 400
	s.Camera.Height = 0.8
	grey := func() (pixels float32) {
		s.shoot()
		for i := 0; i < len(s.picture.Pix); i += 4 {
			if v := s.picture.Pix[i]; v > 0 && v < 255 {
				pixels++
			}
		}
		return pixels
	}
	low := grey()
	s.frame.Quality = render.QualityMedium
	medium := grey()
	s.frame.Quality = render.QualityHigh
	high := grey()
	s.frame.Filter = render.FilterHard
	if hard := grey(); hard > 0 || !(mgl32.Abs(low/medium-2) < 0.3 && mgl32.Abs(medium/high-2) < 0.3) {
		s.t.Errorf("the edges have %v, %v and %v grey pixels, and a hard one %v", low, medium, high, hard)
	}
}

func goroutinesOfEachMode(s *studio) {
	s.shade()
	s.Sun(30)
	s.Sun(20)
	for mode, want := range map[cull.Mode]int{cull.Serial: 1, cull.Pipelined: 2} {
		s.frame.Cull = mode
		s.shoot()
		busy := map[int]bool{}
		culled := map[int]bool{}
		for _, span := range s.stats.Timeline {
			busy[span.Goroutine] = true
			if span.Activity == render.Culling && span.Light >= 0 {
				culled[span.Light] = true
			}
		}
		s.counts("goroutines at work", len(busy), want)
		s.counts("lights culled", len(culled), 3)
	}
}

func switches(s *studio) {
	card := swatch.Card(0.5, swatch.Chalk())
	for x := range 5 {
		s.Place(card, float32(x-2), 0, 0)
	}
	s.Place(card, 0, 7, 0) // in the lamp's cone, and farther from the view than the lamp is
	s.Put(s.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 9, Range: 30, OuterCone: 1, Transform: geom.Translate(0, 0, 9),
	}))
	third := func(off render.Optimization) render.Stats {
		s.frame.Disable = off
		for range 3 {
			s.shoot()
		}
		return s.stats
	}
	s.counts("maps redrawn with the cache", third(0).ShadowViewsDrawn, 0)
	s.counts("maps redrawn without it", third(render.OptCache).ShadowViewsDrawn, 1)
	s.counts("casters", s.stats.Casters, 5)
	s.counts("shadow draws", s.stats.ShadowDrawCalls, 1)
	s.counts("loose casters", third(render.OptCache|render.OptTight).Casters, 6)
	s.counts("single shadow draws", third(render.OptCache|render.OptInstancing).ShadowDrawCalls, 5)
}

func mipmaps(s *studio) {
	// Stripes of red and black repeat four times to a pixel, and each pixel's centre is on a red one.
	for i, off := range []bool{false, true} {
		m := swatch.Paint(white())
		m.BaseColorMap = scene.Map{
			Image: &image.NRGBA{
				Pix:    []uint8{255, 0, 0, 255, 0, 0, 0, 255},
				Stride: 8,
				Rect:   image.Rect(0, 0, 2, 1),
			},
			Transform: mgl32.Translate2D(0.25, 0).Mul3(mgl32.Scale2D(40, 1)),
			Nearest:   true,
			NoMipmaps: off,
		}
		s.Place(swatch.Card(1, m), float32(2*i), 0, 0)
	}
	s.shoot()
	s.sees(0, 0, red().Mul(0.735)) // a half, encoded
	s.sees(2, 0, red())
}
