//go:build cgo

package render_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// newFair has 600 boxes of one model that slide to and fro along a kilometre, in no order, and some characters.
func newFair(t *testing.T) (l *level, movers scene.Handle) {
	t.Helper()
	l = newLevel(t, 2400, vec3{0, 8, 12}, vec3{})
	l.Camera.Far, l.frame.Width, l.frame.Height, l.frame.Quality = 40, 96, 54, render.QualityLow
	l.sun(vec3{1, 0.4, 0})
	spec, random := scene.ModelSpec{Clips: make([]anim.ClipSpec, 1)}, rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		x, z := 1000*random.Float32()-100, 8*random.Float32()-4
		spec.Nodes = append(spec.Nodes, scene.Node{Joint: anim.Joint{Parent: anim.NoParent},
			Meshes: []*scene.Mesh{l.cube}})
		spec.Clips[0].Tracks = append(spec.Clips[0].Tracks, anim.Track{
			Joint: i, Channel: anim.Translation, Times: []float32{0, 1, 2}, Values: []float32{x, 1, z, x + 9, 3, z, x,
				1, z},
		})
	}
	puppet := l.Puppet(swatch.Bind(swatch.Card(2, swatch.Chalk()), 0, 1))
	for i := range 20 {
		l.Put(l.AddActor(scene.Actor{Model: puppet, Animation: scene.Loop(0),
			Transform: geom.Translate(40*float32(i), 0, 0)}))
	}
	return l, l.Put(l.AddActor(scene.Actor{Model: l.Model(spec), Animation: scene.Loop(0)}))
}

func asleep(s *scene.Scene) (n int) {
	w := s.World()
	for _, key := range w.Keys {
		if key&world.Asleep != 0 {
			n++
		}
	}
	return n
}

func sameState(t *testing.T, frame int, lazy, eager *scene.Scene) {
	t.Helper()
	bones := func(s *scene.Scene) (ends []vec3) {
		for joint, parent := range s.World().Bones() {
			ends = append(ends, joint, parent)
		}
		return ends
	}
	same := func(a, b scene.Instance) bool { return a.Transform == b.Transform && a.Bounds() == b.Bounds() }
	if lazy.Bounds() != eager.Bounds() || !slices.Equal(bones(lazy), bones(eager)) ||
		!slices.EqualFunc(slices.Collect(lazy.Surfaces()), slices.Collect(eager.Surfaces()), same) {
		t.Fatalf("frame %d: with %d asleep, the bounds, bones or surfaces differ", frame, asleep(lazy))
	}
}

func TestUnseenMoversSleepAndNothingShowsIt(t *testing.T) {
	lazily := newRig(t, render.Options{})
	eagerly := lazily.second(render.Options{})
	lazy, lazyMovers := newFair(t)
	eager, eagerMovers := newFair(t)
	for frame := range 200 {
		if frame%40 == 39 && asleep(lazy.Scene) < 400 {
			t.Fatalf("frame %d: only %d are asleep", frame, asleep(lazy.Scene))
		}
		for l, movers := range map[*level]scene.Handle{lazy: lazyMovers, eager: eagerMovers} {
			l.frame.Time = 0.07 * float64(frame)
			switch frame {
			case 40, 160:
				l.Camera.Transform = geom.Translate(float32(3*frame), 0, 0).Mul(l.Camera.Transform)
			case 80:
				check(l.Move(movers, geom.Translate(-300, 0, 0)))
			case 120:
				check(l.Play(movers, scene.Animation{Cues: []scene.Cue{{Speed: -2}}}))
			}
		}
		sameState(t, frame, lazy.Scene, eager.Scene) // an edit does not show before the next advance
		eager.Advance(eager.frame.Time)
		eager.frame.Disable = render.OptCache
		got, _ := lazily.draw(lazy.Scene, lazy.frame)
		if want, _ := eagerly.draw(eager.Scene, eager.frame); differing(got, want, 0) > 0 {
			t.Fatalf("frame %d differs", frame)
		}
		eager.Advance(eager.frame.Time)
	}
	lazy.Advance(1)
	eager.Advance(1)
	if sameState(t, -1, lazy.Scene, eager.Scene); asleep(lazy.Scene) > 0 {
		t.Error("Advance left some asleep")
	}
}

