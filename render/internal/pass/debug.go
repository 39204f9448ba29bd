//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/program"
)

// lines draws the lines of a debug view, and the user's, over the picture.
type lines struct {
	stream gpu.Stream
	array  uint32
}

func (*lines) Declare(f *Frame) Declaration {
	return Declaration{Name: "lines", Writes: onlyIf(f.ShowsLines || len(f.UserLines[0])+len(f.UserLines[1]) > 0,
		Color)}
}

func (p *lines) Draw(f *Frame) error {
	style := program.Style{LogDepth: f.Style().LogDepth, Linear: f.Style().Linear}
	if f.Use(program.Variant{Files: program.Files{Vertex: "line", Fragment: "line"}, Style: style}) == nil {
		return nil
	}
	if p.array == 0 {
		p.array, p.stream.Target = gpu.New(gl.GenVertexArrays), gl.ARRAY_BUFFER
	}
	gl.BindVertexArray(p.array)
	gl.Enable(gl.DEPTH_CLAMP)
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	for i, lines := range [...]outline.Lines{f.Lines, f.UserLines[0], f.UserLines[1]} {
		if len(lines) > 0 {
			glstate.Set(gl.DEPTH_TEST, i == 1 || i == 0 && !f.XRay)
			gpu.DrawColored(&p.stream, gl.LINES, lines, 3)
			f.Count()
		}
	}
	glstate.Disable(gl.BLEND, gl.DEPTH_CLAMP)
	return nil
}

func (p *lines) free() {
	p.stream.Free()
	gpu.Free(gl.DeleteVertexArrays, &p.array)
}

// atlasView fits the shadow atlas to the picture, two squares to a row, with a gap round each tile.
type atlasView struct{}

func (atlasView) Declare(f *Frame) Declaration {
	return Declaration{Name: "atlas", Writes: onlyIf(f.Atlas > 0, Color)}
}

func (atlasView) Draw(f *Frame) error {
	from := &f.Lighting.Source
	views, texels, width, height := from.Plan.Views, f.Atlas, from.Width, from.Height
	p := f.Use(program.Variant{Files: program.Screen("atlas"), Style: program.Style{OwnMap: f.Style().OwnMap}})
	if p == nil {
		return nil
	}
	gl.Disable(gl.DEPTH_TEST)
	rows := (from.Plan.Squares + 1) / 2
	side := min(width/2, height/rows)
	scaled := func(n int) int32 { return int32(n * side / texels) }
	for i := range views {
		v := &views[i]
		size, half := max(scaled(v.Tile.Size)-1, 1), float32(v.Tile.Size)/2
		a, b := v.Depth()
		x, y := v.Tile.X%(2*texels), v.Tile.Y+(rows-1-v.Tile.X/(2*texels))*texels
		gl.Viewport(int32(width/2-side)+scaled(x), int32(height-rows*side)/2+scaled(y), size, size)
		gl.Uniform4f(p.Uniform("uShownTile"), float32(v.Tile.X)+half, float32(v.Tile.Y)+half, half, float32(v.Far))
		gl.Uniform4f(p.Uniform("uDepthCoding"), float32(a), float32(b), float32(outline.ShownDepth(&v.Projection)/1.5),
			0)
		gl.Uniform2f(p.Uniform("uScroll"), float32(v.Scroll.X&(v.Tile.Size-1)), float32(v.Scroll.Y&(v.Tile.Size-1)))
		f.DrawFullScreen()
	}
	return nil
}
