package cull_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// row returns so many cubes along X, and jobs that see those from x = 0, 1, 2 and so on.
func row(cubes, jobs int) (*scene.Scene, []cull.Job) {
	s, mesh := &scene.Scene{}, cube()
	for x := range cubes {
		must(s.Add(scene.Instance{Mesh: mesh, Transform: geom.Translate(float32(x), 0, 0)}))
	}
	list := make([]cull.Job, jobs)
	for x := range list {
		list[x].Views = []cull.View{{Planes: beyond(float32(x))}}
	}
	return s, list
}

func ExampleJob() {
	s, jobs := row(10, 3)
	c := cull.New(cull.Options{})
	defer c.Close()
	if err := c.Advance(context.Background(), s, 0); err != nil {
		fmt.Println(err)
	}
	c.Start(context.Background(), jobs)
	for c.Next() {
		r := c.Result()
		fmt.Println("job", r.Job, "found", len(r.Views[0].Still))
	}
	fmt.Println(c.Wait())
	// Unordered output:
	// job 0 found 10
	// job 1 found 9
	// job 2 found 8
	// <nil>
}

// The GL thread would draw each result as it comes.
func ExampleResult() {
	s, jobs := row(3, 1)
	c := cull.New(cull.Options{})
	defer c.Close()
	err := frame(context.Background(), c, s, jobs, func(r *cull.Result) { fmt.Println(r.Job, len(r.Views)) })
	fmt.Println(err)
	// Output:
	// 0 1
	// <nil>
}

// What has just moved is found apart from the rest, so that a map can keep its still casters.
func ExampleFound() {
	s, jobs := row(3, 1)
	c := cull.New(cull.Options{})
	defer c.Close()
	for range 2 {
		_ = frame(context.Background(), c, s, jobs, func(r *cull.Result) {
			fmt.Println(len(r.Views[0].Still), "still and", len(r.Views[0].Moving), "moving")
		})
		_ = s.Move(s.Owner(1), geom.Translate(1, 1, 0))
	}
	// Output:
	// 3 still and 0 moving
	// 2 still and 1 moving
}

// A stage goes on with a job on the goroutine that culled it. This one sorts, as a renderer would into draws.
func ExampleStage() {
	s, jobs := row(4, 1)
	jobs[0].Then = stage(func(_ int, r *cull.Result) { slices.Sort(r.Views[0].Still) })
	c := cull.New(cull.Options{})
	defer c.Close()
	_ = frame(context.Background(), c, s, jobs, func(r *cull.Result) { fmt.Println(r.Views[0].Still) })
	// Output: [0 1 2 3]
}

type stage func(worker int, r *cull.Result)

func (s stage) Process(worker int, r *cull.Result) { s(worker, r) }

func frame(ctx context.Context, c *cull.Culler, s *scene.Scene, jobs []cull.Job, use func(*cull.Result)) error {
	if err := c.Advance(ctx, s, 0); err != nil {
		return err
	}
	for c.Start(ctx, jobs); c.Next(); {
		use(c.Result())
	}
	return c.Wait()
}

func await(t *testing.T, event chan struct{}, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(time.Minute):
		t.Errorf("%s never happened", what)
	}
}

