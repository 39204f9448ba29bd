package visibility

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
)

// A placedShape is a prepared mesh that is being drawn into the rough depths, at the coarsest level that is right to
// within a cell.
type placedShape struct {
	*clusters
	toView *geom.Affine
	cells  float32 // that a unit of the mesh spans at most, at depth 1
}

func (s *strip) drawShape(c *clusters, toView *geom.Affine, box *extent) {
	p := placedShape{c, toView, max(mgl32.Vec3(toView[0:3]).Len(), mgl32.Vec3(toView[4:7]).Len())}
	level := len(c.shape.Levels) - 1
	for level > 0 && !s.accepts(&p, &c.shape.Levels[level], box) {
		level--
	}
	const fewIndices = 3 * 512
	if l := &c.shape.Levels[level]; len(c.shape.Pieces) == 0 || l.Count <= fewIndices {
		s.drawLevel(&p, l, box)
	} else {
		s.drawPiece(&p, 1)
	}
}

// accepts takes a simplified level only for a box that is clear of the camera, since that box must then stand for the
// nearest of the true surface.
func (s *strip) accepts(p *placedShape, l *lod.Level, e *extent) bool {
	near := e.z - e.halfZ
	return l.Count > 0 && (l.Shape == 0 || 4*near > e.halfZ && l.Shape*p.cells < s.w(near))
}

func (s *strip) drawPiece(p *placedShape, node int) {
	piece := &p.shape.Pieces[node]
	switch e := measure(p.toView, &piece.Bounds, 0, 0, 0); {
	case s.outside(&e):
	case s.small(&e):
		s.splat(&e, thingFill)
	case p.shape.InFull(piece) || s.accepts(p, &piece.Level, &e):
		s.drawLevel(p, &piece.Level, &e)
	default:
		s.drawPiece(p, 2*node)
		s.drawPiece(p, 2*node+1)
	}
}

func (s *strip) drawLevel(p *placedShape, l *lod.Level, box *extent) {
	if l.Shape > 0 {
		s.nearest = min(s.nearest, box.z-box.halfZ)
	}
	h := p.shape
	for i := l.Clusters.First; i < l.Clusters.First+l.Clusters.Count; i++ {
		center, half := h.Boxes.At(len(h.Pieces) + int(i))
		switch e := extentOf(p.toView, center[0], center[1], center[2], half[0], half[1], half[2]); {
		case s.outside(&e):
		case s.small(&e):
			s.splat(&e, thingFill)
		case !s.covered(&e):
			s.drawTriangles(p.mesh.Positions, p.indices[h.Starts[i]:h.Starts[i+1]], p.toView)
		}
	}
}

// covered reports whether every cell that an extent could touch already holds something nearer. Drawing it would then
// change no cell, so the result still does not depend on the order of drawing.
func (s *strip) covered(e *extent) bool {
	near := e.z - e.halfZ
	if !(near > s.near && near >= s.nearest) {
		return false
	}
	in, out := 1/s.w(near), 1/s.w(e.z+e.halfZ)
	x0, x1, y0, y1 := e.x-e.halfX, e.x+e.halfX, e.y-e.halfY, e.y+e.halfY
	left, right := centres(cpu.Min(x0*in, x0*out)-0.51, cpu.Max(x1*in, x1*out)+0.51, coarseColumns, s.left,
		s.left+coarseStripWidth)
	bottom, top := centres(cpu.Min(y0*in, y0*out)-0.01, cpu.Max(y1*in, y1*out)+0.01, coarseRows, 0, coarseRows)
	limit := newKey(s.nearness(0.999*near), solid)
	for row := bottom; row < top; row++ {
		for column := left; column < right; column++ {
			if s.cells[row][uint(column)%coarseStripWidth] <= limit {
				return false
			}
		}
	}
	return true
}
