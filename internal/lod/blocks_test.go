package lod

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// large is just big enough to be simplified in blocks.
func large() *Source { return torus(330, 100) }

func TestBlocksDoNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := build(t, large())
	runtime.GOMAXPROCS(5)
	if len(one.Pieces) != 2*leastBlocks*blockLeaves || !reflect.DeepEqual(one, build(t, large())) {
		t.Errorf("with %d pieces, one core and five give different meshes", len(one.Pieces))
	}
}

func TestBlocksJoinUpAndKeepTheirErrors(t *testing.T) {
	s, random := large(), rand.New(rand.NewPCG(9, 10))
	s.UV[0] = nil
	m := build(t, s)
	if !slices.Equal(sortedTriangles(m.run(m.Levels[0].Run)), sortedTriangles(s.Indices)) {
		t.Error("level 0 is not the source")
	}
	var mix func(node int) []uint32
	mix = func(node int) []uint32 {
		if 2*node < len(m.Pieces) && (m.Pieces[node].Count == 0 || node < 4 || random.IntN(4) > 0) {
			return slices.Concat(mix(2*node), mix(2*node+1))
		}
		return m.run(m.Pieces[node].Run)
	}
	lists := [][]uint32{mix(1)}
	for _, l := range m.Levels[1:] {
		lists = append(lists, m.run(l.Run))
	}
	for _, indices := range lists {
		uses := map[[2]vec3]int{}
		for corner := range int32(len(indices)) {
			uses[[2]vec3{s.Positions[indices[corner]], s.Positions[indices[after(corner)]]}]++
		}
		for edge, n := range uses {
			if back := uses[[2]vec3{edge[1], edge[0]}]; n != 1 || back != 1 {
				t.Fatalf("among %d triangles, %v is used %d times, and %d in reverse", len(indices)/3, edge, n, back)
			}
		}
	}
	for _, l := range m.Levels[3:7] { // on both sides of the last that the blocks make
		if got := farthest(s.Positions, s.Indices, m.run(l.Run)); got > l.Shape || got < l.Shape/6 {
			t.Errorf("the level of %d triangles is out by %v, and says %v", l.Count/3, got, l.Shape)
		}
	}
}

func TestAPanicInABlockIsAnError(t *testing.T) {
	s := large()
	s.Progress = func(int) { panic("broken") }
	if m, err := Build(t.Context(), s); m != nil || err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("it gave %v", err)
	}
}

// BenchmarkMemory reports the most bytes for each triangle that are in use at once while a mesh is built, beyond the
// source, and how many of them the result keeps.
func BenchmarkMemory(b *testing.B) {
	s := torus(1000, 500)
	triangles := len(s.Indices) / 3
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / float64(triangles)
	}
	for b.Loop() {
		var sampler sync.WaitGroup
		before, peak, done := inUse(), 0.0, make(chan struct{})
		sampler.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
					peak = max(peak, inUse())
				}
			}
		})
		m, err := Build(b.Context(), s)
		close(done)
		sampler.Wait()
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(peak-before, "peak-B/triangle")
		b.ReportMetric(inUse()-before, "kept-B/triangle")
		runtime.KeepAlive(m)
	}
}
