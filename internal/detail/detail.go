// Package detail works out, once for a mesh, the cheaper ways to draw it.
//
// A mesh gets levels, each with fewer triangles than the last and a greater error. All use the mesh's own
// vertices, so a level is only a run of indices. A large still mesh is also cut into a tree of pieces:
//
//	                 ┌───────────┐
//	level 3          │  coarser  │        levels go on above the root
//	level 2          │   root    │
//	level 1          ├─────┬─────┤        a piece is its two children, simplified,
//	level 0          ├──┬──┼──┬──┤        with its border left as it was
//	                 └──┴──┴──┴──┘
//
// So pieces of different levels meet with no crack, and each can be culled and chosen by itself.
//
// A mesh's large flat faces are listed too, for hiding other things.
package detail

import (
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/halve"
)

const (
	// LeastTriangles is the size under which a mesh has one level. Choosing would cost more than it saved.
	LeastTriangles = 64
	// MaxLevels is the most that a mesh has.
	MaxLevels = 32

	pieceTriangles = 128 // at most, in level 0
	// So many of those are merged before any is simplified. A smaller piece is mostly border, which must stay.
	simplifiedLeaves = 8
	cutTriangles     = 2048 // a mesh with more is cut
	// Each level aims at this share of the last one's triangles, and is kept if it gets under the second.
	levelShare, worthShare = 0.6, 0.9
	// A level that is this small aims at a larger share, since its mesh is one that may be drawn many times.
	smallTriangles, smallShare = 600, 0.8
)

// A Source is what is needed of a valid mesh. An attribute that does not show should be left out.
type Source struct {
	Indices   []uint32
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	Tangents  []mgl32.Vec4
	UV        [2][]mgl32.Vec2
	Colors    []mgl32.Vec4
	Weights   [][]Weight // by vertex
	Morphs    [][]Offset // by vertex, in the order of the targets

	Blended bool // the order of its triangles shows
	CutOut  bool // its texture and colours shape its shadow
}

// A Weight is how much a joint moves a vertex.
type Weight struct {
	Joint uint16
	Share float32
}

// An Offset is how far a morph target moves a vertex.
type Offset struct {
	Target int32
	By     mgl32.Vec3
}

func (s *Source) deforms() bool { return len(s.Weights)+len(s.Morphs) > 0 }

// A Mesh is the ways to draw one. It never changes.
type Mesh struct {
	Indices []uint32 // of all the levels. Level 0 comes first, and has the source's triangles.
	Levels  []Level  // from the finest
	// Pieces is empty unless the mesh was cut. The root is 1, and the children of i are 2i and 2i + 1.
	Pieces []Piece
	Faces  Faces
	// Solid says that it is opaque, rigid and closed, so that its back faces add nothing to a shadow.
	Solid bool
}

// HasChoices reports whether there is more than one way to draw the mesh, which may be nil.
func (m *Mesh) HasChoices() bool { return m != nil && len(m.Levels)+len(m.Pieces) > 1 }

// A Run is some of a mesh's indices.
type Run struct{ First, Count uint32 }

// An Error is how far a level is from the source, in the mesh's own units.
type Error struct {
	Shape float32 // how far the surface has moved, with a joint bent at a right angle
	Look  float32 // that, or how far its texture, colours and shading have slid, if that is more
}

func (e Error) atLeast(f Error) Error { return Error{max(e.Shape, f.Shape), max(e.Look, f.Look)} }

// A Level is one way to draw a mesh or a piece.
type Level struct {
	Run
	Error // infinite for a piece that can only be drawn as its children
}

// A Piece is part of a mesh.
type Piece struct {
	Level
	Bounds geom.Box
}

// Build takes about ten microseconds a triangle. It fails only if the context ends.
func Build(ctx context.Context, s *Source) (*Mesh, error) {
	b := builder{Mesh: &Mesh{}, source: s, vertices: weld(s)}
	if !s.deforms() && !s.Blended && !s.CutOut {
		across := pairEdges(s.Indices, b.vertices.place)
		b.Faces, b.Solid = findFaces(s, across), isSolid(s, b.vertices.place, across)
	}
	b.cut()
	if len(s.Indices) >= 3*LeastTriangles {
		b.simplifier = newSimplifier(s, b.vertices, b.groups)
		for len(b.groups) > 1 && ctx.Err() == nil {
			b.mergePieces(ctx)
		}
		for len(b.Levels) < MaxLevels && b.addCoarser(ctx) { //revive:disable-line:empty-block
		}
	}
	b.Indices = slices.Clone(b.Indices) // with no spare room
	return b.Mesh, context.Cause(ctx)
}

type builder struct {
	*Mesh
	source     *Source
	vertices   *vertices
	simplifier *simplifier
	orderer    orderer
	groups     []group // the pieces of the level that was made last
}