func TestAMapIsDrawnWhileALaterLightIsCulled(t *testing.T) {
	for _, mode := range []cull.Mode{cull.Pipelined, cull.Parallel} {
		s, jobs := row(10, 2)
		c := cull.New(cull.Options{Mode: mode})
		started, drawn := make(chan struct{}), make(chan struct{})
		// Each side waits for the other, so the frame ends only if they overlap.
		jobs[1].Then = stage(func(int, *cull.Result) { close(started); await(t, drawn, "drawing light 0") })
		err := frame(t.Context(), c, s, jobs, func(r *cull.Result) {
			if r.Job == 0 {
				await(t, started, "culling light 1")
				close(drawn)
			}
		})
		c.Close()
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAFailedFrameLeavesTheCullerUsable(t *testing.T) {
	for mode := range cull.Serial + 1 {
		s, jobs := row(10, 10)
		c, total := cull.New(cull.Options{Mode: mode}).ForceSharing(), 0
		ctx, cancel := context.WithCancel(t.Context())
		err := frame(ctx, c, s, jobs, func(*cull.Result) { total++; cancel() })
		if !errors.Is(err, context.Canceled) || total != 1 {
			t.Errorf("%v: cancelling gave %v after %d results", mode, err, total)
		}
		cancel()
		jobs[5].Then = stage(func(int, *cull.Result) { panic("out of cheese") })
		if err = frame(t.Context(), c, s, jobs, func(*cull.Result) {}); !strings.Contains(fmt.Sprint(err), "cheese") {
			t.Errorf("%v: a panic in a job gave %v", mode, err)
		}
		jobs[5].Then, total = nil, 0
		err = errors.Join(c.Advance(t.Context(), s, 0),
			c.Cull(t.Context(), make([]cull.View, 9), func(int, []scene.Handle) { panic("out of wine") }))
		if !strings.Contains(fmt.Sprint(err), "wine") {
			t.Errorf("%v: a panic in the caller gave %v", mode, err)
		}
		err = frame(t.Context(), c, s, jobs, func(r *cull.Result) { total += len(r.Views[0].Still) })
		if err != nil || total != 55 {
			t.Errorf("%v: the next frame found %d, with %v", mode, total, err)
		}
		c.Close()
	}
}

func TestStillInstancesHaveAVolumeOfTheirOwn(t *testing.T) {
	s, _ := row(10, 0)
	c, mover := cull.New(cull.Options{}), s.Owner(8)
	defer c.Close()
	jobs := []cull.Job{{Views: []cull.View{
		{Planes: beyond(7)}, {Planes: beyond(9), StillPlanes: beyond(6)}, {NoStill: true},
	}}}
	var got string
	for step := range 2 {
		err := errors.Join(s.Move(mover, geom.Translate(8, float32(step), 0)),
			frame(t.Context(), c, s, jobs, func(r *cull.Result) {
				for _, found := range r.Views {
					slices.Sort(found.Still)
				}
				got = fmt.Sprint(r.Views)
			}))
		if err != nil {
			t.Fatal(err)
		}
	}
	if want := "[{[7 9] [8]} {[6 7 9] []} {[] [8]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALargeResultHoldsEachIDOnce(t *testing.T) {
	s, jobs := row(40_000, 3)
	c := cull.New(cull.Options{}).ForceSharing()
	defer c.Close()
	for range 2 {
		must(0, frame(t.Context(), c, s, jobs, func(r *cull.Result) {
			ids := slices.Compact(slices.Sorted(slices.Values(r.Views[0].Still)))
			if len(ids) != 40_000-r.Job || int(ids[0]) != r.Job {
				t.Errorf("job %d found %d, from %d on", r.Job, len(ids), ids[0])
			}
		}))
	}
}

func TestChangedHoldsWhatLeavesOrJoinsTheStillIndex(t *testing.T) {
	s, _ := row(3, 0)
	c := cull.New(cull.Options{}).ForceSharing()
	defer c.Close()
	var changes []string
	for frame := range 200 {
		if frame == 5 {
			must(0, s.Move(s.Owner(1), geom.Translate(7, 0, 0)))
		}
		must(0, c.Advance(t.Context(), s, 0))
		for _, box := range c.Changed() {
			changes = append(changes, fmt.Sprint(frame, ":", box.Center()[0]))
		}
	}
	// It leaves when it moves, and comes back at the first sweep after 128 frames of rest.
	if got := strings.Join(changes, " "); got != "0:0 0:1 0:2 5:1 159:7" {
		t.Errorf("got %s", got)
	}
}

func TestMemoryDoesNotGrowWithTheCores(t *testing.T) {
	s, jobs := row(100_000, 8)
	heap := func(cores int) (megabytes float64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		c := cull.New(cull.Options{}).ForceSharing()
		defer c.Close()
		for range 3 {
			must(0, frame(t.Context(), c, s, jobs, func(*cull.Result) {}))
		}
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / (1 << 20)
	}
	// A worker's own blocks come to under half a megabyte, whatever the scene.
	if few, many := heap(2), heap(34); many > few+16 {
		t.Errorf("2 cores take %.0f MB, and 34 take %.0f", few, many)
	}
}
