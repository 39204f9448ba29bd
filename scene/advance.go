package scene

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// Advance brings the scene to a time in seconds, earlier or later, on the calling
// goroutine. NaN and infinities count as 0.
func (s *Scene) Advance(t float64) {
	steps := stepper{s}
	for job := range steps.Begin(t, false) {
		steps.Step(job, &s.scratch)
	}
	steps.End()
}

// A stepper is the face that a scene shows to the culler.
type stepper struct{ *Scene }

func (s stepper) Begin(t float64, lazily bool) int {
	s.time = t
	if math.IsNaN(t - t) {
		s.time = 0
	}
	s.active.begin(s.Scene, lazily)
	return len(s.active.jobs)
}

func (s stepper) Step(job int, scratch *world.Scratch) {
	for _, p := range s.active.jobs[job] {
		switch a := p.actor; {
		case a.link != nil: // what carries it advances it
		case a.adjust == nil:
			s.advanceRig(p, scratch)
		case p == &a.rigInstances[0]:
			s.advanceActor(a, scratch)
		}
	}
}

func (s stepper) End() {
	s.world.Version++
	s.lights, s.cameras = s.lights[:0], s.cameras[:0]
	for _, source := range s.lightSources {
		l := source.value
		l.Transform, l.Motion = source.placed(l.Motion.at(s.time, &l.Transform)), nil
		if source.hidden || source.link != nil && source.link.hidden {
			l.Intensity = 0
		}
		if l.Kind == Sun && s.SunSize > 0 {
			l.Size = s.SunSize
		} else if l.Kind != Sun && s.LampSize > 0 {
			l.Size = s.LampSize
		}
		s.lights = append(s.lights, l)
	}
	for _, source := range s.cameraSources {
		c := source.value
		c.Transform, c.Motion = source.placed(c.Motion.at(s.time, &c.Transform)), nil
		s.cameras = append(s.cameras, c)
	}
}

func (s *source[T]) placed(own geom.Affine) geom.Affine {
	switch {
	case s.pin != nil:
		own = *s.pin
	case s.link != nil:
		own = carried(&s.link.carrier, own)
	case s.carrier != nil:
		own = carried(s.carrier, own)
	}
	return rigid(own)
}

func (s stepper) PaletteSize(character uint32) int { return s.characters[character].rig.skin.Len() }

func (s stepper) Pose(character uint32, dst []geom.Affine, scratch *world.Scratch) {
	p := s.characters[character]
	p.rig.palette(dst, &p.playback, scratch)
}

func (s stepper) Node(id uint32) (node int, nodes []world.Node) {
	if a := s.actors[s.rows[id].actor]; a != nil {
		return int(s.rows[id].node), a.Model.nodes
	}
	return -1, nil
}

func (s stepper) SetCasts(id uint32, casts bool) {
	key := &s.world.Keys[id]
	s.rows[id].noCast = !casts
	*key = *key&^world.NoCast | shadowFlags(!casts, false) | meshFlags(s.meshes[key.Mesh()])
	s.world.Touch(id)
}

// advanceRig brings a rigInstance's rows, lights and cameras, and what is attached to it, to the scene's time.
func (s *Scene) advanceRig(p *rigInstance, scratch *world.Scratch) {
	if p.asleep {
		s.setAsleep(p, false)
	}
	root, now := p.actor.root(s.time), s.playbackNow(p, scratch)
	if !p.current || now.blend != nil || now != p.playback || root != p.root {
		p.root, p.playback = root, now
		s.placeRig(p, scratch)
	}
	if len(p.links) > 0 {
		s.advanceLinks(p, scratch)
	}
}

func (s *Scene) placeRig(p *rigInstance, scratch *world.Scratch) {
	a, r, wasCurrent, unseen := p.actor, p.rig, p.current, p.actor.unseen()
	p.current = true

	var joints []geom.Affine
	if r.skeleton == nil {
		scratch.Matrices = append(scratch.Matrices[:0], p.root)
		joints = scratch.Matrices
	} else if !r.character || r.hasAttachments || r.flips || len(p.links) > 0 {
		joints = r.matrices(&p.playback, &p.root, scratch)
	}
	carry(p.lights, joints)
	carry(p.cameras, joints)
	p.carryLinks(joints)

	hiddenBy := r.hiddenTracks(&p.playback, scratch)
	for _, light := range p.lights {
		light.hidden = unseen || hiddenBy[light.track]
	}

	var bounds *geom.Box
	if r.character && !unseen {
		bounds = r.bounds(&p.playback)
	}
	for i, id := range p.ids() {
		switch part := &r.parts[i]; {
		case unseen || hiddenBy[part.track] || a.hidesParts && s.rows[id].hidden:
			if !s.world.Bounds[id].Empty() {
				s.erase(id)
			}
		case r.character:
			s.place(id, &p.root, bounds, part.mirrored(joints, &p.root))
		default:
			var placed geom.Affine
			to := r.transform(part, joints, &placed)
			// A clip often moves only some joints of a mechanism, and the others keep their stamps.
			if !wasCurrent || *to != s.world.Transforms[id] || part.track != alwaysShown && s.world.Bounds[id].Empty() {
				s.place(id, to, &a.Model.meshBounds[part.mesh], 0)
			}
		}
	}
}

func carry[T Light | Camera](list []attached[T], joints []geom.Affine) {
	for _, m := range list {
		*m.carrier = joints[m.joint]
	}
}
