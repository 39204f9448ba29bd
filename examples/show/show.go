//go:build cgo

// Package show is the main loop that the examples of effects share. It opens a window or, with -o FILE, writes one
// picture with no display.
package show

import (
	"bytes"
	"context"
	"flag"
	"image"
	"image/png"
	"log"
	"os"
	"runtime"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func init() { runtime.LockOSThread() }

// A Canvas is what an example draws on, in the current OpenGL context.
type Canvas struct {
	Renderer    *render.Renderer
	Framebuffer uint32          // it has no depth buffer
	Bounds      image.Rectangle // from the bottom left
	Time        float64
}

// Draw draws a frame at the canvas's time, into a part of it.
func (c *Canvas) Draw(s *scene.Scene, f render.Frame, part image.Rectangle) {
	f.Time, f.Width, f.Height = c.Time, max(part.Dx(), 1), max(part.Dy(), 1)
	Must(c.Renderer.Draw(context.Background(), s, f))
	Must(0, c.Renderer.Present(c.Framebuffer, part))
}

// Main calls draw for each frame, until Escape is pressed.
func Main(draw func(*Canvas)) {
	output := flag.String("o", "", "write one picture to this PNG `file`, and exit")
	flag.Parse()
	c := &Canvas{Bounds: image.Rect(0, 0, 800, 450), Time: 2}
	if *output != "" {
		c.write(*output, draw)
		return
	}
	Must(0, glfw.Init())
	defer glfw.Terminate()
	for hint, value := range map[glfw.Hint]int{
		glfw.ContextVersionMajor: 4, glfw.ContextVersionMinor: 1,
		glfw.OpenGLProfile: glfw.OpenGLCoreProfile, glfw.OpenGLForwardCompatible: glfw.True,
	} {
		glfw.WindowHint(hint, value)
	}
	window := Must(glfw.CreateWindow(c.Bounds.Dx(), c.Bounds.Dy(), "shadowpass example", nil, nil))
	window.MakeContextCurrent()
	window.SetInputMode(glfw.StickyKeysMode, glfw.True)
	c.Renderer = Must(render.New(render.Options{}))
	defer c.Renderer.Close()
	for !window.ShouldClose() && window.GetKey(glfw.KeyEscape) != glfw.Press {
		c.Time, c.Bounds.Max = glfw.GetTime(), image.Pt(window.GetFramebufferSize())
		draw(c)
		window.SwapBuffers()
		glfw.PollEvents()
	}
}

func (c *Canvas) write(path string, draw func(*Canvas)) {
	c.Renderer = Must(render.NewHeadless(render.Options{}))
	defer c.Renderer.Close()
	var colors uint32
	width, height, picture := int32(c.Bounds.Dx()), int32(c.Bounds.Dy()), image.NewRGBA(c.Bounds)
	gl.GenRenderbuffers(1, &colors)
	gl.BindRenderbuffer(gl.RENDERBUFFER, colors)
	gl.RenderbufferStorage(gl.RENDERBUFFER, gl.RGB8, width, height)
	var framebuffer uint32
	gl.GenFramebuffers(1, &framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, colors)
	c.Framebuffer = framebuffer
	draw(c)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	for y := range height {
		gl.ReadPixels(0, height-1-y, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(&picture.Pix[4*width*y]))
	}
	var file bytes.Buffer
	Must(0, png.Encode(&file, picture))
	Must(0, os.WriteFile(path, file.Bytes(), 0o666))
}

// Field returns a scene with a ground, a sun, and a camera that looks from one place at another.
func Field(eye, target mgl32.Vec3) *scene.Scene {
	s := &scene.Scene{Environment: scene.Daylight()}
	s.Environment.Ambient = 0.6
	Must(s.Add(scene.Instance{Mesh: scene.Plane(60, 60, scene.Matte(0.4, 0.37, 0.3))}))
	Must(s.AddLight(scene.Light{Intensity: 3, Transform: geom.LookAt(mgl32.Vec3{-3, 2.6, 1}, mgl32.Vec3{})}))
	Must(s.AddCamera(scene.Camera{Transform: geom.LookAt(eye, target)}))
	return s
}

// Must returns a value, or ends the program with an error.
func Must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
