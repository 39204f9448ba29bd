package rt

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// Snapshot returns a tree that is fully built and never changes, so that any number of goroutines may search it while
// the BVH goes on following edits. resolve is called on all cores, for each deferred instance. It returns a mesh of
// triangles, or no mesh to leave the instance out. progress, if set, is called by one goroutine at a time.
func (b *BVH) Snapshot(
	ctx context.Context, resolve func(id uint32) model.Instance, progress func(done, total int),
) (_ *Tree, err error) {
	defer jobs.Recover(&err)
	b.merge()
	t := &Tree{Instances: slices.Clone(b.Instances), merged: b.merged, center: b.center}
	const run = 64 // instances to a task
	var reporting sync.Mutex
	done, total := 0, (len(t.Instances)+run-1)/run
	err = jobs.For(ctx, total, func(task int) {
		for id := run * task; id < min(run*(task+1), len(t.Instances)); id++ {
			t.Instances[id].complete(resolve)
		}
		if progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			done++
			progress(done, total)
		}
	})
	if err != nil {
		return nil, err
	}
	t.tlas[settled] = NewWide(t.gather(nil), nil)
	return t, nil
}

// Optimize is Commit for a BVH that is about to take many rays, and has no deferred instance. It merges as a snapshot
// does, and builds on all cores the trees of the other meshes among those instances that have been set.
func (b *BVH) Optimize(ctx context.Context, set []uint32) (err error) {
	defer jobs.Recover(&err)
	// Weighing a merge visits every instance, so it waits for edits in proportion.
	if 4*(b.setCount+b.staleCount) > b.mergedCount+len(b.Instances) {
		b.merge()
	}
	b.Commit()
	return jobs.For(ctx, len(set), func(i int) {
		b.Instances[set[i]].complete(nil)
		if i%64 == 0 {
			runtime.Gosched() // as a large build does
		}
	})
}

func (in *Instance) complete(resolve func(id uint32) model.Instance) {
	if in.Deferred {
		placed := resolve(in.ID)
		if placed.Mesh == nil || len(placed.Mesh.Indices) == 0 {
			*in = Instance{}
			return
		}
		if placed.Mesh != in.Mesh {
			in.BLAS = NewBLAS(placed.Mesh)
		}
		bounds := placed.Bounds()
		*in = NewInstance(in.ID, placed, in.BLAS)
		in.bounds = bounds.Padded(1e-6 * (bounds.Min.Len() + bounds.Max.Len()))
	}
	if in.Mesh != nil && in.home != merged {
		in.BLAS.wide()
	}
}

// merge builds the merged tree afresh, if it would gain or lose over a quarter.
func (b *BVH) merge() {
	const few = 1 << 18 // triangles, up to which a mesh's copies are merged too
	b.setCount = 0
	users, total := map[*BLAS]int{}, 0
	for i := range b.Instances {
		if in := &b.Instances[i]; in.Mesh != nil {
			users[in.BLAS], total = users[in.BLAS]+1, total+len(in.Mesh.Indices)/3
		}
	}
	var ids []uint32
	count, gained := 0, 0
	for i := range b.Instances {
		in := &b.Instances[i]
		if in.Mesh == nil || in.Deferred || in.edited || total > few && users[in.BLAS] > 1 {
			continue
		}
		ids, count = append(ids, in.ID), count+len(in.Mesh.Indices)/3
		if in.home != merged {
			gained += len(in.Mesh.Indices) / 3
		}
	}
	if 4*(gained+b.staleCount) <= b.mergedCount {
		return
	}
	for i := range b.Instances {
		if in := &b.Instances[i]; in.home == merged {
			in.home = settled
		}
	}
	b.buildMerged(ids, count)
	b.recent, b.dirty, b.mergedCount, b.staleCount = b.recent[:0], false, count, 0
	b.tlas = [merged]*Wide{settled: NewWide(b.gather(nil), nil)}
}

// buildMerged builds one tree of so many triangles, which some instances have.
func (t *Tree) buildMerged(ids []uint32, count int) {
	// Measuring from the median instance keeps float32 precise where the detail is, however wide the ground.
	var center mgl32.Vec3
	for axis := 0; axis < 3 && len(ids) > 0; axis++ {
		sorted, at := slices.Clone(ids), func(id *uint32) float32 { return t.Instances[*id].bounds.Center()[axis] }
		spatial.Select(sorted, len(ids)/2, at)
		center[axis] = at(&sorted[len(ids)/2])
	}
	t.center = spatial.Wide(center)
	items, names := make([]Item, 0, count), make([]uint64, 0, count)
	var points []mgl32.Vec3
	for _, id := range ids {
		in := &t.Instances[id]
		in.home, points = merged, points[:0]
		for _, p := range in.Mesh.Positions {
			points = append(points, spatial.Narrow(in.ToWorld.Point(spatial.Wide(p)).Sub(t.center)))
		}
		items = AppendTriangles(items, points, in.Mesh.Indices)
		for triangle := range len(in.Mesh.Indices) / 3 {
			names = append(names, NameOf(id, triangle))
		}
	}
	t.merged = NewWide(items, func(item uint32) Triangle {
		in, triangle := &t.Instances[names[item]>>32], Triangle{Name: names[item]}
		for k, vertex := range in.Mesh.Indices[3*int(uint32(names[item])):][:3] {
			triangle.Corners[k] = in.ToWorld.Point(spatial.Wide(in.Mesh.Positions[vertex])).Sub(t.center).Array()
		}
		return triangle
	})
}
