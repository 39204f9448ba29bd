//go:build cgo

package render_test

import (
	"math/rand/v2"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// newMaze has walls with gaps, balls and lamps between them, and something that swings.
func newMaze(t *testing.T, random *rand.Rand) *level {
	t.Helper()
	l := newLevel(t, 200, vec3{0, 1.7, 0}, vec3{0, 1.7, -1})
	l.frame.Width, l.frame.Height, l.frame.Quality = 240, 135, render.QualityLow
	l.Environment = scene.Daylight()
	l.sun(vec3{1, 0.5, -0.4})
	anywhere := func(y float32) vec3 { return vec3{60*random.Float32() - 30, y, 60*random.Float32() - 30} }
	ball := must(scene.Sphere(0.6, 24, swatch.Chalk()).Prepared(t.Context()))
	wall := must(scene.Box(vec3{1, 1, 1}, scene.Matte(0.7, 0.4, 0.3)).Prepared(t.Context()))
	for i := range 50 {
		at := geom.Translate(anywhere(2).Elem()).Mul(geom.Rotate(float32(i), vec3{0, 1, 0})).Mul(geom.Scale(9, 5, 0.3))
		l.Put(l.Add(scene.Instance{Mesh: []*scene.Mesh{wall, l.cube}[i%2], Transform: at}))
	}
	for range 300 {
		l.Place(ball, anywhere(0)[0], 0.6, anywhere(0)[2])
	}
	for i := range 10 {
		l.Put(l.AddLight(scene.Light{
			Kind: scene.Spot + scene.LightKind(i%2), Intensity: 30, Range: 8, Transform: geom.LookAt(anywhere(3),
				anywhere(-9)),
		}))
		l.Put(l.AddActor(scene.Actor{
			Model: l.Puppet(swatch.Bind(swatch.Card(2, swatch.Chalk()), 0, 1)), Animation: scene.Loop(0),
			Transform: geom.Translate(anywhere(0).Elem()),
		}))
	}
	return l
}

// TestOcclusionChangesNoPixel walks and stops, so that maps are kept, and then needed for what was hidden.
func TestOcclusionChangesNoPixel(t *testing.T) {
	hiding := newRig(t, render.Options{})
	plain, random := hiding.second(render.Options{}), rand.New(rand.NewPCG(1, 2))
	for _, filter := range []render.Filter{render.FilterPCF, render.FilterPCSS, render.FilterExact} {
		l := newMaze(t, random)
		l.frame.Filter, l.frame.Samples, l.SunSize, l.LampSize = filter, 4>>(2*int(filter%2)), 0.03, 0.3
		var with, without render.Stats
		for frame := range 24 {
			if step := float32(frame / 3); frame%3 == 0 {
				l.Camera.Transform = geom.Translate(0.7*step, 1.7, 0).Mul(geom.Rotate(0.1*step*step, vec3{0, 1, 0}))
			}
			l.frame.Time = 0.2 * float64(frame)
			fresh := l.frame
			fresh.Disable = render.OptOcclusion | render.OptCache
			got, a := hiding.draw(l.Scene, l.frame)
			want, b := plain.draw(l.Scene, fresh)
			if d := differing(got, want, 0); d > 0 || a.ObjectsDrawn+a.ObjectsHidden != b.ObjectsDrawn {
				t.Fatalf("%v, frame %d: %.3f%% of the pixels differ, with %+v", filter, frame, 100*d, a)
			}
			with.ObjectsDrawn += a.ObjectsDrawn
			without.ObjectsDrawn += b.ObjectsDrawn
			with.ShadowViews, without.ShadowViews = with.ShadowViews+a.ShadowViews, without.ShadowViews+b.ShadowViews
		}
		if 2*with.ObjectsDrawn > without.ObjectsDrawn || with.ShadowViews >= without.ShadowViews {
			t.Errorf("%v: it drew %+v, against %+v", filter, with, without)
		}
	}
}

func TestAKeptMapHasTheCastersThatWereHidden(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 100, vec3{0, 1.7, 0}, vec3{0, 1, -12})
	l.box(vec3{0, 1.5, -1}, vec3{3, 3, 0.1})
	l.box(vec3{2, 2, -30}, vec3{2, 0.2, 2})
	l.Put(l.AddLight(scene.Light{
		Kind: scene.Spot, Intensity: 9000, OuterCone: 1, Range: 90, Transform: geom.LookAt(vec3{0, 50, -19},
			vec3{0, 0, -20}),
	}))
	l.Camera.FOV, l.Camera.Transform[3] = 0.8, 1
	var before render.Stats
	for range 3 {
		_, before = r.draw(l.Scene, l.frame)
	}
	l.Camera.Transform[3] = 1.6 // a step aside
	got, after := r.draw(l.Scene, l.frame)
	l.frame.Disable = render.OptCache
	if want, _ := r.draw(l.Scene, l.frame); before.ObjectsHidden != 1 ||
		after.ObjectsHidden > 0 ||
		after.ShadowViewsDrawn == after.ShadowViews || differing(got, want, 0) > 0 {
		t.Errorf("%.2f%% differs, with %+v and then %+v", 100*differing(got, want, 0), before, after)
	}
}

