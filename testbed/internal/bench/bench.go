// Package bench times frames and reports on them.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/shadowpass/shadowpass/internal/clock"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

const (
	// Automatic as a job's warm-up, like 0 as its frames, leaves the number to the speed of a frame.
	Automatic = -1

	fps       = 60
	slowFrame = 25 * time.Millisecond
)

// A Job is what to time. Frame k shows time k/60, counting from the start of the warm-up.
type Job struct {
	Renderer       session.Renderer
	Scene          *scene.Scene
	Frame          render.Frame
	Frames, Warmup int

	clock clock.Clock
}

// NewJob returns a job whose fields are yet to be set.
func NewJob() *Job { return &Job{clock: clock.New()} }

type sample struct {
	render.Stats
	gpu   render.GPUTime
	total time.Duration
}

func (j *Job) draw(ctx context.Context, k int) (s sample, err error) {
	f, start := j.Frame, j.clock.Now()
	f.Time, f.TimeGPU = float64(k)/fps, true
	if s.Stats, err = j.Renderer.Draw(ctx, j.Scene, f); err == nil {
		s.gpu = j.Renderer.Finish()
	}
	s.total = j.clock.Now() - start
	return s, err
}

// warmUp returns the frames that it drew, and how many to time.
func (j *Job) warmUp(ctx context.Context) (drawn, frames int, err error) {
	slow := true // until a frame shows otherwise
	for drawn < j.Warmup || j.Warmup == Automatic && (drawn < 5 || drawn < 30 && !slow) {
		s, err := j.draw(ctx, drawn)
		if err != nil {
			return 0, 0, err
		}
		drawn, slow = drawn+1, s.total >= slowFrame
	}
	if slow {
		return drawn, cmp.Or(j.Frames, 30), nil
	}
	return drawn, cmp.Or(j.Frames, 480), nil
}

// Run times the frames.
func (j *Job) Run(ctx context.Context) (Report, error) {
	runtime.GC() // so that what loading left is not collected during the run
	first, frames, err := j.warmUp(ctx)
	samples := make([]sample, frames)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := 0; i < frames && err == nil; i++ {
		samples[i], err = j.draw(ctx, first+i)
	}
	runtime.ReadMemStats(&after)
	if err != nil {
		return Report{}, err
	}
	r, f := summarize(samples), &j.Frame
	r.AllocsPerFrame = float64(after.Mallocs-before.Mallocs) / float64(frames)
	r.Frames = frames
	r.Size = fmt.Sprintf("%dx%d", f.Width, f.Height)
	r.Quality = f.Quality.String()
	r.Filter = f.Filter.String()
	r.Ambient = f.Ambient.String()
	r.Cull = f.Cull.String()
	r.Cores, r.Renderer = runtime.GOMAXPROCS(0), j.Renderer.Driver()
	r.Noise, err = j.noise(ctx, first, samples)
	return r, err
}

// noise times the first of some frames again. Frames differ in their work, so only the same ones show how much the
// machine itself varies.
func (j *Job) noise(ctx context.Context, first int, timed []sample) (percent float64, err error) {
	const repeats, share, fewest = 3, 8, 3
	timed = timed[:max(len(timed)/share, min(len(timed), fewest))]
	medians := []float64{summarize(timed).Median}
	for range repeats {
		for i := range timed {
			if timed[i], err = j.draw(ctx, first+i); err != nil {
				return 0, err
			}
		}
		medians = append(medians, summarize(timed).Median)
	}
	least, most := slices.Min(medians), slices.Max(medians)
	return 100 * (most - least) / max(most+least, 1e-3), nil
}
