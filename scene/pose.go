package scene

import (
	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// Adjust gives a program the last word on an actor's pose, for inverse kinematics, a gaze or a ragdoll. Each advance
// calls the function once, with the pose that the clips give, and measures the result for the actor's bounds. The
// call may be on any goroutine, at once with those of other actors, so it must not use the scene. Nil ends it.
func (s *Scene) Adjust(h Handle, adjust func(t float64, pose Pose)) error {
	a := s.actor(h)
	if a == nil {
		return ErrStale
	}
	s.activate(a)
	a.adjust = adjust
	s.active.enter(&a.rigInstances[0]) // which advances them all
	return nil
}

// A Pose is an actor's joints while a function given to [Scene.Adjust] runs. It must not be kept. Its methods
// panic if the model has no such joint.
//
// A joint can move if a clip or a skin uses it or one above it, or if it is [Node.Movable]. The others are folded
// into the model when that is built.
type Pose struct {
	actor *actor
	time  float64
}

// of returns the pose that holds a joint and its number there, or nil if it cannot move.
func (p Pose) of(joint int) (*anim.Pose, int) {
	m := p.actor.Model
	if m.rigOf[joint] == 0 {
		return nil, 0
	}
	return &p.actor.rigInstances[m.rigOf[joint]].blend.pose, int(m.jointOf[joint])
}

// Local returns a joint's transform in its parent's space, and whether the joint can move.
func (p Pose) Local(joint int) (t anim.Transform, movable bool) {
	pose, number := p.of(joint)
	if pose == nil {
		return t, false
	}
	return pose.Local(number), true
}

// SetLocal replaces that. It returns false, and does nothing, if the joint cannot move or a number is not finite.
func (p Pose) SetLocal(joint int, t anim.Transform) bool {
	pose, number := p.of(joint)
	length := t.Rotation.Len()
	if pose == nil || !finite(t.Translation[:]...) || !finite(t.Scale[:]...) || !finite(length) {
		return false
	}
	if length > 0 {
		t.Rotation = t.Rotation.Normalize()
	}
	pose.SetLocal(number, t)
	return true
}

// World returns a joint's world transform, with the changes so far.
func (p Pose) World(joint int) geom.Affine {
	pose, _ := p.of(joint)
	return p.actor.root(p.time).Mul(p.actor.Model.inModel(joint, pose))
}

// Weights returns a node's morph weights, which may be changed. One that is left NaN or infinite counts as 0.
func (p Pose) Weights(joint int) []float32 {
	if pose, number := p.of(joint); pose != nil {
		return pose.Weights(number)
	}
	return nil
}

// advanceActor advances all of an actor's rigs in one go, which it needs if it is adjusted or attached.
func (s *Scene) advanceActor(a *actor, scratch *world.Scratch) {
	if a.adjust != nil {
		for i := 1; i < len(a.rigInstances); i++ {
			p := &a.rigInstances[i]
			p.playback = a.playbackAt(s.time, p.rig, p.ownBlend())
			p.rig.keep(&p.playback, p.blend, scratch)
		}
		a.adjust(s.time, Pose{a, s.time})
		for i := 1; i < len(a.rigInstances); i++ {
			a.rigInstances[i].dropBadWeights()
		}
	}
	for i := range a.rigInstances {
		if p := &a.rigInstances[i]; p.needsAdvancing() {
			s.advanceRig(p, scratch)
		}
	}
}

// dropBadWeights zeroes the morph weights that a program has set to NaN or infinity.
func (p *rigInstance) dropBadWeights() {
	for _, m := range p.rig.morphs {
		weights := p.blend.pose.Weights(m.joint)
		for i := range weights {
			if !finite(weights[i]) {
				weights[i] = 0
			}
		}
	}
}

func (p *rigInstance) ownBlend() *blend {
	if p.blend == nil {
		p.blend = &blend{}
	}
	return p.blend
}

// playbackNow returns what a rig is to show in this advance.
func (s *Scene) playbackNow(p *rigInstance, scratch *world.Scratch) (now playback) {
	a, r := p.actor, p.rig
	switch {
	case r.skeleton == nil || a.mixer == nil && a.adjust == nil:
		return r.narrow(a.Animation.at(s.time, a.Model))
	case a.adjust != nil:
		now = p.playback
	default:
		if now = a.playbackAt(s.time, r, p.ownBlend()); p.blend.adds() {
			r.keep(&now, p.blend, scratch)
		}
	}
	if r.character && p.blend.kept {
		r.measure(&now, scratch)
	}
	return now
}
