//go:build cgo

// Command pass draws an outline round one object after another, and a box of debug lines round the next.
package main

import (
	_ "embed"
	"image/color"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/examples/show"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

//go:embed outline.glsl
var outlineGLSL string

func main() {
	s := show.Field(mgl32.Vec3{2, 3, 6}, mgl32.Vec3{0, 0.5, 0})
	ball := scene.Sphere(0.6, 48, scene.Matte(0.2, 0.4, 0.7))
	var balls [5]scene.Handle
	for i := range balls {
		balls[i] = show.Must(s.Add(scene.Instance{Mesh: ball, Transform: geom.Translate(1.3*float32(i-2), 0.6,
			float32(i%2))}))
	}
	chosen := []float32{0}
	outline := render.Pass{Name: "outline", Place: render.AfterToneMapping, Shader: &scene.Shader{
		Name: "outline.glsl", GLSL: outlineGLSL, Params: map[string][]float32{"chosen": chosen},
	}}
	var lines render.Lines
	var once sync.Once

	show.Main(func(c *show.Canvas) {
		once.Do(func() { show.Must(0, c.Renderer.SetPasses(outline)) })
		for id := range s.IDs(balls[int(c.Time)%len(balls)]) {
			chosen[0] = float32(id)
		}
		lines.Reset()
		for next := range s.SurfacesOf(balls[int(c.Time+1)%len(balls)]) {
			lines.AddBox(geom.Box{}.Padded(0.6), next.Transform, color.NRGBA{R: 255, G: 255, B: 255, A: 255})
		}
		c.Draw(s, render.Frame{Lines: &lines}, c.Bounds)
	})
}
