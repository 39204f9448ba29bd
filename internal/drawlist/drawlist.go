// Package drawlist turns the instances that a cull found into draws. It runs as a stage of each
// culling job, so the GL thread gets lists that are ready to send. It makes no OpenGL call.
package drawlist

import (
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/lists"
	"github.com/shadowpass/shadowpass/internal/prefetch"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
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
	Still, Moving []Draw
	// Digest changes when a moving caster of a shadow view comes, goes or changes. It is 0 with none.
	Digest uint64
	// A camera view has Opaque, in an order that depends only on what is seen, and
	// Blended, one instance at a time from back to front.
	Opaque, Blended []Draw
}

// A Draw is a run of a list's instances that share a mesh and a way of drawing it.
type Draw struct {
	Batch        uint32 // a small number that stands for both
	First, Count uint32
}

// Count returns the number of instances in some draws of one view, which lie in one run.
func Count(draws []Draw) int {
	if len(draws) == 0 {
		return 0
	}
	last := draws[len(draws)-1]
	return int(last.First + last.Count - draws[0].First)
}

// An Instance is one thing to draw.
type Instance struct {
	ID uint32
	// Data has bit 0 set if no shadow falls on it. For a part of a character, the other
	// bits are the index of its first matrix in the frame's palette.
	Data uint32
}

// What each worker keeps in its own cache. Larger needs are met from the arenas' shared blocks.
const ownInstances, ownDraws, ownViews, ownScratch = 16384, 4096, 256, 32768

// A Builder makes the lists of one frame at a time.
type Builder struct {
	table   *world.Table
	batches int // more than any batch number
	camera  *scene.Camera
	seen    [][]uint32
	poser   *Poser
	workers int
	lists   []List // by job

	instances jobs.Arena[Instance]
	draws     jobs.Arena[Draw]
	views     jobs.Arena[Draws]
	scratch   jobs.Arena[uint32]
}

// NewBuilder returns a builder for the workers of a pool, which has the poser as its spare work.
func NewBuilder(pool *jobs.Pool, poser *Poser) *Builder {
	poser.pool = pool
	return &Builder{workers: pool.Size(), poser: poser}
}

// Begin drops the last frame's lists, and makes room for those of so many jobs.
func (b *Builder) Begin(s *scene.Scene, camera *scene.Camera, count int) {
	w, meshes := s.World(world.Only{})
	b.table, b.batches, b.camera = &w.Table, len(meshes)*world.BatchesPerMesh, camera
	b.poser.begin(w)
	if len(b.lists) < count {
		b.lists = lists.Extend(b.lists, 2*count)
	}
	b.instances.Reset(b.workers, ownInstances)
	b.draws.Reset(b.workers, ownDraws)
	b.views.Reset(b.workers, ownViews)
	b.scratch.Reset(b.workers, ownScratch)
}

// List returns the list of a job whose result has arrived.
func (b *Builder) List(job int) *List { return &b.lists[job] }

// ForLight returns the stage for a job of shadow views.
func (b *Builder) ForLight() cull.Stage { return lightStage{b} }

// ForCamera returns the stage for the camera's job. That has no views, since what the camera sees
// is known by then. An instance may be in several of the lists.
func (b *Builder) ForCamera(seen [][]uint32) cull.Stage {
	b.seen = seen
	return cameraStage{b}
}

type lightStage struct{ *Builder }

func (s lightStage) Process(worker int, r *cull.Result) {
	total := 0
	for _, found := range r.Views {
		total += len(found.Still) + len(found.Moving)
	}
	b := s.newBatcher(worker, len(r.Views), total)
	for i, found := range r.Views {
		b.list.Views[i] = Draws{
			Still: b.group(found.Still), Moving: b.group(found.Moving), Digest: digest(s.table, found.Moving),
		}
	}
	s.finish(&b, r.Job)
}

type cameraStage struct{ *Builder }

func (s cameraStage) Process(worker int, r *cull.Result) {
	total := 0
	for _, ids := range s.seen {
		total += len(ids)
	}
	b := s.newBatcher(worker, 1, total)
	opaque, blended := b.order(total)
	b.list.Views[0] = Draws{Opaque: b.group(opaque), Blended: b.keepOrder(blended)}
	s.finish(&b, r.Job)
}

func (b *Builder) newBatcher(worker, views, instances int) batcher {
	b.scratch.Rewind(worker)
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

// digest sums a hash of each instance and its version, so it does not depend on their order.
func digest(t *world.Table, ids []uint32) (sum uint64) {
	for _, id := range ids {
		x := t.Stamps[id]<<32 ^ uint64(id) // mixed by SplitMix64's finaliser
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		sum += x ^ x>>31
	}
	return sum | uint64(min(len(ids), 1))
}
