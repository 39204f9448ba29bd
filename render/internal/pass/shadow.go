//go:build cgo

package pass

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/shadow"
)

// Shadow draws the maps of each light into the atlas, as its list arrives.
type Shadow struct {
	// Cache says what each tile holds. Ask it where to search for a map's casters.
	Cache mapcache.Cache
	// Lenders are other views' passes, whose maps it may copy.
	Lenders []*Shadow
	// Counts are those of the frame so far.
	Counts ShadowCounts

	size, squares int // the atlas is a row of so many squares
	technique     gpu.Technique
	atlas         atlas
	wiper         wiper
	batch         tileBatch
	tints         tintAtlas
	loans         []loan
	parts         []queuedPart // of the light that is being drawn
	still         atlas        // made when a map's still casters must first be saved
	spare         atlas        // one tile, for a technique's passes
}

// ShadowCounts say how much was drawn.
type ShadowCounts struct{ Maps, Casters, StillCasters int }

// Prepare sets the side of the atlas's squares, and what they hold. If either is new, every map is lost.
func (p *Shadow) Prepare(size int, t gpu.Technique) {
	if size != p.size || t != p.technique {
		p.Free()
		p.size, p.squares, p.technique = size, 0, t
		p.Cache.Spans, p.Cache.Filtered = t.Format != "", t.Passes > 0
	}
}

// Plan starts a frame. Search the cache next.
func (p *Shadow) Plan(plan *shadow.Plan) {
	if plan.Squares > p.squares {
		p.Free()
		p.squares = plan.Squares
	}
	p.Cache.Begin(plan, p.squares*p.size, p.size)
	p.loans = p.loans[:0]
}

// Begin clears what the cache found to be stale, if the frame has any maps.
func (p *Shadow) Begin(s *submit.Submitter, needed bool) error {
	p.Counts = ShadowCounts{}
	p.batch.reset()
	if !needed {
		return nil
	}
	if err := p.allocate(&p.atlas); err != nil {
		return err
	}
	if err := p.copyLoans(); err != nil {
		return err
	}
	s.Bind("uAtlas", 0)
	s.Bind("uMap", 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.atlas.framebuffer)
	gl.Enable(gl.DEPTH_TEST)
	gl.CullFace(gl.FRONT)     // a map is a mirror image
	gl.Enable(gl.DEPTH_CLAMP) // a caster in front of the near plane still casts
	v := program.Variant{Files: program.Files{Vertex: "tile", Fragment: "tile"}}
	if s.Style().OwnMap {
		v = program.Variant{Files: program.Files{Vertex: "tile", Fragment: "empty"}, Style: s.Style().ForMap()}
	}
	p.wiper.wipe(s, v, p.Cache.Stale, p.size)
	gl.DepthFunc(gl.LESS)
	return s.Err()
}

func (p *Shadow) allocate(a *atlas) error {
	if a.framebuffer != 0 {
		return nil
	}
	return a.allocate(p.squares*p.size, p.size, true, p.technique.Format)
}

// Draw brings the maps of one light up to date, or leaves the small ones in a batch for [Shadow.Flush].
func (p *Shadow) Draw(s *submit.Submitter, views []shadow.View, list *drawlist.List) error {
	if len(p.batch.tiles)+len(views) > mostTiles {
		if err := p.Flush(s); err != nil {
			return err
		}
	}
	list.Prefetch()
	p.parts = p.parts[:0]
	s.Open()
	var steps [shadow.Slots]mapcache.Steps
	for i := range views {
		v, found, covered := &views[i], &list.Maps[i], p.Cache.Covered(&views[i])
		todo := p.Cache.Steps(v, found.Digest, found.Cover)
		if !todo.Any() {
			continue
		}
		if len(p.tints.digests) > 0 {
			*p.tints.digest(v) = 0
		}
		if p.borrowMoving(v, &todo, covered) {
			continue
		}
		var still, moving drawlist.Casters
		if todo.DrawStill {
			still = found.Still
		}
		if todo.DrawMoving {
			moving = found.Moving
		}
		p.Counts = ShadowCounts{p.Counts.Maps + 1, p.Counts.Casters + still.Count + moving.Count,
			p.Counts.StillCasters + still.Count}
		if err := p.copy(&p.still, &p.atlas, todo.Restore); err != nil {
			return err
		}
		if v.Perspective && v.Tile.Size <= batchedSize && p.technique.Format == "" {
			p.batch.add(v, list, still.Parts, todo.Save, moving.Parts)
		} else {
			steps[i] = todo
			p.queue(s, still.Parts, moving.Parts, len(todo.Save) > 0)
		}
	}
	s.Send(list.Instances)
	for i := range views {
		if steps[i].Any() {
			if err := p.drawTile(s, &views[i], i, steps[i].Save); err != nil {
				return err
			}
		}
	}
	return s.Err()
}

