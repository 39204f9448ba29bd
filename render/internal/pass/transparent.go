//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// transparent adds glass and blended surfaces, from back to front. Where the order of whole objects may be wrong for
// some pixels, it first peels off the farthest few layers and draws each by itself. A view of numbers draws them as if
// they were opaque.
type transparent struct {
	peels    [2]surface
	glass    surface
	backdrop surface
	shape    Shape
	block    []mgl32.Vec4 // as peel.frag.glsl has it
	buffer   uint32
}

func (*transparent) Declare(f *Frame) Declaration {
	return Declaration{
		Name: "blended", Reads: onlyIf(submit.Needs(f.calls.blended, program.Refracts), Color|Depth),
		Writes: onlyIf(f.Atlas == 0, Color),
		Blends: f.Store.Has(program.SeeThrough), // by the whole scene, so that the format stays as the camera moves
	}
}

func (p *transparent) Draw(f *Frame) error {
	if f.Style().View != program.ColorView || len(f.calls.blended) == 0 {
		f.Issue(f.calls.blended)
		return nil
	}
	t, refracts := f.Target, submit.Needs(f.calls.blended, program.Refracts)
	if p.shape != t.shape {
		p.free()
		p.shape = t.shape
	}
	f.layDepths(f.calls.dense)
	if refracts {
		p.findGlass(f)
	}
	if f.layers == 0 {
		f.layDepths(f.calls.glass)
		p.blend(f, gl.LEQUAL, refracts, false)
		return nil
	}
	for i := range p.peels {
		p.peels[i].makeDepths(t, t.kind())
	}
	t.blit(p.peels[0].framebuffer, gl.DEPTH_BUFFER_BIT)
	for layer := range f.layers {
		p.peel(f, layer)
		p.blend(f, gl.EQUAL, refracts, layer > 0)
	}
	p.blend(f, gl.LESS, refracts, true)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, t.depths)
	return gpu.CheckFramebuffer()
}

// peel leaves the target with the depths of the farthest layer that is in front of the last.
func (p *transparent) peel(f *Frame, layer int) {
	const mostSamples = 64
	t := f.Target
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, t.kind(), p.peels[1-layer%2].texture, 0)
	if p.block == nil {
		p.block = make([]mgl32.Vec4, 1+mostSamples)
		for i := 0; i < min(t.shape.Samples, mostSamples) && t.shape.Samples > 1; i++ {
			gl.GetMultisamplefv(gl.SAMPLE_POSITION, uint32(i), &p.block[1+i][0])
			p.block[1+i] = p.block[1+i].Sub(mgl32.Vec4{0.5, 0.5})
		}
	}
	p.block[0][0] = 2*pbr.Flag(layer == 0) - 1
	sendPassBlock(&p.buffer, p.block)
	gl.ActiveTexture(gl.TEXTURE0 + f.Unit("uLastLayer"))
	gl.BindTexture(t.kind(), p.peels[layer%2].texture)
	gl.DepthMask(true)
	gl.ClearDepth(0)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	gl.ClearDepth(1)
	gl.DepthFunc(gl.GREATER)
	f.layDepths(f.calls.peel)
	gl.Flush() // without which Zink 22.3 blends nothing against these depths
}

// blend draws the surfaces that pass a depth test. Glass first gets a backdrop, from a new copy of the picture if
// asked.
func (p *transparent) blend(f *Frame, test uint32, refracts, afresh bool) {
	if refracts {
		if afresh {
			f.Target.average()
		}
		p.makeBackdrop(f)
	}
	gl.DepthFunc(test)
	gl.DepthMask(false)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.SRC1_COLOR) // a shader's second output says how much to keep of each channel
	f.Issue(f.calls.blended)
	gl.Disable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ZERO)
	gl.DepthMask(true)
}

// findGlass draws the depths of the nearest glass, hidden or not.
func (p *transparent) findGlass(f *Frame) {
	p.glass.makeDepths(f.Target, gpu.TableTarget)
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.glass.framebuffer)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	f.Issue(f.calls.glass)
	f.Bind("uGlassDepth", p.glass.texture)
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.Target.drawn.framebuffer)
}

func (p *transparent) makeBackdrop(f *Frame) {
	t := f.Target
	p.backdrop.makeMipmapped(t)
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.backdrop.framebuffer)
	gpu.BindTexture(f.Unit("uColor"), t.averaged.texture)
	if f.Use(program.Variant{Files: program.Screen("backdrop")}) != nil {
		f.DrawFullScreen()
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn.framebuffer)
	gpu.BindTexture(f.Unit("uColor"), p.backdrop.texture)
	gl.GenerateMipmap(gl.TEXTURE_2D)
}

func (p *transparent) free() {
	for _, s := range [...]*surface{&p.peels[0], &p.peels[1], &p.glass, &p.backdrop} {
		s.free()
	}
	p.block = nil
	gpu.Free(gl.DeleteBuffers, &p.buffer)
}
