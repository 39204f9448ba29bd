//go:build cgo

package pass

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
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

	size      int // of each half of the atlas
	technique gpu.Technique
	atlas     atlas
	wiper     wiper
	still     atlas // made when a map's still casters must first be saved
	spare     atlas // one tile, for a technique's passes
}

// ShadowCounts say how much was drawn.
type ShadowCounts struct{ Maps, Casters, StillCasters int }

// Prepare sets the side of each half of the atlas, and what that holds. If either is new, every map is lost.
func (p *Shadow) Prepare(size int, t gpu.Technique) {
	if size != p.size || t != p.technique {
		p.Free()
		p.size, p.technique = size, t
		p.Cache.Spans, p.Cache.Filtered = t.Format != "", t.Passes > 0
	}
}

// Begin starts a frame with the maps that the cache has been searched for, and clears those that are stale.
func (p *Shadow) Begin(s *submit.Submitter, maps [][]shadow.View) error {
	p.Counts, p.wiper.tiles = ShadowCounts{}, p.wiper.tiles[:0]
	needed := false
	for _, views := range maps {
		for i := range views {
			needed = true
			if p.Cache.Stale(&views[i]) {
				p.wiper.add(views[i].Tile, p.size)
			}
		}
	}
	if !needed {
		return nil
	}
	if err := p.allocate(&p.atlas); err != nil {
		return err
	}
	s.Bind("uAtlas", 0)
	s.Bind("uMap", 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.atlas.framebuffer)
	gl.Enable(gl.DEPTH_TEST)
	gl.CullFace(gl.FRONT)     // a map is a mirror image
	gl.Enable(gl.DEPTH_CLAMP) // a caster in front of the near plane still casts
	p.wiper.wipe(s, p.size)
	gl.DepthFunc(gl.LESS)
	return s.Err()
}

func (p *Shadow) allocate(a *atlas) error {
	if a.framebuffer != 0 {
		return nil
	}
	return a.allocate(2*p.size, p.size, true, p.technique.Format)
}

// A tileWork is what brings one tile up to date.
type tileWork struct {
	mapcache.Steps
	before, after []submit.Call // the tile is saved
}

// Draw brings the maps of one light up to date.
func (p *Shadow) Draw(s *submit.Submitter, views []shadow.View, list *drawlist.List) error {
	var work [shadow.Slots]tileWork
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
		if work[i].Steps == (mapcache.Steps{}) {
			continue
		}
		if err := p.drawTile(s, &views[i], &work[i]); err != nil {
			return err
		}
	}
	return s.Err()
}

func (p *Shadow) drawTile(s *submit.Submitter, v *shadow.View, w *tileWork) error {
	p.Counts.Maps++
	origin, clip := v.Clip()
	s.Look(origin, &clip)
	s.Encode(casterCoding(v))
	lookAtTile(v.Tile)
	s.Issue(w.before)
	if w.Save {
		if err := p.allocate(&p.still); err != nil {
			return err
		}
		p.atlas.copyTo(&p.still, v.Tile, v.Tile)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, p.atlas.framebuffer)
	} else if w.Restore {
		p.still.copyTo(&p.atlas, v.Tile, v.Tile)
	}
	s.Issue(w.after)
	if p.technique.Passes > 0 {
		return p.runPasses(s, v)
	}
	return nil
}

// End binds the atlas for the passes that read it.
func (p *Shadow) End(s *submit.Submitter) {
	gl.Disable(gl.DEPTH_CLAMP)
	gl.CullFace(gl.BACK)
	s.Bind("uAtlas", p.atlas.depths)
	s.Bind("uMap", p.atlas.texels)
}

// Free deletes the atlas.
func (p *Shadow) Free() {
	p.Cache.Forget()
	p.wiper.free()
	p.atlas.free()
	p.still.free()
	p.spare.free()
}
