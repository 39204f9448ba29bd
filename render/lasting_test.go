//go:build cgo

package render_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A hall has a bumpy floor with seams, which is cut into clusters, and rows of posts and lamps.
type hall struct {
	*scene.Scene
	post  *scene.Mesh
	mover scene.Handle
}

func newHall(t *testing.T, lamps int, lamp scene.Light) hall {
	t.Helper()
	h := hall{Scene: &scene.Scene{Exposure: 1}, post: scene.Box(vec3{0.3, 1.5, 0.3}, scene.Matte(0.7, 0.3, 0.2))}
	must(h.Add(scene.Instance{Mesh: scene.Plane(300, 300, scene.Matte(0.5, 0.5, 0.5))}))
	must(h.Add(scene.Instance{
		Mesh:      must(scene.Sphere(1, 64, scene.Matte(0.5, 0.6, 0.5)).Prepared(t.Context())),
		Transform: geom.Translate(3, 0, -8).Mul(geom.Scale(2, 1, 9)),
	}))
	for i := range 60 {
		h.mover = must(h.Add(scene.Instance{Mesh: h.post, Transform: geom.Translate(float32(i%6)*2.1-7, 0.75,
			float32(i/6)*-2.3)}))
	}
	for i := range lamps {
		lamp.Transform = geom.Translate(float32(i*7%19)-9, 2+float32(i%3)/4, -20*float32(i)/float32(lamps))
		must(h.AddLight(lamp))
	}
	return h
}

func walker(step int, turn float32) *scene.Camera {
	at := vec3{0.03 * float32(step), 1.7, 4 - 0.11*float32(step)}
	return &scene.Camera{Transform: geom.Translate(at.Elem()).Mul(geom.Rotate(turn,
		vec3{0, 1, 0})).Mul(geom.Rotate(-0.3, vec3{1, 0, 0})), Far: 40}
}

func TestStillLampsAreDrawnOnceHoweverTheCameraTurns(t *testing.T) {
	r, h, f := newRig(t, render.Options{}), newHall(t, 40, scene.Light{Kind: scene.Point, Intensity: 2, Range: 4}),
		small()
	f.Width, f.Height = 64, 36
	for lap := range 3 {
		for step := range 12 {
			f.Eye = walker(100, float32(step)*math.Pi/6)
			_, stats := r.draw(h.Scene, f)
			insets := slices.DeleteFunc(slices.Clone(stats.Maps),
				func(v shadow.View) bool { return v.Slot != shadow.InsetSlot })
			if lap == 2 && (stats.ShadowViewsDrawn > len(insets) || stats.ShadowViews < 20) {
				t.Fatalf("%d maps of %d were drawn again", stats.ShadowViewsDrawn, stats.ShadowViews)
			}
		}
	}
}

func TestScrolledAndKeptMapsEqualFreshOnes(t *testing.T) {
	r, h, f := newRig(t, render.Options{}), newHall(t, 12, scene.Light{Kind: scene.Point, Intensity: 2, Range: 5}),
		small()
	must(h.AddLight(scene.Light{Intensity: 1, Transform: geom.LookAt(vec3{1, 1, 0.4}, vec3{})}))
	fresh, scrolled, random := r.second(render.Options{}), 0, rand.New(rand.NewPCG(3, 4))
	var before shadow.View
	for step := range 70 {
		f.Eye, f.Disable = walker(step, float32(step/20%2)*3), 0
		if step%25 < 18 { // it stops now and then, while the maps go on scrolling
			check(h.Move(h.mover, geom.Translate(float32(step%25)/5-2, 0.75, -0.1*float32(step))))
		}
		if step%9 == 8 {
			must(h.Add(scene.Instance{Mesh: h.post, Transform: geom.Translate(8*random.Float32()-4, 0.75,
				6-14*random.Float32())}))
		}
		kept, stats := r.draw(h.Scene, f)
		now := stats.Maps[slices.IndexFunc(stats.Maps, func(v shadow.View) bool { return !v.Perspective })]
		if now.Scroll != before.Scroll && now.HalfSize == before.HalfSize {
			scrolled++
		}
		before = now
		f.Disable = render.OptCache
		if want, _ := fresh.draw(h.Scene, f); differing(kept, want, 0) > 0 {
			t.Fatalf("in step %d, %.3f%% of the picture differs", step, 100*differing(kept, want, 0))
		}
	}
	if scrolled < 10 {
		t.Errorf("the first cascade scrolled only %d times", scrolled)
	}
}

func TestACascadeThatScrollsDrawsFewCasters(t *testing.T) {
	r, h, f := newRig(t, render.Options{}), newHall(t, 0, scene.Light{}), small()
	must(h.AddLight(scene.Light{Intensity: 1, Transform: geom.LookAt(vec3{1, 1, 0.4}, vec3{})}))
	var casters [2]int
	for i, off := range []render.Optimization{0, render.OptCache} {
		for step := range 40 {
			f.Eye, f.Disable, f.Width, f.Height = walker(step, 0), off, 64, 36
			_, stats := r.draw(h.Scene, f)
			casters[i] += stats.StillCasters
		}
	}
	if 3*casters[0] > casters[1] {
		t.Errorf("it drew %d casters, and %d with no cache", casters[0], casters[1])
	}
}

func TestManyMovingLampsTakeFewCallsAndMatchRays(t *testing.T) {
	r, f := newRig(t, render.Options{}), small()
	h := newHall(t, 300, scene.Light{Kind: scene.Point, Intensity: 0.5, Range: 3.5, Movable: true})
	f.Eye, f.Quality, f.Samples = walker(0, 0), render.QualityHigh, 1
	got, stats := r.draw(h.Scene, f)
	mostCalls := 40
	if !must(gpu.Open()).Extensions["GL_ARB_multi_draw_indirect"] { // each mesh in each map then takes a call
		mostCalls = 5 * stats.ShadowViews
	}
	if share := differing(got, trace(h.Scene, f).Image, 16); share > 0.01 || stats.ShadowViews < 1000 ||
		stats.ShadowDrawCalls > mostCalls {
		t.Errorf("%d maps took %d calls, and %.2f%% of the picture is wrong", stats.ShadowViews, stats.ShadowDrawCalls,
			100*share)
	}
}

func TestLampsWithNoRangeAreGroupedAndKeepTheirLight(t *testing.T) {
	r, h, f := newRig(t, render.Options{}), newHall(t, 400, scene.Light{Kind: scene.Point, Intensity: 0.3}), small()
	f.Eye, f.Width, f.Height, f.Linear = walker(0, 0), 64, 36, true
	_, stats := r.draw(h.Scene, f)
	far := map[int]bool{}
	for _, v := range stats.Maps {
		if v.Far > 12 {
			far[v.Light] = true
		}
	}
	got, want := meanAround(must(r.LinearImage()), 0.5, 0.5, 100), meanAround(trace(h.Scene, f).Linear, 0.5, 0.5, 100)
	if len(far) > 70 || got.Sub(want).Len() > 0.04*want.Len() {
		t.Errorf("%d lamps reach far, and the light is %v for %v", len(far), got, want)
	}
}
