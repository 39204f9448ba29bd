package world

import (
	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// Adjust is scene.Scene.Adjust.
func (w *World) Adjust(h model.Handle, adjust func(t float64, pose Pose)) error {
	a := w.actor(h)
	if a == nil {
		return ErrStale
	}
	w.activate(a)
	w.markMoving(a, false)
	a.adjust = adjust
	w.active.enter(&a.rigInstances[0]) // which advances them all
	return nil
}

// A Pose is scene.Pose.
type Pose struct {
	actor *actor
	time  float64
}

// of returns the pose that holds a joint and its number there, or nil if it cannot move.
func (p Pose) of(joint int) (*anim.Pose, int) {
	m := p.actor.Model
	if m.RigOf[joint] == 0 {
		return nil, 0
	}
	return &p.actor.rigInstances[m.RigOf[joint]].blend.Pose, int(m.JointOf[joint])
}

// Local is scene.Pose.Local.
func (p Pose) Local(joint int) (t anim.Transform, movable bool) {
	pose, number := p.of(joint)
	if pose == nil {
		return t, false
	}
	return pose.Local(number), true
}

// SetLocal is scene.Pose.SetLocal.
func (p Pose) SetLocal(joint int, t anim.Transform) bool {
	pose, number := p.of(joint)
	length := t.Rotation.Len()
	if pose == nil || !spatial.Finite(t.Translation[:]...) || !spatial.Finite(t.Scale[:]...) ||
		!spatial.Finite(length) {
		return false
	}
	if length > 0 {
		t.Rotation = t.Rotation.Normalize()
	}
	pose.SetLocal(number, t)
	return true
}

// World is scene.Pose.World.
func (p Pose) World(joint int) geom.Affine {
	pose, _ := p.of(joint)
	return p.actor.root(p.time).Mul(p.actor.Model.InModel(joint, pose))
}

// Weights is scene.Pose.Weights.
func (p Pose) Weights(joint int) []float32 {
	if pose, number := p.of(joint); pose != nil {
		return pose.Weights(number)
	}
	return nil
}

// advanceActor advances all of an actor's rigs in one go, which it needs if it is adjusted or attached.
func (w *World) advanceActor(a *actor, scratch *rig.Scratch) {
	if a.adjust != nil {
		for i := 1; i < len(a.rigInstances); i++ {
			p := &a.rigInstances[i]
			p.playback = a.PlaybackAt(w.time, p.rig, p.ownBlend())
			p.rig.Keep(&p.playback, p.blend, scratch)
		}
		a.adjust(w.time, Pose{a, w.time})
		for i := 1; i < len(a.rigInstances); i++ {
			a.rigInstances[i].dropBadWeights()
		}
	}
	for i := range a.rigInstances {
		if p := &a.rigInstances[i]; p.needsAdvancing() {
			w.advanceRig(p, scratch)
		}
	}
}

// dropBadWeights zeroes the morph weights that a program has set to NaN or infinity.
func (p *rigInstance) dropBadWeights() {
	for _, m := range p.rig.Morphs {
		weights := p.blend.Pose.Weights(m.Joint)
		for i := range weights {
			if !spatial.Finite(weights[i]) {
				weights[i] = 0
			}
		}
	}
}

func (p *rigInstance) ownBlend() *rig.Blend {
	if p.blend == nil {
		p.blend = &rig.Blend{}
	}
	return p.blend
}

// playbackNow returns what a rig is to show in this advance.
func (w *World) playbackNow(p *rigInstance, scratch *rig.Scratch) (now rig.Playback) {
	a, r := p.actor, p.rig
	switch {
	case r.Skeleton == nil || !a.Mixing() && a.adjust == nil:
		return a.Scheduled(w.time, r)
	case a.adjust != nil:
		now = p.playback
	default:
		now = a.PlaybackAt(w.time, r, p.ownBlend())
		if p.blend.Adds() {
			r.Keep(&now, p.blend, scratch)
		}
	}
	if r.Character && p.blend.Kept {
		r.Measure(&now, scratch)
	}
	return now
}

// Joint is scene.Scene.Joint.
func (w *World) Joint(h model.Handle, joint int) (geom.Affine, error) {
	a := w.actor(h)
	if a == nil {
		return geom.Affine{}, ErrStale
	}
	m := a.Model
	if err := m.CheckJoint(joint); err != nil {
		return geom.Affine{}, err
	}
	if p := &a.rigInstances[m.RigOf[joint]]; p.rig.Skeleton != nil {
		now := a.PlaybackAt(w.time, p.rig, &w.probe)
		if a.adjust != nil && p.playback.Blend != nil && p.blend.Kept {
			now.Blend = p.blend
		}
		p.rig.Pose(&now, &w.scratch)
	}
	return a.root(w.time).Mul(m.InModel(joint, &w.scratch.Pose)), nil
}
