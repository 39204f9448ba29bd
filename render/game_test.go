//go:build cgo

package render_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func TestAGamesEditsShowAsInAFreshRenderer(t *testing.T) {
	for _, filter := range []render.Filter{render.FilterPCF, render.FilterExact} {
		r, y, f := newRig(t, render.Options{}), newYard(t), small()
		f.Filter = filter
		glass, ball := scene.Matte(0, 1, 0), scene.Sphere(0.7, 8, scene.Matte(1, 1, 1))
		glass.Alpha, glass.BaseColor[3] = scene.Blend, 0.5
		carried := must(y.Add(scene.Instance{Mesh: ball, Transform: geom.Translate(1, 1, 1)}))
		last, _ := r.draw(y.Scene, f)
		for i, edit := range []func() error{
			func() error { return y.SetTint(y.crate, vec3{0, 0, 4}) },
			func() error { return y.SetTint(y.crate, vec3{0, 2, 0}) },
			func() error { return y.SetMaterial(y.crate, glass) },
			func() error { glass.BaseColor[3] = 1; return y.SetMaterial(y.crate, glass) },
			func() error { return y.SetMaterial(y.crate, nil) },
			func() error { return y.SetMaterial(y.character, glass) },
			func() error { return y.SetHidden(must(y.Part(y.character, "tip")), true) },
			func() error { return y.Attach(y.lamp, y.character, 1) },
			func() error {
				f.Time = 1
				return errors.Join(y.Attach(carried, y.character, 1), y.FadeTo(y.character, scene.Mix{Speed: 1.5}, 0))
			},
			func() error { // a mesh that is removed, edited and added again
				check(y.Remove(carried))
				ball.Material.BaseColor[1] = 0
				for v := range ball.Positions {
					ball.Positions[v][1] *= 3
				}
				_, err := y.Add(scene.Instance{Mesh: ball, Transform: geom.Translate(1, 2.5, 1)})
				return err
			},
		} {
			r.draw(y.Scene, f) // so that the maps are kept
			check(edit())
			got, _ := r.draw(y.Scene, f)
			fresh := r.second(render.Options{})
			want, _ := fresh.draw(y.Scene, f)
			if differing(got, want, 1) > 0 || differing(got, last, 1) == 0 {
				t.Errorf("%v, edit %d: %.4f differs from fresh, and %.4f from before",
					filter, i, differing(got, want, 1), differing(got, last, 1))
			}
			last = got
		}
	}
}

func TestTintsAddNoDrawCalls(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	var crates []scene.Handle
	for i := range 600 {
		crates = append(crates, must(y.Add(scene.Instance{Mesh: y.box,
			Transform: geom.Translate(0, 0, -float32(i)/99)})))
	}
	var before render.Stats
	for range 3 {
		_, before = r.draw(y.Scene, small())
	}
	for i, h := range crates {
		check(y.SetTint(h, vec3{1, float32(i) / 600, 0}))
	}
	if _, after := r.draw(y.Scene, small()); after.DrawCalls != before.DrawCalls {
		t.Errorf("%d calls became %d", before.DrawCalls, after.DrawCalls)
	}
}

func TestRaysHitCharactersThatSleep(t *testing.T) {
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	f.Width, f.Height = 16, 9
	far := must(y.AddActor(scene.Actor{Model: y.model, Animation: scene.Loop(0),
		Transform: geom.Translate(900, 0, 900)}))
	for frame := range 40 {
		f.Time = 1.9 * float64(frame/39)
		r.draw(y.Scene, f)
	}
	if hit, _ := y.Cast(scene.Ray{Origin: vec3{899.1, 1.95, 909}, Direction: vec3{0, 0, -1}}); hit.Handle != far {
		t.Errorf("got %+v", hit)
	}
}

func TestABlendedCrowdDoesNotAllocate(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow")
	}
	r, y, f := newRig(t, render.Options{}), newYard(t), small()
	f.Width, f.Height = 32, 18
	var crowd []scene.Handle
	for i := range 4096 {
		at := geom.Translate(float32(i%64-32)/4, 0, float32(i/64-32)/4)
		crowd = append(crowd, must(y.AddActor(scene.Actor{Model: y.model, Transform: at})))
	}
	layers := []scene.Layer{{Clip: 0, Weight: 0.5, Mask: must(y.model.Mask("tip")), Additive: true}}
	frames := func() {
		for range 12 {
			f.Time += 0.01
			clips := [...]scene.ClipWeight{{Clip: 0, Weight: float32(f.Time)}, {Clip: 1, Weight: 1}}
			for i, h := range crowd {
				check(y.FadeTo(h, scene.Mix{Clips: clips[:], Layers: layers[:i%2]}, 0.02))
			}
			must(r.Draw(t.Context(), y.Scene, f))
			y.Cast(scene.Ray{Origin: vec3{0.1, 0.1, 20}, Direction: vec3{0, 0, -1}})
		}
	}
	frames()
	frames()
	if places := slices.Compact(testkit.Allocations(frames)); len(places) > 0 {
		t.Errorf("it allocates at %v", places)
	}
}
