package lod

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// An error of under a pixel can change any number of pixels where two surfaces lie in layers, as clothes do on a body:
//
//	in full      ╭───────────────╮  outer           simplified     ╭───────────╮  inner
//	            ╭─────────────────╮ inner                       ──╱─────────────╲── outer
//
// So each of the two may use only its own half of the gap, until the layered part is itself only a few pixels.
const (
	gapShare    = 0.5
	layerPixels = 3 // the side of a square that the layered part may cover
)

// A Gap is a sample of a mesh's surface that has another layer close over or under it, in the mesh's own units.
type Gap struct {
	At          mgl32.Vec3
	Width, Area float32
}

// KeepingGaps returns the mesh with the look of each level and piece made worse, if it could close some gaps.
func (m *Mesh) KeepingGaps(gaps []Gap) *Mesh {
	kept := *m
	kept.Levels, kept.Pieces = slices.Clone(m.Levels), slices.Clone(m.Pieces)
	for i := range kept.Levels {
		kept.Levels[i].keep(gaps)
	}
	kept.keepInPieces(1, gaps)
	return &kept
}

func (m *Mesh) keepInPieces(node int, gaps []Gap) {
	if node >= len(m.Pieces) || len(gaps) == 0 {
		return
	}
	piece := &m.Pieces[node]
	bounds := piece.Bounds.Padded(1e-4 * piece.Bounds.Size().Len())
	gaps = slices.DeleteFunc(slices.Clone(gaps),
		func(g Gap) bool { return !bounds.Contains(&geom.Box{Min: g.At, Max: g.At}) })
	piece.keep(gaps)
	m.keepInPieces(2*node, gaps)
	m.keepInPieces(2*node+1, gaps)
}

func (e *Error) keep(gaps []Gap) {
	var area float64
	for _, g := range gaps {
		if e.Shape > gapShare*g.Width {
			area += float64(g.Area)
		}
	}
	e.Look = max(e.Look, float32(math.Sqrt(area))/layerPixels)
}
