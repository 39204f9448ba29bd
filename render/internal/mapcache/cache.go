// Package mapcache decides which shadow maps must be drawn again, and how much of each.
//
// A tile holds one of two things:
//
//	tight   only the casters whose shadows the camera can see: cheap, for a map that changes in every frame
//	whole   all the still casters of its volume, which stay right wherever the camera looks
//
// A whole tile is kept, even while it is out of view, until a still caster in it changes or another map is drawn over
// it. If it scrolls, only its new strips are drawn. Moving casters go on top, once the still ones have been saved in
// a second atlas, from which the rectangle that they covered is restored.
package mapcache

import (
	"image"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/shadow"
)

// A Cache remembers what the tiles of an atlas hold. The zero value remembers nothing.
//
// In each frame call Begin, then Search for every light before culling, and Steps for each of its maps after.
// If a frame is abandoned, call Forget.
type Cache struct {
	// Spans says that what a tile holds depends on its view's span. Filtered says that passes run over it in
	// place, so that nothing more can be drawn on top. Call Forget when either changes.
	Spans, Filtered bool
	// Scissor says that the picture reads only the Receivers of each map.
	Scissor bool
	// Eager says that maps are worth keeping from the first frame on, since another view may want them.
	Eager bool
	// Stale are the rectangles of the atlas that must be cleared in this frame.
	Stale []image.Rectangle

	frame, forgotten uint64
	changes          []geom.Box // round the still casters that have lately come or gone
	dropped          int        // how many came before those
	entries          []entry    // by light and slot
	owners           []int32    // by cell of the atlas: one more than the entry that was last given it
	columns          int        // of cells

	// The rest is this frame's memory.
	searches []Search
	regions  []Region
	planes   []geom.Plane
	copies   []image.Rectangle
}

type entry struct {
	grid   shadow.Projection // that of page 0, 0
	span   float64
	border int
	window image.Rectangle // the texels of the grid that it holds
	born   uint64          // the frame in which it got its grid, or 0
	seen   int             // how many changes it has been tested against

	held   bool // no other map has been drawn over it
	whole  bool
	saved  bool            // the second atlas has its still casters
	moving uint64          // the digest of the moving casters on top of them
	cover  image.Rectangle // and the texels of the grid that those may have touched

	stale    bool            // in this frame, all of it is drawn again
	retained image.Rectangle // or else all of its window but this
}

// cellSide is that of the smallest tile.
const cellSide = 32

// Begin starts a frame, for a plan with an atlas of some size.
func (c *Cache) Begin(plan *shadow.Plan, width, height int) {
	if columns := width / cellSide; columns != c.columns || len(c.owners) != columns*height/cellSide {
		c.Forget()
		c.columns, c.owners = columns, make([]int32, columns*height/cellSide)
	}
	c.frame++
	c.entries = cpu.Extend(c.entries, shadow.Slots*len(plan.Lights))
	const scrolling = 64 // regions, for the cascades
	most := cap(plan.Views)
	c.searches, c.Stale = slices.Grow(c.searches[:0], most), slices.Grow(c.Stale[:0], most+scrolling)
	c.regions, c.planes = slices.Grow(c.regions[:0], 2*most+scrolling), slices.Grow(c.planes[:0], 6*most+8*scrolling)
	c.copies = slices.Grow(c.copies[:0], most+scrolling)
}

// Note takes the boxes of the still casters that came or went in an advance of the scene. It must be told of every
// advance, even if another view is drawn.
func (c *Cache) Note(changed []geom.Box) {
	const kept = 512 // a map that has sat out more changes is drawn again
	if excess := len(c.changes) - kept; excess > 0 && len(c.changes)+len(changed) > cap(c.changes) {
		c.changes, c.dropped = slices.Delete(c.changes, 0, excess), c.dropped+excess
	}
	c.changes = append(slices.Grow(c.changes, max(2*kept-len(c.changes), 0)), changed...)
}

// Forget makes every map be drawn again.
func (c *Cache) Forget() {
	clear(c.entries)
	c.forgotten = c.frame
}

func (c *Cache) entryOf(v *shadow.View) *entry { return &c.entries[shadow.Slots*v.Light+v.Slot] }

