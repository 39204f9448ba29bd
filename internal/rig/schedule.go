package rig

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/model"
)

// A schedule is an animation that has been checked, with its defaults filled in.
type schedule model.Animation

func (a schedule) prepared(m *Model) (schedule, error) {
	a.Cues, a.Speed = slices.Clone(a.Cues), cmp.Or(a.Speed, 1)
	sum := a.Period + a.Offset + a.Speed
	for i := range a.Cues {
		c := &a.Cues[i]
		c.Speed = cmp.Or(c.Speed, 1)
		sum += c.At + c.Fade + c.Start + c.Speed
		if err := m.checkClip(c.Clip); err != nil {
			return a, fmt.Errorf("cue %d: %w", i, err)
		}
		if c.Fade < 0 || i > 0 && c.At <= a.Cues[i-1].At || a.Period > 0 && (c.At < 0 || c.At >= a.Period) {
			return a, fmt.Errorf("cue %d: cues must come in order of time, within any period, "+
				"and no fade may be negative", i)
		}
	}
	if math.IsNaN(sum-sum) || a.Period < 0 {
		return a, errors.New("an animation has a NaN or infinite value, or a negative period")
	}
	return a, nil
}

// A moment is a clip, as a rig numbers them, and a time within it.
type moment struct {
	clip int32
	time float32
}

// A Playback is all that a pose depends on.
type Playback struct {
	now, before moment
	share       float32 // of before
	Blend       *Blend  // if set, it gives the pose in place of those
}

func (a *schedule) at(t float64, m *Model) Playback {
	if len(a.Cues) == 0 {
		return Playback{now: moment{clip: model.RestPose}}
	}
	now, before, share, _ := a.find(a.clock(t))
	p := Playback{now: now.moment(m), share: share}
	if share > 0 {
		p.before = before.moment(m)
	}
	return p
}

// clock returns what the schedule's clock reads at a time of the scene.
func (a *schedule) clock(t float64) float64 {
	if a.Paused {
		return a.Offset
	}
	return a.Offset + a.Speed*t
}

// A cueAt is a cue, and a time on the clock that is within or after it.
type cueAt struct {
	*model.Cue
	time float64
}

// find returns what plays at a time on the clock. In a fade, the cue before still has a share, for so many seconds.
func (a *schedule) find(t float64) (now, before cueAt, share float32, left float64) {
	if a.Period > 0 {
		t = wrap(t, a.Period)
		if t < a.Cues[0].At {
			t += a.Period
		}
	}
	i := len(a.Cues) - 1
	for i > 0 && a.Cues[i].At > t {
		i--
	}
	now = cueAt{&a.Cues[i], t}
	if fade := a.fade(i); fade > 0 && t < now.At+fade {
		return now, a.before(i, t), float32(1 - (t-now.At)/fade), now.At + fade - t
	}
	return now, before, 0, 0
}

// end returns when the cue after one begins.
func (a *schedule) end(cue int) float64 {
	if cue+1 < len(a.Cues) {
		return a.Cues[cue+1].At
	} else if a.Period > 0 {
		return a.Cues[0].At + a.Period
	}
	return math.Inf(1)
}

// fade returns how long a cue really takes to fade in.
func (a *schedule) fade(cue int) float64 {
	if c := &a.Cues[cue]; c.Fade > 0 && (cue > 0 || a.Period > 0) {
		return min(c.Fade, a.end(cue)-c.At)
	}
	return 0
}

// before returns the cue that one fades in from.
func (a *schedule) before(cue int, t float64) cueAt {
	if cue > 0 {
		return cueAt{&a.Cues[cue-1], t}
	}
	return cueAt{&a.Cues[len(a.Cues)-1], t + a.Period}
}

func (c cueAt) moment(m *Model) moment {
	clip, length := m.resolve(c.Clip)
	t := c.Start + (c.time-c.At)*c.Speed
	if c.Once {
		return moment{clip, float32(min(max(t, 0), length))}
	}
	return moment{clip, float32(wrap(t, length))}
}

func wrap(t, period float64) float64 {
	t -= math.Floor(t/period) * period
	if t > 0 && t < period {
		return t
	}
	return 0
}
