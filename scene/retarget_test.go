package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/scene"
)

// A build is one way of rigging the same body.
type build struct {
	armature anim.Transform
	units    float32 // to a metre, under the armature
	size     float32
	rolls    *rand.Rand // if set, each joint's axes are turned at random
	helpers  bool       // each joint's place and rest rotation are in a node above it
	droop    float32    // how far its arms hang below a T, in radians
}

func bodyNames() []string {
	return strings.Fields("hips chest head arm.l forearm.l hand.l arm.r forearm.r hand.r " +
		"thigh.l shin.l foot.l thigh.r shin.r foot.r")
}

func (b build) spec() (spec scene.ModelSpec) {
	parents := []int{-1, 0, 1, 1, 3, 4, 1, 6, 7, 0, 9, 10, 0, 12, 13}
	arm := vec3{0.3 * float32(math.Cos(float64(b.droop))), -0.3 * float32(math.Sin(float64(b.droop))), 0}
	other := vec3{-arm[0], arm[1], 0}
	bones := []vec3{
		{0, 1, 0}, {0, 0.4, 0}, {0, 0.3, 0}, {0.2, 0.1, 0}, arm, arm, {-0.2, 0.1, 0}, other, other,
		{0.1, -0.05, 0}, {0, -0.45, 0}, {0, -0.45, 0}, {-0.1, -0.05, 0}, {0, -0.45, 0}, {0, -0.45, 0},
	}
	spec.Nodes = []scene.Node{{Joint: anim.Joint{Name: "Armature", Parent: anim.NoParent, Rest: b.armature}}}
	nodes, rotations := []int{0}, []mgl32.Quat{b.armature.Rotation}
	for i, name := range bodyNames() {
		own, above := mgl32.QuatIdent(), rotations[parents[i]+1].Conjugate()
		if b.rolls != nil {
			own = mgl32.Vec4{b.rolls.Float32() - 0.5, b.rolls.Float32() - 0.5, b.rolls.Float32() - 0.5,
				0.2}.Quat().Normalize()
		}
		joint := anim.Joint{Name: name, Parent: nodes[parents[i]+1],
			Rest: anim.At(above.Rotate(bones[i]).Mul(b.units * b.size).Elem())}
		joint.Rest.Rotation = above.Mul(own)
		if b.helpers {
			spec.Nodes = append(spec.Nodes, scene.Node{Joint: joint})
			spec.Nodes[len(spec.Nodes)-1].Name += "_pivot"
			joint.Parent, joint.Rest = len(spec.Nodes)-1, anim.At(0, 0, 0)
		}
		nodes, rotations, spec.Nodes = append(nodes, len(spec.Nodes)), append(rotations, own),
			append(spec.Nodes, scene.Node{Joint: joint})
	}
	return spec
}

func jointsAt(spec scene.ModelSpec, time float64) (places []mgl64.Vec3) {
	var s scene.Scene
	m := must(scene.NewModel(spec))
	h := must(s.AddActor(scene.Actor{Model: m, Animation: scene.Loop(0)}))
	s.Advance(time)
	for _, name := range bodyNames() {
		places = append(places, wide(must(s.Joint(h, must(m.Joint(name)))).Position()))
	}
	return places
}

