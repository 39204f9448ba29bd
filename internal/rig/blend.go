package rig

import (
	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// A Blend is the part of a playback that two moments cannot say: a mix at one time, or a finished pose.
type Blend struct {
	terms []term // the clips, and then the layers

	// An additive layer or a program's own pose may go anywhere, so no bounds are known ahead. Such a pose
	// is worked out as the scene advances, and is kept and measured.
	Kept   bool
	Pose   anim.Pose
	bounds geom.Box
}

// A term is a voice at one time.
type term struct {
	role
	time, weight float32
}

// mix writes the pose that the terms give to scratch.Pose.
func (r *Rig) mix(terms []term, scratch *Scratch) {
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
			pose.Add(&scratch.Start, other, t.weight, r.maskOf(t.mask))
		case t.layer:
			pose.Blend(pose, other, t.weight, r.maskOf(t.mask))
		default:
			sum += t.weight
			pose.Blend(pose, other, t.weight/sum, nil)
		}
	}
}

// Adds reports whether a layer is additive.
func (b *Blend) Adds() bool {
	for i := range b.terms {
		if b.terms[i].additive {
			return true
		}
	}
	return false
}

// Keep works out a playback's pose into b, and has the playback show that from now on.
func (r *Rig) Keep(p *Playback, b *Blend, scratch *Scratch) {
	r.Pose(p, scratch)
	b.Pose.CopyFrom(&scratch.Pose)
	b.Kept, p.Blend = true, b
}

// Measure finds the bounds of a character's kept pose.
func (r *Rig) Measure(p *Playback, scratch *Scratch) {
	b := p.Blend
	// Each joint's box allows for the morph weights that the clips reach. These may go past those.
	var margin float32
	for _, m := range r.Morphs {
		var moved float32
		for i, weight := range b.Pose.Weights(m.Joint)[:m.count] {
			moved += max(m.ranges[i][0]-weight, weight-m.ranges[i][1], 0) * m.reaches[i]
		}
		margin = max(margin, moved*r.bindStretch)
	}
	b.bounds = geom.EmptyBox()
	for i, joint := range r.Matrices(p, nil, scratch) {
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