// A group is the triangles that are left of some pieces of level 0.
type group struct {
	triangles []int32
	leaves    span
	error     Error
}

// A span is the pieces of level 0 from first to last.
type span struct{ first, last int32 }

// cut makes level 0.
func (b *builder) cut() {
	s, depth := b.source, 0
	centers := make([]halve.Point, len(s.Indices)/3)
	for i := range centers {
		corners := s.Indices[3*i:][:3]
		centers[i] = halve.Point{
			At: s.Positions[corners[0]].Add(s.Positions[corners[1]]).Add(s.Positions[corners[2]]), ID: int32(i),
		}
	}
	if len(centers) > cutTriangles && !s.deforms() && !s.Blended {
		depth = halve.Depth(len(centers), pieceTriangles)
		halve.Sort(centers, depth)
		b.Pieces = make([]Piece, 2<<depth)
	}
	for leaf := range 1 << depth {
		g := group{leaves: span{int32(leaf), int32(leaf)}}
		for _, c := range centers[halve.Start(leaf, depth, len(centers)):halve.Start(leaf+1, depth, len(centers))] {
			g.triangles = append(g.triangles, c.ID)
		}
		b.groups = append(b.groups, g)
	}
	b.addLevel(s.Indices)
	for i := len(b.Pieces) - 1; i > 0; i-- {
		p := &b.Pieces[i]
		if p.Bounds = geom.EmptyBox(); 2*i < len(b.Pieces) {
			p.Bounds.Add(&b.Pieces[2*i].Bounds)
			p.Bounds.Add(&b.Pieces[2*i+1].Bounds)
			p.Error = Error{infinity(), infinity()}
		}
		for _, index := range b.Indices[p.First:][:p.Count] {
			p.Bounds.AddPoint(s.Positions[index])
		}
		if 2*i < len(b.Pieces) && simplifiedLeaves*i >= len(b.Pieces) { // it is just its children, which lie in a row
			p.Level = Level{Run: Run{b.Pieces[2*i].First, b.Pieces[2*i].Count + b.Pieces[2*i+1].Count}}
		}
	}
}

// addLevel writes out the groups, whose triangles have their corners in a list.
func (b *builder) addLevel(corners []uint32) {
	whole := Level{Run: Run{First: uint32(len(b.Indices))}}
	for i, g := range b.groups {
		first := len(b.Indices)
		for _, t := range g.triangles {
			b.Indices = append(b.Indices, corners[3*t:][:3]...)
		}
		if !b.source.Blended {
			b.orderer.reorder(b.Indices[first:], len(b.source.Positions))
		}
		if at := len(b.groups) + i; at < len(b.Pieces) && b.Pieces[at].Count == 0 {
			b.Pieces[at].Level = Level{Run: Run{uint32(first), uint32(len(b.Indices) - first)}, Error: g.error}
		}
		whole.Error = whole.atLeast(g.error)
	}
	whole.Count = uint32(len(b.Indices)) - whole.First
	b.Levels = append(b.Levels, whole)
}

// keepIfWorthIt adds the groups as a level, unless they save too little.
func (b *builder) keepIfWorthIt() bool {
	triangles := 0
	for _, g := range b.groups {
		triangles += len(g.triangles)
	}
	worth := triangles > 0 && float32(3*triangles) < worthShare*float32(b.Levels[len(b.Levels)-1].Count)
	if worth {
		b.addLevel(b.simplifier.corners)
	}
	return worth
}

// mergePieces makes the next floor of the tree.
func (b *builder) mergePieces(ctx context.Context) {
	for i := 0; i < len(b.groups)/2 && ctx.Err() == nil; i++ {
		left, right := b.groups[2*i], b.groups[2*i+1]
		g := group{
			slices.Concat(left.triangles, right.triangles), span{left.leaves.first, right.leaves.last},
			left.error.atLeast(right.error),
		}
		if g.leaves.last-g.leaves.first+1 >= simplifiedLeaves {
			b.simplifier.reduce(ctx, &g, len(g.triangles)/2)
		}
		b.groups[i] = g
	}
	b.groups = b.groups[:len(b.groups)/2]
	b.keepIfWorthIt()
}

// addCoarser adds a level of the whole mesh, and reports whether it could.
func (b *builder) addCoarser(ctx context.Context) bool {
	const fewest = 12 // triangles, past which a draw costs as much as they do
	g := &b.groups[0]
	if len(g.triangles) <= fewest || ctx.Err() != nil {
		return false
	}
	share := levelShare
	if len(g.triangles) <= smallTriangles {
		share = smallShare
	}
	b.simplifier.reduce(ctx, g, int(share*float64(len(g.triangles))))
	return b.keepIfWorthIt()
}
