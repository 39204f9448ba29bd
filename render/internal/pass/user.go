//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// A Place marks where users' passes go in the list. It draws nothing.
type Place uint8

// The places, as render.Place has them.
const (
	AfterTransparent Place = iota
	AfterOpaque
	AfterToneMapping
)

// Declare asks for nothing, so it never runs.
func (Place) Declare(*Frame) Declaration { return Declaration{} }

// Draw does nothing.
func (Place) Draw(*Frame) error { return nil }

// A User is a user's pass: a shader over every pixel, or a function.
type User struct {
	Name   string
	Place  Place
	Reads  Resource // of Color and GBuffer
	Shader *scene.Shader
	// Call is given the textures of the colour and of the G-buffer, with the target bound.
	Call func(f *Frame, color uint32, gBuffer [3]uint32) error
}

// Declare implements Pass.
func (p *User) Declare(f *Frame) Declaration {
	if p.Place == AfterToneMapping {
		return Declaration{Name: p.Name, Reads: p.Reads &^ Color, Writes: onlyIf(f.Colored, Picture)}
	}
	return Declaration{Name: p.Name, Reads: p.Reads, Writes: onlyIf(f.Colored, Color), Blends: true}
}

// Draw implements Pass.
func (p *User) Draw(f *Frame) error {
	t := f.Target
	if p.Place == AfterToneMapping {
		t.bindFinished(f, p.Reads&Color != 0)
	}
	if p.Shader == nil {
		var color uint32
		var gBuffer [3]uint32
		if p.Reads&Color != 0 {
			color = t.averaged.texture
		}
		if p.Reads&GBuffer != 0 {
			gBuffer = f.gBuffer.textures
		}
		return p.Call(f, color, gBuffer)
	}
	used := f.Use(program.Variant{Files: program.Screen("custom_pass"), Style: program.Style{User: p.Shader.Code()}})
	if used == nil {
		return nil
	}
	f.UseShader(p.Shader)
	gl.Uniform2f(used.Uniform("uSize"), float32(t.width), float32(t.height))
	gl.Disable(gl.DEPTH_TEST)
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	f.DrawFullScreen()
	gl.Disable(gl.BLEND)
	return nil
}

// gBuffer draws each pixel's depth, normal and id. Only users' passes read those.
type gBuffer struct{ framebuffer }

func (*gBuffer) Declare(*Frame) Declaration { return Declaration{Name: "gbuffer", Writes: GBuffer} }

func (p *gBuffer) Draw(f *Frame) error {
	if err := p.bind(f.Target.wanted.Width, f.Target.wanted.Height, true, gl.R32F, gl.RGBA16F, gl.R32F); err != nil {
		return err
	}
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.DepthFunc(gl.LEQUAL)
	f.Issue(f.calls.gBuffer)
	for i, name := range [...]string{"uGBufferDepth", "uGBufferNormal", "uGBufferID"} {
		f.Bind(name, p.textures[i])
	}
	return nil
}
