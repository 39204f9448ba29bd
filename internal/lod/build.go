package lod

import (
	"cmp"
	"context"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// Build takes about ten microseconds of CPU a triangle, or twice that for a mesh with many seams. It shares a large
// mesh that can be cut among all cores, and the result does not depend on their number. It fails only if the context
// ends or its work panics.
func Build(ctx context.Context, s *Source) (_ *Mesh, err error) {
	defer jobs.Recover(&err)
	m, place := &Mesh{}, weldPlaces(s)
	builders := []*builder{{source: new(*s)}}
	if bare := s.positionsOnly(place); bare != nil {
		builders = append(builders, &builder{source: bare})
	}
	shape := builders[len(builders)-1]
	shape.source.clustered = !s.deforms() && !s.Blended && len(s.Indices) >= 3*LeastTriangles
	errs := make([]error, len(builders))
	err = jobs.For(ctx, len(builders)+1, func(task int) {
		if task < len(builders) {
			errs[task] = builders[task].build(ctx, place)
		} else if !s.deforms() && !s.Blended && !s.CutOut {
			across := pairEdges(s.Indices, place)
			m.Faces, m.Solid = findFaces(s, across), isSolid(s, place, across)
		}
	})
	if err = cmp.Or(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	runs := builders[0].runs
	if last := builders[0].Levels[len(builders[0].Levels)-1]; len(builders) > 1 {
		shape.shift(last.First + last.Count)
		runs = append(runs, shape.runs...)
	}
	m.Indices = slices.Concat(runs...)
	shape.boundClusters(m.Indices)
	m.Hierarchy, m.Shape = builders[0].Hierarchy, new(shape.Hierarchy)
	return m, nil
}

type builder struct {
	Hierarchy
	whole
	source *Source
	runs   [][]uint32 // that will make up Indices
}

// whole is what the simplifier of any part needs to know of the whole mesh.
type whole struct {
	size      float32
	allLeaves span
	report    func(triangles int) // that have gone
}

// A group is the triangles that are left of some pieces of level 0.
type group struct {
	triangles []int32
	leaves    span
	error     Error
}

// A span is the pieces of level 0 from first to last.
type span struct{ first, last int32 }

// A patch is a group as it is drawn.
type patch struct {
	indices []uint32
	error   Error
	depth   int // it is in 2^depth clusters
}

func (b *builder) build(ctx context.Context, place []int32) (err error) {
	s, leaves := b.source, b.cut()
	top := &submesh{source: s, groups: leaves}
	if len(leaves) >= leastBlocks*blockLeaves {
		if top, err = b.reduceBlocks(ctx, leaves, place); err != nil {
			return err
		}
	} else {
		b.addLevel(top.patches(s.Indices))
	}
	if len(s.Indices) >= 3*LeastTriangles {
		top.start(&b.whole)
		for len(top.groups) > 1 && ctx.Err() == nil {
			top.merge(ctx)
			b.addIfWorthIt(top)
		}
		for len(b.Levels) < MaxLevels && top.coarsen(ctx) && b.addIfWorthIt(top) { //revive:disable-line:empty-block
		}
	}
	return context.Cause(ctx)
}

// cut measures the mesh, and returns the pieces of level 0.
func (b *builder) cut() []group {
	s, depth, bounds := b.source, 0, geom.EmptyBox()
	for _, index := range s.Indices {
		bounds.AddPoint(s.Positions[index])
	}
	order := make([]int32, len(s.Indices)/3)
	for i := range order {
		order[i] = int32(i)
	}
	if len(order) > cutTriangles && !s.deforms() && !s.Blended {
		depth = spatial.SplitDepth(len(order), pieceTriangles)
		b.Pieces = make([]Piece, 2<<depth)
		centers := make([]spatial.Point, len(order))
		for i := range centers {
			corners := s.Indices[3*i:][:3]
			centers[i] = spatial.Point{
				At: s.Positions[corners[0]].Add(s.Positions[corners[1]]).Add(s.Positions[corners[2]]), ID: int32(i),
			}
		}
		spatial.MedianSplit(centers, depth)
		for i := range centers {
			order[i] = centers[i].ID
		}
	}
	leaves := make([]group, 1<<depth)
	for i := range leaves {
		leaves[i] = group{
			triangles: order[spatial.RunStart(i, depth, len(order)):spatial.RunStart(i+1, depth, len(order))],
			leaves:    span{int32(i), int32(i)},
		}
	}
	b.whole = whole{bounds.Size().Len(), span{0, int32(len(leaves) - 1)}, s.Progress}
	if b.report == nil {
		b.report = func(int) {}
	}
	return leaves
}

// addLevel adds a level that has a patch for each piece at one depth of the tree.
func (b *builder) addLevel(patches []patch) {
	var level Level
	if n := len(b.Levels); n > 0 {
		level.First = b.Levels[n-1].First + b.Levels[n-1].Count
	}
	level.Clusters.First = uint32(len(b.Starts))
	for i, p := range patches {
		clusters := b.addClusters(level.First+level.Count, p)
		level.Clusters.Count += clusters.Count
		if at := len(patches) + i; at < len(b.Pieces) && b.Pieces[at].Count == 0 {
			b.Pieces[at].Level = Level{Run{level.First + level.Count, uint32(len(p.indices))}, p.error, clusters}
		}
		level.Count += uint32(len(p.indices))
		level.Error = level.atLeast(p.error)
		b.runs = append(b.runs, p.indices)
	}
	b.Levels = append(b.Levels, level)
	if len(b.Levels) == 1 {
		b.boundPieces(patches)
	}
}

// boundPieces gives each piece its box, once the leaves are known.
func (b *builder) boundPieces(leaves []patch) {
	for i := len(b.Pieces) - 1; i > 0; i-- {
		p := &b.Pieces[i]
		p.Bounds = geom.EmptyBox()
		if i >= len(leaves) {
			for _, index := range leaves[i-len(leaves)].indices {
				p.Bounds.AddPoint(b.source.Positions[index])
			}
			continue
		}
		left, right := &b.Pieces[2*i], &b.Pieces[2*i+1]
		p.Bounds.Add(&left.Bounds)
		p.Bounds.Add(&right.Bounds)
		p.Error = Error{infinity(), infinity()}
		if simplifiedLeaves*i >= len(b.Pieces) { // it is just its children, which lie in a row
			p.Level = Level{Run: left.join(right.Run), Clusters: left.Clusters.join(right.Clusters)}
		}
	}
}

// isWorthIt reports whether a level of so many triangles would save enough.
func (b *builder) isWorthIt(triangles int) bool {
	return triangles > 0 && float32(3*triangles) < worthShare*float32(b.Levels[len(b.Levels)-1].Count)
}

// addIfWorthIt adds what is left of the whole mesh as a level, and reports whether it did.
func (b *builder) addIfWorthIt(top *submesh) bool {
	triangles := 0
	for _, g := range top.groups {
		triangles += len(g.triangles)
	}
	if !b.isWorthIt(triangles) {
		return false
	}
	b.addLevel(top.patches(top.simplifier.corners))
	return true
}
