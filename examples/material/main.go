//go:build cgo

// Command material shows grass in the wind and a dissolving statue, with their shadows.
package main

import (
	_ "embed"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/examples/show"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

var (
	//go:embed grass.glsl
	grassGLSL string
	//go:embed dissolve.glsl
	dissolveGLSL string
)

func main() {
	s := show.Field(mgl32.Vec3{1, 2.4, 5}, mgl32.Vec3{0.4, 0.7, 0})

	green := scene.Matte(0.2, 0.45, 0.08)
	green.Shader = &scene.Shader{Name: "grass.glsl", GLSL: grassGLSL, Displacement: 0.3, Animated: true}
	blade := scene.Lathe([]mgl32.Vec2{{0.02, 0}, {0.018, 0.3}, {0.012, 0.6}, {0.006, 0.85}, {0, 1}}, 3, green)
	for i := range 500 { // in a sunflower's spiral
		place := geom.Rotate(2.4*float32(i), mgl32.Vec3{0, 1, 0}).Mul(geom.Translate(float32(math.Sqrt(float64(i)))/22,
			0, 0))
		place = geom.Translate(-1.9, 0, 0.6).Mul(place).Mul(geom.Scale(1, 0.5+float32(i%7)/16, 1))
		show.Must(s.Add(scene.Instance{Mesh: blade, Transform: place}))
	}

	amount := []float32{0}
	marble := scene.Matte(0.8, 0.78, 0.72)
	marble.DoubleSided = true
	marble.Shader = &scene.Shader{Name: "dissolve.glsl", GLSL: dissolveGLSL,
		Params: map[string][]float32{"amount": amount}}
	statue := scene.Lathe([]mgl32.Vec2{
		{0.6, 0}, {0.6, 0.2}, {0.4, 0.3}, {0.25, 0.9}, {0.2, 1.3}, {0.4, 1.4}, {0.2, 1.5}, {0.33, 1.7}, {0.33, 1.9},
		{0.2, 2.07}, {0, 2.12},
	}, 48, marble)
	show.Must(s.Add(scene.Instance{Mesh: statue, Transform: geom.Translate(0.6, 0, 0), Movable: true}))

	show.Main(func(c *show.Canvas) {
		amount[0] = float32(0.45 - 0.4*math.Cos(c.Time*0.7))
		c.Draw(s, render.Frame{}, c.Bounds)
	})
}
