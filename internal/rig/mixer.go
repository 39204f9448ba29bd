package rig

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

func (m *Model) checkMix(x *model.Mix, seconds float64) error {
	var sum float32
	for _, c := range x.Clips {
		if err := m.checkClip(c.Clip); err != nil {
			return err
		} else if c.Weight < 0 {
			return fmt.Errorf("clip %d has a negative weight", c.Clip)
		}
		sum += c.Weight
	}
	for i, l := range x.Layers {
		if err := m.checkClip(l.Clip); err != nil {
			return err
		} else if !(l.Weight >= 0 && l.Weight <= 1) || !m.owns(l.Mask) {
			return fmt.Errorf("layer %d needs a weight from 0 to 1, and any mask must be of the actor's model", i)
		}
	}
	if !spatial.Finite(sum, float32(x.Speed), float32(seconds)) || seconds < 0 || len(x.Clips) > 0 && sum == 0 {
		return errors.New("a mix has a NaN or infinite value, a negative fade, or no weight")
	}
	return nil
}

// A mixer describes a mix from one time on. Each voice's weight and phase are straight lines in time, so any time
// can be worked out at once. A change restates the lines from where they have got to.
type mixer struct {
	since  float64
	speed  float64
	states []clipState
	groups uint32 // the last that was given out
	travel Travel // by then
}

// A clipState is one clip that is sounding.
type clipState struct {
	role
	group    uint32 // the clips of one keep in step; 0 for a layer
	spent    bool   // it played once and is on its way out, so to ask for it again is to begin another
	length   float64
	phase    float64 // in repeats of the clip
	pace     float64 // repeats a second, at a speed of 1
	from, to float32 // weights
	fade     float64 // seconds from one to the other
}

// A role is how a clip takes part in a pose.
type role struct {
	clip                  int32
	mask                  *model.JointMask
	layer, additive, once bool
}

// faintest is the weight at which a fading voice is dropped. A fade that is aimed anew in every frame never ends.
const faintest = 1.0 / 4096

func (v *clipState) weight(after float64) float32 {
	if after >= v.fade {
		return v.to
	} else if after <= 0 {
		return v.from
	}
	return v.from + (v.to-v.from)*float32(after/v.fade)
}

func (m *mixer) rate(v *clipState) float64 {
	if v.layer {
		return v.pace
	}
	return v.pace * m.speed
}

func (m *mixer) phase(v *clipState, after float64) float64 {
	phase := v.phase + m.rate(v)*after
	if v.once {
		return min(max(phase, 0), 1)
	}
	return wrap(phase, 1)
}

func (m *mixer) moment(v *clipState, after float64) moment {
	return moment{v.clip, float32(m.phase(v, after) * v.length)}
}

// mixer returns the mix that goes on from what a schedule shows at a time.
func (a *schedule) mixer(t float64, source *Model) *mixer {
	m := &mixer{since: t, speed: a.Speed, travel: a.travel(t, source)}
	if len(a.Cues) == 0 {
		m.states = []clipState{{role: role{clip: model.RestPose}, from: 1, to: 1}}
		return m
	}
	if a.Paused {
		m.speed = 0
	}
	now, before, share, left := a.find(a.clock(t))
	add := func(at cueAt, from, to float32) {
		m.groups++
		v := clipState{role: role{once: at.Once}, group: m.groups, from: from, to: to, fade: left / math.Abs(a.Speed)}
		if v.clip, v.length = source.resolve(at.Clip); v.length > 0 {
			v.phase, v.pace = float64(at.moment(source).time)/v.length, at.Speed/v.length
		}
		m.states = append(m.states, v)
	}
	if add(now, 1-share, 1); share > 0 {
		add(before, share, 0)
	}
	return m
}

// restate describes the same mix from another time on.
func (m *mixer) restate(t float64, source *Model) {
	after := t - m.since
	m.since, m.travel = t, m.travelAt(t, source)
	for i := range m.states {
		v := &m.states[i]
		v.phase, v.from, v.fade = m.phase(v, after), v.weight(after), max(v.fade-max(after, 0), 0)
	}
	m.states = slices.DeleteFunc(m.states, func(v clipState) bool { return v.to == 0 && v.from < faintest })
}

// aim fades the clips towards those of a mix.
func (m *mixer) aim(to *model.Mix, seconds float64, source *Model) {
	var sum, timed, length float64
	for _, c := range to.Clips {
		sum += float64(c.Weight)
		if _, l := source.resolve(c.Clip); l > 0 {
			timed, length = timed+float64(c.Weight), length+float64(c.Weight)*l
		}
	}
	wanted := func(clip int32) (weight float64, listed bool) {
		for _, c := range to.Clips {
			if index, _ := source.resolve(c.Clip); index == clip {
				weight, listed = weight+float64(c.Weight)/sum, true
			}
		}
		return weight, listed
	}
	// The heaviest of the listed clips that is showing sets the step.
	lead := clipState{role: role{once: to.Once}, group: m.groups + 1, from: -1}
	if to.Once && to.Speed < 0 {
		lead.phase = 1
	}
	for _, v := range m.states {
		_, listed := wanted(v.clip)
		if listed && !to.Restart && !v.layer && !v.spent && v.once == to.Once && v.from > lead.from {
			lead = v
		}
	}
	m.groups = max(m.groups, lead.group)
	for _, c := range to.Clips {
		v := clipState{role: lead.role, group: lead.group, phase: lead.phase}
		v.clip, v.length = source.resolve(c.Clip)
		playing := slices.ContainsFunc(m.states, func(o clipState) bool {
			return o.group == v.group &&
				o.role == v.role
		})
		if c.Weight > 0 && !playing {
			m.states = append(m.states, v)
		}
	}
	changed := false
	for i := range m.states {
		v, weight := &m.states[i], 0.0
		if v.layer {
			continue
		}
		if v.group == lead.group {
			weight, _ = wanted(v.clip)
			if length > 0 {
				v.pace = timed / length // a repeat takes the weighted mean of the clips' lengths
			}
		}
		v.spent = v.once && v.group != lead.group
		changed, v.to = changed || v.to != float32(weight), float32(weight)
	}
	for i := range m.states {
		if v := &m.states[i]; changed && !v.layer {
			v.fade = seconds
		} else if !v.layer {
			v.fade = min(v.fade, seconds)
		}
	}
}

// layer fades in the given layers, and fades out the others.
func (m *mixer) layer(to *model.Mix, seconds float64, source *Model) {
	layers := to.Layers
	for i := range m.states {
		if v := &m.states[i]; v.layer && v.once && (to.Restart || v.to == 0) {
			v.spent = true
		}
	}
	stateOf := func(l *model.Layer) (v clipState) {
		v.role = role{mask: l.Mask, layer: true, additive: l.Additive, once: l.Once}
		if v.clip, v.length = source.resolve(l.Clip); v.length > 0 {
			v.pace = 1 / v.length
		}
		return v
	}
	for i := range layers {
		v := stateOf(&layers[i])
		playing := slices.ContainsFunc(m.states, func(o clipState) bool { return o.role == v.role && !o.spent })
		if layers[i].Weight > 0 && !playing {
			m.states = append(m.states, v)
		}
	}
	for i := range m.states {
		v, weight := &m.states[i], float32(0)
		for k := range layers {
			if stateOf(&layers[k]).role == v.role && !v.spent {
				weight, v.fade = layers[k].Weight, min(v.fade, seconds)
			}
		}
		if v.layer && v.to != weight {
			v.to, v.fade = weight, seconds
		}
	}
}
