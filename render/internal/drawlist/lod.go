package drawlist

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/internal/world"
)

// fewIndices is the size of a level that is not worth drawing in pieces.
const fewIndices = 3 * 1024

// A viewpoint is what a view wants of the instances that were found for it.
type viewpoint struct {
	lodMetric
	// These cull the pieces of the picture's instances.
	planes []geom.Plane
	buffer *visibility.OcclusionBuffer
}

// hierarchy returns the levels that it draws a mesh with.
func (v *viewpoint) hierarchy(m *lod.Mesh) *lod.Hierarchy {
	if v.picture {
		return &m.Hierarchy
	}
	return m.Shape
}

// countSpared counts an instance that is hidden as if it would have had its middle level.
func (b *batcher) countSpared(key world.Key) {
	if m := b.lods[key.Mesh()]; m != nil {
		b.list.Spared += int(m.Levels[len(m.Levels)/2].Count) / 3
	} else {
		b.list.Spared += len(b.Scene.World().Meshes[key.Mesh()].Indices) / 3
	}
}

func (v *viewpoint) accepts(l *lod.Level, allowed float32) bool {
	if v.picture {
		return l.Look <= allowed
	}
	return l.Shape <= allowed
}

// stretch returns the most by which an instance's mesh is enlarged.
func (b *batcher) stretch(id uint32, key world.Key) float32 {
	stretch := spatial.Stretch(&b.table.Transforms[id])
	if key&world.Posed != 0 {
		stretch *= b.table.Posings[id].Stretch
	}
	return stretch
}

// choose returns the coarsest level that an instance may have, or len(m.Levels) if it should be drawn in pieces.
func (b *batcher) choose(in *Instance, key world.Key, m *lod.Hierarchy, v *viewpoint) (level int) {
	allowed, large := v.measure(&b.table.Bounds[in.ID])
	stretch := b.stretch(in.ID, key)
	for allowed /= stretch; b.Simplify && level+1 < len(m.Levels) && v.accepts(&m.Levels[level+1], allowed); {
		level++
	}
	if v.picture && large && len(m.Pieces) > 0 && key&world.Posed == 0 && m.Levels[level].Count > fewIndices {
		return len(m.Levels)
	}
	if v.picture {
		in.setError(m.Levels[level].Shape * stretch)
	}
	return level
}

// refine adds the draws for a run of one batch: one for each level in use, from the finest, and then the pieces.
func (b *batcher) refine(d Draw, v *viewpoint) {
	key := world.BatchKey(d.Batch)
	if b.lods[key.Mesh()] == nil || d.Count == 0 {
		b.add(d)
		return
	}
	m := v.hierarchy(b.lods[key.Mesh()])
	if len(m.Pieces) == 0 && (len(m.Levels) == 1 || !b.Simplify) {
		d.Indices = m.Levels[0].Run
		b.add(d)
		return
	}
	run := b.list.Instances[d.First:][:d.Count]
	unsorted, levels := b.spare.Take(b.worker, len(run)), b.scratch.Take(b.worker, len(run))
	var starts [lod.MaxLevels + 2]uint32
	for i := range run {
		unsorted[i] = run[i]
		levels[i] = uint32(b.choose(&unsorted[i], key, m, v))
		starts[levels[i]+1]++
	}
	for level := range m.Levels {
		if count := starts[level+1]; count > 0 {
			b.add(Draw{d.Batch, d.First + starts[level], count, m.Levels[level].Run, d.Solid})
		}
		starts[level+1] += starts[level]
	}
	cut := starts[len(m.Levels)]
	for i, level := range levels {
		run[starts[level]] = unsorted[i]
		starts[level]++
	}
	if cut == 0 && v.picture {
		b.add(Draw{Batch: d.Batch}) // it keeps its turn, even if all its pieces are hidden
	}
	for place := d.First + cut; place < d.First+d.Count; place++ {
		id := b.list.Instances[place].ID
		b.addPieces(&cutInstance{Draw{d.Batch, place, 1, lod.Run{}, d.Solid}, m, &b.table.Transforms[id],
			b.stretch(id, key)}, 1, v)
	}
}

type cutInstance struct {
	draw    Draw
	mesh    *lod.Hierarchy
	toWorld *geom.Affine
	stretch float32
}

// addPieces adds the coarsest pieces under a node that will do, and leaves out those that are not needed.
func (b *batcher) addPieces(c *cutInstance, node int, v *viewpoint) {
	piece := &c.mesh.Pieces[node]
	var box geom.Box
	c.toWorld.Box(&box, &piece.Bounds)
	if box.Outside(v.planes) {
		return
	} else if v.buffer != nil && v.buffer.Hides(&box) {
		b.list.Spared += int(piece.Count) / 3
		return
	}
	// A piece in full detail is split only to cull its parts, which pays only if it is large in the view.
	allowed, split := v.measure(&box)
	if !c.mesh.InFull(piece) {
		split = !b.Simplify || piece.Count == 0 || !v.accepts(&piece.Level, allowed/c.stretch)
	}
	if split && 2*node < len(c.mesh.Pieces) {
		b.addPieces(c, 2*node, v)
		b.addPieces(c, 2*node+1, v)
		return
	}
	in, d := b.list.Instances[c.draw.First], c.draw
	in.setError(piece.Shape * c.stretch)
	d.Indices = piece.Run
	if n := len(b.pending); n > 0 {
		last := &b.pending[n-1]
		if last.Count == 1 && b.list.Instances[last.First] == in {
			if last.Indices.First+last.Indices.Count == d.Indices.First {
				last.Indices.Count += d.Indices.Count
				return
			}
			d.First = last.First
		}
	}
	if b.list.Instances[d.First] != in {
		d.First = uint32(len(b.list.Instances))
		b.list.Instances = append(withRoom(&b.instances, b.worker, b.list.Instances, 1), in)
	}
	b.add(d)
}

func (b *batcher) add(d Draw) { b.pending = append(withRoom(&b.draws, b.worker, b.pending, 1), d) }

// withRoom returns a list with room for n more, from an arena if it must move.
func withRoom[E any](arena *jobs.Arena[E], worker int, list []E, n int) []E {
	if len(list)+n <= cap(list) {
		return list
	}
	return append(arena.Take(worker, 2*(len(list)+n))[:0], list...)
}
