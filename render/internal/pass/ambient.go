//go:build cgo

package pass

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// Ambient finds ambient shadows. It draws the opaque surfaces into a small relief of its own, searches that for
// what blocks the sky, and smooths the result. horizon.frag.glsl has the method.
type Ambient struct {
	width, height  int32
	relief         uint32 // a framebuffer, with the next three
	depths, facing uint32
	depthTest      uint32
	stages         [2]struct{ framebuffer, texture uint32 }
}

// Draw takes calls of the pass submit.Relief, and the relief's size. It leaves the result bound for the colour pass.
func (p *Ambient) Draw(s *submit.Submitter, calls []submit.Call, width, height int) error {
	if p.relief == 0 || p.width != int32(width) || p.height != int32(height) {
		p.Free()
		p.width, p.height = int32(width), int32(height)
		if err := p.allocate(); err != nil {
			p.Free()
			return fmt.Errorf("allocating ambient shadows: %w", err)
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.relief)
	gl.Viewport(0, 0, p.width, p.height)
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL)
	s.Issue(calls)

	gl.Disable(gl.DEPTH_TEST)
	gpu.BindTable(glstate.ReliefUnit, p.depths)
	gpu.BindTable(glstate.FacingUnit, p.facing)
	for i, files := range [...]program.Files{program.Girth, program.Horizon, program.Smooth, program.Smooth} {
		gl.BindFramebuffer(gl.FRAMEBUFFER, p.stages[i%2].framebuffer)
		gpu.BindTable(glstate.OpennessUnit, p.stages[1-i%2].texture)
		if used := s.Use(program.Variant{Files: files}); used != nil {
			gl.Uniform4f(used.Tile, float32(i%2), float32(1-i%2), 0, 0)
			s.DrawFullScreen()
		}
	}
	gpu.BindTable(glstate.OpennessUnit, p.stages[1].texture)
	return s.Err()
}

func (p *Ambient) allocate() error {
	attach := func(attachment uint32, format int32) uint32 {
		texture := gpu.NewTable(glstate.ReliefUnit)
		gl.TexImage2D(gpu.TableTarget, 0, format, p.width, p.height, 0, gl.RGBA, gl.FLOAT, nil)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, gpu.TableTarget, texture, 0)
		return texture
	}
	for i := range p.stages {
		p.stages[i].framebuffer = gpu.NewFramebuffer()
		p.stages[i].texture = attach(gl.COLOR_ATTACHMENT0, gl.RG32F)
	}
	p.relief = gpu.NewFramebuffer()
	p.depths, p.facing = attach(gl.COLOR_ATTACHMENT0, gl.R32F), attach(gl.COLOR_ATTACHMENT1, gl.RGBA8)
	p.depthTest = gpu.AttachRenderbuffer(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, p.width, p.height, 0)
	gl.DrawBuffers(2, &[]uint32{gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1}[0])
	return gpu.CheckFramebuffer()
}

// Free deletes its targets.
func (p *Ambient) Free() {
	for i := range p.stages {
		gpu.Free(gl.DeleteFramebuffers, &p.stages[i].framebuffer)
		gpu.Free(gl.DeleteTextures, &p.stages[i].texture)
	}
	gpu.Free(gl.DeleteFramebuffers, &p.relief)
	gpu.Free(gl.DeleteTextures, &p.depths)
	gpu.Free(gl.DeleteTextures, &p.facing)
	gpu.Free(gl.DeleteRenderbuffers, &p.depthTest)
}
