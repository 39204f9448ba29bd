//go:build cgo

package pass

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/drawlist"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/shadow"
)

// Shadow draws the maps of each light into the atlas, as its list arrives.
type Shadow struct {
	// Cache says what each tile holds. Ask it where to search for a map's casters.
	Cache mapcache.Cache
	// Counts are those of the frame so far.
	Counts ShadowCounts

	size  int // of each half of the atlas
	atlas depthImage
	wiper wiper
	still depthImage // made when a map first has both cached and moving casters
}

// ShadowCounts say how much was drawn.
type ShadowCounts struct{ Maps, Casters, StillCasters int }

type depthImage struct{ texture, framebuffer uint32 }

// allocate leaves the framebuffer bound, and the texture on a unit.
func (d *depthImage) allocate(size int, unit uint32) error {
	d.texture, d.framebuffer = gpu.NewTable(unit), gpu.New(gl.GenFramebuffers)
	gl.TexImage2D(gpu.TableTarget, 0, gl.DEPTH_COMPONENT32F, int32(2*size), int32(size), 0, gl.DEPTH_COMPONENT,
		gl.FLOAT,
		nil)
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gpu.TableTarget, d.texture, 0)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
	if err := gpu.CheckFramebuffer(); err != nil {
		d.free()
		return fmt.Errorf("allocating a %dx%d shadow atlas: %w", 2*size, size, err)
	}
	return nil
}

func (d *depthImage) free() {
	gpu.Free(gl.DeleteFramebuffers, &d.framebuffer)
	gpu.Free(gl.DeleteTextures, &d.texture)
}

// Resize sets the side of each half of the atlas. If that is new, every map is lost.
func (p *Shadow) Resize(size int) {
	if size != p.size {
		p.Free()
		p.size = size
	}
}

// Begin starts a frame with the maps that the cache has been searched for, and clears those that are stale.
func (p *Shadow) Begin(s *submit.Submitter, maps [][]shadow.View) error {
	p.Counts, p.wiper.tiles = ShadowCounts{}, p.wiper.tiles[:0]
	needed := false
	for _, views := range maps {
		for i := range views {
			if needed = true; p.Cache.Stale(&views[i]) {
				p.wiper.add(views[i].Tile, p.size)
			}
		}
	}
	if !needed {
		return nil
	}
	if p.atlas.texture == 0 {
		if err := p.atlas.allocate(p.size, glstate.AtlasUnit); err != nil {
			return err
		}
	}
	gpu.BindTable(glstate.AtlasUnit, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.atlas.framebuffer)
	gl.Enable(gl.DEPTH_TEST)
	gl.CullFace(gl.FRONT)     // a map is a mirror image
	gl.Enable(gl.DEPTH_CLAMP) // a caster in front of the near plane still casts
	p.wiper.wipe(s, p.size)
	gl.DepthFunc(gl.LESS)
	return s.Err()
}

// Draw brings the maps of one light up to date.
func (p *Shadow) Draw(s *submit.Submitter, views []shadow.View, list *drawlist.List) error {
	var work [shadow.InsetSlot + 1]struct {
		mapcache.Steps
		before, after []submit.Call // the tile is saved
	}
	list.Prefetch()
	s.Open()
	for i := range views {
		w, found := &work[i], &list.Views[i]
		w.Steps = p.Cache.Steps(&views[i], found.Digest)
		var still, moving []drawlist.Draw
		if w.DrawStill {
			still = found.Still
			p.Counts.Casters += found.StillCount
			p.Counts.StillCasters += found.StillCount
		}
		if w.DrawMoving {
			moving = found.Moving
			p.Counts.Casters += found.MovingCount
		}
		if w.Save {
			w.before, w.after = s.Queue(submit.Shadow, still), s.Queue(submit.Shadow, moving)
		} else {
			w.after = s.Queue(submit.Shadow, still, moving)
		}
	}
	s.Send(list.Instances)

	for i := range views {
		w, v := &work[i], &views[i]
		if w.Steps == (mapcache.Steps{}) {
			continue
		}
		p.Counts.Maps++
		origin, clip := v.Clip()
		s.Look(origin, &clip)
		x, y, size := int32(v.Tile.X), int32(v.Tile.Y), int32(v.Tile.Size)
		gl.Viewport(x, y, size, size)
		s.Issue(w.before)
		if w.Save && p.still.texture == 0 {
			if err := p.still.allocate(p.size, glstate.BinUnit); err != nil {
				return err
			}
		}
		if w.Save {
			p.copy(&p.still, &p.atlas, x, y, size)
		} else if w.Restore {
			p.copy(&p.atlas, &p.still, x, y, size)
		}
		s.Issue(w.after)
	}
	return s.Err()
}

func (p *Shadow) copy(to, from *depthImage, x, y, size int32) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to.framebuffer)
	gl.BlitFramebuffer(x, y, x+size, y+size, x, y, x+size, y+size, gl.DEPTH_BUFFER_BIT, gl.NEAREST)
	if to != &p.atlas {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, p.atlas.framebuffer)
	}
}

// End binds the atlas for the passes that read it.
func (p *Shadow) End() {
	gl.Disable(gl.DEPTH_CLAMP)
	gl.CullFace(gl.BACK)
	gpu.BindTable(glstate.AtlasUnit, p.atlas.texture)
}

// Free deletes the atlas.
func (p *Shadow) Free() {
	p.Cache.Forget()
	p.wiper.free()
	p.atlas.free()
	p.still.free()
}
