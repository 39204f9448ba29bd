package session

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Filter is a value of --filter, and what it asks of a frame.
type Filter struct {
	Name      string
	mode      render.Filter
	technique string
}

// Apply puts it in a frame.
func (c Filter) Apply(f *render.Frame) { f.Filter, f.Technique = c.mode, c.technique }

// Filters lists the built-in filters and the techniques, as of the last LoadShaders.
func (s *Settings) Filters() (list []Filter) {
	for mode, name := range names[render.Filter]() {
		list = append(list, Filter{Name: name, mode: render.Filter(mode)})
	}
	for _, name := range s.set.Techniques() {
		list = append(list, Filter{Name: name, technique: name})
	}
	return list
}

// FilterNames returns the names of Filters.
func (s *Settings) FilterNames() []string {
	return append(names[render.Filter](), s.set.Techniques()...)
}

// FilterOf returns the name of a frame's filter or technique.
func FilterOf(f *render.Frame) string { return cmp.Or(f.Technique, f.Filter.String()) }

// UseFilter puts a filter in a frame. A technique that is no longer among the shaders gives way to the default.
func (s *Settings) UseFilter(f *render.Frame, name string) {
	s.Filters()[max(slices.Index(s.FilterNames(), name), 0)].Apply(f)
}

// LoadShaders reads the shaders to use. From then on their techniques are among the filters.
func (s *Settings) LoadShaders() (*shaders.Set, error) {
	var set *shaders.Set
	if s.Shaders != "" {
		var err error
		if set, err = shaders.Load(s.Shaders); err != nil {
			return nil, err
		}
	}
	for name, text := range s.Techniques {
		if _, path, _ := set.File(name + shaders.TechniqueSuffix); path == "" || path == name+shaders.TechniqueSuffix {
			set = set.WithTechnique(name, text) // unless the folder has a newer one
		}
	}
	for _, name := range set.Techniques() {
		taken := slices.Contains(names[render.Filter](), name)
		if taken || !regexp.MustCompile(`^[\pL\pN][\pL\pN_.+-]*$`).MatchString(name) {
			return nil, fmt.Errorf("a technique cannot be named %q: use letters, digits, - and _, "+
				"and not a built-in filter's name", name)
		}
	}
	s.set = set
	return set, nil
}
