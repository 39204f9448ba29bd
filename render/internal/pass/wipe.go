//go:build cgo

package pass

import (
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// A wiper clears many tiles of the atlas in one draw. To clear one behind a scissor, a driver saves all its state,
// draws a quad and restores the state, which takes longer than the map's own draw. Zink 22.3 even loses some such
// clears, which leaves a tile that shades everything.
type wiper struct {
	tiles  []mgl32.Vec4
	array  uint32
	stream gpu.Stream
}

// wipe clears some rectangles of the bound atlas, whose squares have some side. It leaves the depth test always
// passing.
func (w *wiper) wipe(s *submit.Submitter, v program.Variant, rects []image.Rectangle, side int) {
	w.tiles = slices.Grow(w.tiles[:0], cap(rects))
	x, y := 2/float32(widestAtlas*side), 2/float32(side)
	for _, r := range rects {
		w.tiles = append(w.tiles, mgl32.Vec4{float32(r.Min.X)*x - 1, float32(r.Min.Y)*y - 1, float32(r.Max.X)*x - 1,
			float32(r.Max.Y)*y - 1})
	}
	if len(w.tiles) == 0 || s.Use(v) == nil {
		return
	}
	if w.array == 0 {
		w.array, w.stream.Target = gpu.New(gl.GenVertexArrays), gl.ARRAY_BUFFER
	}
	gl.BindVertexArray(w.array)
	w.stream.Bind()
	gl.EnableVertexAttribArray(0)
	gl.VertexAttribDivisor(0, 1)
	gl.VertexAttribPointerWithOffset(0, 4, gl.FLOAT, false, 0, uintptr(w.stream.Fill(gpu.Data(w.tiles))))
	gl.Viewport(0, 0, int32(widestAtlas*side), int32(side))
	gl.DepthFunc(gl.ALWAYS)
	gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(w.tiles)))
	s.Resume()
}

func (w *wiper) free() {
	w.stream.Free()
	gpu.Free(gl.DeleteVertexArrays, &w.array)
}
