package drawlist

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/shadow"
)

type raysStage struct{ *Builder }

func (s raysStage) Process(_ int, r *cull.Result) {
	for i := 0; i < len(r.Views) && s.Sight != nil; i++ {
		found, shadows := &r.Views[i], s.Sight.Of(&s.Maps[r.Job][i])
		found.Still, found.Moving = s.dropUnseen(found.Still, &shadows), s.dropUnseen(found.Moving, &shadows)
	}
}

// dropUnseen leaves out the casters whose shadows fall on nothing that can be seen.
func (b *Builder) dropUnseen(ids []uint32, shadows *visibility.CasterOcclusion) []uint32 {
	if shadows.Occlusion == nil {
		return ids
	}
	cpu.PrefetchEach(b.table.Bounds, ids)
	return slices.DeleteFunc(ids, func(id uint32) bool { return shadows.Unseen(&b.table.Bounds[id]) })
}

type lightStage struct{ *Builder }

func (s lightStage) Process(worker int, r *cull.Result) {
	total := 0
	for _, found := range r.Views {
		total += len(found.Still) + len(found.Moving)
	}
	b := s.newBatcher(worker, len(r.Views), total)
	for i, found := range r.Views {
		search, m, draws := &s.Jobs[r.Job].Views[i], &s.Maps[r.Job][i], &b.list.Views[i]
		v := viewpoint{planes: search.Planes}
		if s.Sight != nil && !s.AllCasters {
			v.shadows = s.Sight.Of(m)
		}
		moving := s.dropUnseen(found.Moving, &v.shadows)
		*draws = Draws{Moving: b.casters(moving, &v, m), MovingCount: len(moving)}
		draws.Digest = b.digest(moving, draws.Moving)
		if search.StillPlanes != nil { // they will be kept, so they must be right wherever the camera goes
			v = viewpoint{planes: search.StillPlanes}
		}
		still := s.dropUnseen(found.Still, &v.shadows)
		draws.Still, draws.StillCount = b.casters(still, &v, m), len(still)
	}
	s.finish(&b, r.Job)
}

func (b *batcher) casters(ids []uint32, v *viewpoint, m *shadow.View) []Draw {
	if b.choices {
		cpu.PrefetchEach(b.table.Transforms, ids)
	}
	draws := b.group(ids)
	b.markSolids(draws, m)
	if len(draws) > 0 && b.choices {
		v.lodMetric = mapMetric(&m.Projection)
		return b.withLODs(draws, v)
	}
	return draws
}

// markSolids finds the draws of closed meshes that the light is outside. For a lamp that takes a look at each
// box, which pays only if there are many texels or triangles to save.
func (b *batcher) markSolids(draws []Draw, m *shadow.View) {
	const largeTile = 1024
	if m.Perspective && m.Tile.Size < largeTile && !b.choices {
		return
	}
	at := mgl32.Vec3{float32(m.Origin[0]), float32(m.Origin[1]), float32(m.Origin[2])}
	lamp := geom.Box{Min: at, Max: at}
	for i := range draws {
		d, key := &draws[i], world.BatchKey(draws[i].Batch)
		mesh := b.lods[key.Mesh()]
		d.Solid = mesh != nil && mesh.Solid && key&world.Posed == 0
		for k := d.First; k < d.First+d.Count && d.Solid && m.Perspective; k++ {
			d.Solid = !b.table.Bounds[b.list.Instances[k].ID].Contains(&lamp)
		}
	}
}

// digest sums a hash of each instance and its version, and of the pieces that are drawn of it. So it does not
// depend on their order.
func (b *batcher) digest(ids []uint32, draws []Draw) (sum uint64) {
	for _, id := range ids {
		sum += lod.Mix(b.table.Stamps[id]<<32 ^ uint64(id))
	}
	for i := 0; i < len(draws) && b.choices; i++ {
		if d := &draws[i]; d.Count == 1 {
			run := lod.Mix(uint64(d.Indices.First)<<32 | uint64(d.Indices.Count))
			sum += lod.Mix(run + uint64(b.list.Instances[d.First].ID))
		}
	}
	return sum | uint64(min(len(ids), 1))
}
