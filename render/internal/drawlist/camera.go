package drawlist

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/shadow"
)

type cameraStage struct{ *Builder }

func (s cameraStage) Process(worker int, r *cull.Result) {
	total := 0
	for _, ids := range s.Candidates {
		total += len(ids)
	}
	b := s.newBatcher(worker, 0, total)
	v := viewpoint{lodMetric: cameraMetric(s.Camera, s.Width, s.Height), planes: s.Plan.Frustum[:]}
	var visible set
	if s.Sight != nil {
		v.buffer, visible = s.Sight.OcclusionBuffer, b.setOf(s.Visible)
	}
	opaque, blended := b.order(total)
	draws := Picture{Opaque: b.group(opaque), Tangled: b.tangled(blended)}
	if visible != nil {
		blended = slices.DeleteFunc(blended, func(id uint32) bool { return !visible.has(id) })
	}
	if visible != nil {
		draws.Hidden = b.dropHidden(draws.Opaque, visible)
	}
	draws.Blended = b.keepOrder(blended)
	draws.Count = len(b.list.Instances)
	draws.Opaque, draws.Blended = b.withLODs(draws.Opaque, &v), b.withLODs(draws.Blended, &v)
	b.list.Picture = draws
	s.finish(&b, r.Job)
}

// A set has a bit for each id.
type set []uint32

func (s set) has(id uint32) bool { return s[id/32]>>(id%32)&1 != 0 }

// order parts the instances in the camera's volume into opaque ones, by id, and blended ones, from back to front.
// Of two coplanar surfaces the later shows, so the order must not depend on the index's history. Nor may it
// depend on what is hidden, so the opaque ones that are stay in the list until they have been grouped.
func (b *batcher) order(n int) (opaque, blended []uint32) {
	ids, t := b.setOf(b.Candidates).list(b.scratch.Take(b.worker, n+1)), b.table
	opaque, blended = ids[:0], b.scratch.Take(b.worker, n)[:0]
	keys := t.Keys
	cpu.PrefetchEach(keys, ids)
	for _, id := range ids {
		if keys[id]&world.Blended == 0 {
			opaque = append(opaque, id)
		} else {
			blended = append(blended, id)
		}
	}
	back := b.Camera.Transform.Axis(2)
	slices.SortFunc(blended, func(i, j uint32) int {
		return cmp.Or(cmp.Compare(t.Bounds[i].Center().Dot(back), t.Bounds[j].Center().Dot(back)), cmp.Compare(i, j))
	})
	return opaque, blended
}

// tangled counts for Picture.Tangled, among instances from back to front. Two are tangled if they overlap on the
// screen, and either overlap in depth too or the nearer is glass that must see the farther.
func (b *batcher) tangled(ids []uint32) (most int) {
	const few = 64
	if len(ids) > few {
		return len(ids)
	}
	var covers [few]image.Rectangle
	var depths [few][2]float32
	var counts [few]int
	t, half := &b.Camera.Transform, b.Camera.HalfHeight(1)
	view := shadow.Projection{
		Tile: shadow.Tile{Size: 1024}, Origin: spatial.Wide(t.Position()).Array(), Perspective: b.Camera.Height == 0,
		Axes: [3][3]float64{spatial.Wide(t.Axis(0)).Array(), spatial.Wide(t.Axis(1)).Array(),
			spatial.Wide(t.Axis(2).Mul(-1)).Array()},
		HalfSize: [2]float64{half * float64(b.Width) / float64(b.Height), half},
	}
	for i, id := range ids {
		box, back := &b.table.Bounds[id], t.Axis(2)
		middle, size := box.Center().Dot(back), box.Size()
		reach := (cpu.Abs(size[0]*back[0]) + cpu.Abs(size[1]*back[1]) + cpu.Abs(size[2]*back[2])) / 2
		covers[i], depths[i] = cover(&view, box), [2]float32{middle - reach, middle + reach}
		refracts := pbr.Refracts(b.Scene.World().Meshes[b.table.Keys[id].Mesh()].Material)
		for k := range i {
			if covers[i].Overlaps(covers[k]) && (refracts || depths[i][0] < depths[k][1]) {
				counts[i]++
				counts[k]++
			}
		}
	}
	return slices.Max(counts[:])
}

func (b *batcher) setOf(lists [][]uint32) set {
	s := set(b.scratch.Take(b.worker, len(b.table.Keys)/32+1))
	clear(s)
	for _, ids := range lists {
		for _, id := range ids {
			s[id/32] |= 1 << (id % 32)
		}
	}
	return s
}

// list writes the ids in rising order. dst must have room for one more.
func (s set) list(dst []uint32) []uint32 {
	n := 0
	for i, word := range s {
		// In a large scene most words have one bit or none, and a branch on which would often be mispredicted.
		dst[n] = uint32(32*i + bits.TrailingZeros32(word))
		n += int((uint64(word) + math.MaxUint32) >> 32)
		for word &= word - 1; word != 0; word &= word - 1 {
			dst[n] = uint32(32*i + bits.TrailingZeros32(word))
			n++
		}
	}
	return dst[:n]
}

// dropHidden takes the instances that are not in a set out of the list's only draws, and returns their ids. A draw
// that is left empty stays, to keep its turn.
func (b *batcher) dropHidden(draws []Draw, visible set) (hidden []uint32) {
	all, kept := b.list.Instances, b.list.Instances[:0]
	hidden = b.ids.Take(b.worker, len(all))[:0]
	for i := range draws {
		d, first := &draws[i], uint32(len(kept))
		for _, in := range all[d.First:][:d.Count] {
			if visible.has(in.ID) {
				kept = append(kept, in)
			} else {
				hidden = append(hidden, in.ID)
				b.countSpared(world.BatchKey(d.Batch))
			}
		}
		d.First, d.Count = first, uint32(len(kept))-first
	}
	b.list.Instances = kept
	return hidden
}
