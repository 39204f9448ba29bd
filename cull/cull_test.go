package cull_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"go.uber.org/goleak"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type sink func(job int, r *cull.Result)

func (sink) Posed(int, []geom.Affine)         {}
func (s sink) Culled(job int, r *cull.Result) { s(job, r) }

// row returns ten boxes along X, and jobs that see those from x = 0, 1, 2 and so on.
func row(jobs int) (*scene.Scene, []cull.Job) {
	s, box := &scene.Scene{}, scene.Box(mgl32.Vec3{1, 1, 1}, scene.Matte(1, 1, 1))
	for x := range 10 {
		if _, err := s.Add(scene.Instance{Mesh: box, Transform: geom.Translate(float32(x), 0, 0)}); err != nil {
			log.Fatal(err)
		}
	}
	var list []cull.Job
	for x := range jobs {
		list = append(list, cull.Job{Views: []cull.View{{Still: []geom.Plane{{Normal: mgl32.Vec3{1, 0, 0}, D: -float32(x)}}}}})
	}
	return s, list
}

func frame(ctx context.Context, c *cull.Culler, s *scene.Scene, mode cull.Mode, jobs []cull.Job, to sink) error {
	if err := c.Advance(ctx, s, 0, mode); err != nil {
		return err
	}
	return c.Cull(ctx, jobs, to)
}

func Example() {
	s, jobs := row(3)
	c := cull.New(cull.Options{})
	defer c.Close()
	found := make([]int, len(jobs))
	if err := frame(context.Background(), c, s, cull.Parallel, jobs, func(job int, r *cull.Result) { found[job] = len(r.Instances) }); err != nil {
		fmt.Println(err)
	}
	fmt.Println(found)
	// Output: [10 9 8]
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
		s, jobs := row(2)
		c, culling, drawn := cull.New(cull.Options{}), make(chan struct{}), make(chan struct{})
		// Each side waits for the other, so the frame ends only if they overlap.
		jobs[1].Prepare = func() { close(culling); await(t, drawn, "drawing light 0") }
		err := frame(t.Context(), c, s, mode, jobs, func(job int, _ *cull.Result) {
			if job == 0 {
				await(t, culling, "culling light 1")
				close(drawn)
			}
		})
		if c.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestAFailedFrameLeavesTheCullerUsable(t *testing.T) {
	for mode := range cull.Serial + 1 {
		s, jobs := row(10)
		c, total := cull.New(cull.Options{}), 0
		ctx, cancel := context.WithCancel(t.Context())
		if err := frame(ctx, c, s, mode, jobs, func(int, *cull.Result) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: cancelling gave %v", mode, err)
		}
		cancel()
		jobs[5].Prepare = func() { panic("out of cheese") }
		if err := frame(t.Context(), c, s, mode, jobs, func(int, *cull.Result) {}); !strings.Contains(fmt.Sprint(err), "out of cheese") {
			t.Errorf("%v: a panic gave %v", mode, err)
		}
		jobs[5].Prepare = nil
		if err := frame(t.Context(), c, s, mode, jobs, func(_ int, r *cull.Result) { total += len(r.Instances) }); err != nil || total != 55 {
			t.Errorf("%v: the next frame found %d, with %v", mode, total, err)
		}
		c.Close()
	}
}

type forgetful struct {
	cull.Index
	dropped *atomic.Bool
}

func (f forgetful) Insert(id uint32, box geom.Box) {
	if f.dropped.Swap(true) {
		f.Index.Insert(id, box)
	}
}

func TestCheckedCatchesAMissedBox(t *testing.T) {
	s, jobs := row(1)
	c := cull.New(cull.Options{NewIndex: func() cull.Index { return cull.Checked(forgetful{cull.NewOctree(), new(atomic.Bool)}) }})
	defer c.Close()
	if err := frame(t.Context(), c, s, cull.Parallel, jobs, func(int, *cull.Result) {}); !strings.Contains(fmt.Sprint(err), "missed id 0") {
		t.Errorf("got %v", err)
	}
}
