package drawlist

import (
	"math/bits"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A cutter is the instance whose clusters a dealer is culling.
type cutter struct {
	draw    Draw
	shape   *lod.Hierarchy
	toWorld *geom.Affine
	allowed [lod.MaxRegions]float32 // the error in the mesh's units, for each unit of distance
	// The pieces are classified eight at a time. Those at one depth of the tree are visited in order, so the last block
	// of each depth is kept.
	blocks [32]struct {
		first int
		lod.Classes
	}
}

// distance returns what a metric's error is multiplied by for a box, since a lamp's texels grow with depth.
func (d *dealer) distance(c *lod.Classes, lane int) float32 {
	switch {
	case d.search.Cube:
		return c.Gap[lane]
	case d.metrics[0].perspective:
		return d.metrics[0].corner * cpu.Sqrt(c.Square[lane])
	default:
		return 1
	}
}

// dealOne deals an instance out whole if it is small in the view, and otherwise by its clusters.
func (d *dealer) dealOne(id uint32, set lod.RegionSet, distance float32) {
	const fewClusters = 4
	key, size := d.table.Keys[id], d.table.Bounds[id].Size()
	m, width := d.lods[key.Mesh()], 2*distance
	if !d.search.Cube {
		width *= d.metrics[0].half
	}
	if m == nil || key&world.Posed != 0 || m.Shape.Levels[0].Clusters.Count <= fewClusters ||
		size.Dot(size) < largeShare*largeShare*width*width {
		for region := range each(set) {
			d.whole[region] = append(d.whole[region], id)
		}
		return
	}
	first := d.extend(1)
	d.list.Instances[first] = instance(id, key)
	d.draw = Draw{Batch: key.Batch(), First: first, Count: 1, Solid: d.isSolid(key, d.list.Instances[first:],
		d.search.Map)}
	d.shape, d.toWorld = m.Shape, &d.table.Transforms[id]
	d.query.Place(d.toWorld, &d.search.Map.Origin)
	stretch := spatial.Stretch(d.toWorld)
	for region := range each(set) {
		d.allowed[region] = d.metrics[region].error / stretch
	}
	for level := len(d.shape.Levels) - 1; level >= 0 && set != 0; level-- {
		l := &d.shape.Levels[level]
		if len(d.shape.Pieces) > 0 && l.Count > fewIndices {
			for depth := range bits.Len(uint(len(d.shape.Pieces))) + 1 {
				d.blocks[depth].first = -1
			}
			d.cutPiece(1, set)
			return
		}
		takers := set
		if level > 0 {
			takers = d.takers(l, set, distance)
		}
		d.addClusters(l.Clusters, takers)
		set &^= takers
	}
}

// takers returns those of some regions that a simplified level or piece will do for.
func (d *dealer) takers(l *lod.Level, set lod.RegionSet, distance float32) (takers lod.RegionSet) {
	if !d.Simplify || l.Count == 0 {
		return 0
	}
	for region := range each(set) {
		if l.Shape <= d.allowed[region]*distance {
			takers |= 1 << (8 * region)
		}
	}
	return takers
}

// cutPiece gives each region the coarsest pieces under a node that will do.
func (d *dealer) cutPiece(node int, set lod.RegionSet) {
	block, lane := &d.blocks[bits.Len(uint(node/lod.Lanes))], node%lod.Lanes
	if block.first != node-lane {
		block.first = node - lane
		d.query.Classify(&d.shape.Boxes, block.first, &block.Classes)
	}
	if set &= block.Regions(lane); set == 0 {
		return
	}
	piece, takers := &d.shape.Pieces[node], set
	if !d.shape.InFull(piece) {
		takers = d.takers(&piece.Level, set, d.distance(&block.Classes, lane))
	}
	if takers != 0 && d.shadows.Occlusion != nil {
		var box geom.Box
		if d.toWorld.Box(&box, &piece.Bounds); d.shadows.Unseen(&box) {
			d.list.Spared += int(piece.Count) / 3
			return
		}
	}
	d.addClusters(piece.Clusters, takers)
	if set &^= takers; set != 0 {
		d.cutPiece(2*node, set)
		d.cutPiece(2*node+1, set)
	}
}

// addClusters gives each of some regions the clusters of a run that touch it. Those in a row become one draw.
func (d *dealer) addClusters(run lod.Run, set lod.RegionSet) {
	for first, end := int(run.First), int(run.First+run.Count); first < end && set != 0; first += lod.Lanes {
		var classes lod.Classes
		d.query.Classify(&d.shape.Boxes, len(d.shape.Pieces)+first, &classes)
		starts := d.shape.Starts[first:]
		for touched := classes.Touched & (set * (1<<min(end-first, lod.Lanes) - 1)); touched != 0; {
			bit := bits.TrailingZeros64(touched)
			region, lane := bit/8, bit%8
			count := min(bits.TrailingZeros64(^(touched >> bit)), lod.Lanes-lane)
			touched &^= (1<<count - 1) << bit
			d.addRun(&d.cut[region], starts[lane], starts[lane+count])
		}
	}
}

func (d *dealer) addRun(draws *[]Draw, from, to uint32) {
	if n := len(*draws); n > 0 {
		if last := &(*draws)[n-1]; last.First == d.draw.First && last.Indices.First+last.Indices.Count == from {
			last.Indices.Count += to - from
			return
		}
	}
	if len(*draws) == cap(*draws) {
		*draws = withRoom(&d.spareDraws, d.worker, *draws, 32)
	}
	d.draw.Indices = lod.Run{First: from, Count: to - from}
	*draws = append(*draws, d.draw)
}
