//go:build cgo

package viewer

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A page is a tab of the panel.
type page int

const (
	picturePage page = iota
	scenePage
	enginePage
	editPage
)

// A setting has a key that steps through its values, and a row in the panel.
type setting struct {
	key       byte // a capital letter or a digit
	name      string
	page      page
	values    func() []string // nil for a switch, whose values are off and on
	get       func() int
	set       func(int)
	backwards bool // the key steps from the last value to the first
}

func (s *setting) all() []string {
	if s.values == nil {
		return []string{"off", "on"}
	}
	return s.values()
}

// step moves on to the next value or the one before, and returns it.
func (s *setting) step(by int) string {
	count := len(s.all())
	if s.backwards {
		by = -by
	}
	if count == 0 {
		return "none"
	}
	s.set((s.get() + by + count) % count)
	return s.all()[s.get()]
}

func listed(values ...string) func() []string { return func() []string { return values } }

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func onOff(on bool) string { return [...]string{"off", "on"}[bit(on)] }

// settings is the one table of them, in the panel's order.
func settings(v *viewer) []setting {
	f, all := &v.Frame, []setting{fromChoice(v.state, session.View())}
	for _, choice := range session.Choices() {
		all = append(all, fromChoice(v.state, choice))
	}
	all = append(all, samplesSetting(f), setting{
		key: 'Y', name: "scale", values: scaleNames, get: v.governor.scaleChoice, set: v.governor.chooseScale,
	}, setting{
		key: 'B', name: "compare", values: listed("off", "settings", "truth"),
		get: func() int { return int(v.split.against) }, set: func(i int) { v.split.set(against(i)) },
	}, setting{
		key: 'K', name: "camera", page: scenePage, values: v.cameras.names,
		get: v.cameras.chosen, set: v.cameras.choose,
	}, setting{
		key: 'N', name: "clip", page: scenePage, values: v.player.clipNames, get: v.player.chosen, set: v.player.choose,
	}, setting{
		key: 'L', name: "light", page: scenePage, values: lights{v}.names,
		get: func() int { return f.Light },
		set: func(i int) { v.editing.choose(editor.Choice{Kind: editor.Light, Number: i}) },
	})
	for i, name := range session.Switches() {
		all = append(all, setting{
			key: byte('1' + i), name: name, page: enginePage,
			get: func() int { return bit(f.Disable>>i&1 == 0) },
			set: func(on int) { f.Disable = f.Disable&^(1<<i) | render.Optimization(1-on)<<i },
		})
	}
	return append(all, setting{
		key: 'Z', name: "freeze", page: enginePage,
		get: func() int { return bit(f.CullFrom != nil) }, set: func(on int) { v.cameras.freeze(on == 1) },
	})
}

func fromChoice(s *state, choice session.Choice) setting {
	set := func(i int) {
		choice.Set(&s.Settings, i)
		s.governor.keepQuality = s.governor.keepQuality || choice.Name == "quality"
		s.softenLights()
		s.chooseAmbient()
	}
	return setting{
		key: choice.Key, name: choice.Name, page: map[string]page{"cull": enginePage}[choice.Name],
		values: func() []string { return choice.Values(&s.Settings) }, backwards: choice.Backwards,
		get: func() int { return choice.Get(&s.Settings) }, set: set,
	}
}

func samplesName(samples int) string {
	return cmp.Or(map[int]string{0: "auto", 1: "off"}[samples], strconv.Itoa(samples))
}

// samplesSetting also offers whatever --msaa asked for.
func samplesSetting(f *render.Frame) setting {
	counts, names := slices.Compact(slices.Sorted(slices.Values([]int{0, 1, 4, f.Samples}))), []string{}
	for _, n := range counts {
		names = append(names, samplesName(n))
	}
	return setting{
		key: 'M', name: "msaa", values: listed(names...),
		get: func() int { return slices.Index(counts, f.Samples) }, set: func(i int) { f.Samples = counts[i] },
	}
}

func exposureOf(f *render.Frame) float64 { return float64(cmp.Or(f.Exposure, 1)) }
