//go:build cgo

package pass

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/shadow"
)

// An atlas is a framebuffer of maps: their depths, and what a technique keeps beside those. It may lack either.
type atlas struct{ framebuffer, depths, texels uint32 }

// mapFormat returns OpenGL's name for one of glsl.Formats.
func mapFormat(name string) int32 {
	return map[string]int32{
		"r8": gl.R8, "r16": gl.R16, "r16f": gl.R16F, "r32f": gl.R32F,
		"rg8": gl.RG8, "rg16": gl.RG16, "rg16f": gl.RG16F, "rg32f": gl.RG32F,
		"rgba8": gl.RGBA8, "rgba16": gl.RGBA16, "rgba16f": gl.RGBA16F, "rgba32f": gl.RGBA32F,
	}[name]
}

// allocate leaves the framebuffer bound.
func (a *atlas) allocate(width, height int, depths bool, format string) error {
	attach := func(attachment uint32, internal int32, kind uint32) uint32 {
		texture := gpu.NewTable(0)
		gl.TexImage2D(gpu.TableTarget, 0, internal, int32(width), int32(height), 0, kind, gl.FLOAT, nil)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, gpu.TableTarget, texture, 0)
		return texture
	}
	a.framebuffer = gpu.NewFramebuffer()
	if depths {
		a.depths = attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT)
	}
	if format != "" {
		a.texels = attach(gl.COLOR_ATTACHMENT0, mapFormat(format), gl.RGBA)
		gpu.Smooth(gpu.TableTarget)
	} else {
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	}
	if err := gpu.CheckFramebuffer(); err != nil {
		a.free()
		return fmt.Errorf("allocating a %dx%d shadow atlas: %w", width, height, err)
	}
	return nil
}

// copyTo copies a rectangle to one of the same size in another atlas, and leaves that bound for drawing.
func (a *atlas) copyTo(other *atlas, from, to image.Rectangle) {
	var buffers uint32
	if a.depths != 0 && other.depths != 0 {
		buffers |= gl.DEPTH_BUFFER_BIT
	}
	if a.texels != 0 {
		buffers |= gl.COLOR_BUFFER_BIT
	}
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, a.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, other.framebuffer)
	gl.BlitFramebuffer(int32(from.Min.X), int32(from.Min.Y), int32(from.Max.X), int32(from.Max.Y),
		int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y), buffers, gl.NEAREST)
}

func (a *atlas) free() {
	gpu.Free(gl.DeleteFramebuffers, &a.framebuffer)
	gpu.Free(gl.DeleteTextures, &a.depths)
	gpu.Free(gl.DeleteTextures, &a.texels)
}

func lookAtTile(t shadow.Tile) { gl.Viewport(int32(t.X), int32(t.Y), int32(t.Size), int32(t.Size)) }
