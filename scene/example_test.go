package scene_test

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// The figure walks, and only its arm waves.
func ExampleLayer() {
	var s scene.Scene
	model := must(scene.NewModel(figure()))
	hero := must(s.AddActor(scene.Actor{Model: model, Animation: scene.Loop(must(model.Clip("walk")))}))
	at := func(joint string) geom.Affine { return must(s.Joint(hero, must(model.Joint(joint)))) }
	s.Advance(0.3)
	chest, arm := at("chest"), at("arm")
	wave := scene.Layer{Clip: must(model.Clip("wave")), Weight: 1, Mask: must(model.Mask("arm"))}
	check(s.FadeTo(hero, scene.Mix{Layers: []scene.Layer{wave}}, 0))
	fmt.Println(at("chest").Mat4().ApproxEqualThreshold(chest.Mat4(), 1e-3), at("arm") == arm)
	// Output: true false
}

func ExampleJointMask() {
	model := must(scene.NewModel(figure()))
	upperBody, err := model.Mask("chest") // and all that hangs on it; keep it for each frame's Layer
	fmt.Println(upperBody != nil, err)
	_, err = model.Mask("chets")
	fmt.Println(err)
	// Output:
	// true <nil>
	// there is no joint "chets"; did you mean "chest"?
}

// Three parts of a walk to one of a run.
func ExampleClipWeight() {
	var s scene.Scene
	model := must(scene.NewModel(figure()))
	hero := must(s.AddActor(scene.Actor{Model: model}))
	walk := scene.ClipWeight{Clip: must(model.Clip("walk")), Weight: 3}
	run := scene.ClipWeight{Clip: must(model.Clip("run")), Weight: 1}
	fmt.Println(s.FadeTo(hero, scene.Mix{Clips: []scene.ClipWeight{walk, run}}, 0.2))
	// Output: <nil>
}

// The figure is lifted clear of the ground, whatever its clips say.
func ExamplePose() {
	var s scene.Scene
	model := must(scene.NewModel(figure()))
	hero, hips := must(s.AddActor(scene.Actor{Model: model})), must(model.Joint("hips"))
	check(s.Adjust(hero, func(t float64, pose scene.Pose) {
		local, _ := pose.Local(hips)
		local.Translation = mgl32.Vec3{0, float32(t), 0}
		pose.SetLocal(hips, local)
	}))
	s.Advance(3)
	fmt.Println(must(s.Joint(hero, hips)).Position())
	// Output: [0 3 0]
}

// A ray that starts inside the player passes through it.
func ExampleRay() {
	var s scene.Scene
	player := must(s.Add(scene.Instance{Mesh: cube()}))
	must(s.Add(scene.Instance{Mesh: cube(), Transform: geom.Translate(9, 0, 0)}))
	hit, ok := s.Cast(scene.Ray{Direction: mgl32.Vec3{1, 0, 0},
		Ignore: func(h scene.Handle) bool { return h == player }})
	fmt.Println(ok, hit.Distance)
	// Output: true 8
}

// Varnish over red paint.
func ExampleMaterial() {
	paint := scene.Matte(0.8, 0.1, 0.1)
	paint.Clearcoat = 1
	fmt.Println(paint.IOR, paint.NeverCasts())
	paint.Transmission = 1 // now it is glass
	fmt.Println(paint.NeverCasts())
	// Output:
	// 1.5 false
	// true
}

// A sky with one very bright pixel, half way up, has a sun there.
func ExamplePanorama() {
	picture := linear.New(128, 64)
	for i := range picture.Pix {
		picture.Pix[i] = mgl32.Vec3{0.3, 0.4, 0.6}
	}
	picture.Row(16)[64] = mgl32.Vec3{3000, 3000, 3000}
	s := scene.Scene{Environment: scene.Environment{Panorama: must(scene.NewPanorama(picture)), Ambient: 1}}
	if sun, ok := s.SkySun(); ok {
		must(s.AddLight(sun))
		fmt.Printf("%.0f° high\n", math.Asin(float64(-sun.Direction()[1]))*180/math.Pi)
	}
	// Output: 44° high
}

// A clip hides a node in its second half.
func ExampleSwitch() {
	spec := scene.ModelSpec{
		Nodes:    []scene.Node{{Joint: anim.Joint{Parent: anim.NoParent}, Meshes: []*scene.Mesh{cube()}}},
		Clips:    []anim.ClipSpec{{Name: "blink"}},
		Switches: []scene.Switch{{Times: []float32{0, 1, 2}, Hidden: []bool{false, true, false}}},
	}
	var s scene.Scene
	must(s.AddActor(scene.Actor{Model: must(scene.NewModel(spec)), Animation: scene.Loop(0)}))
	for _, t := range []float64{0.5, 1.5} {
		s.Advance(t)
		_, hit := s.Cast(scene.Ray{Direction: mgl32.Vec3{1, 0, 0}})
		fmt.Println(t, hit)
	}
	// Output:
	// 0.5 true
	// 1.5 false
}

func ExampleScene_PinLight() {
	var s scene.Scene
	must(s.AddLight(scene.Light{Kind: scene.Point, Motion: func(t float64) geom.Affine {
		return geom.Translate(float32(t), 0, 0)
	}}))
	for _, pin := range []*geom.Affine{new(geom.Translate(0, 5, 0)), nil} {
		check(s.PinLight(0, pin))
		s.Advance(2)
		fmt.Println(s.Lights()[0].Transform.Position())
	}
	fmt.Println(s.PinLight(1, nil))
	// Output:
	// [0 5 0]
	// [2 0 0]
	// the scene has 1 lights, and none is number 1
}
