package mapcache

import (
	"image"

	"github.com/shadowpass/shadowpass/shadow"
)

// holds reports whether a map's tile has all of its still casters, as they are now.
func (c *Cache) holds(v *shadow.View) bool {
	if shadow.Slots*v.Light+v.Slot >= len(c.entries) {
		return false
	}
	e, grid := c.entryOf(v), v.Projection
	grid.Origin = v.Anchor
	return e.held && e.whole && e.grid == grid && e.window == window(v) && !c.hasChanged(v, e.seen)
}

// Borrow takes on a map that this cache lacks, if another has just that one in the same tile. The caller must then copy
// the tile, and that of the second atlas too if it is saved. Call it before Search.
func (c *Cache) Borrow(v *shadow.View, from *Cache) (borrowed, saved bool) {
	if !from.holds(v) || c.holds(v) {
		return false, false
	}
	c.claim(v)
	e := c.entryOf(v)
	*e = *from.entryOf(v)
	e.born, e.seen = c.frame, c.dropped+len(c.changes)
	return true, e.saved
}

// BorrowMoving returns the rectangles to copy from another cache's atlas, in place of some steps that only bring moving
// casters up to date. It returns none unless the other has done just that. covered is what Covered gave before them.
func (c *Cache) BorrowMoving(v *shadow.View, from *Cache, s *Steps, covered image.Rectangle) []image.Rectangle {
	if e := c.entryOf(v); !s.DrawStill && len(s.Save) == 0 && from.holds(v) && from.entryOf(v).moving == e.moving {
		return c.stored(v, covered.Union(e.cover).Intersect(e.window))
	}
	return nil
}

// Covered returns the texels that a map's moving casters may have touched.
func (c *Cache) Covered(v *shadow.View) image.Rectangle { return c.entryOf(v).cover }
