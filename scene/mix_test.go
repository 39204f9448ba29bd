package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func ExampleMix() {
	var s scene.Scene
	model := must(scene.NewModel(figure()))
	hero := must(s.AddActor(scene.Actor{Model: model}))
	check(s.FadeTo(hero, scene.Mix{
		Clips: []scene.ClipWeight{{Clip: must(model.Clip("walk")), Weight: 3}, {Clip: must(model.Clip("run")),
			Weight: 1}},
		Layers: []scene.Layer{
			{Clip: must(model.Clip("wave")), Weight: 1, Mask: must(model.Mask("arm"))},
		},
	}, 0.25))
	s.Advance(1)
	fmt.Printf("%.1f\n", must(s.Joint(hero, must(model.Joint("hips")))).Position())
	// Output: [0.0 1.0 0.2]
}

func TestBlendsAndLayersMatchFloat64(t *testing.T) {
	s, g := newStage(figure(), scene.Actor{}), gaits()
	check(s.FadeTo(s.hero, scene.Mix{
		Clips: []scene.ClipWeight{{Clip: idle, Weight: 1}, {Clip: walk, Weight: 2}, {Clip: run, Weight: 5}}, Speed: 1.5,
		Layers: []scene.Layer{
			{Clip: wave, Weight: 0.75, Mask: must(s.model.Mask("arm"))},
			{Clip: run, Weight: 0.5, Mask: must(s.model.Mask("chest")), Additive: true},
		},
	}, 0))
	for _, time := range []float64{0, 0.3, 77.7, 2.1, 1.05} {
		step := frac(1.5 * time / ((3 + 2*1 + 5*0.7) / 8))
		near(t, fmt.Sprint("at ", time), s.tipAt(time), tip(func(joint int) local {
			l := g[idle].at(joint, step).towards(g[walk].at(joint, step), 2.0/3).towards(g[run].at(joint, step), 5.0/8)
			if joint >= 2 {
				l = l.towards(g[wave].at(joint, frac(time/1.3)), 0.75)
			}
			if joint >= 1 {
				change := g[run].at(joint, 0).turn.Inverse().Mul(g[run].at(joint, frac(time/0.7)).turn)
				l.turn = l.turn.Mul(mgl64.QuatNlerp(mgl64.QuatIdent(), change, 0.5))
			}
			return l
		}))
		s.holdsItsSurfaces(t)
	}
}

func TestAFadeEndsOnTimeAndOnceHolds(t *testing.T) {
	s := newStage(travelling(), scene.Actor{Animation: scene.Loop(walk), Travels: true})
	waving := func(phase float64) mgl64.Vec3 {
		return tip(func(joint int) local { return gaits()[wave].at(joint, phase) })
	}
	for frame := range 10 {
		s.Advance(float64(frame) / 10)
		check(s.FadeTo(s.hero, scene.Mix{Clips: only(wave), Once: true}, 0.5))
	}
	near(t, "after the fade", s.tipAt(1).Sub(must(s.Travel(s.hero))), waving(1/1.3))
	near(t, "at the end", s.tipAt(9).Sub(must(s.Travel(s.hero))), waving(1))
	check(s.FadeTo(s.hero, scene.Mix{Clips: only(wave), Once: true, Restart: true}, 0.1))
	near(t, "begun again", s.tipAt(9.65).Sub(must(s.Travel(s.hero))), waving(0.5))
	check(s.Play(s.hero, scene.Loop(wave)))
	near(t, "a schedule again", s.tipAt(13.13), waving(0.1))
}

func TestWhatPlayedOnceCanBePlayedAgainWhileItFades(t *testing.T) {
	for _, attack := range []scene.Mix{
		{Clips: only(wave), Once: true}, {Layers: []scene.Layer{{Clip: wave, Weight: 1, Once: true}}},
	} {
		s := newStage(figure(), scene.Actor{})
		check(s.FadeTo(s.hero, attack, 0))
		s.Advance(2)
		check(s.FadeTo(s.hero, scene.Mix{Clips: only(idle)}, 9))
		s.Advance(3)
		check(s.FadeTo(s.hero, attack, 9))
		check(s.FadeTo(s.hero, attack, 0.1))
		near(t, "the second time", s.tipAt(3.65), tip(func(joint int) local { return gaits()[wave].at(joint, 0.5) }))
	}
}

