package probes

import (
	"time"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/model"
)

// These match probes.glsl.
const (
	// margin is how far from its surface a pixel looks up the probes, in cells, with room for a level of detail.
	margin = 0.15
	// blendFrom is the share of a cell's side at which its level starts to fade in: 2 to the power of -0.25.
	blendFrom = 0.84
	// Levels is the most that one picture uses.
	Levels = 24
)

// A Resolution says how large the cells should be: Base + Slope × the distance from the eye, which counts as at least
// Nearest.
type Resolution struct{ Base, Slope, Nearest float64 }

// ResolutionFor returns that which gives about so many cells to the height of a camera's picture.
func ResolutionFor(c *model.Camera, cells float64) Resolution {
	// float32 cannot place a point more finely than this, and a key must fit 32 bits.
	r := Resolution{Base: 0x1p-18 * (float64(c.Transform.Position().Len()) + 1e-3)}
	if c.Height > 0 {
		r.Base += float64(c.Height) / cells
	} else {
		// A long lens would need a vast number of cells along its line of sight.
		r.Slope, r.Nearest = 2*min(max(c.HalfHeight(1), 0.15), 0.7)/cells, 4*float64(c.Near)
	}
	return r
}

func (r *Resolution) at(distance float64) float64 { return r.Base + r.Slope*max(distance, r.Nearest) }

// firstLevel returns the finest that is used.
func (r *Resolution) firstLevel() int32 { return levelOf(r.at(0)) }

// A cell is a node of the octree that the grids make.
type cell struct {
	key      gridKey
	content  content
	children *[8]*cell
	probes   *[8]*probe
	wanted   uint32    // the last selection that had it
	since    time.Time // when all its probes first had light
}

type content uint8

const (
	unknown content = iota
	empty
	occupied // by something still
)

// A selector finds the cells that a view's pixels may look up. It may find more, which changes no pixel.
type selector struct {
	geometry *geometry
	cells    map[gridKey]*cell
	probes   map[gridKey]*probe

	number       uint32 // of this selection
	wantedCells  []*cell
	wantedProbes []*probe

	eye        vec
	resolution Resolution
	frustum    []geom.Plane
	occlusion  *visibility.OcclusionBuffer
	movers     []box // a stack of lists, each of those that meet a cell
}

// mostProbes bounds a selection, however a camera looks at a scene. The rest of the picture gets the open sky.
const mostProbes = 24_000

// choose makes a selection. If allRound, it adds coarse cells in every direction, for the camera to turn to.
func (s *selector) choose(r *Request, movers []box, allRound bool) {
	s.number++
	s.wantedCells, s.wantedProbes = s.wantedCells[:0], s.wantedProbes[:0]
	s.eye, s.resolution, s.frustum, s.occlusion = r.eye(), r.Resolution, r.Frustum[:], r.Occlusion
	s.search(&r.Bounds, movers)
	if allRound {
		const coarser = 4
		s.resolution.Base, s.resolution.Slope = coarser*s.resolution.Base, coarser*s.resolution.Slope
		s.frustum, s.occlusion = nil, nil
		s.search(&r.Bounds, movers)
	}
}

func (s *selector) search(bounds *geom.Box, movers []box) {
	if bounds.Empty() {
		return
	}
	all := boxOf(bounds)
	_, far := all.distances(s.eye)
	level := levelOf(max(all.hi.Sub(all.lo).MaxComponent(), s.resolution.at(far))) + 2
	first := keyAt(all.padded(margin*sideOf(level)).lo, level)
	for i := range 8 {
		s.movers = append(s.movers[:0], movers...)
		s.visit(s.cellAt(first.neighbour(i)), 0)
	}
}

func (s *selector) cellAt(key gridKey) *cell {
	c := s.cells[key]
	if c == nil {
		c = &cell{key: key}
		s.cells[key] = c
	}
	return c
}

// visit goes down the octree. The movers that meet the cell's parent are those from first on.
func (s *selector) visit(c *cell, first int) {
	end := len(s.movers)
	if c.content == empty && first == end {
		return
	}
	bounds, side := c.key.bounds(margin), c.key.side()
	rounded := geom.Box{Min: spatial.Narrow(bounds.lo), Max: spatial.Narrow(bounds.hi)}
	if rounded.Outside(s.frustum) {
		return
	}
	if c.content == unknown {
		c.content = empty
		if s.geometry.Touches(bounds.lo, bounds.hi) {
			c.content = occupied
		}
	}
	near, far := bounds.distances(s.eye)
	finest := s.resolution.at(near)
	splits := finest < side && c.key.level > s.resolution.firstLevel()
	for i := first; i < end && (splits || c.content == empty && len(s.movers) == end); i++ {
		if s.movers[i].meets(&bounds) {
			s.movers = append(s.movers, s.movers[i])
		}
	}
	if (c.content == occupied || len(s.movers) > end) && (!splits || s.occlusion == nil ||
		!s.occlusion.Hides(&rounded)) {
		if finest < 2*side && s.resolution.at(far) >= blendFrom*side {
			s.want(c)
		}
		if splits {
			s.descend(c, end)
		}
	}
	s.movers = s.movers[:end]
}

func (s *selector) descend(c *cell, movers int) {
	if c.children == nil {
		c.children = new([8]*cell)
		for i := range c.children {
			c.children[i] = s.cellAt(c.key.child(i))
		}
	}
	for _, child := range c.children {
		if c.content == empty {
			child.content = empty
		}
		s.visit(child, movers)
	}
}

func (s *selector) want(c *cell) {
	if c.wanted == s.number || len(s.wantedProbes) > mostProbes {
		return
	}
	if c.probes == nil {
		c.probes = new([8]*probe)
		for i := range c.probes {
			key := c.key.neighbour(i)
			if s.probes[key] == nil {
				s.probes[key] = &probe{key: key}
			}
			c.probes[i] = s.probes[key]
		}
	}
	c.wanted, s.wantedCells = s.number, append(s.wantedCells, c)
	for _, p := range c.probes {
		if p.wanted != s.number {
			p.wanted, s.wantedProbes = s.number, append(s.wantedProbes, p)
		}
	}
}
