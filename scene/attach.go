package scene

import (
	"errors"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A link fixes something to a joint of an actor. Whoever advances that joint's rig then places the thing too.
type link struct {
	child Handle
	actor *actor // the child, if it is one
	rig   *rigInstance
	node  int
	index int // in the rig's links

	carrier geom.Affine // where the joint was last put
	placed  bool        // an advance has put the thing there
	hidden  bool        // the carrying actor is
	local   geom.Affine // of a child that is an instance
}

// Attach fixes an instance, an actor, a light or a camera to a joint of an actor. From the next advance the thing's
// transform and motion are relative to the joint, scale included, and it is hidden whenever the actor is. If the actor
// is removed, the thing is detached.
func (s *Scene) Attach(thing, to Handle, joint int) error {
	carrier, err := s.Joint(to, joint)
	if err != nil {
		return err
	}
	a := s.actor(to)
	l := &link{child: thing, actor: s.actor(thing), rig: &a.rigInstances[a.Model.rigOf[joint]], node: joint}
	for above := a; l.actor != nil; above = above.link.rig.actor {
		if above == l.actor {
			return errors.New("an actor cannot be attached to itself, or to anything that it carries")
		} else if above.link == nil {
			break
		}
	}
	if old := s.links[thing]; old != nil {
		l.local = old.local
		s.unlink(old)
	} else if s.holds(thing) {
		l.local = s.world.Transforms[thing.id]
	}
	if !s.setLink(thing, l) {
		return ErrStale
	}
	if s.links == nil {
		s.links = map[Handle]*link{}
	}
	s.activate(a)
	l.carrier, s.links[thing] = carrier, l
	l.index = len(l.rig.links)
	l.rig.links, l.rig.current = append(l.rig.links, l), false
	s.active.enter(l.rig)
	return nil
}

// setLink tells a thing what carries it, and reports whether there is such a thing.
func (s *Scene) setLink(thing Handle, l *link) bool {
	if a := s.actor(thing); a != nil {
		s.activate(a)
		a.link = l
		a.invalidate()
	} else if light := s.light(thing); light != nil {
		light.link = l
	} else if camera := s.camera(thing); camera != nil {
		camera.link = l
	} else if s.holds(thing) {
		s.rows[thing.id].linked = l != nil
	} else {
		return false
	}
	return true
}

func (s *Scene) unlink(l *link) {
	last, _ := cpu.Pop(&l.rig.links)
	if last != l {
		l.rig.links[l.index], last.index = last, l.index
	}
	delete(s.links, l.child)
	s.setLink(l.child, nil)
}

// Detach leaves an attached thing still, where it was at the last advance. It fails if the thing is not attached.
func (s *Scene) Detach(thing Handle) error {
	l := s.links[thing]
	if l == nil {
		return ErrStale
	}
	local := l.local
	if a := l.actor; a != nil {
		local = a.Motion.at(s.time, &a.Transform)
	} else if light := s.light(thing); light != nil {
		local = light.value.Motion.at(s.time, &light.value.Transform)
	} else if camera := s.camera(thing); camera != nil {
		local = camera.value.Motion.at(s.time, &camera.value.Transform)
	}
	if s.unlink(l); l.placed {
		local = carried(&l.carrier, local)
	}
	return s.Move(thing, local)
}

// carried returns where something is on a joint. If that is out of all proportion, the thing keeps its own transform.
func carried(joint *geom.Affine, local geom.Affine) geom.Affine {
	if placed := joint.Mul(local); finite(placed[:]...) {
		return placed
	}
	return local
}

// carryLinks notes where a rig's joints are, for what is attached to them.
func (p *rigInstance) carryLinks(joints []geom.Affine) {
	m := p.actor.Model
	for _, l := range p.links {
		if p.rig.skeleton == nil {
			l.carrier = p.root.Mul(m.rest[l.node])
		} else {
			l.carrier = joints[m.jointOf[l.node]]
		}
		if hidden := p.actor.unseen(); hidden != l.hidden && l.actor != nil {
			l.actor.invalidate()
		}
		l.hidden, l.placed = p.actor.unseen(), true
	}
}

// advanceLinks places the instances and actors that a rig carries.
func (s *Scene) advanceLinks(p *rigInstance, scratch *world.Scratch) {
	for _, l := range p.links {
		switch id := l.child.id; {
		case l.actor != nil:
			s.advanceActor(l.actor, scratch)
		case l.child.kind != instanceKind:
		case !l.hidden:
			to := carried(&l.carrier, l.local)
			s.moveInstance(id, &to)
		case !s.world.Bounds[id].Empty():
			s.erase(id)
		}
	}
}