// judge works out what a map's tile lacks. If that is everything, it reports whether the map is likely to last.
func (c *Cache) judge(v *shadow.View, movable bool) (lasting bool) {
	e, grid, now := c.entryOf(v), v.Projection, window(v)
	grid.Origin = v.Anchor
	switch same := e.held && e.grid == grid && e.window.Overlaps(now) && (!c.Spans || e.span == v.Span) &&
		(!c.Filtered || e.border == v.Border); {
	case same:
		e.stale, e.retained = !e.whole || c.hasChanged(v, e.seen), now.Intersect(e.window)
		e.window, e.seen = now, c.dropped+len(c.changes)
		return true
	case e.born == 0:
		lasting = !movable && (c.Eager || c.frame > c.forgotten+1)
	default: // it has a new tile or a new fit, but its light may be where it was
		lasting = e.born+1 < c.frame && e.grid.Axes == grid.Axes && (!grid.Perspective || e.grid.Origin == grid.Origin)
	}
	if !e.held || e.grid.Tile != v.Tile {
		c.claim(v)
	}
	*e = entry{
		grid: grid, span: v.Span, border: v.Border, window: now, born: c.frame, seen: c.dropped + len(c.changes),
		held: true, stale: true,
	}
	return lasting
}

// claim takes a tile from whatever maps lay there.
func (c *Cache) claim(v *shadow.View) {
	t := v.Tile
	for y := t.Y; y < t.Y+t.Size; y += cellSide {
		row := c.owners[y/cellSide*c.columns+t.X/cellSide:][:t.Size/cellSide]
		for i, owner := range row {
			if owner > 0 && (i == 0 || owner != row[i-1]) && Rect(c.entries[owner-1].grid.Tile).Overlaps(Rect(t)) {
				c.entries[owner-1].held = false
			}
		}
		for i := range row {
			row[i] = int32(shadow.Slots*v.Light + v.Slot + 1)
		}
	}
}

// hasChanged reports whether a still caster has come or gone in a map, since so many changes.
func (c *Cache) hasChanged(v *shadow.View, seen int) bool {
	if seen < c.dropped {
		return true
	}
	for i := seen - c.dropped; i < len(c.changes); i++ {
		box := &c.changes[i]
		if box.Outside(v.Volume[:sides]) {
			continue
		}
		var square float64
		for k, at := range v.Origin {
			gap := max(float64(box.Min[k])-at, at-float64(box.Max[k]), 0)
			square += gap * gap
		}
		if radius := radiusOf(v); square <= 1.01*radius*radius && (radius < endless || !box.Outside(v.Volume[sides:])) {
			return true
		}
	}
	return false
}

// Steps are what brings a tile up to date, in order.
type Steps struct {
	Restore    []image.Rectangle // copy these from the second atlas
	DrawStill  bool              // in the regions that were searched for them, which have been cleared
	Save       []image.Rectangle // copy these to the second atlas
	DrawMoving bool
}

// Any reports whether there is something to do.
func (s *Steps) Any() bool { return s.DrawStill || s.DrawMoving || len(s.Restore)+len(s.Save) > 0 }

// Steps returns what to do to a view's tile. moving is a digest of the moving casters that were found and of their
// state, and 0 if there are none. cover holds them, in texels from the map's corner.
func (c *Cache) Steps(v *shadow.View, moving uint64, cover image.Rectangle) (s Steps) {
	e := c.entryOf(v)
	if e.stale {
		e.saved, e.moving = false, 0
	}
	scrolled := !e.stale && e.retained != e.window
	changed := moving != e.moving || scrolled && moving != 0
	s.DrawStill, s.DrawMoving = e.stale || scrolled, changed && moving != 0
	switch {
	case !changed || e.stale:
	case c.Filtered:
		s.Restore = c.stored(v, e.window)
	case e.moving != 0:
		s.Restore = c.stored(v, e.cover.Intersect(e.retained))
	}
	if e.saved && scrolled {
		strips := without(e.window, e.retained)
		s.Save = c.stored(v, strips[:]...)
	} else if e.whole && !e.saved && (changed || c.Filtered) {
		s.Save, e.saved = c.stored(v, e.window), true
	}
	if changed {
		e.moving, e.cover = moving, cover.Add(v.Scroll)
	}
	return s
}

// stored returns where some texels of a map's grid lie in the atlas.
func (c *Cache) stored(v *shadow.View, texels ...image.Rectangle) []image.Rectangle {
	first := len(c.copies)
	for _, r := range texels {
		for page, part := range pages(r, v.Tile.Size) {
			c.copies = append(c.copies, inAtlas(v, page, part))
		}
	}
	return c.copies[first:]
}
