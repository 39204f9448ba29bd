package scene

import (
	"sort"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// playbackOf returns a rig's as of the last advance, even if it slept through that.
func (s *Scene) playbackOf(p *rigInstance) playback {
	if p.asleep {
		return p.rig.narrow(p.actor.Animation.at(s.time, p.actor.Model))
	}
	return p.playback
}

// A rowReader reads rows as of the last advance. It works out those that are asleep, and changes
// nothing, so any number of them may read one scene at once.
type rowReader struct {
	*Scene
	scratch world.Scratch
	rig     *rigInstance // that joints are of
	joints  []geom.Affine

	transform geom.Affine
	bounds    geom.Box
}

// read returns values that are valid until the next call.
func (r *rowReader) read(id uint32) (*geom.Affine, *geom.Box) {
	if r.world.Keys[id]&world.Asleep == 0 || !r.rows[id].used || r.rows[id].hidden {
		return &r.world.Transforms[id], &r.world.Bounds[id]
	}
	a, index := r.actors[r.rows[id].actor], int(r.rows[id].part)
	p := &a.rigInstances[sort.Search(len(a.rigInstances),
		func(i int) bool { return a.Model.rigs[i].firstPart > index })-1]
	if p.rig.character {
		placeBox(&r.bounds, &p.root, p.rig.bounds(new(r.playbackOf(p))))
		return &p.root, &r.bounds
	}
	if p != r.rig {
		r.rig, r.joints = p, append(r.joints[:0], p.rig.matrices(new(r.playbackOf(p)), &p.root, &r.scratch)...)
	}
	part := &p.rig.parts[index-p.rig.firstPart]
	to := p.rig.transform(part, r.joints, &r.transform)
	placeBox(&r.bounds, to, &a.Model.meshBounds[part.mesh])
	return to, &r.bounds
}
