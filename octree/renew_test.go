package octree

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// TestATravellingWorldIsRenewedBitByBit adds boxes ahead and drops them behind, which makes any tree lopsided.
func TestATravellingWorldIsRenewedBitByBit(t *testing.T) {
	const live, batch = 20_000, 50
	r := rand.New(rand.NewPCG(1, 2))
	var tree Tree[int]
	var boxes []geom.Box
	var handles []Handle
	add := func() {
		p := mgl32.Vec3{float32(len(boxes)) / 100, 0, 50 * r.Float32()}
		boxes = append(boxes, geom.Box{Min: p, Max: p}.Padded(r.Float32()))
		handles = append(handles, tree.Insert(boxes[len(boxes)-1], len(handles)))
	}
	for range live {
		add()
	}
	tree.Refit()
	tree.scratch = nil
	draining := 0
	for first := 0; first < 3*live; tree.Refit() {
		for range batch {
			tree.Remove(handles[first])
			first++
			add()
			i := first + r.IntN(live)
			boxes[i].Min[2], boxes[i].Max[2] = boxes[i].Min[2]+1, boxes[i].Max[2]+1
			tree.Move(handles[i], boxes[i])
		}
		if tree.draining {
			draining++
		}
		if first%(7*batch) != 0 {
			continue
		}
		planes := []geom.Plane{{Normal: mgl32.Vec3{0, 0, 1}, D: -45}}
		var got, want []int
		all, deepest := geom.EmptyBox(), 0
		tree.Refit()
		tree.CullConvex(planes, func(i int) bool { got = append(got, i); return true })
		tree.Walk(func(_ geom.Box, depth int) { deepest = max(deepest, depth) })
		for i := first; i < len(boxes); i++ {
			if all.Add(&boxes[i]); !boxes[i].Outside(planes) {
				want = append(want, i)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) || tree.Bounds() != all || tree.Len() != live || deepest > 16 {
			t.Fatalf("after %d: %d hits of %d, %d deep, in %v and not %v", first, len(got), len(want), deepest,
				tree.Bounds(), all)
		}
	}
	if draining == 0 || cap(tree.scratch) > 2*cheapRebuild || len(tree.leaves) > live/10 {
		t.Errorf("it drained in %d batches, gathered up to %d, and has %d leaves", draining, cap(tree.scratch),
			len(tree.leaves))
	}
}
