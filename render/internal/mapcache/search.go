package mapcache

import (
	"image"
	"math"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/shadow"
)

const (
	sides = 4 // the first planes of a map's volume; the next is its far end
	// endless is the radius of a search that has no sphere.
	endless = 1e18
)

// A Search finds the casters of one map, or of all the faces of a cube at once.
type Search struct {
	cull.View
	// Map is the one with the widest texels. Nothing casts that is farther than Radius from its origin.
	Map           *shadow.View
	Radius        float32
	Cube          bool
	Still, Moving Wanted
}

// Wanted says where the still or the moving casters are to be drawn.
type Wanted struct {
	Regions []Region
	Shared  []geom.Plane // bound them all
	Whole   bool         // they will be kept, so they must be right wherever the camera goes
}

// A Region is part of one page of a map.
type Region struct {
	View  int // among its light's
	Page  image.Point
	Rect  image.Rectangle // in the atlas
	Sides []geom.Plane
}

// radiusOf returns how far from a lamp its casters may lie.
func radiusOf(v *shadow.View) float64 {
	if !v.Perspective || v.Slot == shadow.InsetSlot {
		return endless
	}
	return 1.02*v.Far + max(math.Abs(v.Origin[0]), math.Abs(v.Origin[1]), math.Abs(v.Origin[2]))/(1<<19)
}

// Search returns where to look for a light's casters, which is nowhere for the still ones that its tiles have.
func (c *Cache) Search(light *shadow.Light, movable bool) []Search {
	first, views := len(c.searches), light.Views
	for from, to := 0, 1; from < len(views); from, to = to, to+1 {
		for light.Cube && to < len(views) && views[to].Slot != shadow.InsetSlot {
			to++
		}
		c.searches = append(c.searches, Search{Cube: light.Cube && views[from].Slot != shadow.InsetSlot})
		c.search(&c.searches[len(c.searches)-1], views[:to], from, movable)
	}
	return c.searches[first:]
}

// search is for the views from a first one on.
func (c *Cache) search(s *Search, views []shadow.View, first int, movable bool) {
	s.Map = &views[first]
	for i := first; i < len(views); i++ {
		v := &views[i]
		lasting := c.judge(v, movable)
		s.Still.Whole = s.Still.Whole || lasting
		if v.Tile.Size < s.Map.Tile.Size {
			s.Map = v
		}
	}
	m := s.Map
	s.Radius, s.Casters = float32(radiusOf(m)), true
	s.Planes, s.StillPlanes, s.Moving.Shared, s.Still.Shared = m.Casters, m.Volume, m.Casters[sides:], m.Volume[sides:]
	if s.Cube {
		s.Moving.Shared, s.Still.Shared = m.Casters[sides+1:], nil
		s.Planes = c.boxRound(m, s.Radius, s.Moving.Shared)
		s.StillPlanes = s.Planes[:6]
	}
	if !s.Still.Whole {
		s.StillPlanes, s.Still.Shared = nil, s.Moving.Shared
	}

	start := len(c.regions)
	for i := first; i < len(views); i++ {
		c.addStill(&views[i], i, s.Still.Whole)
	}
	s.Still.Regions, s.NoStill = c.regions[start:], len(c.regions) == start
	for _, r := range s.Still.Regions {
		c.Stale = append(c.Stale, r.Rect)
	}
	s.Moving.Regions = s.Still.Regions
	if start = len(c.regions); s.Still.Whole {
		for i := first; i < len(views); i++ {
			c.addRegions(&views[i], i, window(&views[i]))
		}
		s.Moving.Regions = c.regions[start:]
	}
}

// addStill adds the regions of a map that lack their still casters.
func (c *Cache) addStill(v *shadow.View, index int, whole bool) {
	e := c.entryOf(v)
	switch e.whole = whole; {
	case !whole && c.Scissor:
		c.addRegions(v, index, v.Receivers.Add(v.Scroll))
	case e.stale:
		c.addRegions(v, index, e.window)
	case e.retained != e.window:
		for _, strip := range without(e.window, e.retained) {
			c.addRegions(v, index, strip)
		}
	}
}

func (c *Cache) addRegions(v *shadow.View, index int, texels image.Rectangle) {
	for page, part := range pages(texels, v.Tile.Size) {
		c.regions = append(c.regions, Region{index, page, inAtlas(v, page, part), c.sidesOf(v, part)})
	}
}

// boxRound returns the planes of a box round a lamp's sphere, and then some more.
func (c *Cache) boxRound(v *shadow.View, radius float32, more []geom.Plane) []geom.Plane {
	first := len(c.planes)
	for side := range 6 {
		p, inwards := geom.Plane{}, float32(1-side%2*2)
		p.Normal[side/2], p.D = inwards, radius-inwards*float32(v.Origin[side/2])
		c.planes = append(c.planes, p)
	}
	c.planes = append(c.planes, more...)
	return c.planes[first:]
}
