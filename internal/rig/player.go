package rig

import (
	"cmp"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/model"
)

// A Player says what a model is playing: a schedule of cues, or a mix that a program steers. It can give the
// playback of any rig at any time, with no earlier frame.
type Player struct {
	Model    *Model
	schedule schedule
	mixer    *mixer // if set, it replaces the schedule
}

// Play takes a schedule, in place of the old one and of any mix.
func (a *Player) Play(animation model.Animation) error {
	checked, err := schedule(animation).prepared(a.Model)
	if err == nil {
		a.schedule, a.mixer = checked, nil
	}
	return err
}

// FadeTo starts a cross-fade at a time, from whatever is showing then.
func (a *Player) FadeTo(t float64, to model.Mix, seconds float64) error {
	if err := a.Model.checkMix(&to, seconds); err != nil {
		return err
	}
	if a.mixer == nil {
		a.mixer = a.schedule.mixer(t, a.Model)
		for _, r := range a.Model.Rigs {
			if r.Character {
				r.Bounds(&Playback{share: 1}) // so that no frame has to work them out
			}
		}
	}
	m := a.mixer
	m.restate(t, a.Model)
	if len(to.Clips) > 0 {
		m.aim(&to, seconds, a.Model)
		m.speed = 1
	}
	m.layer(&to, seconds, a.Model)
	m.speed = cmp.Or(to.Speed, m.speed)
	return nil
}

// Mixing reports whether a mix has taken the schedule's place.
func (a *Player) Mixing() bool { return a.mixer != nil }

// Animates reports whether the schedule has any cue for a rig, and whether its clock runs.
func (a *Player) Animates(r *Rig) (cued, running bool) {
	return len(r.clips) > 0 && len(a.schedule.Cues) > 0, !a.schedule.Paused
}

// Scheduled returns what the schedule has a rig show at a time.
func (a *Player) Scheduled(t float64, r *Rig) Playback { return r.narrow(a.schedule.at(t, a.Model)) }

// Envelope returns a model-space box that holds a rig throughout the schedule.
func (a *Player) Envelope(r *Rig) geom.Box { return r.envelope(&a.schedule, a.Model) }

// PlaybackAt returns what a rig shows at a time. The result may refer to b, which it fills.
func (a *Player) PlaybackAt(t float64, r *Rig, b *Blend) (p Playback) {
	b.terms, b.Kept = b.terms[:0], false
	m := a.mixer
	if m == nil {
		return a.Scheduled(t, r)
	}
	var heaviest float32
	for _, layers := range [2]bool{false, true} {
		for i := range m.states {
			v := &m.states[i]
			at := term{v.role, m.moment(v, t-m.since).time, v.weight(t - m.since)}
			if r.clips[at.clip] == nil {
				at.clip, at.time = model.RestPose, 0
			}
			if v.layer != layers || at.weight == 0 {
				continue
			}
			b.terms = append(b.terms, at)
			if !layers && at.weight > heaviest {
				heaviest, p.now = at.weight, moment{at.clip, at.time} // which decides what is shown and hidden
			}
		}
	}
	p.Blend = b
	return p
}

// Travel returns how the clips' root motion has carried the model by a time, in its own space.
func (a *Player) Travel(t float64) Travel {
	source := a.Model
	if m := a.mixer; m != nil {
		var sway twist
		for i := range m.states {
			if v := &m.states[i]; !v.layer {
				sway = sway.Add(source.sway(m.moment(v, t-m.since), v.weight(t-m.since)))
			}
		}
		return m.travelAt(t, source).then(following(sway))
	}
	p := a.schedule.at(t, source)
	return a.schedule.travel(t, source).then(following(source.sway(p.now, 1-p.share).Add(source.sway(p.before,
		p.share))))
}
