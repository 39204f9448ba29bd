//go:build cgo

package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// newFigure builds a figure of boxes that faces +Z, with the clips idle, walk and run.
func newFigure() (*scene.Model, error) {
	var spec scene.ModelSpec
	coat, skin := scene.Matte(0.1, 0.3, 0.7), scene.Matte(0.8, 0.5, 0.35)
	limb := func(name string, parent int, at anim.Transform, size mgl32.Vec3, m *scene.Material) {
		spec.Nodes = append(spec.Nodes, scene.Node{
			Joint:  anim.Joint{Name: name, Parent: parent, Rest: at},
			Meshes: []*scene.Mesh{scene.Box(size, m)}, Copies: []geom.Affine{geom.Translate(0, -size[1]/2, 0)},
		})
	}
	limb("body", anim.NoParent, anim.At(0, 1.45, 0), mgl32.Vec3{0.42, 0.65, 0.24}, coat)
	limb("left leg", 0, anim.At(0.12, -0.65, 0), mgl32.Vec3{0.16, 0.8, 0.16}, coat)
	limb("right leg", 0, anim.At(-0.12, -0.65, 0), mgl32.Vec3{0.16, 0.8, 0.16}, coat)
	limb("right arm", 0, anim.At(-0.28, 0, 0), mgl32.Vec3{0.11, 0.6, 0.11}, skin)
	limb("left arm", 0, anim.At(0.28, 0, 0), mgl32.Vec3{0.11, 0.6, 0.11}, skin)
	limb("head", 0, anim.At(0, 0.3, 0), mgl32.Vec3{0.24, 0.27, 0.24}, skin)
	gait := func(name string, seconds float32, swing float64) {
		clip := anim.ClipSpec{Name: name}
		for joint := 1; joint <= 4; joint++ {
			t := anim.Track{Joint: joint, Channel: anim.Rotation}
			for key := range 17 {
				sin, cos := math.Sincos(swing / 2 * math.Sin(math.Pi*(float64(key)/8+float64(joint))))
				t.Times = append(t.Times, seconds*float32(key)/16)
				t.Values = append(t.Values, float32(sin), 0, 0, float32(cos))
			}
			clip.Tracks = append(clip.Tracks, t)
		}
		spec.Clips = append(spec.Clips, clip)
	}
	gait("idle", 2, 0.03)
	gait("walk", 1, 0.45)
	gait("run", 0.65, 0.9)
	return scene.NewModel(spec)
}