func TestNothingPops(t *testing.T) {
	const frame, fastest = 1.0 / 60, 1.25
	random := rand.New(rand.NewPCG(1, 2))
	var own float64 // the most that a clip by itself moves the tip in a frame
	for clip := range gaits() {
		s := newStage(travelling(), scene.Actor{Animation: scene.Loop(clip), Travels: true})
		for i := range 200 {
			time := float64(i) * frame
			own = max(own, s.tipAt(time).Sub(s.tipAt(time+frame)).Len())
		}
	}
	for round := range 20 {
		cues := []scene.Cue{{Clip: walk, Fade: 0.4}, {Clip: run, At: 0.5, Fade: 0.4, Speed: 0.8}}
		s := newStage(travelling(), scene.Actor{Travels: true, Animation: scene.Animation{Cues: cues, Period: 1.1}})
		arm, last := must(s.model.Mask("arm")), s.tipAt(0)
		for i := 1; i < 400; i++ {
			now := s.tipAt(float64(i) * frame)
			if moved := now.Sub(last).Len(); !(moved < 2*own) {
				t.Fatalf("round %d, frame %d: it moved %.3f m, and clips move it %.3f", round, i, moved, own)
			}
			s.holdsItsSurfaces(t)
			if last = now; i < 7*round || random.IntN(1+round) > 0 {
				continue
			}
			mix := scene.Mix{Speed: 0.5 + (fastest-0.5)*random.Float64(), Once: random.IntN(9) == 0}
			for range random.IntN(3) {
				mix.Clips = append(mix.Clips, scene.ClipWeight{Clip: random.IntN(4), Weight: 0.1 + random.Float32()})
			}
			if mix.Restart = random.IntN(9) == 0; random.IntN(3) == 0 {
				mix.Layers = []scene.Layer{{Clip: wave, Weight: 1, Mask: arm, Additive: random.IntN(2) == 0}}
			}
			check(s.FadeTo(s.hero, mix, 0.25))
			if jump := s.tipAt(s.Time()).Sub(now).Len(); !(jump < 0.005) {
				t.Fatalf("round %d, frame %d: the call itself moved it %.3f m", round, i, jump)
			}
		}
	}
}

func TestAChangeOfSpeedGoesOnFromWhereItIs(t *testing.T) {
	s := newStage(figure(), scene.Actor{Animation: scene.Loop(wave)})
	s.Advance(100)
	check(s.FadeTo(s.hero, scene.Mix{Speed: 1.05}, 0))
	check(s.FadeTo(s.hero, scene.Mix{}, 0))
	near(t, "later", s.tipAt(102), tip(func(joint int) local { return gaits()[wave].at(joint, frac(102.1/1.3)) }))
}

func TestRootMotionMatchesFloat64(t *testing.T) {
	g, still := gaits()[walk], newStage(travelling(), scene.Actor{Animation: scene.Loop(walk)})
	moving := newStage(travelling(), scene.Actor{Animation: scene.Loop(walk), Travels: true})
	for _, time := range []float64{0.2, 7.9, -3.4} {
		whole := tip(func(joint int) local { return g.at(joint, frac(time)) })
		within, repeats := mgl64.Vec3{2: g.at(0, frac(time)).at[2]}, mgl64.Vec3{2: 1.5 * math.Floor(time)}
		near(t, "applied", moving.tipAt(time), whole.Add(repeats))
		near(t, "extracted", still.tipAt(time), whole.Sub(within))
		near(t, "travel", must(still.Travel(still.hero)), within.Add(repeats))
		moving.holdsItsSurfaces(t)
	}
	near(t, "the clip's", wide(still.model.Clips()[run].Travel), mgl64.Vec3{2: 3})

	// steps adds up a clip's small steps, each by its weight.
	steps := func(clip int, began, from, to float64, weight func(time float64) float64) (sum mgl64.Vec3) {
		const count = 4000
		g, step := gaits()[clip], (to-from)/count
		z := func(time float64) float64 {
			phase := (time - began) / g.seconds
			return g.at(0, frac(phase)).at[2] + g.stride*math.Floor(phase)
		}
		for i := range count {
			time := from + step*float64(i)
			sum[2] += (z(time+step) - z(time)) * mgl64.Clamp(weight(time+step/2), 0, 1)
		}
		return sum
	}
	cues := []scene.Cue{{Clip: walk}, {Clip: run, At: 1.2, Fade: 0.4}}
	check(still.Play(still.hero, scene.Animation{Cues: cues, Period: 1.7}))
	travel := func(time float64) mgl64.Vec3 { still.Advance(time); return must(still.Travel(still.hero)) }
	period := steps(walk, 0, 0, 1.6, func(time float64) float64 { return (1.6 - time) / 0.4 }).
		Add(steps(run, 1.2, 1.2, 1.7, func(time float64) float64 { return (time - 1.2) / 0.4 }))
	near(t, "a schedule", travel(0.5+3.4).Sub(travel(0.5)).Mul(0.5), period)
	before := travel(0.25)
	check(still.FadeTo(still.hero, scene.Mix{Clips: only(idle)}, 0.1))
	near(t, "cut short", travel(1).Sub(before),
		steps(walk, 0, 0.25, 0.35, func(time float64) float64 { return (0.35 - time) / 0.1 }))
	check(still.FadeTo(still.hero, scene.Mix{Clips: []scene.ClipWeight{{Clip: walk, Weight: 1}, {Clip: run,
		Weight: 1}}},
		0.3))
	near(t, "a blend", travel(2+4*0.85).Sub(travel(2)), mgl64.Vec3{2: 4 * 2.25})
}

