package world

import (
	"iter"
	"sort"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rig"
)

// playbackOf returns a rig's as of the last advance, even if it slept through that.
func (w *World) playbackOf(p *rigInstance) rig.Playback {
	if p.asleep {
		return p.actor.Scheduled(w.time, p.rig)
	}
	return p.playback
}

// A rowReader reads rows as of the last advance. It works out those that are asleep, and changes
// nothing, so any number of them may read one scene at once.
type rowReader struct {
	*World
	scratch rig.Scratch
	rig     *rigInstance // that joints are of
	joints  []geom.Affine

	transform geom.Affine
	bounds    geom.Box
}

// read returns values that are valid until the next call.
func (r *rowReader) read(id uint32) (*geom.Affine, *geom.Box) {
	if r.Keys[id]&Asleep == 0 || !r.rows[id].used || r.rows[id].hidden {
		return &r.Transforms[id], &r.Bounds[id]
	}
	p, index := r.rigOf(id)
	if p.rig.Character {
		placeBox(&r.bounds, &p.root, p.rig.Bounds(new(r.playbackOf(p))))
		return &p.root, &r.bounds
	}
	if p != r.rig {
		r.rig, r.joints = p, append(r.joints[:0], p.rig.Matrices(new(r.playbackOf(p)), &p.root, &r.scratch)...)
	}
	part := &p.rig.Parts[index]
	to := p.rig.Transform(part, r.joints, &r.transform)
	placeBox(&r.bounds, to, &p.actor.Model.MeshBounds[part.Mesh])
	return to, &r.bounds
}

// rigOf returns the rig that has a row of an actor, and the row's place among its parts.
func (w *World) rigOf(id uint32) (p *rigInstance, index int) {
	a, index := w.actors[w.rows[id].actor], int(w.rows[id].part)
	p = &a.rigInstances[sort.Search(len(a.rigInstances),
		func(i int) bool { return a.Model.Rigs[i].FirstPart > index })-1]
	return p, index - p.rig.FirstPart
}

// Boxes yields the bounds of every row, as of the last advance. Each is valid until the next.
func (w *World) Boxes() iter.Seq[*geom.Box] {
	return func(yield func(*geom.Box) bool) {
		rows := rowReader{World: w}
		for id := range uint32(len(w.Bounds)) {
			if _, box := rows.read(id); !yield(box) {
				return
			}
		}
	}
}
