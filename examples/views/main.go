//go:build cgo

// Command views shows a split screen, and a monitor in the scene that shows a third camera.
package main

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/examples/show"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// The sampler has the name of a view, so it holds that view's last picture.
const screenGLSL = `
uniform sampler2D overhead;

void setSurface(inout MaterialSurface s) {
    s.color = fromSRGB(texture(overhead, s.uv).rgb) / s.exposure;
    s.unlit = true;
}`

func main() {
	s := show.Field(mgl32.Vec3{1, 1.8, 6}, mgl32.Vec3{0, 1.3, 0})
	show.Must(s.AddCamera(scene.Camera{Transform: geom.LookAt(mgl32.Vec3{6, 3, 4}, mgl32.Vec3{0, 1, 0})}))
	show.Must(s.AddCamera(scene.Camera{Height: 5, Transform: geom.LookAt(mgl32.Vec3{0, 9, 2}, mgl32.Vec3{0, 0, 1})}))
	show.Must(s.Add(scene.Instance{
		Mesh: scene.Box(mgl32.Vec3{0.8, 0.8, 0.8}, scene.Matte(0.2, 0.4, 0.7)), Transform: geom.Translate(0, 0.4, 1),
	}))
	ball := show.Must(s.Add(scene.Instance{Mesh: scene.Sphere(0.35, 32, scene.Matte(0.8, 0.2, 0.1)), Movable: true}))

	screen := scene.Matte(0, 0, 0)
	screen.Shader = &scene.Shader{Name: "screen", GLSL: screenGLSL}
	show.Must(s.Add(scene.Instance{
		Mesh: scene.Box(mgl32.Vec3{3.4, 2, 0.1}, scene.Matte(0.02, 0.02, 0.02)), Transform: geom.Translate(0, 2, -2),
	}))
	show.Must(s.Add(scene.Instance{
		Mesh:      scene.Plane(3.2, 1.8, screen),
		Transform: geom.Translate(0, 2, -1.94).Mul(geom.Rotate(math.Pi/2, mgl32.Vec3{1, 0, 0})),
	}))

	show.Main(func(c *show.Canvas) {
		sin, cos := math.Sincos(c.Time)
		show.Must(0, s.Move(ball, geom.Translate(1.4*float32(sin), 0.35, 1-1.4*float32(cos))))
		show.Must(c.Renderer.Draw(context.Background(), s, render.Frame{
			Name: "overhead", Time: c.Time, Camera: 2, Width: 320, Height: 180, Quality: render.QualityLow,
		}))
		left, right := c.Bounds, c.Bounds
		left.Max.X, right.Min.X = c.Bounds.Dx()/2, c.Bounds.Dx()/2
		c.Draw(s, render.Frame{Name: "left", Camera: 0}, left)
		c.Draw(s, render.Frame{Name: "right", Camera: 1}, right)
	})
}