func TestBorrowedClipsMatchFloat64(t *testing.T) {
	from, spec := figure(), figure()
	spec.Clips = nil
	spec.Nodes = append(spec.Nodes, scene.Node{Joint: anim.Joint{Name: "hat", Parent: hand}})
	for i := range figureJoints {
		from.Nodes[i].Name = "mixamorig:" + strings.ToUpper(from.Nodes[i].Name)
		spec.Nodes[i].Rest.Translation[1] = []float32{2, 2, 2, 3}[i]
	}
	from.Nodes = append(from.Nodes, scene.Node{Joint: anim.Joint{Name: "tail"}})
	from.Clips[idle].Tracks[0].Joint = figureJoints
	if unmatched := must(spec.Borrow(&from)); fmt.Sprint(unmatched) != "[tail]" {
		t.Errorf("unmatched: %q", unmatched)
	}
	s := newStage(spec, scene.Actor{Animation: scene.Loop(run)})
	near(t, "twice the size", s.tipAt(0.3), tip(func(joint int) local {
		l := gaits()[run].at(joint, 0.3/0.7)
		l.at = l.at.Mul([]float64{2, 2, 2, 3}[joint])
		return l
	}))
	from.Nodes[1].Name, from.Nodes[2].Name = "wing", "beak"
	if _, err := spec.Borrow(&from); !strings.Contains(fmt.Sprint(err), `lacks 3 of the 5 joints`) {
		t.Errorf("got %v", err)
	}
}

func TestAPoseOfOnesOwnIsShownAndBounded(t *testing.T) {
	spec := figure()
	spec.Clips = nil
	face := scene.Box(vec3{1, 1, 1}, scene.Matte(1, 1, 1))
	face.Targets = []scene.MorphTarget{{Vertices: []uint32{0}, Positions: []vec3{{0, 0, 9}}}}
	spec.Nodes = append(spec.Nodes,
		scene.Node{Joint: anim.Joint{Parent: hand, Weights: []float32{0}}, Meshes: []*scene.Mesh{face}},
		scene.Node{Joint: anim.Joint{Parent: hand}, Meshes: []*scene.Mesh{cube()}},
		scene.Node{Joint: anim.Joint{Parent: anim.NoParent}, Movable: true},
		scene.Node{Joint: anim.Joint{Parent: anim.NoParent, Rest: anim.At(7, 0, 0)}})
	s, calls := newStage(spec, scene.Actor{Transform: geom.Translate(0, 0, 5)}), 0
	check(s.Adjust(s.hero, func(time float64, pose scene.Pose) {
		calls++
		arm, _ := pose.Local(2)
		arm.Translation[0], arm.Rotation = float32(time), mgl32.Quat{V: vec3{0, 0, 2}}
		pose.Weights(4)[0] = 3
		if !pose.SetLocal(2, arm) || !pose.SetLocal(6, arm) || pose.SetLocal(7, arm) ||
			pose.SetLocal(1, anim.At(float32(math.NaN()), 0, 0)) {
			t.Error("the wrong joints could be set")
		}
		near(t, "in the call", wide(pose.World(hand).Position()), mgl64.Vec3{time, 2, 5})
		near(t, "a still joint", wide(pose.World(7).Position()), mgl64.Vec3{7, 0, 5})
	}))
	near(t, "after it", s.tipAt(50), mgl64.Vec3{49, 2, 5})
	s.holdsItsSurfaces(t)
	if b := s.Bounds(); calls != 1 || b.Max[2] < 30 {
		t.Errorf("%d calls, and the bounds are %v", calls, b)
	}
	if hit, _ := s.Cast(scene.Ray{Origin: vec3{50.9, 9, 5}, Direction: vec3{0, -1, 0}}); hit.Joint != 5 {
		t.Errorf("the prop is not in the hand: %+v", hit)
	}
	check(s.Adjust(s.hero, nil))
	near(t, "without it", s.tipAt(50), mgl64.Vec3{1, 4, 5})
}

