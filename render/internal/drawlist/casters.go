package drawlist

import (
	"image"
	"iter"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/shadow"
)

type raysStage struct{ *Builder }

func (s raysStage) Process(worker int, r *cull.Result) {
	b := s.newBatcher(worker, 0, 0)
	for i := 0; i < len(r.Views) && s.Sight != nil; i++ {
		found, shadows := &r.Views[i], s.Sight.Of(&s.Maps[r.Job][i])
		found.Still, found.Moving = b.dropUnseen(found.Still, &shadows), b.dropUnseen(found.Moving, &shadows)
	}
	s.finish(&b, r.Job)
}

// dropUnseen leaves out the casters whose shadows fall on nothing that can be seen.
func (b *batcher) dropUnseen(ids []uint32, shadows *visibility.CasterOcclusion) []uint32 {
	if shadows.Occlusion == nil {
		return ids
	}
	cpu.PrefetchEach(b.table.Bounds, ids)
	return slices.DeleteFunc(ids, func(id uint32) bool {
		unseen := shadows.Unseen(&b.table.Bounds[id])
		if unseen {
			b.countSpared(b.table.Keys[id])
		}
		return unseen
	})
}

type lightStage struct{ *Builder }

func (s lightStage) Process(worker int, r *cull.Result) {
	total := 0
	for _, found := range r.Views {
		total += len(found.Still) + len(found.Moving)
	}
	d := s.dealers[worker]
	d.batcher, d.maps = s.newBatcher(worker, len(s.Maps[r.Job]), 2*total), s.Maps[r.Job]
	clear(d.list.Maps)
	for i, found := range r.Views {
		d.search = &s.Searches[r.Job][i]
		d.deal(found.Still, false)
		d.deal(found.Moving, true)
	}
	s.finish(&d.batcher, r.Job)
}

// A dealer deals the casters that one search found out to the regions that they touch.
type dealer struct {
	batcher
	maps   []shadow.View
	search *mapcache.Search

	query   lod.Query
	regions []mapcache.Region
	shadows visibility.CasterOcclusion // if they may be hidden
	metrics [lod.MaxRegions]lodMetric
	whole   [lod.MaxRegions][]uint32 // the instances that are drawn whole
	cut     [lod.MaxRegions][]Draw
	boxes   lod.Boxes
	cutter
}

// each yields the numbers of a set's regions.
func each(set lod.RegionSet) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)/8); set &= set - 1 { //revive:disable-line:empty-block
		}
	}
}

func (d *dealer) deal(ids []uint32, moving bool) {
	wanted := &d.search.Still
	if moving {
		wanted = &d.search.Moving
	}
	d.shadows = visibility.CasterOcclusion{}
	if len(ids) > 0 && d.Sight != nil && !d.AllCasters && !wanted.Whole {
		d.shadows = d.Sight.Of(d.search.Map)
	}
	if ids = d.dropUnseen(ids, &d.shadows); len(ids) == 0 || len(wanted.Regions) == 0 {
		return
	}
	d.begin(wanted, len(ids))
	origin := &d.search.Map.Origin
	for batch := range slices.Chunk(ids, lod.Lanes) {
		var classes lod.Classes
		for lane, id := range batch {
			d.boxes.Set(lane, &d.table.Bounds[id])
		}
		d.query.Place(new(geom.Identity()), origin)
		d.query.Classify(&d.boxes, 0, &classes)
		for lane, id := range batch {
			if set := classes.Regions(lane); set != 0 {
				d.count(id, set, moving)
				d.dealOne(id, set, d.distance(&classes, lane))
			}
		}
	}
	d.end(moving)
}

func (d *dealer) begin(wanted *mapcache.Wanted, instances int) {
	origin := &d.search.Map.Origin
	d.regions = wanted.Regions
	d.boxes.Reset(lod.Lanes)
	d.query.Reset(d.search.Radius, d.poser.Portable)
	for i := range d.regions {
		r := &d.regions[i]
		d.query.AddRegion(r.Sides, origin)
		d.metrics[i] = mapMetric(&d.maps[r.View].Projection)
		d.whole[i], d.cut[i] = d.scratch.Take(d.worker, instances)[:0], nil
	}
	d.query.AddShared(wanted.Shared, origin)
}

// manyMovers is how many are taken to cover all of a map.
const manyMovers = 64

