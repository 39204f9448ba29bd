//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/shadow"
)

// casterCoding returns what caster.frag.glsl needs to make a map's depths run from 0 to 1 over its span.
func casterCoding(v *shadow.View) mgl32.Vec4 {
	if v.Perspective {
		return mgl32.Vec4{2: float32(1 / v.Span)}
	}
	return mgl32.Vec4{float32(1 - v.Far/v.Span), float32(v.Far / v.Span)}
}

// runPasses runs the technique's passes over a map that has been drawn. A pass cannot read what it writes, so they
// go to and fro between the atlas and a spare tile. That takes far less memory than a second atlas would.
func (p *Shadow) runPasses(s *submit.Submitter, v *shadow.View) error {
	if p.spare.framebuffer == 0 {
		if err := p.spare.allocate(p.size/2, p.size/2, false, p.technique.Format); err != nil {
			return err
		}
	}
	used := s.Use(program.Variant{Files: program.Screen("pass"), Style: s.Style().ForMap()})
	if used == nil {
		return s.Err()
	}
	gl.Disable(gl.DEPTH_TEST)
	atlases, tiles := [2]*atlas{&p.atlas, &p.spare}, [2]shadow.Tile{v.Tile, {Size: v.Tile.Size}}
	for number := range p.technique.Passes {
		from, to := number%2, 1-number%2
		s.Bind("uMap", atlases[from].texels)
		gl.BindFramebuffer(gl.FRAMEBUFFER, atlases[to].framebuffer)
		lookAtTile(tiles[to])
		gl.Uniform4f(used.Uniform("uTileCorners"), float32(tiles[from].X), float32(tiles[from].Y), float32(tiles[to].X),
			float32(tiles[to].Y))
		gl.Uniform4f(used.Uniform("uTilePass"), float32(v.Tile.Size), float32(number), float32(v.Border-1),
			float32(v.Span))
		s.DrawFullScreen()
	}
	s.Bind("uMap", 0)
	if p.technique.Passes%2 == 1 {
		p.spare.copyTo(&p.atlas, mapcache.Rect(tiles[1]), mapcache.Rect(tiles[0]))
	}
	gl.Enable(gl.DEPTH_TEST)
	return nil
}