func TestOnlyWhatReachesTheViewIsDrawn(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 100, vec3{0, 1.7, 0}, vec3{0, 1.7, -1})
	l.frame.Disable = render.OptCache
	wall := l.box(vec3{0, 3, -6}, vec3{30, 8, 1})
	l.box(vec3{0, 1, -20}, vec3{1, 2, 1})
	l.box(vec3{5.2, 2, -4}, vec3{0.2, 4, 0.2}) // it is out of view, but its shadow is not
	l.sun(vec3{1, 1, 0})
	l.Put(l.AddLight(scene.Light{Kind: scene.Point, Intensity: 9, Range: 6, Transform: geom.Translate(2, 3, -20)}))
	_, hidden := r.draw(l.Scene, l.frame)
	if hidden.ObjectsDrawn != 2 || hidden.ObjectsHidden != 1 || hidden.LightsVisible != 1 || hidden.ShadowViews > 5 ||
		hidden.Triangles-hidden.ShadowTriangles != 2*2*12 || hidden.Casters > 10 {
		t.Errorf("got %+v", hidden)
	}
	if s := r.score(l); s.gross > 0.01 {
		t.Errorf("it scores %+v", s)
	}
	l.frame.View = render.ViewFrusta
	_, hidden = r.draw(l.Scene, l.frame)
	check(l.Remove(l.Owner(2)))
	if _, removed := r.draw(l.Scene, l.frame); removed.Casters != hidden.Casters {
		t.Errorf("the hidden box was drawn into maps: %d casters, and %d without it", hidden.Casters, removed.Casters)
	}

	check(l.Remove(wall))
	glass := scene.Box(vec3{30, 8, 1}, swatch.Chalk())
	glass.Material.Alpha = scene.Blend
	l.Place(glass, 0, 3, -6)
	if _, stats := r.draw(l.Scene, l.frame); stats.LightsVisible != 2 {
		t.Errorf("behind glass, got %+v", stats)
	}
}

func TestWhatIsHiddenDoesNotSwapCoplanarSurfaces(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 1, vec3{0, 0, 5}, vec3{})
	red, green := swatch.Card(8, scene.Matte(1, 0, 0)), swatch.Card(8, scene.Matte(0, 1, 0))
	red.Material.Unlit, green.Material.Unlit = true, true
	l.Place(green, 0, 0, -40) // so green has its turn first
	l.Place(red, 0, 0, 0)
	l.Place(green, 0, 0, 0)
	got, stats := r.draw(l.Scene, l.frame)
	l.frame.Disable = render.OptOcclusion
	if want, _ := r.draw(l.Scene, l.frame); stats.ObjectsHidden == 0 || differing(got, want, 0) > 0 {
		t.Errorf("the picture changed, with %d hidden", stats.ObjectsHidden)
	}
}

func TestAFrozenCameraShowsWhatItHid(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 1, vec3{0, 0, 5}, vec3{})
	glow := scene.Box(vec3{2, 2, 2}, scene.Matte(0, 1, 0))
	glow.Material.Unlit = true
	l.box(vec3{}, vec3{9, 9, 0.1})
	l.Place(glow, 0, 0, -9)
	l.frame.CullFrom, l.frame.Eye = &l.Camera, &scene.Camera{Transform: geom.LookAt(vec3{9, 0, -9}, vec3{0, 0, -9})}
	count := func(channel int) (n int) {
		picture, _ := r.draw(l.Scene, l.frame)
		for i := 0; i < len(picture.Pix); i += 4 {
			if p := picture.Pix[i:]; p[channel] > 60 && p[channel]/3*2 > max(p[1-channel], p[2]) {
				n++
			}
		}
		return n
	}
	l.frame.View = render.ViewBounds
	if green, red := count(1), count(0); green > 0 || red < 100 {
		t.Errorf("%d pixels show the box, and %d its outline", green, red)
	}
	if l.frame.Disable = render.OptOcclusion; count(1) < 1000 || count(0) > 0 {
		t.Error("with occlusion off, it should be drawn")
	}
}
