package shadow

import "github.com/shadowpass/shadowpass/geom"

// A Cache remembers what the tiles of an atlas hold, so that a map is redrawn only when
// something in it changes, and its still casters only when they do. It expects a second
// atlas in which to save them. The zero value remembers nothing.
//
// In each frame call Begin, then for every view Volumes before culling and Steps after.
// If a frame is abandoned, call Forget.
type Cache struct {
	frame   uint64
	entries []entry // by light and slot
}

type entry struct {
	projection Projection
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
	DrawStill  bool // clear it and draw the still casters
	Save       bool // copy it to the second atlas
	Restore    bool // copy it from the second atlas
	DrawMoving bool
}

// Begin starts a frame.
func (c *Cache) Begin() { c.frame++ }

// Forget makes every map be drawn again.
func (c *Cache) Forget() { clear(c.entries) }

func (c *Cache) entry(v *View) *entry {
	index := 6*v.Light + v.Slot
	if index >= len(c.entries) {
		c.entries = append(c.entries, make([]entry, 6*(v.Light+1)-len(c.entries))...)
	}
	return &c.entries[index]
}

// Volumes returns where to look for a view's still and moving casters; still is nil if
// the tile has them. changed holds the boxes of the still casters that came or went
// since the frame before.
func (c *Cache) Volumes(v *View, changed []geom.Box) (still, moving []geom.Plane) {
	e := c.entry(v)
	// A tile that sat out a frame may have been lent to another light.
	if e.frame != c.frame-1 || e.projection != v.Projection {
		*e = entry{projection: v.Projection, frame: c.frame, stale: true}
		return v.Casters, v.Casters
	}
	e.frame, e.stale = c.frame, !e.whole
	for i := 0; i < len(changed) && !e.stale; i++ {
		e.stale = !changed[i].Outside(v.Volume)
	}
	if !e.stale {
		return nil, v.Casters
	}
	e.whole = true
	return v.Volume, v.Casters
}

// Steps returns what to do to a view's tile. moving is a digest of the moving casters
// that were found and of their state, and 0 if there are none.
func (c *Cache) Steps(v *View, moving uint64) (s Steps) {
	e := c.entry(v)
	if e.stale {
		s.DrawStill, e.saved, e.moving = true, false, 0
	}
	if moving != e.moving {
		s.Save, s.Restore, s.DrawMoving = e.whole && !e.saved, e.moving != 0, moving != 0
		e.saved, e.moving = e.whole, moving
	}
	return s
}
