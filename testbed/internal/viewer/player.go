//go:build cgo

package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// A player looks after the time and the clip.
type player struct {
	*state
	paused bool
}

// play moves the time on, unless it is paused or held for the errors view.
func (p *player) play(seconds float64) {
	if !p.paused && !p.Errors {
		p.Frame.Time += seconds
	}
}

func (p *player) clock() string {
	text := fmt.Sprintf("%.2f s", p.Frame.Time)
	if p.Errors {
		return text + ", held"
	} else if p.paused {
		return text + ", paused"
	}
	return text
}

func (p *player) togglePause() {
	p.paused = !p.paused
	p.notices.update("paused", "paused: "+onOff(p.paused))
}

// seek returns the action that pauses, and moves time by a frame or, with Shift, by half a second.
func (p *player) seek(direction float64) func(step int) {
	return func(step int) {
		seconds := 1.0 / 60
		if step < 0 {
			seconds = 0.5
		}
		p.paused = true
		p.Frame.Time += direction * seconds
	}
}

func (p *player) nextClip(step int) {
	choices := []string{""}
	for _, m := range p.stage.Models {
		for i := len(choices) - 1; i < len(m.Model.Clips()); i++ {
			choices = append(choices, strconv.Itoa(i))
		}
	}
	choices = append(choices, "none")
	i := max(slices.Index(choices, p.Clip), 0)
	cycle(&i, step, len(choices))
	p.Clip = choices[i]
	p.edition++
	if err := p.stage.Play(p.Clip); err != nil {
		p.notices.tell("%v", err)
	}
}

func (p *player) clipName() string {
	if i, err := strconv.Atoi(p.Clip); err == nil {
		for _, m := range p.stage.Models {
			if clips := m.Model.Clips(); i < len(clips) {
				return p.Clip + " " + clips[i].Name
			}
		}
	}
	return cmp.Or(p.Clip, "default")
}
