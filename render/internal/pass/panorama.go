//go:build cgo

package pass

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/linear"
)

// A panorama with more pixels than this is sent as half floats. An 8K one then takes 256 MB in place of 512 MB, and is
// right to one part in 2,000.
const mostFloatPixels = 4096 * 2048

// sendPanorama fills the bound texture. The radiance is a texel's colour times its alpha. That is the same in every
// texel, and lets half floats hold a sun that is beyond their range.
func sendPanorama(picture *linear.Image) {
	width, height := int32(picture.Width), int32(picture.Height)
	if len(picture.Pix) <= mostFloatPixels {
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGB32F, width, height, 0, gl.RGB, gl.FLOAT, unsafe.Pointer(&picture.Pix[0]))
		return
	}
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.HALF_FLOAT, nil)
	scale, texels := halfScale(picture), make([][4]cpu.Float16, width)
	alpha := cpu.RoundFloat16(scale)
	for y := range height {
		for x, p := range picture.Row(int(y)) {
			for k, v := range p {
				texels[x][k] = cpu.RoundFloat16(min(v/scale, cpu.MaxFloat16))
			}
			texels[x][3] = alpha
		}
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, y, width, 1, gl.RGBA, gl.HALF_FLOAT, unsafe.Pointer(&texels[0]))
	}
}

// halfScale returns the least power of two that brings the brightest value into the range of half floats. It must be
// a normal half float itself, so values beyond 2e9, the sun's own radiance in nits, are clipped.
func halfScale(picture *linear.Image) float32 {
	const least, most = 0x1p-14, 0x1p15
	scale := float32(least)
	for i := range picture.Pix {
		for _, v := range &picture.Pix[i] {
			for v > cpu.MaxFloat16*scale && scale < most {
				scale *= 2
			}
		}
	}
	return scale
}
