//go:build cgo

package pass

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/shadow"
)

// A tintAtlas holds what glass and blended surfaces let through to each map's texels, at half the size. It is made when
// a map first has such a caster.
type tintAtlas struct {
	atlas
	digests []uint64 // of what each tile holds, by light and slot; 0 once the map's depths have changed
	scroll  []mgl32.Vec4
	buffer  uint32
}

func (t *tintAtlas) digest(v *shadow.View) *uint64 {
	t.digests = cpu.Extend(t.digests, shadow.Slots*(v.Light+1))
	return &t.digests[shadow.Slots*v.Light+v.Slot]
}

// NeedsTint reports whether a map's tint must be drawn, given a digest of the surfaces in it.
func (p *Shadow) NeedsTint(v *shadow.View, digest uint64) bool {
	held := p.tints.digest(v)
	needed := *held != digest
	*held = digest
	return needed
}

// DrawTint draws a list into a map's tile of the tint atlas. Call it after [Shadow.End].
func (p *Shadow) DrawTint(s *submit.Submitter, v *shadow.View, list *drawlist.List) error {
	t := &p.tints
	if t.framebuffer == 0 {
		if err := t.allocate(p.squares*p.size/2, p.size/2, false, "rgba16"); err != nil {
			return err
		}
	}
	s.Bind("uTintAtlas", 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.Disable(gl.DEPTH_TEST)
	tile := shadow.Tile{X: v.Tile.X / 2, Y: v.Tile.Y / 2, Size: v.Tile.Size / 2}
	p.wiper.wipe(s, program.Variant{Files: program.Files{Vertex: "tile", Fragment: "white"}},
		[]image.Rectangle{mapcache.Rect(tile)}, p.size/2)

	mask := v.Tile.Size - 1
	t.scroll = append(t.scroll[:0], mgl32.Vec4{float32(v.Scroll.X & mask), float32(v.Scroll.Y & mask)})
	sendPassBlock(&t.buffer, t.scroll)
	s.Open()
	calls := s.QueueInOrder(submit.Tint, list.Blended)
	s.Send(list.Instances)
	origin, clip := v.Clip()
	s.Look(origin, &clip)
	s.Encode(casterCoding(v).Vec3().Vec4(float32(v.Tile.Size)))
	lookAtTile(tile)
	gl.Enable(gl.DEPTH_CLAMP)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.DST_COLOR, gl.ZERO)
	gl.BlendEquationSeparate(gl.FUNC_ADD, gl.MIN)
	s.Issue(calls)
	gl.BlendEquation(gl.FUNC_ADD)
	glstate.Disable(gl.BLEND, gl.DEPTH_CLAMP)
	s.Bind("uTintAtlas", t.texels)
	return s.Err()
}
