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
	s.roster.begin(s.Scene, lazily)
	return len(s.roster.jobs)
}

func (s stepper) Step(job int, scratch *world.Scratch) {
	for _, p := range s.roster.jobs[job] {
		s.advanceRig(p, scratch)
	}
}

func (s stepper) End() {
	s.world.Version++
	s.lights, s.cameras = s.lights[:0], s.cameras[:0]
	for _, source := range s.lightSources {
		l := source.value
		l.Transform, l.Motion = source.placed(l.Motion.at(s.time, &l.Transform)), nil
		if source.hidden {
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
	if s.carrier != nil {
		if carried := s.carrier.Mul(own); finite(carried[:]...) {
			return rigid(carried)
		}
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
	*key = *key&^world.NoCast | shadowFlags(!casts || s.meshes[key.Mesh()].Material.NeverCasts(), false)
	s.world.Touch(id)
}

// advanceRig brings a rigInstance's rows, lights and cameras to the scene's time.
func (s *Scene) advanceRig(p *rigInstance, scratch *world.Scratch) {
	a, r := p.actor, p.rig
	if p.asleep {
		s.setAsleep(p, false)
	}
	root := a.Motion.at(s.time, &a.Transform)
	now := r.narrow(a.Animation.at(s.time, a.Model))
	if p.current && now == p.playback && root == p.root {
		return
	}
	wasCurrent := p.current
	p.current, p.root, p.playback = true, root, now

	var joints []geom.Affine
	if r.skeleton == nil {
		scratch.Matrices = append(scratch.Matrices[:0], root)
		joints = scratch.Matrices
	} else if !r.character || r.hasAttachments || r.flips {
		joints = r.matrices(&p.playback, &p.root, scratch)
	}
	carry(p.lights, joints)
	carry(p.cameras, joints)

	closed := r.closedGates(&p.playback, scratch)
	for _, light := range p.lights {
		light.hidden = a.hidden || closed[light.gate]
	}

	var bounds *geom.Box
	if r.character && !a.hidden {
		bounds = r.bounds(&p.playback)
	}
	for i, id := range p.ids() {
		switch part := &r.parts[i]; {
		case a.hidden || closed[part.gate]:
			if !s.world.Bounds[id].Empty() {
				s.erase(id)
			}
		case r.character:
			s.place(id, &p.root, bounds, part.mirrored(joints, &p.root))
		default:
			var placed geom.Affine
			to := r.transform(part, joints, &placed)
			// A clip often moves only some joints of a mechanism, and the others keep their stamps.
			if !wasCurrent || *to != s.world.Transforms[id] || part.gate != alwaysShown && s.world.Bounds[id].Empty() {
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
