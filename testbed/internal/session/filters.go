package session

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/shaders"
)

const (
	// custom names a filter that has taken the place of filter.glsl.
	custom = "custom"
	// stock is the technique that keeps the built-in filters at hand while one has. No file can have that name.
	stock = "built-in/filter"
)

// A Filter is a value of --filter, and what it asks of a frame.
type Filter struct {
	Name      string
	mode      render.Filter
	technique string
}

// Apply puts it in a frame.
func (c Filter) Apply(f *render.Frame) { f.Filter, f.Technique = c.mode, c.technique }

// Filters lists the built-in filters, the techniques and any custom filter, as of the last LoadShaders.
func (s *Settings) Filters() []Filter {
	if s.filters == nil {
		return filtersOf(nil)
	}
	return s.filters
}

func filtersOf(set *shaders.Set) (list []Filter) {
	text, replaced := customFilter(set)
	for mode, name := range names[render.Filter]() {
		if list = append(list, Filter{Name: name, mode: render.Filter(mode)}); replaced && name != "exact" {
			list[mode].technique = stock
		}
	}
	for _, name := range set.Techniques() {
		if name != stock {
			list = append(list, Filter{Name: name, technique: name})
		}
	}
	if !replaced {
		return list
	}
	// A custom filter may follow the built-in choices, as an edited copy of filter.glsl does, or use PCSS's border.
	list = append(list, Filter{Name: custom})
	if strings.Contains(text, "FILTER_") {
		list = append(list, Filter{Name: custom + "-hard", mode: render.FilterHard})
	}
	if regexp.MustCompile(`FILTER_|\.border|shadowPenumbra`).MatchString(text) {
		list = append(list, Filter{Name: custom + "-pcss", mode: render.FilterPCSS})
	}
	return list
}

// customFilter returns a set's filter.glsl with all that it includes, and whether that differs from the built-in one.
func customFilter(set *shaders.Set) (text string, replaced bool) {
	own, _, _ := set.File("filter.glsl") // there always is one
	builtIn, _, _ := new(shaders.Set).File("filter.glsl")
	if own == builtIn {
		return own, false
	}
	whole, _ := glsl.Expand(set, "filter.glsl") // the renderer reports a broken include
	return whole.Text, true
}

// FilterNames returns the names of Filters.
func (s *Settings) FilterNames() (list []string) {
	for _, c := range s.Filters() {
		list = append(list, c.Name)
	}
	return list
}

// FilterOf returns the name of a frame's filter.
func (s *Settings) FilterOf(f *render.Frame) string {
	for _, c := range s.Filters() {
		if c.mode == f.Filter && c.technique == f.Technique {
			return c.Name
		}
	}
	return cmp.Or(f.Technique, custom)
}

// UseFilter puts a filter in a frame, and returns the name that it goes by. Where a custom filter serves a built-in
// name, that name means it. If the name is only a default, a custom filter wins over hard, pcf and pcss.
func (s *Settings) UseFilter(f *render.Frame, name string, isDefault bool) string {
	text, _ := customFilter(s.set)
	wanted := []string{custom + "-" + name, name}
	if name == "pcf" && strings.Contains(text, "FILTER_") || isDefault && name != "exact" &&
		slices.Contains(names[render.Filter](), name) {
		wanted = slices.Insert(wanted, 1, custom)
	}
	for _, name := range wanted {
		if i := slices.Index(s.FilterNames(), name); i >= 0 {
			s.Filters()[i].Apply(f)
			return name
		}
	}
	return ""
}

// FollowShaders keeps a frame's filter as far as it can, once the shaders have been loaded again. A custom filter
// that has just appeared takes over, and a technique that has gone gives way to the default.
func (s *Settings) FollowShaders(before *Settings, f *render.Frame) {
	name := before.FilterOf(f)
	_, had := customFilter(before.set)
	if i := slices.Index(s.FilterNames(), name); i >= 0 && (had || f.Technique != "") {
		s.Filters()[i].Apply(f)
	} else {
		s.UseFilter(f, f.Filter.String(), true)
	}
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
	if s.CustomFilter != "" {
		set = set.WithFilter(s.CustomFilter)
	}
	for name, text := range s.Techniques {
		if _, path, _ := set.File(name + shaders.TechniqueSuffix); path == "" || path == name+shaders.TechniqueSuffix {
			set = set.WithTechnique(name, text) // unless the folder has a newer one
		}
	}
	for _, name := range set.Techniques() {
		taken := slices.Contains(names[render.Filter](), name) || name == custom || strings.HasPrefix(name, custom+"-")
		if taken || !regexp.MustCompile(`^[\pL\pN][\pL\pN_.+-]*$`).MatchString(name) {
			return nil, fmt.Errorf("a technique cannot be named %q: use letters, digits, - and _, "+
				"and not a built-in filter's name or %q", name, custom)
		}
	}
	if _, replaced := customFilter(set); replaced {
		builtIn, _ := customFilter(nil)
		set = set.WithTechnique(stock, builtIn)
	}
	s.set, s.filters = set, filtersOf(set)
	return set, nil
}
