package visibility

import (
	"cmp"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/world"
)

const (
	// A strip with fewer instances than this is always tested, which then costs next to nothing.
	fewInstances = 96
	// Of more, one in 2^sampleBits is looked up in the rough depths, to see whether testing them all would pay.
	sampleBits = 4
	// It does if this share of them seem hidden, or this many triangles for each.
	worthShare, worthTriangles = 0.5, 32
)

// An occluder is an opaque instance that is large on the screen.
type occluder struct {
	depth float32
	id    uint32
}

// paysToHide judges from the rough depths. From above, little is hidden, and most of a frame's time would go to
// finding that out. The picture is the same either way.
func (s *strip) paysToHide(t *world.Table, clustered []clusters) bool {
	if len(s.ids) < fewInstances || s.hasPieces {
		return len(s.occluders) > 0
	}
	const golden = 0x9e3779b9 // 2³² over the golden ratio
	eye := s.eye.Position()
	var sampled, hidden, triangles int
	for _, id := range s.ids {
		if id*golden>>(32-sampleBits) != 0 {
			continue
		}
		e := measure(&s.view, &t.Bounds[id], eye[0], eye[1], eye[2])
		if sampled++; e.z-e.halfZ > s.near && s.seemsHidden(&e) {
			hidden, triangles = hidden+1, triangles+clustered[t.Keys[id].Mesh()].triangles
		}
	}
	return float32(hidden) > worthShare*float32(sampled) || triangles > worthTriangles*sampled
}

// seemsHidden reports whether the cells just over and under the top of an extent are well in front of it.
func (s *strip) seemsHidden(e *extent) bool {
	const wellInFront = 0.9
	scale, nearness := 1/s.w(e.z), s.nearness(wellInFront*(e.z-e.halfZ))
	column := int(cpu.Max(0, cpu.Min(coarseStripWidth-1, e.x*scale+float32(coarseColumns/2-s.left))))
	row := int(cpu.Max(0, cpu.Min(coarseRows-2, (e.y+e.halfY)*scale+(coarseRows-1)/2.0)))
	return math.Float32frombits(uint32(min(s.cells[row][column], s.cells[row+1][column]))) > nearness
}

// hide paints the strip's occluders from front to back, and moves the instances that may still show to the front.
func (s *strip) hide(p *OccluderRasterizer, w *world.World, clustered []clusters) {
	slices.SortFunc(s.occluders, func(a, b occluder) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth),
			cmp.Compare(a.id, b.id))
	})
	for _, o := range s.occluders {
		number := w.Keys[o.id].Mesh()
		switch c := &clustered[number]; {
		case p.Full() || p.Hides(&w.Bounds[o.id]) || !p.Place(c.mesh, &w.Transforms[o.id]):
		case w.LODs[number] != nil:
			p.PaintFaces(&w.LODs[number].Faces)
		default:
			paintRun(p, c, len(c.levels)-1, 0)
		}
	}
	const ahead = 16
	s.visible = 0
	for i, id := range s.ids {
		if i%ahead == 0 && i+ahead < len(s.ids) {
			cpu.PrefetchEach(w.Bounds, s.ids[i+ahead:min(i+2*ahead, len(s.ids))])
		}
		if !p.Hides(&w.Bounds[id]) {
			s.ids[i], s.ids[s.visible] = s.ids[s.visible], id
			s.visible++
		}
	}
}

// paintRun is drawRun for the occlusion buffer.
func paintRun(p *OccluderRasterizer, c *clusters, level, first int) {
	if level < 0 {
		p.PaintTriangles(c.indices[3*first : 3*min(first+fanOut, c.triangles)])
		return
	}
	boxes := c.levels[level]
	for i := first; i < min(first+fanOut, len(boxes)); i++ {
		const trianglesAcross = 4 // in a cluster, roughly
		if p.Worth(&boxes[i], boxes[i].Size().Len()/trianglesAcross) {
			paintRun(p, c, level-1, i*fanOut)
		}
	}
}
