//go:build cgo

package pass

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
)

// A Target is where the picture is drawn. The shaders write sRGB themselves, so that
// multisampling averages what the eye sees and every driver resolves it alike.
type Target struct {
	width, height, samples int32
	drawn, resolved        uint32 // framebuffers; the first is 0 without multisampling
	buffers                [3]uint32
}

// Begin binds and clears the target.
func (t *Target) Begin(width, height, samples int) error {
	if t.resolved == 0 || t.width != int32(width) || t.height != int32(height) || t.samples != int32(samples) {
		t.Free()
		t.width, t.height, t.samples = int32(width), int32(height), int32(samples)
		if err := t.allocate(); err != nil {
			t.Free()
			return fmt.Errorf("allocating a %dx%d picture with %d samples: %w", width, height, samples, err)
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, cmp.Or(t.drawn, t.resolved))
	gl.Viewport(0, 0, t.width, t.height)
	gl.ClearColor(0, 0, 0, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	return nil
}

func (t *Target) allocate() error {
	attach := func(i int, samples int32, format, attachment uint32) {
		t.buffers[i] = gpu.New(gl.GenRenderbuffers)
		gl.BindRenderbuffer(gl.RENDERBUFFER, t.buffers[i])
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, t.width, t.height)
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, t.buffers[i])
	}
	t.resolved = gpu.New(gl.GenFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.resolved)
	attach(0, 0, gl.RGBA8, gl.COLOR_ATTACHMENT0)
	var samples int32
	if t.samples > 1 {
		if err := gpu.CheckFramebuffer(); err != nil {
			return err
		}
		t.drawn, samples = gpu.New(gl.GenFramebuffers), t.samples
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn)
		attach(1, samples, gl.RGBA8, gl.COLOR_ATTACHMENT0)
	}
	attach(2, samples, gl.DEPTH_COMPONENT32F, gl.DEPTH_ATTACHMENT)
	return gpu.CheckFramebuffer()
}

// Resolve averages the samples of each pixel.
func (t *Target) Resolve() {
	if t.drawn != 0 {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, t.resolved)
		gl.BlitFramebuffer(0, 0, t.width, t.height, 0, 0, t.width, t.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	}
}

var errNoFrame = errors.New("no frame has been drawn")

// Present copies the picture to a rectangle of a framebuffer.
func (t *Target) Present(framebuffer uint32, to image.Rectangle) error {
	if t.resolved == 0 {
		return errNoFrame
	}
	glstate.Disable(gl.SCISSOR_TEST, gl.FRAMEBUFFER_SRGB, gl.RASTERIZER_DISCARD)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.resolved)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, t.width, t.height, int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y),
		gl.COLOR_BUFFER_BIT, gl.LINEAR)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	if err := gpu.Err(); err != nil {
		return fmt.Errorf("copying to framebuffer %d, which must exist and not be multisampled: %w", framebuffer, err)
	}
	return nil
}

// Read returns the picture, with the top row first.
func (t *Target) Read() (*image.RGBA, error) {
	if t.resolved == 0 {
		return nil, errNoFrame
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(t.width), int(t.height)))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.resolved)
	glstate.PlainPixels(gl.PIXEL_PACK_BUFFER, gl.PACK_ALIGNMENT,
		gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS, gl.PACK_SWAP_BYTES)
	gl.ReadPixels(0, 0, t.width, t.height, gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&picture.Pix[0]))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	flip(picture)
	return picture, gpu.Err()
}

// flip turns a picture upside down, since OpenGL has the bottom row first.
func flip(picture *image.RGBA) {
	row := func(y int) []uint8 { return picture.Pix[y*picture.Stride:][:picture.Stride] }
	spare := make([]uint8, picture.Stride)
	for top, bottom := 0, picture.Rect.Dy()-1; top < bottom; top, bottom = top+1, bottom-1 {
		copy(spare, row(top))
		copy(row(top), row(bottom))
		copy(row(bottom), spare)
	}
}

// Free deletes the buffers.
func (t *Target) Free() {
	gpu.Free(gl.DeleteFramebuffers, &t.drawn)
	gpu.Free(gl.DeleteFramebuffers, &t.resolved)
	for i := range t.buffers {
		gpu.Free(gl.DeleteRenderbuffers, &t.buffers[i])
	}
}
