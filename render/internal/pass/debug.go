//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/shadow"
)

// Lines draws lines over the picture.
type Lines struct {
	stream gpu.Stream
	array  uint32
}

// Draw draws them from where the submitter last looked. With xray, surfaces do not hide them.
func (p *Lines) Draw(s *submit.Submitter, lines outline.Lines, xray bool) {
	style := program.Style{LogDepth: s.Style().LogDepth, Linear: s.Style().Linear}
	if s.Use(program.Variant{Files: program.Line, Style: style}) == nil {
		return
	}
	if p.array == 0 {
		p.array, p.stream.Target = gpu.New(gl.GenVertexArrays), gl.ARRAY_BUFFER
	}
	gl.BindVertexArray(p.array)
	glstate.Set(gl.DEPTH_TEST, !xray)
	gl.Enable(gl.DEPTH_CLAMP)
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gpu.DrawColored(&p.stream, gl.LINES, lines, 3)
	gl.Disable(gl.BLEND)
	s.Count()
}

// Free deletes its buffers.
func (p *Lines) Free() {
	p.stream.Free()
	gpu.Free(gl.DeleteVertexArrays, &p.array)
}

// ShowAtlas fits the bound atlas, whose halves are so many texels square, to a picture, with a gap round each tile.
func ShowAtlas(s *submit.Submitter, views []shadow.View, texels, width, height int) {
	p := s.Use(program.Variant{Files: program.Atlas, Style: program.Style{OwnMap: s.Style().OwnMap}})
	if p == nil {
		return
	}
	gl.Disable(gl.DEPTH_TEST)
	side := min(width/2, height)
	scaled := func(n int) int32 { return int32(n * side / texels) }
	for i := range views {
		v := &views[i]
		size, half := max(scaled(v.Tile.Size)-1, 1), float32(v.Tile.Size)/2
		a, b := v.Depth()
		gl.Viewport(int32(width/2-side)+scaled(v.Tile.X), int32(height-side)/2+scaled(v.Tile.Y), size, size)
		gl.Uniform4f(p.Tile, float32(v.Tile.X)+half, float32(v.Tile.Y)+half, half, float32(v.Far))
		gl.Uniform4f(p.Coding, float32(a), float32(b), float32(outline.ShownDepth(&v.Projection)/1.5), 0)
		s.DrawFullScreen()
	}
}
