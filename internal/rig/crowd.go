package rig

import (
	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// Clip returns a rig's share of one of the model's clips, or nil if that does not move it.
func (r *Rig) Clip(number int) *anim.Clip {
	if c := r.clips[int32(number)]; c != nil {
		return c.Clip
	}
	return nil
}

// QueuePalette is Palette for one of a crowd. dst may not be written until [Scratch.Flush].
func (r *Rig) QueuePalette(dst []geom.Affine, p *Playback, scratch *Scratch) {
	first, plain := len(scratch.blends), len(r.Morphs) == 0
	add := func(m moment, weight float32, mask *anim.Mask) {
		clip := r.Clip(int(m.clip))
		scratch.blends, plain = append(scratch.blends, anim.Blend{Clip: clip, Time: m.time, Weight: weight,
			Mask: mask}),
			plain && clip != nil
	}
	if p.Blend == nil {
		if add(p.now, 1, nil); p.share != 0 {
			add(p.before, p.share, nil)
		}
	} else {
		var sum float32
		for i, t := range p.Blend.terms {
			if plain = plain && !t.additive; t.layer && i > 0 {
				add(moment{t.clip, t.time}, t.weight, r.maskOf(t.mask))
			} else {
				sum += t.weight
				add(moment{t.clip, t.time}, t.weight/sum, nil)
			}
		}
		plain = plain && !p.Blend.Kept && len(p.Blend.terms) > 0
	}
	if !plain {
		scratch.blends = scratch.blends[:first]
		r.Palette(dst, p, scratch)
		return
	}
	own := scratch.blends[first:]
	scratch.queued = append(scratch.queued,
		anim.Character{Clip: own[0].Clip, Time: own[0].Time, Blends: own[1:], Skin: r.Skin, Matrices: dst})
}

// Flush writes the palettes that have been queued.
func (s *Scratch) Flush() {
	queued := s.queued
	s.queued, s.blends = s.queued[:0], s.blends[:0]
	s.crowd.Pose(queued)
}
