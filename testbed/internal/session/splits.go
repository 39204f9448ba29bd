package session

import (
	"math"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/shadow"
)

// Fitted names the plan's own way of splitting.
const Fitted = "fitted"

// Logarithmic returns the textbook scheme, as a yardstick: each cascade ends a fixed number of times as deep as the
// one before. It does not look at what is seen.
func Logarithmic() *shadow.SplitScheme {
	split := func(near, far float32, _ *shadow.Seen) (depths [shadow.Cascades]float32) {
		const deepest = 512 // times the start; without it a tiny near plane would take most of the cascades
		start := max(near, far/deepest)
		for i := range depths {
			depths[i] = start * float32(math.Pow(float64(far/start), float64(i+1)/shadow.Cascades))
		}
		depths[shadow.Cascades-1] = far
		return depths
	}
	return &shadow.SplitScheme{Name: "logarithmic", Split: split}
}

// SplitsOf returns the name of a frame's split scheme.
func SplitsOf(f *render.Frame) string {
	if f.Splits == nil {
		return Fitted
	}
	return f.Splits.Name
}

// SplitNames returns the names of the schemes, after Fitted.
func (s *Settings) SplitNames() []string {
	list := []string{Fitted}
	for _, scheme := range s.Schemes {
		list = append(list, scheme.Name)
	}
	return list
}
