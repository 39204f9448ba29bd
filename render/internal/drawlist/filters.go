package drawlist

import (
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/world"
)

// Filters keeps an index of the instances that tint or dim light. They are few beside the casters, and are searched
// for every map in every frame, so they are kept apart.
type Filters struct {
	// Count is how many there are.
	Count int

	world          *world.World
	version, tints uint64
	index          cull.Index
	indexed        []bool // by id
	found          []uint32
	visit          func(id uint32) bool
}

// Follow catches up with a world, at a cost that follows what has changed.
func (f *Filters) Follow(w *world.World) {
	if w != f.world {
		*f = Filters{world: w, index: cull.NewOctree()}
		f.visit = func(id uint32) bool { f.found = append(cpu.Reserve(f.found, 1), id); return true }
	}
	f.indexed = cpu.Extend(f.indexed, len(w.Bounds))
	changed := false
	for chunk, stamp := range w.ChunkStamps {
		tinted := chunk < len(w.Tints.Stamps) && w.Tints.Stamps[chunk] > f.tints
		end := uint32(min((chunk+1)*world.ChunkSize, len(w.Bounds)))
		for id := uint32(chunk * world.ChunkSize); (stamp > f.version || tinted) && id < end; id++ {
			if (w.Stamps[id] > f.version || tinted) && (f.indexed[id] || w.Keys[id]&world.Blended != 0) {
				f.refile(id)
				changed = true
			}
		}
	}
	if f.version, f.tints = w.Version, w.Tints.Latest; changed {
		f.index.Refit()
	}
}

func (f *Filters) refile(id uint32) {
	was, is := f.indexed[id], f.world.Filters(id)
	switch f.indexed[id] = is; {
	case was && is:
		f.index.Move(id, f.world.Bounds[id])
	case is:
		f.index.Insert(id, f.world.Bounds[id])
		f.Count++
	case was:
		f.index.Remove(id)
		f.Count--
	}
}

// Find returns those in a volume, until the next call, and a digest of their state that is 0 only if there are none.
func (f *Filters) Find(planes []geom.Plane) (ids []uint32, digest uint64) {
	f.found = f.found[:0]
	f.index.CullConvex(planes, f.visit)
	slices.Sort(f.found) // the product of their colours is rounded at each step
	for _, id := range f.found {
		digest = lod.Mix(digest+f.world.Stamps[id]<<32^uint64(id)) | 1
		for _, c := range f.world.Tint(id) {
			digest = lod.Mix(digest+uint64(math.Float32bits(c))) | 1
		}
	}
	return f.found, digest
}

// InOrder returns a list whose Blended draws some instances whole, until the next call. It is for the pool's caller,
// once the culler's jobs have ended.
func (b *Builder) InOrder(ids []uint32) *List {
	own := b.newBatcher(0, 0, len(ids))
	own.list.Blended = own.keepOrder(ids)
	b.finish(&own, len(b.Maps))
	return &b.lists[len(b.Maps)]
}
