package report

import (
	"slices"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A Setting is one way of drawing shadows.
type Setting struct {
	Filter  session.Filter
	Splits  *shadow.SplitScheme
	Quality render.Quality
}

// Series names it without its quality.
func (s Setting) Series() string {
	if s.Splits == nil {
		return s.Filter.Name
	}
	return s.Filter.Name + " with " + s.Splits.Name + " splits"
}

// String names it.
func (s Setting) String() string { return s.Series() + ", " + s.Quality.String() }

func (s Setting) apply(f render.Frame) render.Frame {
	s.Filter.Apply(&f)
	f.Splits, f.Quality = s.Splits, s.Quality
	return f
}

// Settings lists what to try on a scene: each filter, and then each split scheme with the frame's own filter, all at
// each quality. A flag that was given narrows its part of that, but pcf and the fitted splits stay, as the yardstick.
// Naming a filter also leaves out the schemes that were not named.
func Settings(from *session.Settings, f *render.Frame) (list []Setting) {
	qualities, schemes := []render.Quality{render.QualityLow, render.QualityMedium, render.QualityHigh}, from.Schemes
	if from.QualityGiven {
		qualities = []render.Quality{f.Quality}
	}
	if from.SplitsGiven || from.Filter != "" {
		schemes = slices.DeleteFunc(slices.Clone(schemes), func(s *shadow.SplitScheme) bool { return s != f.Splits })
	}
	add := func(filter session.Filter, splits *shadow.SplitScheme) {
		for _, quality := range qualities {
			list = append(list, Setting{filter, splits, quality})
		}
	}
	var own session.Filter
	ownName := session.FilterOf(f)
	for _, filter := range from.Filters() {
		if filter.Name == ownName {
			own = filter
		}
		if from.Filter == "" || filter == own || filter.Name == render.FilterPCF.String() {
			add(filter, nil)
		}
	}
	for _, scheme := range schemes {
		add(own, scheme)
	}
	return list
}
