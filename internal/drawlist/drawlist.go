// Package drawlist turns the instances that a cull found into draws. It runs as a stage of each
// culling job, so the GL thread gets lists that are ready to send. It makes no OpenGL call.
package drawlist

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/detail"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/lists"
	"github.com/shadowpass/shadowpass/internal/occlusion"
	"github.com/shadowpass/shadowpass/internal/prefetch"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A List is the draws of one job.
type List struct {
	Views     []Draws
	Instances []Instance // of all its views, ready for a vertex buffer
	// Poses is how many of the poser's batches must be on the GPU before it is drawn.
	Poses int
}

// Prefetch asks for the draws of a light's list, which another core may have made.
func (l *List) Prefetch() {
	prefetch.Slice(l.Views)
	for i := range l.Views {
		prefetch.Slice(l.Views[i].Still)
		prefetch.Slice(l.Views[i].Moving)
	}
}

// Draws are those of one view.
type Draws struct {
	// A shadow view has Still and Moving, in no particular order.
	Still, Moving           []Draw
	StillCount, MovingCount int // of instances
	// Digest changes when a moving caster of a shadow view comes, goes or changes. It is 0 with none.
	Digest uint64
	// A camera view has Opaque, in an order that depends only on what is seen, and
	// Blended, one instance at a time from back to front.
	Opaque, Blended []Draw
	Count           int      // of the instances in both
	Hidden          []uint32 // the opaque instances that were left out
}

// A Draw is a run of a list's instances that share a mesh and a way of drawing it.
type Draw struct {
	Batch        uint32 // a small number that stands for both
	First, Count uint32
	Indices      detail.Run // of the mesh's detail; zero for the whole mesh in full
	Solid        bool       // in a map, its back faces may be left out
}

// An Instance is one thing to draw.
type Instance struct {
	ID uint32
	// Data has bit 0 set if no shadow falls on it. For a part of a character, the other
	// bits are the index of its first matrix in the frame's palette.
	Data uint32
	// In the picture, these are the error of its level and the level's Coarser, in metres, or 0 if it has none.
	// Each is the top half of a float32.
	Error, Coarser uint16
}

// What each worker keeps in its own cache. Larger needs are met from the arenas' shared blocks.
const ownInstances, ownDraws, ownViews, ownScratch = 16384, 4096, 256, 32768

// A Frame is what lists are made for.
type Frame struct {
	Scene         *scene.Scene
	Camera        *scene.Camera
	Width, Height int
	Plan          *shadow.Plan
	// Candidates are the instances in the camera's volume, and Visible those that may show. One may be
	// in several lists. If Sight is nil, nothing is hidden.
	Candidates, Visible [][]uint32
	Sight               *occlusion.Sight
	Simplify            bool // has it use levels of detail
	// Jobs are the culler's, and Maps has the map of each of their views.
	Jobs []cull.Job
	Maps [][]shadow.View
}

// A Builder makes the lists of one frame at a time.
type Builder struct {
	Frame
	table   *world.Table
	details []*detail.Mesh
	choices bool // some of them have levels or pieces
	batches int  // more than any batch number
	poser   *Poser
	workers int
	lists   []List // by job

	instances, spare jobs.Arena[Instance]
	draws            jobs.Arena[Draw]
	views            jobs.Arena[Draws]
	ids, scratch     jobs.Arena[uint32] // spare and scratch last only for a job
}

// NewBuilder returns a builder for the workers of a pool, which has the poser as its spare work.
func NewBuilder(pool *jobs.Pool, poser *Poser) *Builder {
	poser.pool = pool
	return &Builder{workers: pool.Size(), poser: poser}
}

// Begin drops the last frame's lists, and makes room for those of another.
func (b *Builder) Begin(f Frame) {
	w, meshes := f.Scene.World(world.Only{})
	b.Frame, b.table, b.details, b.batches = f, &w.Table, w.Details, len(meshes)*world.BatchesPerMesh
	b.choices = w.Choices > 0
	b.poser.begin(w)
	if count := len(f.Jobs); len(b.lists) < count {
		b.lists = lists.Extend(b.lists, 2*count)
	}
	b.instances.Reset(b.workers, ownInstances)
	b.spare.Reset(b.workers, ownInstances/4)
	b.ids.Reset(b.workers, ownInstances/4)
	b.draws.Reset(b.workers, ownDraws)
	b.views.Reset(b.workers, ownViews)
	b.scratch.Reset(b.workers, ownScratch)
}

