//go:build cgo

package pass

import (
	"cmp"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// A Format is what a target's samples hold. tonemap.glsl says why they are not always linear.
type Format int32

// The formats.
const (
	Display Format = gl.RGBA8   // the picture's own colours
	Halves  Format = gl.RGBA16F // linear light
	Floats  Format = gl.RGBA32F // linear light or numbers, to be read back
)

// A Shape is all that a target is allocated for.
type Shape struct {
	Width, Height, Samples int
	Format                 Format
}

// A Target is where the picture is drawn. The shaders write sRGB themselves, so that
// multisampling averages what the eye sees and every driver resolves it alike.
type Target struct {
	shape         Shape
	width, height int32

	// Each surface is a framebuffer and its colours. The picture is drawn in the first, unless it can be drawn in the
	// second at once. The third is the mean of the first's samples, and is made when it is first needed.
	drawn, finished, averaged surface
	depths                    uint32
	depthCopy                 surface // likewise

	wanted  Shape
	grey    float32
	cleared bool
}

// A surface is a framebuffer and its one texture, at the size of a target.
type surface struct{ framebuffer, texture uint32 }

// makeDepths makes it a depth buffer with a kind of texture, unless it has been made.
func (s *surface) makeDepths(t *Target, kind uint32) {
	if s.framebuffer != 0 {
		return
	}
	s.framebuffer, s.texture = gpu.NewFramebuffer(), t.newTexture(kind, gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, kind, s.texture, 0)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
}

// makeMipmapped is the same for colours with one sample.
func (s *surface) makeMipmapped(t *Target) {
	if s.framebuffer != 0 {
		return
	}
	s.framebuffer = gpu.NewFramebuffer()
	s.texture = t.attach(gl.TEXTURE_2D, t.shape.Format)
	gpu.Smooth(gl.TEXTURE_2D)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
}

func (s *surface) free() {
	gpu.Free(gl.DeleteFramebuffers, &s.framebuffer)
	gpu.Free(gl.DeleteTextures, &s.texture)
}

// Begin starts a frame. The first pass that draws in the target will find it cleared to a grey.
func (t *Target) Begin(shape Shape, grey float32) { t.wanted, t.grey, t.cleared = shape, grey, false }

// bind makes it the target, with the depth test on, and binds copies of what a pass reads of it.
func (t *Target) bind(f *Frame, reads Resource) error {
	shape := t.wanted
	if t.finished.framebuffer == 0 || shape != t.shape {
		t.Free()
		t.shape, t.width, t.height = shape, int32(shape.Width), int32(shape.Height)
		if err := t.allocate(); err != nil {
			t.Free()
			return fmt.Errorf("allocating a %dx%d picture with %d samples: %w", t.width, t.height, shape.Samples, err)
		}
	}
	t.resume()
	if !t.cleared {
		t.cleared = true
		gl.ClearColor(t.grey, t.grey, t.grey, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	}
	if reads&Color != 0 {
		t.average()
		gpu.BindTexture(f.Unit("uColor"), t.averaged.texture)
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	if reads&Depth != 0 {
		t.depthCopy.makeDepths(t, gpu.TableTarget)
		t.blit(t.depthCopy.framebuffer, gl.DEPTH_BUFFER_BIT)
		f.Bind("uDepth", t.depthCopy.texture)
	}
	t.resume()
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL) // of two coplanar surfaces, the later shows
	return nil
}

// bindFinished makes the finished picture the target, and binds a copy of it if that is read.
func (t *Target) bindFinished(f *Frame, read bool) {
	if read {
		t.averaged.makeMipmapped(t)
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.finished.framebuffer)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, t.averaged.framebuffer)
		gl.BlitFramebuffer(0, 0, t.width, t.height, 0, 0, t.width, t.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
		gpu.BindTexture(f.Unit("uColor"), t.averaged.texture)
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.finished.framebuffer)
	gl.Viewport(0, 0, t.width, t.height)
	gl.Disable(gl.DEPTH_TEST)
}

// resume makes it the target again, after a pass has drawn in one of its own.
func (t *Target) resume() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, cmp.Or(t.drawn.framebuffer, t.finished.framebuffer))
	gl.Viewport(0, 0, t.width, t.height)
}

