package scene

import (
	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A blend is the part of a playback that two moments cannot say: a mix at one time, or a finished pose.
type blend struct {
	terms []term // the clips, and then the layers

	// An additive layer or a program's own pose may go anywhere, so no bounds are known ahead. Such a pose
	// is worked out as the scene advances, and is kept and measured.
	kept   bool
	pose   anim.Pose
	bounds geom.Box
}

// A term is a voice at one time.
type term struct {
	role
	time, weight float32
}

// playbackAt returns what a rig shows at a time. The result may refer to b, which it fills.
func (a *actor) playbackAt(t float64, r *rig, b *blend) (p playback) {
	b.terms, b.kept = b.terms[:0], false
	m := a.mixer
	if m == nil {
		return r.narrow(a.Animation.at(t, a.Model))
	}
	var heaviest float32
	for _, layers := range [2]bool{false, true} {
		for i := range m.states {
			v := &m.states[i]
			at := term{v.role, m.moment(v, t-m.since).time, v.weight(t - m.since)}
			if r.clips[at.clip] == nil {
				at.clip, at.time = RestPose, 0
			}
			if v.layer != layers || at.weight == 0 {
				continue
			}
			if b.terms = append(b.terms, at); !layers && at.weight > heaviest {
				heaviest, p.now = at.weight, moment{at.clip, at.time} // which decides what is shown and hidden
			}
		}
	}
	p.blend = b
	return p
}

// mix writes the pose that the terms give to scratch.Pose.
func (r *rig) mix(terms []term, scratch *world.Scratch) {
	pose, other := &scratch.Pose, &scratch.Fading
	var sum float32
	for i := range terms {
		t := &terms[i]
		if i == 0 {
			r.sample(pose, moment{t.clip, t.time})
			sum = t.weight
			continue
		}
		r.sample(other, moment{t.clip, t.time})
		switch {
		case t.additive:
			r.sample(&scratch.Start, moment{clip: t.clip})
			pose.Add(&scratch.Start, other, t.weight, t.mask.of(r))
		case t.layer:
			pose.Blend(pose, other, t.weight, t.mask.of(r))
		default:
			sum += t.weight
			pose.Blend(pose, other, t.weight/sum, nil)
		}
	}
}

// adds reports whether a layer is additive.
func (b *blend) adds() bool {
	for i := range b.terms {
		if b.terms[i].additive {
			return true
		}
	}
	return false
}

// keep works out a playback's pose into b, and has the playback show that from now on.
func (r *rig) keep(p *playback, b *blend, scratch *world.Scratch) {
	r.pose(p, scratch)
	b.pose.CopyFrom(&scratch.Pose)
	b.kept, p.blend = true, b
}

// measure finds the bounds of a character's kept pose.
func (r *rig) measure(p *playback, scratch *world.Scratch) {
	b := p.blend
	// Each joint's box allows for the morph weights that the clips reach. These may go past those.
	var margin float32
	for _, m := range r.morphs {
		var moved float32
		for i, weight := range b.pose.Weights(m.joint)[:m.count] {
			moved += max(m.ranges[i][0]-weight, weight-m.ranges[i][1], 0) * m.reaches[i]
		}
		margin = max(margin, moved*r.bindStretch)
	}
	b.bounds = geom.EmptyBox()
	for i, joint := range r.matrices(p, nil, scratch) {
		if box := r.boxes[i]; !box.Empty() {
			box = box.Padded(margin)
			joint.Box(&box, &box)
			b.bounds.Add(&box)
		}
	}
	if !b.bounds.Empty() {
		b.bounds = b.bounds.Padded(1e-4 * b.bounds.Size().Len()) // for rounding
	}
}
