//go:build cgo

package render_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
	"github.com/shadowpass/shadowpass/shadow"
)

func techniques(texts map[string]string) (set *shaders.Set) {
	for name, text := range texts {
		set = set.WithTechnique(name, text)
	}
	return set
}

// blurring returns a technique whose every pass blurs, so that one too many or too few would show.
func blurring(format string, passes int) string {
	return fmt.Sprintf(`#define MAP_FORMAT %s
#define MAP_PASSES %d
vec4 shadowCaster(ShadowCaster c) { return vec4(c.depth); }
vec4 shadowPass(ShadowPass p) { return 0.5 * (passTexel(p, vec2(0.5)) + passTexel(p, vec2(-0.5))); }
float shadowFilter(ShadowLookup s) { return exp(-40.0 * max(s.mapDepth - mapTexel(s, s.texel).r, 0.0)); }`,
		format, passes)
}

func whatATechniqueIsTold(s *studio) {
	check(s.SetShaders(techniques(map[string]string{
		"gap": `#define MAP_FORMAT r32f
			vec4 shadowCaster(ShadowCaster c) { return vec4(c.depth); }
			float shadowFilter(ShadowLookup s) { return (s.mapDepth - mapTexel(s, s.texel).r) * s.mapSpan / 8.0; }`,
		"border": `#define MAP_BORDER 20
			float shadowFilter(ShadowLookup s) { return s.border / 40.0; }`,
	})))
	defer func() { check(s.SetShaders(nil)) }()
	s.shade()
	s.Put(s.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 1, Range: 20, OuterCone: 0.1, Transform: geom.Translate(1, 0, 8),
	}))
	s.frame.View, s.frame.Technique, s.frame.Quality = render.ViewShadow, "gap", render.QualityMedium
	s.rest()
	s.sees(-1, 0, white().Mul(2*math.Sqrt2/8)) // the card is 2 m up, and the sun at 45°
	s.sees(-1, 2, vec3{})
	s.frame.Light = 1
	s.shoot()
	s.sees(1.6, 0, white().Mul(2.0/8)) // along the lamp's axis
	s.frame.Technique, s.frame.Light = "border", 0
	s.shoot()
	s.sees(0, 2, white().Mul(0.5))
}

func TestPassesRunOnceEachAndInOrder(t *testing.T) {
	r := newRig(t, render.Options{})
	for i, format := range gpu.MapFormats() {
		s, passes := newStudio(t, r, format), i%4
		check(s.SetShaders(techniques(map[string]string{"count": fmt.Sprintf(`#define MAP_FORMAT %s
			#define MAP_PASSES %d
			vec4 shadowCaster(ShadowCaster c) { return vec4(c.depth < 1.0 ? 0.8 : 0.0); }
			vec4 shadowPass(ShadowPass p) { return 0.5 * passTexel(p, vec2(0.0)) + 0.1 * float(p.number); }
			float shadowFilter(ShadowLookup s) { return mapTexel(s, s.texel).r; }`, format, passes)})))
		s.shade()
		s.frame.View, s.frame.Technique = render.ViewShadow, "count"
		for range 3 {
			s.shoot()
			s.sees(0, 2, white().Mul([]float32{0.8, 0.4, 0.3, 0.35}[passes]))
		}
		s.frame.View = render.ViewAtlas
		s.shoot()
		if v := s.stats.Maps[0].Tile; passes == 0 { // the picture is 80 pixels across an atlas of 2048 texels
			if got := s.picture.RGBAAt((v.X+v.Size/2)*80/2048, 60-(v.Y+v.Size/2)*80/2048); got.R != 204 {
				t.Errorf("%s: the atlas shows %v", format, got)
			}
		}
	}
}

