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

// A Format is what a target's samples hold. film.glsl says why they are not always linear.
type Format int32

// The formats.
const (
	Developed Format = gl.RGBA8   // the picture's own colours
	Halves    Format = gl.RGBA16F // linear light
	Floats    Format = gl.RGBA32F // linear light or numbers, to be read back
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
	drawn, finished, averaged struct{ framebuffer, texture uint32 }
	depths                    uint32
}

// Begin binds the target, and clears it to a grey.
func (t *Target) Begin(shape Shape, grey float32) error {
	if t.finished.framebuffer == 0 || shape != t.shape {
		t.Free()
		t.shape, t.width, t.height = shape, int32(shape.Width), int32(shape.Height)
		if err := t.allocate(); err != nil {
			t.Free()
			return fmt.Errorf("allocating a %dx%d picture with %d samples: %w", t.width, t.height, shape.Samples, err)
		}
	}
	if gl.BindFramebuffer(gl.FRAMEBUFFER, t.finished.framebuffer); t.drawn.framebuffer != 0 {
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn.framebuffer)
	}
	gl.Viewport(0, 0, t.width, t.height)
	gl.ClearColor(grey, grey, grey, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	return nil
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
	texture := gpu.New(gl.GenTextures)
	gl.ActiveTexture(gl.TEXTURE0 + glstate.TargetUnit)
	gl.BindTexture(kind, texture)
	if kind == gl.TEXTURE_2D_MULTISAMPLE {
		gl.TexImage2DMultisample(kind, int32(t.shape.Samples), uint32(format), t.width, t.height, true)
	} else {
		gl.TexParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
		gl.TexParameteri(kind, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
		gl.TexImage2D(kind, 0, int32(format), t.width, t.height, 0, gl.RGBA, gl.FLOAT, nil)
	}
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, kind, texture, 0)
	return texture
}

func (t *Target) allocate() error {
	t.finished.framebuffer = gpu.NewFramebuffer()
	t.finished.texture = t.attach(gl.TEXTURE_2D, Developed)
	var samples int32
	if t.shape.Samples > 1 {
		samples = int32(t.shape.Samples)
	}
	if samples > 0 || t.shape.Format != Developed {
		if err := gpu.CheckFramebuffer(); err != nil {
			return err
		}
		t.drawn.framebuffer = gpu.NewFramebuffer()
		t.drawn.texture = t.attach(t.kind(), t.shape.Format)
	}
	t.depths = gpu.AttachRenderbuffer(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, t.width, t.height, samples)
	return gpu.CheckFramebuffer()
}

// copyTo averages the samples that have been drawn into a framebuffer, and leaves that bound for drawing.
func (t *Target) copyTo(framebuffer uint32) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.drawn.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, t.width, t.height, 0, 0, t.width, t.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

func (t *Target) average() {
	if t.averaged.framebuffer == 0 {
		t.averaged.framebuffer = gpu.NewFramebuffer()
		t.averaged.texture = t.attach(gl.TEXTURE_2D, t.shape.Format)
		gpu.Smooth(gl.TEXTURE_2D)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	}
	t.copyTo(t.averaged.framebuffer)
}

// BindBackdrop binds a copy of what has been drawn so far, for glass to show. The target must be linear.
func (t *Target) BindBackdrop() {
	t.average()
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn.framebuffer)
	gpu.BindTexture(glstate.BackdropUnit, t.averaged.texture)
	gl.GenerateMipmap(gl.TEXTURE_2D)
}

// Finish turns the samples of each pixel into its colour in the picture.
func (t *Target) Finish(s *submit.Submitter) {
	if t.shape.Format == Developed {
		if t.drawn.framebuffer != 0 {
			t.copyTo(t.finished.framebuffer)
		}
		return
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.finished.framebuffer)
	gl.Viewport(0, 0, t.width, t.height)
	gl.ActiveTexture(gl.TEXTURE0 + glstate.TargetUnit)
	gl.BindTexture(t.kind(), t.drawn.texture)
	style := program.Style{View: s.Style().View, Samples: s.Style().Samples}
	if s.Use(program.Variant{Files: program.Develop, Style: style}) != nil {
		s.DrawFullScreen()
	}
}

// Free deletes the buffers.
func (t *Target) Free() {
	for _, surface := range [...]*struct{ framebuffer, texture uint32 }{&t.drawn, &t.finished, &t.averaged} {
		gpu.Free(gl.DeleteFramebuffers, &surface.framebuffer)
		gpu.Free(gl.DeleteTextures, &surface.texture)
	}
	gpu.Free(gl.DeleteRenderbuffers, &t.depths)
}