func TestABorrowedClipPutsEveryJointWhereItsTwinIs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	metres := anim.At(0, 0, 0)
	imported := anim.Transform{Rotation: mgl32.QuatRotate(math.Pi/2, vec3{1, 0, 0}), Scale: vec3{0.01, 0.01, 0.01}}
	builds := []build{
		{armature: metres, units: 1, size: 1},
		{armature: imported, units: 100, size: 1.5, helpers: true},
		{armature: imported, units: 100, size: 0.5, rolls: r, droop: 0.7},
		{armature: metres, units: 1, size: 2, rolls: r, helpers: true, droop: 0.3},
	}
	for i, first := range builds {
		from := first.spec()
		clip := anim.ClipSpec{}
		for j, n := range from.Nodes[1:] {
			turned := n.Rest.Rotation.Mul(mgl32.QuatRotate(r.Float32(), vec3{r.Float32(), r.Float32(),
				0.3}.Normalize()))
			if strings.HasSuffix(n.Name, "_pivot") && j%3 > 0 {
				continue
			}
			clip.Tracks = append(clip.Tracks, anim.Track{
				Joint: j + 1, Channel: anim.Rotation, Times: []float32{0, 0.5, 1},
				Values: slices.Concat(n.Rest.Rotation.V[:], []float32{n.Rest.Rotation.W}, turned.V[:],
					[]float32{turned.W, 0, 0, 0, 1}),
			})
		}
		start := from.Nodes[1].Rest.Translation
		end := start.Add(vec3{0.2, -0.1, 0.7}.Mul(first.units))
		clip.Tracks = append(clip.Tracks, anim.Track{Joint: 1, Times: []float32{0, 1}, Values: slices.Concat(start[:],
			end[:])})
		from.Clips = []anim.ClipSpec{clip}
		want := jointsAt(from, 0.5)
		for k, second := range builds {
			spec := second.spec()
			for n := range spec.Nodes {
				spec.Nodes[n].Name = strings.Replace(spec.Nodes[n].Name, "_pivot", "_other", 1)
			}
			must(spec.Borrow(&from))
			for j, got := range jointsAt(spec, 0.5) {
				near(t, fmt.Sprint(i, " on ", k, ": ", bodyNames()[j]), got,
					want[j].Mul(float64(second.size/first.size)))
			}
		}
	}
}

func TestABorrowedClipMatchesBetweenItsKeys(t *testing.T) {
	a, b, in, out := []float32{0.1, 0.2, 0}, []float32{0, -0.3, 1}, []float32{1, 2, 3}, []float32{-2, 1, 0.5}
	for name, c := range map[string]struct {
		interpolation anim.Interpolation
		values        []float32
		nodes         []int // the pivot of the hips, or the hips, or both
	}{
		"a cubic spline":    {anim.CubicSpline, slices.Concat(in, a, out, in, b, out), []int{2}},
		"a step":            {anim.Step, slices.Concat(a, b), []int{2}},
		"two steps":         {anim.Step, slices.Concat(a, b), []int{1, 2}},
		"two linear tracks": {anim.Linear, slices.Concat(a, b), []int{1, 2}},
	} {
		from := build{armature: anim.At(0, 0, 0), units: 1, size: 1, helpers: true}.spec()
		from.Clips = []anim.ClipSpec{{Duration: 1}}
		for _, node := range c.nodes {
			from.Clips[0].Tracks = append(from.Clips[0].Tracks, anim.Track{
				Joint: node, Interpolation: c.interpolation, Times: []float32{0, 0.4 * float32(node)}, Values: c.values,
			})
		}
		spec := build{armature: anim.At(0, 0, 0), units: 1, size: 2}.spec() // keys get an offset, but tangents none
		must(spec.Borrow(&from))
		for _, time := range []float64{0.1, 0.39, 0.6, 0.9} {
			near(t, fmt.Sprint(name, " at ", time), jointsAt(spec, time)[0], jointsAt(from, time)[0].Mul(2))
		}
	}
}

func TestABorrowedScaleStretchesTheSameWayWhateverTheAxes(t *testing.T) {
	body, head := build{armature: anim.At(0, 0, 0), units: 1, size: 1}, 1+slices.Index(bodyNames(), "head")
	from, spec := body.spec(), body.spec()
	from.Nodes[head].Rest.Scale = vec3{2, 2, 2}
	from.Clips = []anim.ClipSpec{{Tracks: []anim.Track{
		{Joint: head, Channel: anim.Scale, Times: []float32{0, 1}, Values: []float32{2, 2, 2, 6, 10, 14}},
	}}}
	axes := mgl32.QuatRotate(2*math.Pi/3, vec3{1, 1, 1}.Normalize()) // X to Y, Y to Z and Z to X
	spec.Nodes[head].Rest.Rotation, spec.Nodes[head].Rest.Scale = axes, vec3{0.5, 0.5, 0.5}
	must(spec.Borrow(&from))
	s := newStage(spec, scene.Actor{Animation: scene.Loop(0)})
	s.Advance(0.5)
	diagonal := axes.Conjugate().Rotate(vec3{2, 2, 2}) // at rest it is {1, 1, 1} in the model
	near(t, "a diagonal of the head", wide(must(s.Joint(s.hero, head)).Vector(diagonal)), mgl64.Vec3{2, 3, 4})
}