func TestATechniquesCachedFramesEqualFreshOnes(t *testing.T) {
	o := render.Options{Shaders: techniques(map[string]string{
		"0": blurring("r16", 0), "3": blurring("rg32f", 3),
		"alike": strings.Replace(blurring("rg32f", 3), "c.depth", "0.9 * c.depth", 1),
	})}
	cached := newRig(t, o)
	fresh, y, f := cached.second(o), newYard(t), small()
	for _, f.Technique = range []string{"0", "moments", "", "3", "alike"} {
		for frame := range 15 {
			if f.Technique == "alike" && frame > 0 {
				break // it has the same kind of map as the last, but needs its own
			}
			switch frame {
			case 3:
				f.Time += 0.4
			case 6, 9:
				check(y.SetHidden(y.character, frame == 6)) // the only mover in some maps goes, and comes back
			case 12:
				check(y.Move(y.crate, geom.Translate(float32(f.Time), 1, 1)))
			}
			got, stats := cached.draw(y.Scene, f)
			plain := f
			plain.Disable = render.OptCache | render.OptTight
			if want, _ := fresh.draw(y.Scene, plain); differing(got, want, 0) > 0 {
				t.Fatalf("%q: frame %d differs from a fresh one in %.3f%%", f.Technique, frame, 100*differing(got,
					want, 0))
			} else if frame%3 == 2 && stats.ShadowViewsDrawn > 0 {
				t.Errorf("%q: frame %d redrew %d maps", f.Technique, frame, stats.ShadowViewsDrawn)
			}
		}
	}
}

// A blur mixes in the depths of casters that shade nothing in view, so a map must have those from its first frame.
func TestATechniquesMapHasTheCastersThatShadeNothingInView(t *testing.T) {
	r := newRig(t, render.Options{Shaders: techniques(map[string]string{"any": `#define MAP_FORMAT r8
		vec4 shadowCaster(ShadowCaster c) { return vec4(c.depth < 1.0 ? 0.0 : 1.0); }
		float shadowFilter(ShadowLookup s) { return mapTexel(s, s.texel).r; }`})})
	for name, beyond := range map[string]struct{ x, z float32 }{"hidden": {0, -2}, "out of view": {-9, -6}} {
		s := newStudio(t, r, name)
		s.Put(s.AddLight(scene.Light{
			Kind: scene.Spot, Intensity: 1, Range: 40, OuterCone: 0.5,
			Transform: geom.LookAt(vec3{-beyond.x, 0, -beyond.z}, vec3{}),
		}))
		s.Put(s.Add(scene.Instance{Mesh: swatch.Card(7, swatch.Chalk()), NoCast: true}))
		s.Place(swatch.Card(0.5, swatch.Chalk()), beyond.x, 0, beyond.z)
		s.frame.View, s.frame.Technique = render.ViewShadow, "any"
		for range 3 {
			s.shoot()
			s.sees(0, 0, vec3{})
		}
	}
}

func TestATechniqueThatWouldNotCompileForThisSceneIsRefused(t *testing.T) {
	const lit = "float shadowFilter(ShadowLookup s) { return 1.0; }\n"
	s := newStudio(t, newRig(t, render.Options{Shaders: techniques(map[string]string{"t": lit})}), "kept")
	s.shade()
	s.frame.View, s.frame.Technique = render.ViewShadow, "t"
	s.shoot()
	if err := s.SetShaders(techniques(map[string]string{"t": lit + "#ifdef VIEW_SHADOW\noops\n#endif"})); err == nil {
		t.Error("it was taken")
	}
	s.shoot()
	s.sees(-1, 0, white())
}

func TestMomentsAgreeWithTheRayTracer(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	f := render.Frame{Width: 320, Height: 180, Quality: render.QualityMedium, View: render.ViewShadow}
	f.Technique = "moments"
	for f.Light = range y.Lights() {
		mask, _ := r.draw(y.Scene, f)
		o := reference.Options{Width: f.Width, Height: f.Height, Light: f.Light}
		if got := must(reference.ScoreMask(t.Context(), y.Scene, o, mask)); got.Wrong > 0.3 || got.Gross > 0.02 {
			t.Errorf("light %d is %.3f%% wrong and %.3f%% gross", f.Light, got.Wrong, got.Gross)
		}
	}
}

