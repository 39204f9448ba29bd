//go:build cgo

// Command game is a figure with a lantern. It shows blended gaits, things on joints, ray casts and tints.
package main

import (
	"context"
	"fmt"
	"image"
	"log"
	"math"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

type vec3 = mgl32.Vec3

const walking, running = 1.4, 4.2 // metres a second

type game struct {
	scene.Scene
	model                *scene.Model
	hero, ground, marked scene.Handle
	camera               scene.Handle
	place                vec3
	heading, speed       float32
}

func (g *game) build() {
	g.Environment = scene.Environment{Zenith: vec3{0.03, 0.05, 0.14}, Horizon: vec3{0.1, 0.1, 0.18}, Ambient: 0.6}
	must(g.AddLight(scene.Light{Color: vec3{0.5, 0.7, 1}, Intensity: 0.4,
		Transform: geom.LookAt(vec3{-2, 3, -2}, vec3{})}))
	g.ground = must(g.Add(scene.Instance{Mesh: scene.Plane(200, 200, scene.Matte(0.4, 0.4, 0.35))}))
	crate := scene.Box(vec3{0.8, 1.2, 0.8}, scene.Matte(0.6, 0.4, 0.2))
	for i := range 100 {
		must(g.Add(scene.Instance{Mesh: crate, Transform: geom.Translate(float32(i%10*4-18), 0.6, float32(i/10*4-18))}))
	}
	g.camera, g.model = must(g.AddCamera(scene.Camera{})), must(newFigure())
	g.hero = must(g.AddActor(scene.Actor{Model: g.model}))
	hand, glass := geom.Translate(0.16, -0.72, 0), scene.Matte(0, 0, 0)
	glass.Emissive = vec3{4, 3, 1.2}
	for _, thing := range []scene.Handle{
		must(g.Add(scene.Instance{Mesh: scene.Sphere(0.09, 16, glass), Transform: hand, NoCast: true})),
		must(g.AddLight(scene.Light{Kind: scene.Point, Transform: hand, Color: vec3{1, 0.8, 0.5}, Intensity: 9})),
	} {
		must(0, g.Attach(thing, g.hero, must(g.model.Joint("left arm"))))
	}
}

func (g *game) steer(w *glfw.Window, seconds float32) {
	held := func(key glfw.Key) float32 { return float32(w.GetKey(key)) }
	wanted := held(glfw.KeyW) * (walking + held(glfw.KeyLeftShift)*(running-walking))
	g.speed += (wanted - g.speed) * min(6*seconds, 1)
	g.heading += 2.5 * (held(glfw.KeyA) - held(glfw.KeyD)) * seconds
	turn := geom.Rotate(g.heading, vec3{0, 1, 0})
	ahead := scene.Ray{
		Origin: g.place.Add(vec3{0, 0.5, 0}), Direction: turn.Axis(2), Far: 0.4 + g.speed*seconds,
		Ignore: func(h scene.Handle) bool { return h == g.hero },
	}
	if _, blocked := g.Cast(ahead); !blocked {
		g.place = g.place.Add(ahead.Direction.Mul(g.speed * seconds))
	}
	must(0, g.Move(g.hero, geom.Translate(g.place.Elem()).Mul(turn)))
	must(0, g.Move(g.camera, geom.LookAt(g.place.Add(vec3{0, 4, -6}), g.place.Add(vec3{0, 0.8, 0}))))

	idle, run := max(1-g.speed/walking, 0), max((g.speed-walking)/(running-walking), 0)
	must(0, g.FadeTo(g.hero, scene.Mix{Clips: []scene.ClipWeight{
		{Clip: must(g.model.Clip("idle")), Weight: idle},
		{Clip: must(g.model.Clip("walk")), Weight: max(1-idle-run, 0)},
		{Clip: must(g.model.Clip("run")), Weight: run},
	}}, 0.1))
}

func (g *game) click(w *glfw.Window, _ glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
	if action != glfw.Press {
		return
	}
	x, y := w.GetCursorPos()
	width, height := w.GetSize()
	_ = g.SetTint(g.marked, vec3{}) // at first there is none
	if hit, ok := g.Cast(g.Cameras()[0].Ray(x, y, float64(width), float64(height))); ok && hit.Handle != g.ground {
		g.marked = hit.Handle
		must(0, g.SetTint(g.marked, vec3{0.4, 4, 1}))
		fmt.Printf("marked at %.1f, from %.1f\n", hit.Point, g.place)
	}
}

func init() { runtime.LockOSThread() }

func main() {
	must(0, glfw.Init())
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ContextVersionMajor, 4)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	window := must(glfw.CreateWindow(640, 360, "lantern", nil, nil))
	window.MakeContextCurrent()
	window.SetInputMode(glfw.StickyKeysMode, glfw.True)
	r, g := must(render.New(render.Options{})), &game{}
	defer r.Close()
	g.build()
	window.SetMouseButtonCallback(g.click)
	fmt.Println("ready: W walks, Shift runs, A and D turn, and a click marks a thing")
	for !window.ShouldClose() && window.GetKey(glfw.KeyEscape) != glfw.Press {
		frame := render.Frame{Time: glfw.GetTime(), Quality: render.QualityMedium}
		frame.Width, frame.Height = window.GetFramebufferSize()
		g.steer(window, float32(math.Min(frame.Time-g.Time(), 0.25)))
		must(r.Draw(context.Background(), &g.Scene, frame))
		must(0, r.Present(0, image.Rect(0, 0, frame.Width, frame.Height)))
		window.SwapBuffers()
		glfw.PollEvents()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