// List returns the list of a job whose result has arrived.
func (b *Builder) List(job int) *List { return &b.lists[job] }

// ForLight returns the stage for a job of shadow views.
func (b *Builder) ForLight() cull.Stage { return lightStage{b} }

// ForRays returns the stage for a job of shadow views whose casters are traced, and not drawn.
func (b *Builder) ForRays() cull.Stage { return raysStage{b} }

// ForCamera returns the stage for the camera's job. That has no views, since what the camera sees is known by then.
func (b *Builder) ForCamera() cull.Stage { return cameraStage{b} }

type raysStage struct{ *Builder }

func (s raysStage) Process(_ int, r *cull.Result) {
	for i := 0; i < len(r.Views) && s.Sight != nil; i++ {
		found, shadows := &r.Views[i], s.Sight.Of(&s.Maps[r.Job][i])
		found.Still, found.Moving = s.dropUnseen(found.Still, &shadows), s.dropUnseen(found.Moving, &shadows)
	}
}

// dropUnseen leaves out the casters whose shadows fall on nothing that can be seen.
func (b *Builder) dropUnseen(ids []uint32, shadows *occlusion.Shadows) []uint32 {
	if shadows.Sight == nil {
		return ids
	}
	prefetch.Each(b.table.Bounds, ids)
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
		if s.Sight != nil {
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
	draws := b.group(ids)
	b.markSolids(draws, m)
	if len(draws) > 0 && b.choices {
		v.gauge = mapGauge(&m.Projection)
		return b.detailed(draws, v)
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
		mesh := b.details[key.Mesh()]
		d.Solid = mesh != nil && mesh.Solid && key&world.Posed == 0
		for k := d.First; k < d.First+d.Count && d.Solid && m.Perspective; k++ {
			d.Solid = !b.table.Bounds[b.list.Instances[k].ID].Contains(&lamp)
		}
	}
}

type cameraStage struct{ *Builder }

func (s cameraStage) Process(worker int, r *cull.Result) {
	total := 0
	for _, ids := range s.Candidates {
		total += len(ids)
	}
	b := s.newBatcher(worker, 1, total)
	v := viewpoint{gauge: cameraGauge(s.Camera, s.Width, s.Height), planes: s.Plan.Frustum[:]}
	var visible set
	if s.Sight != nil {
		v.buffer, visible = s.Sight.Buffer, b.setOf(s.Visible)
	}
	opaque, blended := b.order(total, visible)
	draws := Draws{Opaque: b.group(opaque)}
	if visible != nil {
		draws.Hidden = b.dropHidden(draws.Opaque, visible)
	}
	draws.Blended = b.keepOrder(blended)
	draws.Count = len(b.list.Instances)
	draws.Opaque, draws.Blended = b.detailed(draws.Opaque, &v), b.detailed(draws.Blended, &v)
	b.list.Views[0] = draws
	s.finish(&b, r.Job)
}

func (b *Builder) newBatcher(worker, views, instances int) batcher {
	b.scratch.Rewind(worker)
	b.spare.Rewind(worker)
	return batcher{Builder: b, worker: worker, list: List{
		Views: b.views.Take(worker, views), Instances: b.instances.Take(worker, instances)[:0],
	}}
}

func (b *Builder) finish(done *batcher, job int) {
	if done.flags&world.Posed != 0 {
		done.list.Poses = b.poser.claim(done.list.Instances)
	}
	b.lists[job] = done.list
}

// digest sums a hash of each instance and its version, and of the pieces that are drawn of it. So it does not
// depend on their order.
func (b *batcher) digest(ids []uint32, draws []Draw) (sum uint64) {
	for _, id := range ids {
		sum += detail.Mix(b.table.Stamps[id]<<32 ^ uint64(id))
	}
	for i := 0; i < len(draws) && b.choices; i++ {
		if d := &draws[i]; d.Count == 1 {
			run := detail.Mix(uint64(d.Indices.First)<<32 | uint64(d.Indices.Count))
			sum += detail.Mix(run + uint64(b.list.Instances[d.First].ID))
		}
	}
	return sum | uint64(min(len(ids), 1))
}