func TestBadMixesAreRefused(t *testing.T) {
	s, other := newStage(figure(), scene.Actor{}), must(scene.NewModel(figure()))
	for i, mix := range []scene.Mix{
		{Clips: only(4)}, {Clips: []scene.ClipWeight{{Clip: walk, Weight: 0}}}, {Clips: []scene.ClipWeight{{Clip: walk,
			Weight: 2}, {Clip: run, Weight: -1}}},
		{Speed: math.NaN()}, {Layers: []scene.Layer{{Weight: 2}}}, {Layers: []scene.Layer{{Clip: 9}}},
		{Layers: []scene.Layer{{Mask: must(other.Mask("arm"))}}},
	} {
		if s.FadeTo(s.hero, mix, 1) == nil {
			t.Errorf("mix %d was taken", i)
		}
	}
	if _, err := s.model.Mask("Arm"); !strings.Contains(fmt.Sprint(err), `did you mean "arm"`) {
		t.Errorf("got %v", err)
	}
}

func TestABorrowedClipShowsAndHidesNodes(t *testing.T) {
	root := anim.Joint{Name: "cape", Parent: anim.NoParent}
	from := scene.ModelSpec{
		Nodes:    []scene.Node{{Joint: anim.Joint{Name: "other", Parent: anim.NoParent}}, {Joint: root}},
		Clips:    []anim.ClipSpec{{Duration: 2}},
		Switches: []scene.Switch{{Node: 1, Times: []float32{0, 1}, Hidden: []bool{false, true}}},
	}
	spec := scene.ModelSpec{
		Nodes: []scene.Node{{Joint: root, Meshes: []*scene.Mesh{scene.Plane(1, 1, scene.Matte(1, 1, 1))}}},
		Clips: []anim.ClipSpec{{Duration: 5}},
	}
	must(spec.Borrow(&from))
	var s scene.Scene
	must(s.AddActor(scene.Actor{Model: must(scene.NewModel(spec)), Animation: scene.Loop(1)}))
	for time, hidden := range map[float64]bool{0.5: false, 1.5: true} {
		if s.Advance(time); s.Bounds().Empty() != hidden {
			t.Errorf("at %v the bounds are %v", time, s.Bounds())
		}
	}
}

func TestRootMotionIsTheSameUnderNestedNodes(t *testing.T) {
	spec, tilt, turn := travelling(), mgl32.QuatRotate(0.4, vec3{1, 0, 0}), mgl32.QuatRotate(1, vec3{0, 1, 0})
	inner := len(spec.Nodes)
	spec.Nodes[0].Parent = inner
	spec.Nodes = append(spec.Nodes,
		scene.Node{Joint: anim.Joint{Parent: inner + 1, Rest: anim.Transform{Rotation: tilt, Scale: vec3{1, 1, 2}}}},
		scene.Node{Joint: anim.Joint{Parent: anim.NoParent, Rest: anim.Transform{Rotation: turn,
			Scale: vec3{1, 1, 1}}}})
	want := turn.Rotate(tilt.Rotate(vec3{0, 0, 2 * 1.5}))
	near(t, "the stride", wide(must(scene.NewModel(spec)).Clips()[walk].Travel), wide(want))
}
