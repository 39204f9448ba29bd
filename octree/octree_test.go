package octree_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/octree"
)

func Example() {
	var tree octree.Tree[string]
	tree.Insert(geom.Box{Min: mgl32.Vec3{1, 0, 0}, Max: mgl32.Vec3{2, 1, 1}}, "crate")
	barrel := tree.Insert(geom.Box{Min: mgl32.Vec3{3, 0, 0}, Max: mgl32.Vec3{4, 1, 1}}, "barrel")
	tree.Move(barrel, geom.Box{Min: mgl32.Vec3{-4, 0, 0}, Max: mgl32.Vec3{-3, 1, 1}})

	east := []geom.Plane{{Normal: mgl32.Vec3{1, 0, 0}}}
	tree.CullConvex(east, func(name string) bool {
		fmt.Println(name)
		return true
	})
	// Output: crate
}

func vec(r *rand.Rand, size float64) mgl32.Vec3 {
	return mgl32.Vec3{float32(r.NormFloat64() * size), float32(r.NormFloat64() * size), float32(r.NormFloat64() * size)}
}

func around(p mgl32.Vec3, half float32) geom.Box { return geom.Box{Min: p, Max: p}.Padded(half) }

func randomBox(r *rand.Rand) geom.Box {
	box := around(vec(r, 50), r.Float32())
	switch r.IntN(40) {
	case 0:
		box = around(vec(r, 1e30), 1)
	case 1:
		box = around(vec(r, 1), 1e20)
	case 2:
		box.Max[r.IntN(3)] = float32(math.NaN())
	case 3:
		box.Max[1] = box.Min[1]
	case 4:
		box = geom.EmptyBox()
	case 5, 6, 7, 8, 9:
		box = around(mgl32.Vec3{1, 2, 3}, 0)
	}
	return box
}

func randomPlanes(r *rand.Rand) []geom.Plane {
	planes := make([]geom.Plane, []int{0, 1, 6, 6, 12, 32, 33, 70}[r.IntN(8)])
	for i := range planes {
		planes[i] = geom.Plane{Normal: vec(r, 1).Normalize(), D: 10 + 100*r.Float32()}
		if r.IntN(4) == 0 {
			planes[i].Normal[r.IntN(3)] *= 0 // of either sign
		}
	}
	return planes
}

func query(tree *octree.Tree[int], planes []geom.Plane) (hits []int) {
	tree.CullConvex(planes, func(i int) bool { hits = append(hits, i); return true })
	slices.Sort(hits)
	return hits
}

func TestTreeEqualsALoop(t *testing.T) {
	testkit.CheckProperty(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var tree octree.Tree[int]
		var boxes []geom.Box
		var handles []octree.Handle
		var live []bool
		for range 12 {
			action := r.IntN(5)
			for range r.IntN(700) {
				if action < 2 || len(boxes) == 0 {
					boxes = append(boxes, randomBox(r))
					live = append(live, true)
					handles = append(handles, tree.Insert(boxes[len(boxes)-1], len(handles)))
					continue
				}
				i := r.IntN(len(boxes))
				switch action {
				case 2:
					boxes[i] = randomBox(r)
				case 3:
					step := vec(r, 1)
					boxes[i] = geom.Box{Min: boxes[i].Min.Add(step), Max: boxes[i].Max.Add(step)}
				case 4:
					if tree.Remove(handles[i]) != live[i] {
						t.Fatalf("Remove misjudged handle %d", i)
					}
					live[i] = false
				}
				if tree.Move(handles[i], boxes[i]) != live[i] {
					t.Fatalf("Move misjudged handle %d", i)
				}
			}
			if r.IntN(2) == 0 {
				tree.Refit()
			}
			planes := randomPlanes(r)
			var want []int
			for i := range boxes {
				if live[i] && !boxes[i].Empty() && !boxes[i].Outside(planes) {
					want = append(want, i)
				}
			}
			for _, tree.Portable = range []bool{false, true} {
				if got := query(&tree, planes); !slices.Equal(got, want) {
					t.Fatalf("portable %v: %d hits, want %d", tree.Portable, len(got), len(want))
				}
			}
		}
	})
}

func shape(tree *octree.Tree[int]) (deepest, parts int, all geom.Box) {
	tree.Walk(func(bounds geom.Box, depth int) {
		deepest, parts = max(deepest, depth), parts+1
		if depth == 0 {
			all = bounds
		}
	})
	return deepest, parts, all
}

func TestAwkwardBoxesKeepTheTreeShallow(t *testing.T) {
	const n = 20000
	inf := float32(math.Inf(1))
	for name, box := range map[string]func(i float64) geom.Box{
		"coincident":  func(float64) geom.Box { return around(mgl32.Vec3{5, 5, 5}, 1) },
		"in a line":   func(i float64) geom.Box { return around(mgl32.Vec3{float32(i), 0, 0}, 0) },
		"exponential": func(i float64) geom.Box { return around(mgl32.Vec3{0, 0, float32(math.Exp(i * 85 / n))}, 1) },
		"infinite":    func(float64) geom.Box { return around(mgl32.Vec3{}, inf) },
	} {
		var tree octree.Tree[int]
		for i := range n {
			tree.Insert(box(float64(i)), i)
		}
		depth, parts, _ := shape(&tree)
		hits := len(query(&tree, []geom.Plane{{Normal: mgl32.Vec3{0, 1, 0}, D: 1}}))
		if depth > 7 || parts > n/16 || hits != n || tree.Len() != n {
			t.Errorf("%s: depth %d, %d nodes and leaves, %d hits", name, depth, parts, hits)
		}
	}
}

func TestASwarmThatDriftsAwayLeavesNoTrace(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tree octree.Tree[int]
	points, handles := make([]mgl32.Vec3, 5000), make([]octree.Handle, 5000)
	for i := range points {
		points[i] = vec(r, 20)
		handles[i] = tree.Insert(around(points[i], 1), i)
	}
	want := geom.EmptyBox()
	for range 100 {
		want = geom.EmptyBox()
		for i := range points {
			points[i] = points[i].Add(mgl32.Vec3{7, 0, 0}).Add(vec(r, 1))
			box := around(points[i], 1)
			tree.Move(handles[i], box)
			want.Add(&box)
		}
		tree.Refit()
	}
	if depth, parts, all := shape(&tree); depth > 6 || parts > 5000/16 || all != want {
		t.Errorf("depth %d, %d nodes and leaves, bounds %v instead of %v", depth, parts, all, want)
	}
}

func TestQueriesStopShareAndDoNotAllocate(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var tree octree.Tree[int]
	if tree.Move(octree.Handle{}, geom.Box{}) || len(query(&tree, nil)) != 0 {
		t.Error("the zero tree is not empty")
	}
	for i := range 100_000 {
		tree.Insert(around(vec(r, 50), 1), i)
	}
	planes := []geom.Plane{{Normal: mgl32.Vec3{1, 0, 0}, D: 40}}
	want := query(&tree, planes)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if !slices.Equal(query(&tree, planes), want) {
				t.Error("a concurrent query differs")
			}
		})
	}
	group.Wait()
	for _, limit := range []int{1, 70, 70_000} {
		calls := 0
		allocations := testing.AllocsPerRun(1, func() {
			calls = 0
			tree.CullConvex(planes, func(int) bool { calls++; return calls < limit })
		})
		if calls != limit || allocations != 0 {
			t.Errorf("%d calls instead of %d, with %v allocations", calls, limit, allocations)
		}
	}
}
