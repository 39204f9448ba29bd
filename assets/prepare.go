package assets

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/scene"
)

// prepare prepares each mesh in place, on all cores. No scene or model may have them yet. One that
// is not valid is left for those to report, since they can say where it is.
func (s *Stage) prepare(ctx context.Context, meshes []*scene.Mesh) error {
	if s.options.Unprepared {
		return nil
	}
	listed := map[*scene.Mesh]bool{}
	meshes = slices.DeleteFunc(slices.Clone(meshes), func(m *scene.Mesh) (again bool) {
		again, listed[m] = listed[m], true
		return again
	})
	// With the largest first, no core is left with a long one at the end.
	slices.SortFunc(meshes, func(a, b *scene.Mesh) int { return cmp.Compare(len(b.Indices), len(a.Indices)) })
	s.options.startTask("preparing meshes")
	tally := triangleTally{report: s.options.Progress}
	for _, m := range meshes {
		tally.total += len(m.Indices) / 3
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range meshes {
		group.Go(func() error { return prepareMesh(ctx, m, &tally) })
	}
	s.triangles += tally.total
	return group.Wait()
}

// After loading this many triangles, the working memory is given back at once. Go would keep it for minutes, and the
// driver's copy of the meshes would come on top of it.
const manyTriangles = 500_000

func prepareMesh(ctx context.Context, m *scene.Mesh, tally *triangleTally) (err error) {
	defer func() {
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("preparing mesh %q: %w", m.Name, err)
		}
	}()
	defer jobs.Recover(&err)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A triangle is done when it has been simplified away, and the rest are done at the end.
	var done atomic.Int64
	if _, invalid := m.Check(); invalid != nil {
		return nil //nolint:nilerr // the model reports it, with its place
	}
	prepared, err := m.Prepared(lod.WithProgress(ctx, func(triangles int) {
		done.Add(int64(triangles))
		tally.add(triangles)
	}))
	if err == nil {
		*m = *prepared
		tally.add(len(m.Indices)/3 - int(done.Load()))
	}
	return err
}

// A triangleTally adds up the progress of several goroutines, and passes it on from one at a time.
type triangleTally struct {
	report      func(done, total int)
	mutex       sync.Mutex
	done, total int
}

func (t *triangleTally) add(triangles int) {
	if t.report == nil || triangles == 0 {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.done += triangles
	t.report(t.done, t.total)
}
