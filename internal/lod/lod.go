// Package lod works out, once for a mesh, the cheaper ways to draw it.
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
package lod

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

const (
	// LeastTriangles is the size under which a mesh has one level. Choosing would cost more than it saved.
	LeastTriangles = 64
	// MaxLevels is the most that a mesh has.
	MaxLevels = 32

	pieceTriangles   = 128 // at most, in level 0
	clusterTriangles = 40  // at most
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

	// Progress, if set, is told how many more triangles are done. Several goroutines may call it at once.
	Progress func(triangles int)

	clustered bool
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
	Hierarchy
	// Shape is for where only the shape counts, as in a shadow map. Its levels are made from the positions alone, so no
	// seam holds them back. If the mesh has few seams, they are the same levels.
	Shape *Hierarchy
	Faces Faces
	// Solid says that it is opaque, rigid and closed, so that its back faces add nothing to a shadow.
	Solid bool
}

// A Hierarchy is a mesh's levels and pieces.
type Hierarchy struct {
	Levels []Level // from the finest
	// Pieces is empty unless the mesh was cut. The root is 1, and the children of i are 2i and 2i + 1.
	Pieces []Piece
	// The Shape of a rigid mesh is also in clusters, which are the least that is culled. Cluster i has the indices from
	// Starts[i] to Starts[i+1]. Boxes has the pieces' boxes, and after them the clusters'.
	Starts []uint32
	Boxes  Boxes
}

// InFull reports whether a piece has the source's own triangles.
func (h *Hierarchy) InFull(p *Piece) bool {
	return p.Count > 0 && p.First-h.Levels[0].First < h.Levels[0].Count
}

// HasChoices reports whether there is more than one way to draw the mesh, which may be nil.
func (m *Mesh) HasChoices() bool {
	return m != nil && (len(m.Levels)+len(m.Pieces) > 1 || len(m.Shape.Levels)+len(m.Shape.Starts) > 1)
}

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
	Error    // infinite for a piece that can only be drawn as its children
	Clusters Run
}

// A Piece is part of a mesh.
type Piece struct {
	Level
	Bounds geom.Box
}

type progressKey struct{}

// WithProgress returns a context in which preparing a mesh reports each number of further triangles that are done.
// Several goroutines may report at once.
func WithProgress(ctx context.Context, report func(triangles int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ProgressOf returns what WithProgress was given, or nil.
func ProgressOf(ctx context.Context) func(triangles int) {
	report, _ := ctx.Value(progressKey{}).(func(int))
	return report
}
