package world

import (
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/octree"
)

const (
	// jobSize is about how many parts one job of an advance places.
	jobSize = 256
	// Every so many advances, the roster looks for rigs that it can leave alone.
	reviewPeriod = 8
)

// An activeSet lists the rigInstances that an advance must visit, and divides them into jobs.
//
// One that cannot move rests until its actor is changed. One that moves within a known envelope may sleep, if the
// scene is advanced lazily: its rows stay as they were, somewhere in the envelope. The renderer names each volume
// before it culls that, and wakes the sleepers whose envelopes touch it. So it finds just what it would have.
type activeSet struct {
	listed []*rigInstance
	jobs   [][]*rigInstance
	stale  bool // jobs do not match listed

	envelopes octree.Tree[*rigInstance]
	changed   []*rigInstance // since their envelopes were worked out
	sleepers  int            // that are not listed
	woken     int            // the first of listed that has been woken, and not advanced
	advances  uint32
	// eagerTime is that of the last advance that was not lazy. Whoever made it may still be culling, so
	// nothing is put to sleep at that time.
	eagerTime float64
	want      func(*rigInstance) bool // is made once, so that a query does not allocate
}

// An activeEntry is a rigInstance's place in the roster.
type activeEntry struct {
	listed, asleep, changed bool
	envelope                octree.Handle // zero if it cannot sleep
	wanted                  uint32        // the advance in which it was last known to be needed
}

func (r *activeSet) list(p *rigInstance) {
	p.wanted = r.advances
	if !p.listed {
		r.listed, r.stale, p.listed = append(r.listed, p), true, true
		if p.asleep {
			r.sleepers--
		}
	}
}

// enter lists a rig whose actor is new, or is about to change.
func (r *activeSet) enter(p *rigInstance) {
	if r.list(p); !p.changed {
		r.changed, p.changed = append(r.changed, p), true
	}
}

func (r *activeSet) remove(p *rigInstance) {
	r.envelopes.Remove(p.envelope)
	if p.asleep && !p.listed {
		r.sleepers--
	}
	p.actor, p.activeEntry, r.stale = nil, activeEntry{}, true
}

// activate readies an actor for a change. Until the next advance it must show the state that it had before.
func (w *World) activate(a *actor) {
	for i := range a.rigInstances {
		p := &a.rigInstances[i]
		if p.needsAdvancing() {
			w.active.enter(p)
		}
		if p.asleep {
			w.advanceRig(p, &w.scratch)
		}
	}
}

func (p *rigInstance) needsAdvancing() bool {
	return len(p.rig.Parts) > 0 || p.rig.HasAttachments || len(p.links) > 0 || p.actor.adjust != nil
}

// driven reports whether more than a schedule moves a rig, or it moves something else. It is then never left alone.
func (p *rigInstance) driven() bool {
	a := p.actor
	return a.Motion != nil || a.Travels || a.Mixing() || a.adjust != nil || a.link != nil || len(p.links) > 0
}

// plays reports whether a rig's pose follows the time.
func (p *rigInstance) plays() bool {
	cued, running := p.actor.Animates(p.rig)
	return cued && running
}

// maySleep reports whether a rig moves, but only within bounds that its clips give. Lights and cameras are always
// needed, and so is a rig whose clips do more than move it.
func (p *rigInstance) maySleep() bool {
	r := p.rig
	return p.plays() && !p.driven() && !p.actor.hidden && !r.HasAttachments && !r.Flips && len(r.Visibility) == 0
}

// begin lists the jobs of an advance.
func (r *activeSet) begin(w *World, lazily bool) {
	if r.advances++; r.want == nil {
		r.want = r.wake
	}
	for _, p := range r.changed {
		p.changed = false
		if p.actor != nil {
			r.envelop(p)
		}
	}
	if len(r.changed) > 0 || r.stale {
		r.envelopes.Refit()
	}
	clear(r.changed)
	r.changed = r.changed[:0]
	if !lazily {
		r.eagerTime = w.time
	}
	if !lazily && r.sleepers > 0 {
		r.envelopes.CullConvex(nil, r.want)
	} else if r.advances%reviewPeriod == 0 {
		r.review(w, w.time != r.eagerTime)
	}
	if r.stale {
		r.listed = slices.DeleteFunc(r.listed, func(p *rigInstance) bool { return !p.listed })
		r.divide(r.listed)
		r.stale = false
	}
	r.woken = len(r.listed)
}

func (r *activeSet) envelop(p *rigInstance) {
	box := geom.EmptyBox()
	if p.maySleep() {
		box = p.actor.Envelope(p.rig)
		p.actor.Transform.Box(&box, &box)
		box = box.Padded(1e-6 * (box.Min.Len() + box.Max.Len())) // for rounding
	}
	if box.Empty() || !spatial.Finite(box.Min[:]...) || !spatial.Finite(box.Max[:]...) {
		r.envelopes.Remove(p.envelope)
		p.envelope = octree.Handle{}
	} else if !r.envelopes.Move(p.envelope, box) {
		p.envelope = r.envelopes.Insert(box, p)
	}
}

// review takes off the list what cannot move, and what no volume has touched for a while.
func (r *activeSet) review(w *World, maySleep bool) {
	for _, p := range r.listed {
		switch idle := r.advances - p.wanted; {
		case !p.listed || p.asleep || !p.current || idle <= 2*reviewPeriod:
		case !p.driven() && !p.plays():
			p.listed, r.stale = false, true
		case maySleep && p.envelope != octree.Handle{} && !w.displaces(p):
			p.listed, r.stale = false, true
			r.sleepers++
			w.setAsleep(p, true)
		}
	}
}

func (w *World) setAsleep(p *rigInstance, asleep bool) {
	p.asleep = asleep
	for _, id := range p.ids() {
		w.Keys[id] &^= Asleep
		if asleep {
			w.Keys[id] |= Asleep
			w.Touch(id) // it will change when it wakes, so no kept map may count it as still
		}
	}
}

func (r *activeSet) wake(p *rigInstance) bool {
	r.list(p)
	return true
}

func (r *activeSet) divide(rigs []*rigInstance) {
	r.jobs = r.jobs[:0]
	first, size := 0, 0
	for i, p := range rigs {
		size += 1 + len(p.rig.Parts)
		if size >= jobSize || i == len(rigs)-1 {
			r.jobs, first, size = append(r.jobs, rigs[first:i+1]), i+1, 0
		}
	}
}

// Want notes that a volume is about to be culled. While nothing sleeps, it is enough to look now and then.
func (w *World) Want(planes []geom.Plane) {
	if r := &w.active; r.sleepers > 0 || r.advances%reviewPeriod == 0 {
		r.envelopes.CullConvex(planes, r.want)
	}
}

// Wake returns the number of jobs that bring the wanted volumes up to date. If there are any, Step them and End again.
func (w *World) Wake() int {
	r := &w.active
	if r.woken == len(r.listed) {
		return 0
	}
	r.divide(r.listed[r.woken:])
	r.woken = len(r.listed)
	return len(r.jobs)
}

// Envelope returns a box that holds whatever could be left asleep, at any time.
func (w *World) Envelope() geom.Box { return w.active.envelopes.Bounds() }
