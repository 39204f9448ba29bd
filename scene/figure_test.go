package scene_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

type vec3 = mgl32.Vec3

func check(err error) { must(0, err) }

// The figure is a chain of joints, each a metre above the last, with a skinned box on each.
const figureJoints, hand = 4, 3

const idle, walk, run, wave = 0, 1, 2, 3

// A gait swings each joint about an axis of its own, and carries the first along Z at an uneven pace.
type gait struct{ seconds, swing, stride float64 }

func gaits() []gait { return []gait{{3, 0.1, 0}, {1, 0.5, 1.5}, {0.7, 0.9, 3}, {1.3, 0.7, 0}} }

// A local is a joint's transform, in float64.
type local struct {
	at   mgl64.Vec3
	turn mgl64.Quat
}

const keys = 48

func (g gait) key(joint int, key float64) local {
	phase, j := 2*math.Pi*key/keys, float64(joint)
	l := local{mgl64.Vec3{0, 1, 0}, mgl64.QuatRotate(g.swing*math.Sin(phase+j), mgl64.Vec3{1, j, g.swing}.Normalize())}
	if joint == 0 {
		l.at = mgl64.Vec3{0, 1 + 0.1*g.swing*math.Sin(phase), g.stride * (key/keys + 0.1*math.Sin(phase))}
	}
	return l
}

// at interpolates between the keys.
func (g gait) at(joint int, phase float64) local {
	key, share := math.Modf(phase * keys)
	a, b := g.key(joint, key), g.key(joint, key+1)
	return local{a.at.Add(b.at.Sub(a.at).Mul(share)), mgl64.QuatSlerp(a.turn, b.turn, share)}
}

func (a local) towards(b local, share float64) local {
	return local{a.at.Add(b.at.Sub(a.at).Mul(share)), a.turn.Scale(1 - share).Add(b.turn.Scale(share)).Normalize()}
}

// tip returns the point a metre along X from the hand.
func tip(pose func(joint int) local) mgl64.Vec3 {
	p := mgl64.Vec3{1, 0, 0}
	for joint := hand; joint >= 0; joint-- {
		p = pose(joint).turn.Rotate(p).Add(pose(joint).at)
	}
	return p
}

func figure() scene.ModelSpec {
	var spec scene.ModelSpec
	skin := &scene.Skin{}
	for joint, name := range [figureJoints]string{"hips", "chest", "arm", "hand"} {
		box := scene.Box(vec3{0.4, 0.8, 0.4}, scene.Matte(1, 1, 1))
		box.Influences = [][]scene.Influence{make([]scene.Influence, len(box.Positions))}
		for v := range box.Positions {
			box.Influences[0][v] = scene.Influence{Joints: [4]uint16{uint16(joint)}, Weights: [4]float32{1}}
		}
		skin.Joints, skin.InverseBind = append(skin.Joints, joint), append(skin.InverseBind, geom.Identity())
		spec.Nodes = append(spec.Nodes, scene.Node{
			Joint: anim.Joint{Name: name, Parent: joint - 1, Rest: anim.At(0, 1, 0)}, Skin: skin,
			Meshes: []*scene.Mesh{box},
		})
	}
	for i, g := range gaits() {
		clip := anim.ClipSpec{Name: [...]string{"idle", "walk", "run", "wave"}[i]}
		for joint := range figureJoints {
			at, turn := anim.Track{Joint: joint}, anim.Track{Joint: joint, Channel: anim.Rotation}
			for key := range keys + 1 {
				l := g.key(joint, float64(key))
				at.Times = append(at.Times, float32(g.seconds*float64(key)/keys))
				at.Values = append(at.Values, float32(l.at[0]), float32(l.at[1]), float32(l.at[2]))
				turn.Values = append(turn.Values, float32(l.turn.X()), float32(l.turn.Y()), float32(l.turn.Z()),
					float32(l.turn.W))
			}
			turn.Times = at.Times
			clip.Tracks = append(clip.Tracks, at, turn)
		}
		spec.Clips = append(spec.Clips, clip)
	}
	return spec
}

// A stage has one figure.
type stage struct {
	*scene.Scene
	model *scene.Model
	hero  scene.Handle
}

func newStage(spec scene.ModelSpec, a scene.Actor) stage {
	s := stage{Scene: &scene.Scene{}, model: must(scene.NewModel(spec))}
	a.Model = s.model
	s.hero = must(s.AddActor(a))
	s.Advance(0)
	return s
}

func travelling() scene.ModelSpec {
	spec := figure()
	spec.RootMotion = true
	return spec
}

func (s stage) tipAt(time float64) mgl64.Vec3 {
	s.Advance(time)
	return wide(must(s.Joint(s.hero, hand)).Point(vec3{1, 0, 0}))
}

func wide(v vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func near(t *testing.T, what string, got, want mgl64.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() < 1.5e-3) { // clips are stored to within that, on a figure of this height
		t.Fatalf("%s: got %.4f, want %.4f", what, got, want)
	}
}

// holdsItsSurfaces checks the scene's bounds, which are what the culler goes by.
func (s stage) holdsItsSurfaces(t *testing.T) {
	t.Helper()
	bounds := s.Bounds()
	for in := range s.Surfaces() {
		if box := in.Bounds(); !bounds.Contains(&box) {
			t.Fatalf("at %v s, %v is outside %v", s.Time(), box, bounds)
		}
	}
}

func frac(x float64) float64 { return x - math.Floor(x) }

func only(clip int) []scene.ClipWeight { return []scene.ClipWeight{{Clip: clip, Weight: 1}} }
