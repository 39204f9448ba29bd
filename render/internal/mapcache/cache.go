// Package mapcache decides which shadow maps must be drawn again, and how much of each.
//
// A tile goes through these states while its projection stays the same:
//
//	frame 1   only the casters whose shadows the camera can see: cheap, for a map that changes every frame
//	frame 2   the still casters of its whole volume, which stay right wherever the camera looks
//	later     nothing; or, if a moving caster changed, the saved still ones and then the moving ones
package mapcache

import (
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/shadow"
)

// A Cache remembers what the tiles of an atlas hold, so that a map is redrawn only when
// something in it changes, and its still casters only when they do. It expects a second
// atlas in which to save them. The zero value remembers nothing.
//
// In each frame call Begin, then for every view Search before culling and Steps after.
// If a frame is abandoned, call Forget.
type Cache struct {
	// Spans says that what a tile holds depends on its view's span. Filtered says that passes run over it in
	// place, so that nothing more can be drawn on top. Call Forget when either changes.
	Spans, Filtered bool

	frame   uint64
	changed []geom.Box // round the still casters that have come or gone since its last frame
	pending []geom.Box // the same, for its next
	entries []entry    // by light and slot
}

type entry struct {
	projection shadow.Projection
	span       float64
	border     int
	frame      uint64
	// whole says that the tile's still casters come from the view's whole volume. Only then
	// are they worth keeping: a map that was culled to the camera is wrong once it turns.
	whole  bool
	stale  bool   // the still casters must be drawn in this frame
	saved  bool   // the second atlas has them
	moving uint64 // the digest of the moving casters on top of them
}

// Steps are what brings a tile up to date, in order.
type Steps struct {
	DrawStill  bool // it has been cleared, and needs the still casters
	Save       bool // copy it to the second atlas
	Restore    bool // copy it from the second atlas
	DrawMoving bool
}

// Begin starts a frame.
func (c *Cache) Begin() {
	c.frame++
	c.changed, c.pending = c.pending, c.changed[:0]
}

// Note takes the boxes of the still casters that came or went in an advance of the scene. It must be told of every
// advance, even if another view is drawn.
func (c *Cache) Note(changed []geom.Box) {
	const most = 1024 // past which the last box grows
	for i := range changed {
		if len(c.pending) < most {
			c.pending = append(c.pending, changed[i])
		} else {
			c.pending[most-1].Add(&changed[i])
		}
	}
}

// Forget makes every map be drawn again.
func (c *Cache) Forget() { clear(c.entries) }

func (c *Cache) entryOf(v *shadow.View) *entry {
	c.entries = cpu.Extend(c.entries, shadow.Slots*(v.Light+1))
	return &c.entries[shadow.Slots*v.Light+v.Slot]
}

// Search returns where to look for a view's casters, which is nowhere for the still ones if
// the tile has them.
func (c *Cache) Search(v *shadow.View) cull.View {
	search := cull.View{Planes: v.Casters, Casters: true}
	e := c.entryOf(v)
	// A tile that sat out a frame may have been lent to another light.
	if e.frame != c.frame-1 || e.projection != v.Projection || c.Spans && e.span != v.Span ||
		c.Filtered && e.border != v.Border {
		*e = entry{projection: v.Projection, span: v.Span, border: v.Border, frame: c.frame, stale: true}
		return search
	}
	e.frame, e.stale = c.frame, !e.whole
	for i := 0; i < len(c.changed) && !e.stale; i++ {
		e.stale = !c.changed[i].Outside(v.Volume)
	}
	e.whole, search.StillPlanes, search.NoStill = true, v.Volume, !e.stale
	return search
}

// Stale reports whether Search found that a view's tile must be cleared.
func (c *Cache) Stale(v *shadow.View) bool { return c.entryOf(v).stale }

// Steps returns what to do to a view's tile. moving is a digest of the moving casters
// that were found and of their state, and 0 if there are none.
func (c *Cache) Steps(v *shadow.View, moving uint64) (s Steps) {
	e := c.entryOf(v)
	if e.stale {
		s.DrawStill, e.saved, e.moving = true, false, 0
	}
	changed := moving != e.moving
	s.Save = e.whole && !e.saved && (changed || c.Filtered)
	s.Restore = changed && !e.stale && (e.moving != 0 || c.Filtered)
	s.DrawMoving = changed && moving != 0
	e.saved, e.moving = e.saved || s.Save, moving
	return s
}
