package assets

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/shadowpass/shadowpass/scene"
)

// prepare puts each mesh's prepared copy in its place, on all cores. No scene or model may have them yet. One that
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
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range meshes {
		group.Go(func() error {
			if ctx.Err() == nil {
				if prepared, err := m.Prepared(ctx); err == nil {
					*m = *prepared
				}
			}
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}
