package lod

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// positionsOnly returns the mesh with one vertex for each place and no other attribute, or nil if that would gain
// little. The shape of a cut-out depends on its other attributes.
func (s *Source) positionsOnly(place []int32) *Source {
	const leastShare = 0.1 // of the vertices that are copies along seams
	if s.CutOut || s.Blended || s.deforms() || len(s.Indices) < 3*LeastTriangles {
		return nil
	}
	copies := 0
	for vertex, first := range place {
		if int(first) != vertex {
			copies++
		}
	}
	if float64(copies) < leastShare*float64(len(place)) {
		return nil
	}
	bare := &Source{Positions: s.Positions, Indices: make([]uint32, len(s.Indices))}
	for i, index := range s.Indices {
		bare.Indices[i] = uint32(place[index])
	}
	return bare
}

// sortIntoClusters returns some triangles in an order in which each of 2^depth runs is compact.
func (s *Source) sortIntoClusters(triangles []int32, corners []uint32) (sorted []int32, depth int) {
	if !s.clustered {
		return triangles, 0
	}
	centers := make([]spatial.Point, len(triangles))
	for i, t := range triangles {
		c := corners[3*t:][:3]
		centers[i] = spatial.Point{At: s.Positions[c[0]].Add(s.Positions[c[1]]).Add(s.Positions[c[2]]), ID: t}
	}
	depth, sorted = spatial.SplitDepth(len(triangles), clusterTriangles), make([]int32, len(triangles))
	spatial.MedianSplit(centers, depth)
	for i := range centers {
		sorted[i] = centers[i].ID
	}
	return sorted, depth
}

// start returns where one of its clusters starts, among its own indices.
func (p *patch) start(cluster int) int {
	return 3 * spatial.RunStart(cluster, p.depth, len(p.indices)/3)
}

// addClusters lists those of a patch whose indices will start somewhere.
func (b *builder) addClusters(first uint32, p patch) Run {
	run := Run{First: uint32(len(b.Starts))}
	for i := 0; b.source.clustered && i < 1<<p.depth && len(p.indices) > 0; i++ {
		b.Starts, run.Count = append(b.Starts, first+uint32(p.start(i))), run.Count+1
	}
	return run
}

func (r Run) join(next Run) Run { return Run{r.First, r.Count + next.Count} }

// shift makes room for other indices before its own.
func (h *Hierarchy) shift(by uint32) {
	for i := range h.Levels {
		h.Levels[i].First += by
	}
	for i := range h.Pieces {
		h.Pieces[i].First += by
	}
	for i := range h.Starts {
		h.Starts[i] += by
	}
}

// boundClusters makes the boxes, once all the indices are known. The clusters' own are the last of them.
func (b *builder) boundClusters(indices []uint32) {
	if len(b.Starts) == 0 {
		return
	}
	b.Boxes.Reset(len(b.Pieces) + len(b.Starts))
	b.Starts = append(b.Starts, uint32(len(indices)))
	for i := range b.Pieces {
		b.Boxes.Set(i, &b.Pieces[i].Bounds)
	}
	for i, end := range b.Starts[1:] {
		box := geom.EmptyBox()
		for _, index := range indices[b.Starts[i]:end] {
			box.AddPoint(b.source.Positions[index])
		}
		b.Boxes.Set(len(b.Pieces)+i, &box)
	}
}