// count notes an instance in the maps that it touches.
func (d *dealer) count(id uint32, set lod.RegionSet, moving bool) {
	last := -1
	for region := range each(set) {
		view := d.regions[region].View
		switch m := &d.list.Maps[view]; {
		case view == last:
		case moving:
			m.Moving.Count++
			m.Digest += lod.Mix(d.table.Stamps[id]<<32 ^ uint64(id))
			if size := d.maps[view].Tile.Size; m.Moving.Count > manyMovers {
				m.Cover = image.Rect(0, 0, size, size)
			} else if d.search.Still.Whole {
				m.Cover = m.Cover.Union(cover(&d.maps[view].Projection, &d.table.Bounds[id]))
			}
		default:
			m.Still.Count++
		}
		last = view
	}
}

// end makes the parts.
func (d *dealer) end(moving bool) {
	parts := d.parts.Take(d.worker, len(d.regions))
	for i := range parts {
		r, m := &d.regions[i], &d.list.Maps[d.regions[i].View]
		parts[i] = Part{Region: r, Whole: d.casters(d.whole[i], &viewpoint{lodMetric: d.metrics[i]}, &d.maps[r.View])}
		parts[i].Cut = d.draws.Take(d.worker, len(d.cut[i]))
		copy(parts[i].Cut, d.cut[i])
		casters := &m.Still
		if moving {
			casters = &m.Moving
			for _, run := range d.cut[i] { // which of them are drawn follows the camera
				m.Digest += lod.Mix(lod.Mix(uint64(run.Indices.First)<<32|uint64(run.Indices.Count)) +
					uint64(d.list.Instances[run.First].ID))
			}
			m.Digest |= uint64(min(m.Moving.Count, 1))
		}
		casters.Parts = parts[i-len(casters.Parts) : i+1] // a map's regions lie in a row
	}
}

func (b *batcher) casters(ids []uint32, v *viewpoint, m *shadow.View) []Draw {
	if b.choices {
		cpu.PrefetchEach(b.table.Transforms, ids)
	}
	draws := b.group(ids)
	for i := range draws {
		d := &draws[i]
		d.Solid = b.isSolid(world.BatchKey(d.Batch), b.list.Instances[d.First:][:d.Count], m)
	}
	if len(draws) > 0 {
		return b.withLODs(draws, v)
	}
	return draws
}

// isSolid reports whether some instances are of a closed mesh that the light is outside. For a lamp that takes a look
// at each box, which pays only if there are many texels or triangles to save.
func (b *batcher) isSolid(key world.Key, instances []Instance, m *shadow.View) bool {
	const largeTile = 1024
	mesh := b.lods[key.Mesh()]
	if mesh == nil || !mesh.Solid || key&world.Posed != 0 || m.Perspective && m.Tile.Size < largeTile && !b.choices {
		return false
	}
	at := mgl32.Vec3{float32(m.Origin[0]), float32(m.Origin[1]), float32(m.Origin[2])}
	return !m.Perspective || !slices.ContainsFunc(instances, func(in Instance) bool {
		return b.table.Bounds[in.ID].Contains(&geom.Box{Min: at, Max: at})
	})
}

// cover returns the texels of a map that something in a box may touch.
func cover(p *shadow.Projection, box *geom.Box) image.Rectangle {
	var lo, hi [3]float64
	for i, axis := range &p.Axes {
		for k, a := range axis {
			from, to := a*(float64(box.Min[k])-p.Origin[k]), a*(float64(box.Max[k])-p.Origin[k])
			lo[i], hi[i] = lo[i]+cpu.Min(from, to), hi[i]+cpu.Max(from, to)
		}
	}
	near, far := 1.0, 1.0
	if p.Perspective {
		near, far = cpu.Max(lo[2], 1e-30), cpu.Max(hi[2], 1e-30)
	}
	const margin = 2 // texels, for rounding
	size := float64(p.Tile.Size)
	texel := func(at float64, axis int, outwards float64) int {
		return int(cpu.Min(cpu.Max(((at-p.Center[axis])/p.HalfSize[axis]+1)/2*size+outwards*margin, 0), size))
	}
	return image.Rect(
		texel(cpu.Min(lo[0]/near, lo[0]/far), 0, -1), texel(cpu.Min(lo[1]/near, lo[1]/far), 1, -1),
		texel(cpu.Max(hi[0]/near, hi[0]/far), 0, 1), texel(cpu.Max(hi[1]/near, hi[1]/far), 1, 1))
}
