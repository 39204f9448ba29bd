package shadow

import (
	"fmt"
	"math"
)

// Seen is a small depth buffer of the picture, from which a plan learns where texels are needed. It is only
// advice: a surface that it misses still gets its shadows, from a coarser map.
type Seen struct {
	Width, Height int // in cells, which together cover the picture
	// Depths holds the depth in metres at one point of each cell, row by row from the bottom
	// left. It is 0 where there is nothing that a shadow could fall on.
	Depths []float32
	// Weights says how much each cell counts for, from 0 to 1. If it is nil, all count in full.
	Weights []float32
}

func (s *Seen) check() error {
	if s == nil {
		return nil
	}
	if cells := s.Width * s.Height; s.Width < 1 || s.Height < 1 || len(s.Depths) != cells ||
		s.Weights != nil && len(s.Weights) != cells {
		return fmt.Errorf("what is seen has %d depths and %d weights for %dx%d cells",
			len(s.Depths), len(s.Weights), s.Width, s.Height)
	}
	return nil
}

// copyTo returns a copy in the memory of an earlier one, or nil for nil.
func (s *Seen) copyTo(to *Seen) *Seen {
	if s == nil {
		return nil
	}
	*to = Seen{s.Width, s.Height, append(to.Depths[:0], s.Depths...), append(to.Weights[:0], s.Weights...)}
	if s.Weights == nil {
		to.Weights = nil
	}
	return to
}

func (s *Seen) weight(cell int) float32 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[cell]
}

// span returns the least and greatest depth between near and far, which are the wrong way round if there is none.
func (s *Seen) span(near, far float32) (lo, hi float32) {
	// Positive floats are in the same order as their bits, which can be compared with no branch.
	first, last := math.Float32bits(near)+1, math.Float32bits(far)
	least, most := last-first, int32(-1)
	for _, depth := range s.Depths {
		above := math.Float32bits(depth) - first // it wraps round for a depth before near
		least = min(least, above)
		if above >= last-first {
			above = math.MaxUint32
		}
		most = max(most, int32(above))
	}
	return math.Float32frombits(first + least), math.Float32frombits(first + uint32(most))
}
