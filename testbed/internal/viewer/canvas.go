//go:build cgo

package viewer

import (
	_ "embed"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

var (
	//go:embed canvas.vert.glsl
	canvasVertex string
	//go:embed canvas.frag.glsl
	canvasFragment string
)

// A canvas draws a painter's triangles into the window.
type canvas struct {
	program, array, sheet uint32
	stream                gpu.Stream
}

func (c *canvas) init() (err error) {
	c.array, c.stream.Target = gpu.New(gl.GenVertexArrays), gl.ARRAY_BUFFER
	c.sheet = gpu.NewTexture(0)
	gl.TexParameteriv(gl.TEXTURE_2D, gl.TEXTURE_SWIZZLE_RGBA, &[]int32{gl.ONE, gl.ONE, gl.ONE, gl.RED}[0])
	c.program, err = gpu.Link(gpu.Source{Text: canvasVertex}, gpu.Source{Text: canvasFragment})
	return err
}

// drawControls draws what the painter has, with its own sheet.
func (c *canvas) drawControls(p *ui.Painter) {
	if sheet := p.Sheet.Image; p.Sheet.Changed {
		p.Sheet.Changed = false
		gpu.BindTexture(0, c.sheet)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, int32(sheet.Rect.Dx()), int32(sheet.Rect.Dy()), 0, gl.RED,
			gl.UNSIGNED_BYTE, unsafe.Pointer(&sheet.Pix[0]))
	}
	c.draw(p, c.sheet)
}

// drawLayer shows part of a layer, if that holds anything. The painter must have nothing else yet.
func (c *canvas) drawLayer(p *ui.Painter, l *layer, part image.Rectangle) {
	if l.filled {
		p.Picture(part, l.bottomFirst)
		c.draw(p, l.texture)
	}
}

func (c *canvas) draw(p *ui.Painter, texture uint32) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(0, 0, int32(p.Bounds.Dx()), int32(p.Bounds.Dy()))
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	gl.UseProgram(c.program)
	gl.BindVertexArray(c.array)
	gpu.BindTexture(0, texture)
	gpu.DrawColored(&c.stream, gl.TRIANGLES, p.Corners, 4)
	p.Corners = p.Corners[:0]
}

// A layer is a picture that the window shows in place of some of the renderer's own.
type layer struct {
	texture, framebuffer uint32
	filled, bottomFirst  bool
}

func (l *layer) fill(size image.Point, pixels unsafe.Pointer) {
	if l.texture == 0 {
		l.texture = gpu.NewTexture(0)
		gpu.Smooth(gl.TEXTURE_2D)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_SWIZZLE_A, gl.ONE)
	}
	gpu.BindTexture(0, l.texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
	l.filled, l.bottomFirst = true, pixels == nil
}

func (l *layer) setImage(picture *image.RGBA) {
	l.fill(picture.Rect.Size(), unsafe.Pointer(&picture.Pix[0]))
}

// setFrame takes a renderer's last frame, which is of some size.
func (l *layer) setFrame(r *render.Renderer, size image.Point) error {
	if l.fill(size, nil); l.framebuffer == 0 {
		l.framebuffer = gpu.NewFramebuffer()
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, l.texture, 0)
	}
	return r.Present(l.framebuffer, image.Rectangle{Max: size})
}
