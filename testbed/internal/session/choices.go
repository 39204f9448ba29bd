package session

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A Choice is a setting with a few named values. Each has a flag, a key in the window and a row in its panel.
type Choice struct {
	Name, Usage string
	Key         byte // a capital letter
	Values      func(*Settings) []string
	Backwards   bool // the key steps through them from the last
	Get         func(*Settings) int
	Set         func(*Settings, int)
	// Given, if set, is told that the flag was given, so that it wins over the scene file.
	Given func(*Settings)
}

// Choices returns the settings that say how a picture is drawn.
func Choices() []Choice {
	return []Choice{{
		Name: "cull", Usage: "how culling is threaded", Key: 'C', Values: fixed(names[cull.Mode]()),
		Get: func(s *Settings) int { return int(s.Frame.Cull) },
		Set: func(s *Settings, i int) { s.Frame.Cull = cull.Mode(i) },
	}, {
		Name: "filter", Usage: "shadow filter or technique", Key: 'G', Values: (*Settings).FilterNames,
		Get:   func(s *Settings) int { return max(slices.Index(s.FilterNames(), FilterOf(&s.Frame)), 0) },
		Set:   func(s *Settings, i int) { s.Filters()[i].Apply(&s.Frame) },
		Given: func(s *Settings) { s.Filter = FilterOf(&s.Frame) },
	}, {
		Name: "splits", Usage: "where a sun's cascades end", Key: 'U', Values: (*Settings).SplitNames,
		Get:   func(s *Settings) int { return slices.Index(s.Schemes, s.Frame.Splits) + 1 },
		Set:   func(s *Settings, i int) { s.Frame.Splits = append([]*shadow.SplitScheme{nil}, s.Schemes...)[i] },
		Given: func(s *Settings) { s.SplitsGiven = true },
	}, {
		Name: "quality", Usage: "size of the shadow maps", Key: 'X', Values: fixed(names[render.Quality]()),
		Backwards: true,
		Get:       func(s *Settings) int { return int(s.Frame.Quality) },
		Set:       func(s *Settings, i int) { s.Frame.Quality = render.Quality(i) },
		Given:     func(s *Settings) { s.QualityGiven = true },
	}, {
		Name: "ambient", Usage: "how indirect light is found (default bounced, or flat at low quality)", Key: 'O',
		Values: fixed(names[render.Ambient]()[1:]),
		Get:    func(s *Settings) int { return int(s.Frame.AmbientUsed()) - 1 },
		Set:    func(s *Settings, i int) { s.Frame.Ambient, s.AmbientGiven = render.Ambient(i+1), true },
	}}
}

// View returns the setting that says what is shown. The errors view follows the renderer's own.
func View() Choice {
	views := names[render.View]()
	return Choice{
		Name: "view", Usage: "what to show", Key: 'V', Values: fixed(append(views, "errors")),
		Get: func(s *Settings) int {
			if s.Errors {
				return len(views)
			}
			return int(s.Frame.View)
		},
		Set: func(s *Settings, i int) { s.Frame.View, s.Errors = render.View(i%len(views)), i == len(views) },
	}
}

// ToneMapper returns the flag that wins over a scene's own.
func ToneMapper() Choice {
	return Choice{
		Name: "tonemap", Usage: "tone mapper", Values: fixed(names[scene.ToneMapper]()),
		Set: func(s *Settings, i int) { s.ToneMapper = new(scene.ToneMapper(i)) },
	}
}

// Switches names the bits of a render.Optimization, from the lowest. Each has a name in --disable,
// a row in a sweep and a number key in the window.
func Switches() []string {
	return []string{"cache", "tight", "octree", "instancing", "simd", "occlusion", "lod"}
}

func fixed(values []string) func(*Settings) []string {
	return func(*Settings) []string { return values }
}

// names lists the values of a setting. Past its last value, String repeats a name.
func names[T interface {
	~uint8
	fmt.Stringer
}]() (list []string) {
	for v := T(0); !slices.Contains(list, v.String()); v++ {
		list = append(list, v.String())
	}
	return list
}