func TestAClipWhoseRestPoseIsInMidStrideKeepsTheFeetOnTheGround(t *testing.T) {
	body := build{armature: anim.At(0, 0, 0), units: 1, size: 1}
	for _, lifted := range []string{"thigh.l", "thigh.r"} {
		from, thigh := body.spec(), 1+slices.Index(bodyNames(), lifted)
		from.Nodes[thigh].Rest.Rotation = mgl32.QuatRotate(0.6, vec3{1, 0, 0})
		from.Clips = []anim.ClipSpec{{Tracks: []anim.Track{
			{Joint: 1, Times: []float32{0, 1}, Values: []float32{0, 1, 0, 0, 1, 1}},
			{Joint: thigh, Channel: anim.Rotation, Times: []float32{0}, Values: []float32{0, 0, 0, 1}},
		}}}
		spec := body.spec()
		must(spec.Borrow(&from))
		near(t, "the hips, with "+lifted+" lifted", jointsAt(spec, 0)[0], mgl64.Vec3{0, 1, 0})
	}
}

func TestRootMotionTurnsAndClimbsAndLeavesTheSway(t *testing.T) {
	place, tilt := vec3{3, 0.5, -2}, mgl32.QuatRotate(1, vec3{1, 0, 0})
	for name, armature := range map[string]anim.Transform{
		"plain":    anim.At(0, 0, 0),
		"placed":   {Translation: place, Rotation: tilt, Scale: vec3{0.01, 0.01, 0.01}},
		"mirrored": {Translation: place, Rotation: tilt, Scale: vec3{-1, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) { climbAHelix(t, armature) })
	}
}

func climbAHelix(t *testing.T, armature anim.Transform) {
	t.Helper()
	const radius, turn, rise, bob = 2.0, 1.2, 0.4, 0.05
	onHelix := func(time float64) mgl64.Vec3 {
		return mgl64.Vec3{radius * (1 - math.Cos(turn*time)), rise * time, radius * math.Sin(turn*time)}
	}
	hipsAt := func(time float64) mgl64.Vec3 {
		return onHelix(time).Add(mgl64.Vec3{1: 1 + bob*math.Sin(2*math.Pi*time)})
	}
	spec := build{armature: armature, units: 1 / armature.Scale[1], size: 1}.spec()
	fromModel := armature.Matrix().Mat4().Inv()
	up := fromModel.Col(1).Vec3().Mul(fromModel.Det()).Normalize() // a mirror reverses the sense of a turn
	position, rotation := anim.Track{Joint: 1}, anim.Track{Joint: 1, Channel: anim.Rotation}
	for k := range 65 {
		time := float64(k) / 64
		hips, q := hipsAt(time), mgl32.QuatRotate(float32(turn*time), up)
		at := mgl32.TransformCoordinate(vec3{float32(hips[0]), float32(hips[1]), float32(hips[2])}, fromModel)
		position.Times, position.Values = append(position.Times, float32(time)), append(position.Values, at[:]...)
		rotation.Times, rotation.Values = position.Times, append(rotation.Values, q.V[0], q.V[1], q.V[2], q.W)
	}
	spec.Clips, spec.RootMotion = []anim.ClipSpec{{Tracks: []anim.Track{position, rotation}}}, true
	near(t, "on the spot", jointsAt(spec, 7.25)[0], mgl64.Vec3{1: 1 + bob})
	var s scene.Scene
	m := must(scene.NewModel(spec))
	for name, animation := range map[string]scene.Animation{
		"a loop": scene.Loop(0), "a mix": scene.Loop(0), "a schedule": {Cues: []scene.Cue{{}, {At: 2, Fade: 0.3}},
			Period: 3},
	} {
		s.Advance(0)
		h := must(s.AddActor(scene.Actor{Model: m, Animation: animation, Travels: true}))
		if name == "a mix" {
			check(s.FadeTo(h, scene.Mix{Clips: only(0)}, 0.5))
		}
		s.Advance(20.25)
		near(t, name, wide(must(s.Joint(h, 1)).Position()), hipsAt(20.25))
		if got := must(s.Turn(h)); math.Abs(got-20.25*turn) > 1e-3 {
			t.Errorf("%s has turned by %v", name, got)
		}
	}
}
