package probes

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/model"
)

// A follower notes which still instances of a world have come, gone or changed.
type follower struct {
	version, tints uint64
	known          []model.Instance // by id; one that is absent or moves has no mesh
	filters        []bool           // likewise
	edits          []edit
	queued         []uint32 // by id: its place among the edits, if the edit there is of that id
}

// An edit is an instance as it now is. It has no mesh if it has gone.
type edit struct {
	id       uint32
	instance model.Instance
	blas     *rt.BLAS
	bounds   geom.Box
	filters  bool
}

// moves reports whether an instance is left out of the geometry. It still receives light.
func moves(w *world.World, id uint32) bool {
	key := w.Keys[id]
	return key&(world.Animated|world.Posed|world.Asleep) != 0 || len(w.Meshes[key.Mesh()].Indices) == 0
}

// follow adds to the edits, at a cost that follows what has changed.
func (f *follower) follow(w *world.World) {
	f.known, f.filters = cpu.Extend(f.known, len(w.Bounds)), cpu.Extend(f.filters, len(w.Bounds))
	f.queued = cpu.Extend(f.queued, len(w.Bounds))
	if f.version == 0 {
		f.edits = slices.Grow(f.edits, len(w.Bounds))
	}
	for chunk, stamp := range w.ChunkStamps {
		tinted := chunk < len(w.Tints.Stamps) && w.Tints.Stamps[chunk] > f.tints
		end := uint32(min((chunk+1)*world.ChunkSize, len(w.Bounds)))
		for id := uint32(chunk * world.ChunkSize); (stamp > f.version || tinted) && id < end; id++ {
			if w.Stamps[id] > f.version || tinted {
				f.compare(w, id)
			}
		}
	}
	f.version, f.tints = w.Version, w.Tints.Latest
}

func (f *follower) compare(w *world.World, id uint32) {
	e, key := edit{id: id, bounds: geom.EmptyBox()}, w.Keys[id]
	if !w.Bounds[id].Empty() && !moves(w, id) {
		mesh := w.Meshes[key.Mesh()]
		e.instance = model.Instance{Mesh: mesh, Transform: w.Transforms[id], NoCast: key&world.NoCast != 0}
		e.blas, e.bounds = w.BLAS(key.Mesh()), w.Bounds[id]
		// A tint may change in every frame, so it is applied to the surfels' albedos. Only a glow and glass need new
		// rays.
		if e.filters = w.Filters(id); mesh.Material.Unlit || e.filters {
			e.instance.Tint = w.Tint(id)
		}
	} else if f.known[id].Mesh == nil {
		return
	}
	if e.instance == f.known[id] && e.filters == f.filters[id] {
		return
	}
	f.known[id], f.filters[id] = e.instance, e.filters
	if place := f.queued[id]; int(place) < len(f.edits) && f.edits[place].id == id {
		f.edits[place] = e
		return
	}
	f.queued[id], f.edits = uint32(len(f.edits)), append(f.edits, e)
}

func (f *follower) take() (edits []edit) {
	edits, f.edits = f.edits, nil
	return edits
}

// A geometry is the still instances. It has a TLAS of its own, so that it can be traced while the scene goes on
// changing, and shares the meshes' trees.
type geometry struct {
	rt.BVH
	bounds   []geom.Box // by id
	emitters rt.Emitters
	filters  int // how many instances tint light
}

// A change is where some edits were.
type change struct {
	boxes []box
	glow  bool // one of the things glows, which changes how all are sampled
}

func (c *change) add(in *model.Instance, bounds *geom.Box) {
	const most = 8 // boxes, past which the nearest grows
	if in.Mesh == nil {
		return
	}
	c.glow = c.glow || in.Mesh.Material.Emissive != mgl32.Vec3{}
	b := boxOf(bounds)
	b = b.padded(1e-6 * (b.lo.Length() + b.hi.Length()))
	if len(c.boxes) < most {
		c.boxes = append(c.boxes, b)
		return
	}
	nearest, least := 0, math.Inf(1)
	for i := range c.boxes {
		if gap, _ := c.boxes[i].distances(b.lo.Mix(b.hi, 0.5)); gap < least {
			nearest, least = i, gap
		}
	}
	c.boxes[nearest] = c.boxes[nearest].with(b)
}

func (c *change) meets(b box) bool {
	return slices.ContainsFunc(c.boxes, func(changed box) bool { return changed.meets(&b) })
}

// apply takes time in proportion to the edits, unless one of them glows.
func (g *geometry) apply(ctx context.Context, edits []edit) (c change, err error) {
	defer jobs.Recover(&err)
	ids := make([]uint32, len(edits))
	for i := range edits {
		ids[i] = edits[i].id
	}
	// Growing in many steps would leave garbage several times the lists' size, and collecting that stalls the frames.
	if count := int(slices.Max(ids)) + 1; count > cap(g.Instances) {
		g.Instances = slices.Grow(g.Instances, count+count/8-len(g.Instances))
		g.bounds = cpu.Extend(g.bounds, cap(g.Instances))
	}
	for _, e := range edits {
		if int(e.id) < len(g.Instances) {
			old := &g.Instances[e.id]
			c.add(&old.Instance, &g.bounds[e.id])
			if old.Filters {
				g.filters--
			}
		}
		in := rt.Instance{ID: e.id}
		if e.instance.Mesh != nil {
			in = rt.NewInstance(e.id, e.instance, e.blas)
		}
		if in.Filters = e.filters; in.Filters {
			g.filters++
		}
		c.add(&e.instance, &e.bounds)
		g.bounds[e.id] = e.bounds
		g.Set(in, e.bounds)
	}
	if c.glow {
		g.emitters = rt.NewEmitters(g.Instances)
	}
	return c, g.Optimize(ctx, ids)
}
