package bench

import (
	"context"
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A scripted is a renderer whose frames take whatever a function says, on a clock of its own.
type scripted struct {
	session.Renderer
	now   time.Duration
	drawn int
	cost  func(drawn int, f render.Frame) time.Duration
}

func (s *scripted) Draw(_ context.Context, _ *scene.Scene, f render.Frame) (render.Stats, error) {
	s.now, s.drawn = s.now+s.cost(s.drawn, f)*time.Millisecond, s.drawn+1
	return render.Stats{}, nil
}

func (s *scripted) Finish() render.GPUTime { return render.GPUTime{} }
func (s *scripted) Driver() string         { return "scripted" }

func scriptedJob(cost func(drawn int, f render.Frame) time.Duration) *Job {
	r := &scripted{cost: cost}
	return &Job{Renderer: r, now: func() time.Duration { return r.now }}
}

func TestRepeatRedrawsTheMapsAndSkipsTheFirstFrame(t *testing.T) {
	median, noise, frames, err := scriptedJob(func(drawn int, f render.Frame) time.Duration {
		if f.Disable&render.OptCache == 0 {
			return 1
		}
		return []time.Duration{9000, 110, 90, 100}[drawn]
	}).Repeat(t.Context())
	if median != 100 || noise != 10 || frames != 3 || err != nil {
		t.Errorf("got %v ms and %v%% from %d frames, and %v", median, noise, frames, err)
	}
}

func TestASweepsNoiseTakesInTheMachinesDrift(t *testing.T) {
	job := scriptedJob(func(drawn int, f render.Frame) time.Duration {
		cost := time.Duration(100)
		if f.Disable == render.OptSIMD {
			cost *= 3
		}
		if drawn >= 1+(1+3+9) { // the machine gets faster after the first row
			cost /= 2
		}
		return cost
	})
	job.Warmup, job.Frames = 1, 3
	sweep, err := job.Sweep(t.Context(), func() {})
	if simd := sweep.Rows[7]; simd.Flags != "--disable simd" || simd.Ratio != 1.5 || simd.Noise != 50 || err != nil {
		t.Errorf("got %+v, and %v", simd, err)
	}
}

func TestFramesGoOnFromTheJobsOwnTime(t *testing.T) {
	job := scriptedJob(func(_ int, f render.Frame) time.Duration { return time.Duration(f.Time) })
	job.Frame.Time, job.Frames = 40, 3
	if r, err := job.Run(t.Context()); r.Median != 40 || err != nil {
		t.Errorf("got %v ms, and %v", r.Median, err)
	}
}