// A queuedPart is the calls for one region.
type queuedPart struct {
	*mapcache.Region
	calls []submit.Call
	onTop bool // it is drawn once the tile has been saved
}

func (p *Shadow) queue(s *submit.Submitter, still, moving []drawlist.Part, saved bool) {
	for _, part := range still {
		var same drawlist.Part // the moving casters of that region, which may go in the same calls
		if len(moving) > 0 && !saved && moving[0].Rect == part.Rect {
			same, moving = moving[0], moving[1:]
		}
		p.parts = append(p.parts, queuedPart{part.Region, s.Queue(submit.Shadow, part.Whole, part.Cut, same.Whole,
			same.Cut), false})
	}
	for _, part := range moving {
		p.parts = append(p.parts, queuedPart{part.Region, s.Queue(submit.Shadow, part.Whole, part.Cut), true})
	}
}

func (p *Shadow) drawTile(s *submit.Submitter, v *shadow.View, index int, save []image.Rectangle) error {
	lookAtTile(v.Tile)
	p.issue(s, v, index, false)
	if err := p.copy(&p.atlas, &p.still, save); err != nil {
		return err
	}
	p.issue(s, v, index, true)
	if p.technique.Passes > 0 {
		return p.runPasses(s, v)
	}
	return nil
}

func (p *Shadow) issue(s *submit.Submitter, v *shadow.View, index int, onTop bool) {
	for _, part := range p.parts {
		if part.View != index || part.onTop != onTop || len(part.calls) == 0 {
			continue
		}
		page := mapcache.Projection(v, part.Page)
		origin, clip := page.Clip()
		s.Look(origin, &clip)
		s.Encode(casterCoding(v))
		r := part.Rect
		if r == mapcache.Rect(v.Tile) {
			s.Issue(part.calls)
			continue
		}
		gl.Enable(gl.SCISSOR_TEST)
		gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
		s.Issue(part.calls)
		gl.Disable(gl.SCISSOR_TEST)
	}
}

// copy copies some rectangles between the two atlases, and binds the first one again.
func (p *Shadow) copy(from, to *atlas, rects []image.Rectangle) error {
	if len(rects) == 0 {
		return nil
	} else if err := p.allocate(&p.still); err != nil {
		return err
	}
	for _, r := range rects {
		from.copyTo(to, r, r)
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, p.atlas.framebuffer)
	return nil
}

// End binds the atlas for the passes that read it.
func (p *Shadow) End(s *submit.Submitter) {
	gl.Disable(gl.DEPTH_CLAMP)
	gl.CullFace(gl.BACK)
	s.Bind("uAtlas", p.atlas.depths)
	s.Bind("uMap", p.atlas.texels)
	s.Bind("uTintAtlas", p.tints.texels)
}

// Free deletes the atlas.
func (p *Shadow) Free() {
	p.Cache.Forget()
	p.wiper.free()
	gpu.Free(gl.DeleteBuffers, &p.batch.buffer)
	p.atlas.free()
	p.still.free()
	p.spare.free()
	p.tints.free()
	gpu.Free(gl.DeleteBuffers, &p.tints.buffer)
}