// kind returns that of the texture which is drawn in.
func (t *Target) kind() uint32 {
	if t.shape.Samples > 1 {
		return gl.TEXTURE_2D_MULTISAMPLE
	}
	return gpu.TableTarget
}

// attach gives the bound framebuffer a texture of a kind.
func (t *Target) attach(kind uint32, format Format) uint32 {
	texture := t.newTexture(kind, uint32(format), gl.RGBA)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, kind, texture, 0)
	return texture
}

func (t *Target) newTexture(kind, format, channels uint32) uint32 {
	texture := gpu.New(gl.GenTextures)
	gl.ActiveTexture(gl.TEXTURE0)
	gl.BindTexture(kind, texture)
	if kind == gl.TEXTURE_2D_MULTISAMPLE {
		gl.TexImage2DMultisample(kind, int32(t.shape.Samples), format, t.width, t.height, true)
	} else {
		gl.TexParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
		gl.TexParameteri(kind, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
		gl.TexImage2D(kind, 0, int32(format), t.width, t.height, 0, channels, gl.FLOAT, nil)
	}
	return texture
}

func (t *Target) allocate() error {
	t.finished.framebuffer = gpu.NewFramebuffer()
	t.finished.texture = t.attach(gl.TEXTURE_2D, Display)
	var samples int32
	if t.shape.Samples > 1 {
		samples = int32(t.shape.Samples)
	}
	if samples > 0 || t.shape.Format != Display {
		if err := gpu.CheckFramebuffer(); err != nil {
			return err
		}
		t.drawn.framebuffer = gpu.NewFramebuffer()
		t.drawn.texture = t.attach(t.kind(), t.shape.Format)
	}
	t.depths = gpu.AttachRenderbuffer(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, t.width, t.height, samples)
	return gpu.CheckFramebuffer()
}

// blit copies what has been drawn into a framebuffer, and leaves that bound for drawing. If that has one sample to a
// pixel, colours are averaged.
func (t *Target) blit(framebuffer, buffers uint32) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, cmp.Or(t.drawn.framebuffer, t.finished.framebuffer))
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, t.width, t.height, 0, 0, t.width, t.height, buffers, gl.NEAREST)
}

func (t *Target) average() {
	t.averaged.makeMipmapped(t)
	t.blit(t.averaged.framebuffer, gl.COLOR_BUFFER_BIT)
}

// resolve turns the samples of each pixel into its colour in the picture.
type resolve struct{}

func (resolve) Declare(*Frame) Declaration { return Declaration{Name: "resolve", Writes: Picture} }

func (resolve) Draw(f *Frame) error {
	t := f.Target
	if t.shape.Format == Display {
		if t.drawn.framebuffer != 0 {
			t.blit(t.finished.framebuffer, gl.COLOR_BUFFER_BIT)
		}
		return nil
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.finished.framebuffer)
	gl.Viewport(0, 0, t.width, t.height)
	gl.ActiveTexture(gl.TEXTURE0 + f.Unit("uTarget"))
	gl.BindTexture(t.kind(), t.drawn.texture)
	style := program.Style{View: f.Style().View, Tone: f.Style().Tone, Samples: f.Style().Samples}
	if f.Use(program.Variant{Files: program.Screen("resolve"), Style: style}) != nil {
		f.DrawFullScreen()
	}
	return nil
}

// Free deletes the buffers.
func (t *Target) Free() {
	for _, s := range [...]*surface{&t.drawn, &t.finished, &t.averaged, &t.depthCopy} {
		s.free()
	}
	gpu.Free(gl.DeleteRenderbuffers, &t.depths)
}
