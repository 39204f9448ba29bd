//go:build cgo

package pass

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/store"
)

var errNoFrame = errors.New("no frame has been drawn")

// Present copies the picture to a rectangle of a framebuffer.
func (t *Target) Present(framebuffer uint32, to image.Rectangle) error {
	if t.finished.framebuffer == 0 {
		return errNoFrame
	}
	glstate.Disable(gl.SCISSOR_TEST, gl.FRAMEBUFFER_SRGB, gl.RASTERIZER_DISCARD)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.finished.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, t.width, t.height, int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y),
		gl.COLOR_BUFFER_BIT, gl.LINEAR)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	if err := gpu.Err(); err != nil {
		return fmt.Errorf("copying to framebuffer %d, which must exist and not be multisampled: %w", framebuffer, err)
	}
	return nil
}

// Keep gives the picture to users' shaders, under a name.
func (t *Target) Keep(in *store.Pictures, name string) {
	in.Keep(name, t.finished.framebuffer, image.Pt(t.shape.Width, t.shape.Height))
}

// Read returns the picture, with the top row first.
func (t *Target) Read() (*image.RGBA, error) {
	if t.finished.framebuffer == 0 {
		return nil, errNoFrame
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(t.width), int(t.height)))
	return picture, readPixels(t, t.finished.framebuffer, gl.RGBA, gl.UNSIGNED_BYTE, picture.Pix)
}

// ReadLinear returns the mean of each pixel's samples. They must be floats.
func (t *Target) ReadLinear() (*linear.Image, error) {
	if t.finished.framebuffer == 0 {
		return nil, errNoFrame
	}
	picture := linear.New(int(t.width), int(t.height))
	glstate.Disable(gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD)
	t.average()
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.ClampColor(gl.CLAMP_READ_COLOR, gl.FIXED_ONLY)
	return picture, readPixels(t, t.averaged.framebuffer, gl.RGB, gl.FLOAT, picture.Pix)
}

// readPixels also turns the picture upside down, since OpenGL has the bottom row first.
func readPixels[E any](t *Target, framebuffer, format, kind uint32, pixels []E) error {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
	glstate.PlainPixels(gl.PIXEL_PACK_BUFFER, gl.PACK_ALIGNMENT,
		gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS, gl.PACK_SWAP_BYTES)
	gl.ReadPixels(0, 0, t.width, t.height, format, kind, unsafe.Pointer(&pixels[0]))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	slices.Reverse(pixels)
	for row := range slices.Chunk(pixels, len(pixels)/int(t.height)) {
		slices.Reverse(row)
	}
	return gpu.Err()
}