// mover adds a box that follows one track of a clip.
func (l *level) mover(at vec3, track anim.Track) {
	model := l.Model(scene.ModelSpec{
		Nodes: []scene.Node{{Joint: anim.Joint{Parent: anim.NoParent}, Meshes: []*scene.Mesh{l.cube}}},
		Clips: []anim.ClipSpec{{Tracks: []anim.Track{track}}},
	})
	l.Put(l.AddActor(scene.Actor{Model: model, Animation: scene.Loop(0), Transform: geom.Translate(at.Elem())}))
	l.frame.Width, l.frame.Height, l.frame.Quality = 64, 36, render.QualityLow
}

func TestASleeperThatGrewInPlaceIsFoundByANewIndex(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 0.01, vec3{0, 9, 0}, vec3{0, 9, 1})
	l.mover(vec3{0, 9, -9}, anim.Track{Channel: anim.Scale, Times: []float32{0, 9},
		Values: []float32{1, 1, 1, 4, 4, 4}})
	for frame := range 40 {
		l.frame.Time = 0.1 * float64(frame)
		r.draw(l.Scene, l.frame)
	}
	l.Camera.Transform, l.frame.Disable = geom.Translate(0, 9, 0), render.OptSIMD
	slept := asleep(l.Scene)
	if _, stats := r.draw(l.Scene, l.frame); slept != 1 || stats.ObjectsDrawn != 1 {
		t.Errorf("%d slept, and %d were then drawn", slept, stats.ObjectsDrawn)
	}
}

// TestAKeptMapDropsACasterThatSleptUnderAnotherRenderer has a box wait, out of view, and then leave.
func TestAKeptMapDropsACasterThatSleptUnderAnotherRenderer(t *testing.T) {
	r, l := newRig(t, render.Options{}), newLevel(t, 20, vec3{0, 3, 0.1}, vec3{})
	l.mover(vec3{0, 6, 0}, anim.Track{
		Channel: anim.Translation, Times: []float32{0, 8, 9, 20}, Values: []float32{0, 0, 0, 0, 0, 0, 3, 0, 0, 3, 0, 0},
	})
	l.Put(l.AddLight(scene.Light{Kind: scene.Spot, Intensity: 99, Range: 20,
		Transform: geom.LookAt(vec3{0, 12, 0.1}, vec3{})}))
	for frame := range 170 {
		l.frame.Time = 0.01 * float64(frame)
		r.draw(l.Scene, l.frame)
	}
	other, away := r.second(render.Options{}), l.frame
	away.Eye = &scene.Camera{Transform: geom.LookAt(vec3{0, 90, 0}, vec3{1, 99, 0})}
	for range 40 {
		other.draw(l.Scene, away)
	}
	slept := asleep(l.Scene)
	l.frame.Time = 10
	got, _ := r.draw(l.Scene, l.frame)
	if want, _ := other.draw(l.Scene, l.frame); slept != 1 || differing(got, want, 0) > 0 {
		t.Errorf("%d slept, and %.0f%% of the picture is wrong", slept, 100*differing(got, want, 0))
	}
}

func TestDrawingDoesNotDisturbACullerAtTheSameTime(t *testing.T) {
	r, c := newRig(t, render.Options{}), cull.New(cull.Options{})
	defer c.Close()
	l, _ := newFair(t)
	l.frame.Time = 3
	check(c.Advance(t.Context(), l.Scene, 3))
	for range 40 {
		r.draw(l.Scene, l.frame)
	}
	if err := c.Cull(t.Context(), []cull.View{{}}, func(int, []scene.Handle) {}); err != nil {
		t.Error(err)
	}
}
