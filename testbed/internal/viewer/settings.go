//go:build cgo

package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

func cycle(value *int, step, count int) {
	*value = (*value + step + count) % max(count, 1)
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// settingKeys returns the rows of the panel.
func settingKeys(s *state, c *cameras, p *player) (keys []binding) {
	f := &s.Frame
	for _, choice := range session.Choices() {
		keys = append(keys, choiceKey(s, choice))
	}
	keys = append(
		keys,
		binding{
			glfw.KeyY,
			"Y",
			"scale",
			s.governor.nextScale,
			func() string { return fmt.Sprint(s.governor.percent(), "%") },
		},
		samplesKey(f),
	)
	for i, name := range session.Switches() {
		keys = append(keys, binding{
			key:   glfw.Key1 + glfw.Key(i),
			label: strconv.Itoa(i + 1),
			name:  name,
			press: func(int) { f.Disable ^= 1 << i },
			state: func() string { return onOff(f.Disable>>i&1 == 0) },
		})
	}
	return append(keys,
		choiceKey(s, session.View()),
		binding{
			glfw.KeyL, "L", "light", func(step int) { cycle(&f.Light, step, len(s.stage.Scene.Lights())) },
			func() string {
				if lights := s.stage.Scene.Lights(); f.Light < len(lights) {
					return fmt.Sprint(f.Light, " ", lights[f.Light].Kind)
				}
				return "none"
			},
		},
		binding{glfw.KeyZ, "Z", "freeze", c.freeze, func() string { return onOff(f.CullFrom != nil) }},
		binding{glfw.KeyK, "K", "camera", c.next, c.name},
		binding{glfw.KeyN, "N", "clip", p.nextClip, p.clipName},
	)
}

func choiceKey(s *state, choice session.Choice) binding {
	press := func(step int) {
		if choice.Backwards {
			step = -step
		}
		i, quality := choice.Get(&s.Settings), s.Frame.Quality
		cycle(&i, step, len(choice.Values))
		choice.Set(&s.Settings, i)
		s.governor.keepQuality = s.governor.keepQuality || s.Frame.Quality != quality
		s.softenLights()
	}
	value := func() string { return choice.Values[choice.Get(&s.Settings)] }
	return binding{glfw.Key(choice.Key), string(rune(choice.Key)), choice.Name, press, value}
}

func samplesKey(f *render.Frame) binding {
	press := func(step int) {
		choices := []int{0, 1, 4}
		i := slices.Index(choices, f.Samples)
		cycle(&i, step, len(choices))
		f.Samples = choices[max(i, 0)]
	}
	return binding{glfw.KeyM, "M", "msaa", press, func() string {
		return cmp.Or(map[int]string{0: "by quality", 1: "off"}[f.Samples], strconv.Itoa(f.Samples))
	}}
}

func (g *governor) nextScale(step int) {
	cycle(&g.step, step, len(percents()))
	g.active = false
}

// softenLights gives the lights a size, if the filter needs one and none has.
func (s *state) softenLights() {
	if s.Frame.Filter != render.FilterPCSS || s.stage.Scene.SunSize > 0 {
		return
	}
	if note := session.EnsureSizes(s.stage.Scene); note != "" {
		s.notices.tell("%s", note)
	}
}
