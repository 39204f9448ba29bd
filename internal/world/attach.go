package world

import (
	"errors"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A link fixes something to a joint of an actor. Whoever advances that joint's rig then places the thing too.
type link struct {
	child model.Handle
	actor *actor // the child, if it is one
	rig   *rigInstance
	node  int
	index int // in the rig's links

	carrier geom.Affine // where the joint was last put
	placed  bool        // an advance has put the thing there
	hidden  bool        // the carrying actor is
	local   geom.Affine // of a child that is an instance
}

// Attach is scene.Scene.Attach.
func (w *World) Attach(thing, to model.Handle, joint int) error {
	carrier, err := w.Joint(to, joint)
	if err != nil {
		return err
	}
	a := w.actor(to)
	l := &link{child: thing, actor: w.actor(thing), rig: &a.rigInstances[a.Model.RigOf[joint]], node: joint}
	for above := a; l.actor != nil; above = above.link.rig.actor {
		if above == l.actor {
			return errors.New("an actor cannot be attached to itself, or to anything that it carries")
		} else if above.link == nil {
			break
		}
	}
	if old := w.links[thing]; old != nil {
		l.local = old.local
		w.unlink(old)
	} else if w.holds(thing) {
		l.local = w.Transforms[idOf(thing)]
	}
	if !w.setLink(thing, l) {
		return ErrStale
	}
	if w.links == nil {
		w.links = map[model.Handle]*link{}
	}
	w.activate(a)
	l.carrier, w.links[thing] = carrier, l
	l.index = len(l.rig.links)
	l.rig.links, l.rig.current = append(l.rig.links, l), false
	w.active.enter(l.rig)
	return nil
}

// setLink tells a thing what carries it, and reports whether there is such a thing.
func (w *World) setLink(thing model.Handle, l *link) bool {
	if a := w.actor(thing); a != nil {
		w.activate(a)
		w.markMoving(a, true)
		a.link = l
		a.invalidate()
	} else if light := w.light(thing); light != nil {
		light.link = l
	} else if camera := w.camera(thing); camera != nil {
		camera.link = l
	} else if w.holds(thing) {
		w.rows[idOf(thing)].linked = l != nil
		w.expectMotion(idOf(thing))
	} else {
		return false
	}
	return true
}

func (w *World) unlink(l *link) {
	last, _ := cpu.Pop(&l.rig.links)
	if last != l {
		l.rig.links[l.index], last.index = last, l.index
	}
	delete(w.links, l.child)
	w.setLink(l.child, nil)
}

// Detach is scene.Scene.Detach.
func (w *World) Detach(thing model.Handle) error {
	l := w.links[thing]
	if l == nil {
		return ErrStale
	}
	local := l.local
	if a := l.actor; a != nil {
		local = spatial.TransformAt(a.Motion, w.time, &a.Transform)
	} else if light := w.light(thing); light != nil {
		local = spatial.TransformAt(light.value.Motion, w.time, &light.value.Transform)
	} else if camera := w.camera(thing); camera != nil {
		local = spatial.TransformAt(camera.value.Motion, w.time, &camera.value.Transform)
	}
	if w.unlink(l); l.placed {
		local = carried(&l.carrier, local)
	}
	return w.Move(thing, local)
}

// carried returns where something is on a joint. If that is out of all proportion, the thing keeps its own transform.
func carried(joint *geom.Affine, local geom.Affine) geom.Affine {
	if placed := joint.Mul(local); spatial.Finite(placed[:]...) {
		return placed
	}
	return local
}

// carryLinks notes where a rig's joints are, for what is attached to them.
func (p *rigInstance) carryLinks(joints []geom.Affine) {
	m := p.actor.Model
	for _, l := range p.links {
		if p.rig.Skeleton == nil {
			l.carrier = p.root.Mul(m.Rest[l.node])
		} else {
			l.carrier = joints[m.JointOf[l.node]]
		}
		if hidden := p.actor.unseen(); hidden != l.hidden && l.actor != nil {
			l.actor.invalidate()
		}
		l.hidden, l.placed = p.actor.unseen(), true
	}
}

// advanceLinks places the instances and actors that a rig carries.
func (w *World) advanceLinks(p *rigInstance, scratch *rig.Scratch) {
	for _, l := range p.links {
		switch id := idOf(l.child); {
		case l.actor != nil:
			w.advanceActor(l.actor, scratch)
		case kindOf(l.child) != instanceKind:
		case !l.hidden:
			to := carried(&l.carrier, l.local)
			w.moveInstance(id, &to)
		case !w.Bounds[id].Empty():
			w.erase(id)
		}
	}
}
