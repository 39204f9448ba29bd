//go:build cgo

package glstate

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
)

// Enter undoes what a caller's own drawing may have left.
func Enter(d *gpu.Driver, clipControl bool) {
	Leave(d)
	Disable(gl.STENCIL_TEST, gl.FRAMEBUFFER_SRGB, gl.POLYGON_OFFSET_FILL, gl.PRIMITIVE_RESTART, gl.RASTERIZER_DISCARD,
		gl.COLOR_LOGIC_OP, gl.SAMPLE_ALPHA_TO_COVERAGE, gl.SAMPLE_COVERAGE, gl.SAMPLE_MASK, gl.SAMPLE_SHADING,
		gl.PROGRAM_POINT_SIZE, gl.LINE_SMOOTH)
	gl.PolygonOffset(-1.0/16, -8) // for decals: more than vertices and depths are rounded by
	gl.PointSize(1)
	gl.LineWidth(1)
	for i := range uint32(8) {
		gl.Disable(gl.CLIP_DISTANCE0 + i)
	}
	if clipControl {
		gl.ClipControl(gl.LOWER_LEFT, gl.NEGATIVE_ONE_TO_ONE)
	}
	gl.Enable(gl.MULTISAMPLE)
	gl.ColorMask(true, true, true, true)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	gl.CullFace(gl.BACK)
	gl.DepthRange(0, 1)
	gl.ClearDepth(1)
	gl.BlendEquation(gl.FUNC_ADD)
	PlainPixels(gl.PIXEL_UNPACK_BUFFER, gl.UNPACK_ALIGNMENT,
		gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SWAP_BYTES)
}

// PlainPixels makes transfers in one direction use exactly the memory that they are given.
func PlainPixels(buffer, alignment uint32, zeroed ...uint32) {
	gl.BindBuffer(buffer, 0)
	gl.PixelStorei(alignment, 4)
	for _, name := range zeroed {
		gl.PixelStorei(name, 0)
	}
}

// Disable turns capabilities off.
func Disable(capabilities ...uint32) {
	for _, capability := range capabilities {
		gl.Disable(capability)
	}
}

// Leave sets the state that the caller is promised after a frame.
func Leave(d *gpu.Driver) {
	Lend(d)
	gl.Disable(gl.DEPTH_TEST)
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
}

// Lend is Leave for a user's pass, which keeps the target and its depth test.
func Lend(d *gpu.Driver) {
	Disable(gl.SCISSOR_TEST, gl.CULL_FACE, gl.BLEND, gl.DEPTH_CLAMP, gl.POLYGON_OFFSET_FILL, gl.CLIP_DISTANCE0)
	for unit := range d.Units() {
		gl.BindSampler(unit, 0)
	}
	gl.BlendFunc(gl.ONE, gl.ZERO) // while it names a second output, Mesa refuses to draw to several buffers
	gl.DepthMask(true)
	gl.FrontFace(gl.CCW)
	gl.ActiveTexture(gl.TEXTURE0)
	gl.BindVertexArray(0)
	gl.UseProgram(0)
}

// Set turns a capability on or off.
func Set(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}