func TestABrokenTechniqueFailsOnlyItsOwnFrames(t *testing.T) {
	s := newStudio(t, newRig(t, render.Options{Shaders: techniques(map[string]string{
		"odd": "\nfloat shadowFilter(ShadowLookup s) { return oops; }", "wide": "#define MAP_BORDER 1e9",
	})}), "broken")
	s.shade()
	s.frame.View = render.ViewShadow
	for name, want := range map[string]string{
		"odd": "odd.technique.glsl:2", "wide": "wide.technique.glsl:1: MAP_BORDER", "moment": `did you mean "moments"`,
	} {
		f := s.frame
		f.Technique = name
		if _, err := s.Draw(t.Context(), s.Scene, f); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		s.shoot()
		s.sees(-1, 0, vec3{})
		s.sees(-1, 2, white())
	}
	s.frame.Technique, s.frame.Filter = "moments", render.FilterExact
	if _, err := s.Draw(t.Context(), s.Scene, s.frame); err == nil {
		t.Error("a technique went with the exact filter")
	}
}

func splitSchemes(s *studio) {
	s.shade()
	s.frame.View = render.ViewShadow
	split := func(depths ...float32) *shadow.SplitScheme {
		return &shadow.SplitScheme{Name: "mine", Split: func(_, _ float32, _ *shadow.Seen) [shadow.Cascades]float32 {
			return [shadow.Cascades]float32(depths)
		}}
	}
	// The floor is at a depth of 10. Wherever the cascades end, some map has its shadow.
	for slot, scheme := range []*shadow.SplitScheme{
		split(1e9, 1e9, 1e9, 1e9), split(8.5, 20, 20, 20), split(-1, 8.5, 20, 30), split(0, 0, 8.5, 30), split(1, 2,
			3, 4),
	} {
		s.frame.Splits = scheme
		s.shoot()
		s.sees(-1, 0, vec3{})
		s.sees(-1, 2, white())
		if last := s.stats.Maps[len(s.stats.Maps)-1]; last.Slot != slot {
			s.t.Errorf("the last map is in slot %d, and should be in %d", last.Slot, slot)
		}
	}
	for _, s.frame.Splits = range []*shadow.SplitScheme{
		split(1, 3, 2, 4), split(float32(math.NaN()), 1, 2, 3), split(1), {Name: "mine"},
	} {
		if _, err := s.Draw(s.t.Context(), s.Scene, s.frame); !strings.Contains(fmt.Sprint(err), `scheme "mine"`) {
			s.t.Errorf("got %v", err)
		}
	}
}

func costs(s *studio) {
	s.shade()
	s.Place(scene.Sphere(0.3, 8, swatch.Chalk()), -2, -2, 1)
	s.Put(s.AddLight(scene.Light{Kind: scene.Spot, Intensity: 1, Range: 20, Transform: geom.Translate(1, 0, 8)}))
	s.frame.Profile, s.frame.Ambient = true, render.AmbientOccluded
	s.shoot()
	var calls, triangles int
	var passes []string
	byLight := map[int]int{}
	for _, c := range s.stats.Costs {
		calls, triangles, passes = calls+c.DrawCalls, triangles+c.Triangles, append(passes, c.Pass)
		byLight[c.Light] += c.Triangles
	}
	s.counts("draw calls", calls, s.stats.DrawCalls)
	s.counts("triangles", triangles, s.stats.Triangles)
	s.counts("shadow triangles", byLight[0]+byLight[1], s.stats.ShadowTriangles)
	if last := "ambient depth opaque sky blended resolve"; min(byLight[0], byLight[1]) == 0 ||
		!slices.Equal(passes[len(passes)-6:], strings.Fields(last)) {
		s.t.Errorf("the costs are %v", s.stats.Costs)
	}
	s.frame.Profile = false
	s.shoot()
	s.counts("costs unasked for", len(s.stats.Costs), 0)
}
