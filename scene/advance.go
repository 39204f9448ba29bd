package scene

import (
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// jobSize is about how many parts one job of an advance places.
const jobSize = 256

// A roster lists the rigInstances, and divides them into jobs.
type roster struct {
	rigInstances []*rigInstance
	jobs         [][]*rigInstance
	stale        bool
}

func (r *roster) add(p *rigInstance) { r.rigInstances, r.stale = append(r.rigInstances, p), true }

func (r *roster) refresh() {
	if !r.stale {
		return
	}
	r.rigInstances = slices.DeleteFunc(r.rigInstances, func(p *rigInstance) bool { return p.actor == nil })
	r.jobs, r.stale = r.jobs[:0], false
	first, size := 0, 0
	for i, p := range r.rigInstances {
		size += 1 + len(p.rig.parts)
		if size >= jobSize || i == len(r.rigInstances)-1 {
			r.jobs = append(r.jobs, r.rigInstances[first:i+1])
			first = i + 1
			size = 0
		}
	}
}

// Advance brings the scene to a time in seconds, earlier or later, on the calling
// goroutine. NaN and infinities count as 0.
func (s *Scene) Advance(t float64) {
	steps := stepper{s}
	for job := range steps.Begin(t) {
		steps.Step(job, &s.scratch)
	}
	steps.End()
}

// A stepper is the face that a scene shows to the culler.
type stepper struct{ *Scene }

func (s stepper) Begin(t float64) int {
	s.roster.refresh()

	s.time = t
	if math.IsNaN(t - t) {
		s.time = 0
	}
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
	*key = *key&^world.NoCast | shadowFlags(!casts || s.meshes[key.Mesh()].neverCasts(), false)
	s.world.Touch(id)
}
