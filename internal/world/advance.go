package world

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// LightSizes replace those of every sun and of every lamp, where they are above 0.
type LightSizes struct{ Sun, Lamp float32 }

// Advance is Begin, each Step and End, on the calling goroutine.
func (w *World) Advance(t float64, sizes LightSizes) {
	for job := range w.Begin(t, sizes, false) {
		w.Step(job, &w.scratch)
	}
	w.End()
}

// Begin starts the move to a time and returns the number of jobs. A lazy move may leave rows Asleep.
func (w *World) Begin(t float64, sizes LightSizes, lazily bool) int {
	w.time, w.sizes = t, sizes
	if math.IsNaN(t - t) {
		w.time = 0
	}
	w.followShaders()
	w.active.begin(w, lazily)
	return len(w.active.jobs)
}

// Step runs one job. Jobs may run at once, each with its own scratch.
func (w *World) Step(job int, scratch *rig.Scratch) {
	for _, p := range w.active.jobs[job] {
		switch a := p.actor; {
		case a.link != nil: // what carries it advances it
		case a.adjust == nil:
			w.advanceRig(p, scratch)
		case p == &a.rigInstances[0]:
			w.advanceActor(a, scratch)
		}
	}
}

// End finishes the move, even if some jobs were skipped, and raises the table's version.
func (w *World) End() {
	w.Version++
	w.lights, w.cameras = w.lights[:0], w.cameras[:0]
	for i, source := range w.lightSources {
		l := source.value
		l.Movable = l.Movable || l.Motion != nil || source.travels()
		l.Transform, l.Motion = source.placed(spatial.TransformAt(l.Motion, w.time, &l.Transform)), nil
		if source.hidden || source.link != nil && source.link.hidden || w.Solo > 0 && w.Solo != i+1 {
			l.Intensity = 0
		}
		if l.Kind == model.Sun && w.sizes.Sun > 0 {
			l.Size = w.sizes.Sun
		} else if l.Kind != model.Sun && w.sizes.Lamp > 0 {
			l.Size = w.sizes.Lamp
		}
		w.lights = append(w.lights, l)
	}
	for _, source := range w.cameraSources {
		c := source.value
		c.Transform, c.Motion = source.placed(spatial.TransformAt(c.Motion, w.time, &c.Transform)), nil
		w.cameras = append(w.cameras, c)
	}
}

// travels reports whether what carries it is described as moving.
func (s *source[T]) travels() bool {
	return s.link != nil || s.actor != nil && (s.jointed || s.actor.Motion != nil || s.actor.Movable)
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
	return spatial.Rigid(own)
}

// PaletteSizeOf returns the number of matrices that Pose writes for a character.
func (w *World) PaletteSizeOf(character uint32) int { return w.characters[character].rig.Skin.Len() }

// Pose writes a character's palette for the current time. Calls may run at once.
func (w *World) Pose(character uint32, dst []geom.Affine, scratch *rig.Scratch) {
	p := w.characters[character]
	p.rig.Palette(dst, &p.playback, scratch)
}

// PoseAll writes the palettes of some characters, one after another. It is faster than Pose, with the same results.
func (w *World) PoseAll(characters []uint32, dst []geom.Affine, scratch *rig.Scratch) {
	for _, character := range characters {
		p := w.characters[character]
		size := p.rig.Skin.Len()
		p.rig.QueuePalette(dst[:size], &p.playback, scratch)
		dst = dst[size:]
	}
	scratch.Flush()
}

// Node returns the node that an instance lies on, among those of its model, or -1 if it has no model.
func (w *World) Node(id uint32) (node int, nodes []rig.NodeInfo) {
	if a := w.actors[w.rows[id].actor]; a != nil {
		return int(w.rows[id].node), a.Model.Nodes
	}
	return -1, nil
}

// Casts reports what SetCasts, or the instance's description, has said.
func (w *World) Casts(id uint32) bool { return !w.rows[id].noCast }

// CanCast reports whether an instance would cast if it were told to, which its material may rule out.
func (w *World) CanCast(id uint32) bool { return meshFlags(w.Meshes[w.Keys[id].Mesh()])&NoCast == 0 }

// SetCasts says whether an instance casts a shadow, from the next advance on.
func (w *World) SetCasts(id uint32, casts bool) {
	key := &w.Keys[id]
	w.rows[id].noCast = !casts
	*key = *key&^NoCast | shadowFlags(!casts, false) | meshFlags(w.Meshes[key.Mesh()])
	w.Touch(id)
}

// advanceRig brings a rigInstance's rows, lights and cameras, and what is attached to it, to the scene's time.
func (w *World) advanceRig(p *rigInstance, scratch *rig.Scratch) {
	if p.asleep {
		w.setAsleep(p, false)
	}
	root, now := p.actor.root(w.time), w.playbackNow(p, scratch)
	if !p.current || now.Blend != nil || now != p.playback || root != p.root {
		p.root, p.playback = root, now
		w.placeRig(p, scratch)
	}
	if len(p.links) > 0 {
		w.advanceLinks(p, scratch)
	}
}

func (w *World) placeRig(p *rigInstance, scratch *rig.Scratch) {
	a, r, wasCurrent, unseen := p.actor, p.rig, p.current, p.actor.unseen()
	p.current = true

	var joints []geom.Affine
	if r.Skeleton == nil {
		scratch.Matrices = append(scratch.Matrices[:0], p.root)
		joints = scratch.Matrices
	} else if !r.Character || r.HasAttachments || r.Flips || len(p.links) > 0 {
		joints = r.Matrices(&p.playback, &p.root, scratch)
	}
	carry(p.lights, joints)
	carry(p.cameras, joints)
	p.carryLinks(joints)

	hiddenBy := r.HiddenTracks(&p.playback, scratch)
	for _, light := range p.lights {
		light.hidden = unseen || hiddenBy[light.track]
	}

	var bounds *geom.Box
	if r.Character && !unseen {
		bounds = r.Bounds(&p.playback)
	}
	for i, id := range p.ids() {
		switch part := &r.Parts[i]; {
		case unseen || hiddenBy[part.Track] || a.hidesParts && w.rows[id].hidden:
			if !w.Bounds[id].Empty() {
				w.erase(id)
			}
		case r.Character:
			w.place(id, &p.root, bounds, partKey(part.Mirrored(joints, &p.root)))
		default:
			var placed geom.Affine
			to := r.Transform(part, joints, &placed)
			// A clip often moves only some joints of a mechanism, and the others keep their stamps.
			if !wasCurrent || *to != w.Transforms[id] || part.Track != rig.AlwaysShown &&
				w.Bounds[id].Empty() {
				w.place(id, to, &a.Model.MeshBounds[part.Mesh], 0)
			}
		}
	}
}

func carry[T model.Light | model.Camera](list []attached[T], joints []geom.Affine) {
	for _, m := range list {
		*m.carrier = joints[m.joint]
	}
}
