// Package drawlist turns the instances that a cull found into draws. It runs as a stage of each
// culling job, so the GL thread gets lists that are ready to send. It makes no OpenGL call.
package drawlist

import (
	"image"
	"math"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A List is the draws of one job.
type List struct {
	Maps      []MapDraws // for a light, by view
	Picture              // for the camera
	Instances []Instance // of all its draws, ready for a vertex buffer
	// Poses is how many of the poser's batches must be on the GPU before it is drawn.
	Poses int
	// Spared is about how many triangles were left out because they, or their shadows, are hidden.
	Spared int
}

// Prefetch asks for the draws of a light's list, which another core may have made.
func (l *List) Prefetch() {
	cpu.Prefetch(l.Maps)
	for i := range l.Maps {
		cpu.Prefetch(l.Maps[i].Still.Parts)
		cpu.Prefetch(l.Maps[i].Moving.Parts)
	}
}

// MapDraws are those of one shadow map.
type MapDraws struct {
	Still, Moving Casters
	// Digest changes when a moving caster comes, goes or changes. It is 0 with none.
	Digest uint64
	Cover  image.Rectangle // the texels that they may touch, from the map's corner
}

// Casters are the still or the moving ones of a map.
type Casters struct {
	Parts []Part
	Count int // of instances
}

// A Part is the draws of one region of a map, in no particular order. Whole has those of whole instances, and Cut runs
// of the clusters of others.
type Part struct {
	*mapcache.Region
	Whole, Cut []Draw
}

// A Picture is the draws of a camera.
type Picture struct {
	// Opaque is in an order that depends only on what is seen. Blended has one instance at a time, from back to front.
	Opaque, Blended []Draw
	Count           int // of the instances in both
	// Tangled is the most blended instances that any one overlaps in a way that the order of drawing cannot settle.
	Tangled int
	Hidden  []uint32 // the opaque instances that were left out
}

// A Draw is a run of a list's instances that share a mesh and a way of drawing it.
type Draw struct {
	Batch        uint32 // a small number that stands for both
	First, Count uint32
	Indices      lod.Run // of the mesh's detail; zero for the whole mesh in full
	Solid        bool    // in a map, its back faces may be left out
}

// An Instance is one thing to draw.
type Instance struct {
	ID uint32
	// Data has bit 0 set if no shadow falls on it. For a part of a character, the next 22 bits are the index of its
	// first matrix in the frame's palette; for anything else, the first of them is set if it moves.
	// The next is set if it does not cast. In the picture, the top eight
	// are the error of its level in metres. In a map they are left for the number of its tile in a batch.
	Data uint32
}

// setError rounds an error up to a float with three bits of fraction, and an exponent from -20 to 11.
func (in *Instance) setError(metres float32) {
	const dropped, leastExponent, shift = 20, 127 - 20, 24
	code := int32((math.Float32bits(metres)+1<<dropped-1)>>dropped) - leastExponent<<3
	in.Data = in.Data&(1<<shift-1) | uint32(min(max(code, 0), 255))<<shift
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
	Sight               *visibility.Occlusion
	AllCasters          bool // keeps the casters whose shadows are hidden
	Simplify            bool // has it use levels of detail
	// These have the maps of each of the culler's jobs, and what each of its views is a search for.
	Maps     [][]shadow.View
	Searches [][]mapcache.Search
}

// A Builder makes the lists of one frame at a time.
type Builder struct {
	Frame
	table   *world.Table
	lods    []*lod.Mesh
	choices bool // some of them have levels or pieces
	batches int  // more than any batch number
	poser   *Poser
	workers int
	lists   []List // by job

	instances, spare  jobs.Arena[Instance]
	draws, spareDraws jobs.Arena[Draw]
	views             jobs.Arena[MapDraws]
	parts             jobs.Arena[Part]
	dealers           []*dealer          // by worker
	ids, scratch      jobs.Arena[uint32] // the spare ones and scratch last only for a job
}

// NewBuilder returns a builder for the workers of a pool, which has the poser as its spare work.
func NewBuilder(pool *jobs.Pool, poser *Poser) *Builder {
	poser.pool = pool
	b := &Builder{workers: pool.Size(), poser: poser}
	for range b.workers {
		b.dealers = append(b.dealers, &dealer{})
	}
	return b
}

// Begin drops the last frame's lists, and makes room for those of another.
func (b *Builder) Begin(f Frame) {
	w := f.Scene.World()
	meshes := w.Meshes
	b.Frame, b.table, b.lods, b.batches = f, &w.Table, w.LODs, len(meshes)*world.BatchesPerMesh
	b.choices = w.Choices > 0
	b.poser.begin(w)
	if count := len(f.Maps) + 1; len(b.lists) < count {
		b.lists = cpu.Extend(b.lists, 2*count)
	}
	b.instances.Reset(b.workers, ownInstances)
	b.spare.Reset(b.workers, ownInstances/4)
	b.ids.Reset(b.workers, ownInstances/4)
	b.draws.Reset(b.workers, ownDraws)
	b.spareDraws.Reset(b.workers, ownDraws)
	b.views.Reset(b.workers, ownViews)
	b.parts.Reset(b.workers, ownViews)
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

func (b *Builder) newBatcher(worker, views, instances int) batcher {
	b.scratch.Rewind(worker)
	b.spare.Rewind(worker)
	b.spareDraws.Rewind(worker)
	return batcher{Builder: b, worker: worker, list: List{
		Maps: b.views.Take(worker, views), Instances: b.instances.Take(worker, instances)[:0],
	}}
}

func (b *Builder) finish(done *batcher, job int) {
	if done.flags&world.Posed != 0 {
		done.list.Poses = b.poser.claim(done.list.Instances)
	}
	b.lists[job] = done.list
}
