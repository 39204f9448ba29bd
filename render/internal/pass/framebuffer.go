//go:build cgo

package pass

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// A framebuffer is some textures of one size that are drawn together.
type framebuffer struct {
	name          uint32
	width, height int
	textures      [3]uint32
	depthTest     uint32
}

// bind allocates it afresh if its size has changed, and sets the viewport.
func (b *framebuffer) bind(width, height int, depthTest bool, formats ...int32) error {
	if b.name == 0 || b.width != width || b.height != height {
		b.free()
		b.name, b.width, b.height = gpu.NewFramebuffer(), width, height
		attachments := make([]uint32, len(formats))
		for i, format := range formats {
			b.textures[i], attachments[i] = gpu.NewTable(0), gl.COLOR_ATTACHMENT0+uint32(i)
			gl.TexImage2D(gpu.TableTarget, 0, format, int32(width), int32(height), 0, gl.RGBA, gl.FLOAT, nil)
			gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachments[i], gpu.TableTarget, b.textures[i], 0)
		}
		if depthTest {
			b.depthTest = gpu.AttachRenderbuffer(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, int32(width),
				int32(height), 0)
		}
		gl.DrawBuffers(int32(len(formats)), &attachments[0])
		if err := gpu.CheckFramebuffer(); err != nil {
			b.free()
			return fmt.Errorf("allocating a %dx%d target for a pass: %w", width, height, err)
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, b.name)
	gl.Viewport(0, 0, int32(width), int32(height))
	glstate.Set(gl.DEPTH_TEST, depthTest)
	return nil
}

func (b *framebuffer) free() {
	gpu.Free(gl.DeleteFramebuffers, &b.name)
	gpu.Free(gl.DeleteRenderbuffers, &b.depthTest)
	for i := range b.textures {
		gpu.Free(gl.DeleteTextures, &b.textures[i])
	}
}

// sendPassBlock fills the uniform block Pass, through a buffer that it makes if need be.
func sendPassBlock[E any](buffer *uint32, block []E) {
	if *buffer == 0 {
		*buffer = gpu.New(gl.GenBuffers)
	}
	gl.BindBufferBase(gl.UNIFORM_BUFFER, program.PassBinding, *buffer)
	data, size := gpu.Data(block)
	gl.BufferData(gl.UNIFORM_BUFFER, size, data, gl.STREAM_DRAW)
}
