// Package bench times frames and reports on them.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

const (
	// Automatic as a job's warm-up, like 0 as its frames, leaves the number to the speed of a frame.
	Automatic = -1

	fps       = 60
	slowFrame = 25 * time.Millisecond
)

// A Job is what to time. Frame k shows k/60 seconds after Frame's own time, counting from the start of the warm-up.
type Job struct {
	Renderer       session.Renderer
	Scene          *scene.Scene
	Frame          render.Frame
	Frames, Warmup int
	Filter         string // the name of the frame's

	now    func() time.Duration
	drawn  int         // frames
	texels []texelSize // by light and slot
}

// NewJob returns a job whose fields are yet to be set.
func NewJob() *Job { return &Job{now: new(cpu.NewClock()).Now} }

type sample struct {
	render.Stats
	gpu     render.GPUTime
	total   time.Duration
	resized bool
}

func (j *Job) draw(ctx context.Context, k int) (sample, error) {
	f := j.Frame
	f.Time, f.TimeGPU = f.Time+float64(k)/fps, true
	return j.drawFrame(ctx, f)
}

func (j *Job) drawFrame(ctx context.Context, f render.Frame) (s sample, err error) {
	start := j.now()
	if s.Stats, err = j.Renderer.Draw(ctx, j.Scene, f); err == nil {
		s.gpu = j.Renderer.Finish()
	}
	s.total = j.now() - start
	s.resized = j.resized(s.Maps)
	return s, err
}

type texelSize struct {
	size  [2]float64
	frame int
}

// resized reports whether any map that the last frame had too now has texels of another size.
func (j *Job) resized(maps []shadow.View) (resized bool) {
	j.drawn++
	for i := range maps {
		v := &maps[i]
		j.texels = cpu.Extend(j.texels, shadow.Slots*(v.Light+1))
		side, last := float64(v.Tile.Size), &j.texels[shadow.Slots*v.Light+v.Slot]
		now := texelSize{[2]float64{v.HalfSize[0] / side, v.HalfSize[1] / side}, j.drawn + 1}
		resized, *last = resized || last.frame == j.drawn && last.size != now.size, now
	}
	return resized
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
	r.Frames, r.first = frames, first
	r.Size = fmt.Sprintf("%dx%d", f.Width, f.Height)
	r.Quality = f.Quality.String()
	r.Filter, r.Splits = j.Filter, session.SplitsOf(f)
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
	return spread(slices.Min(medians), slices.Max(medians)), nil
}

// spread returns half the range of some times, as a percentage of its middle.
func spread(least, most float64) float64 { return 100 * (most - least) / max(most+least, 1e-3) }

// Repeat times the job's own frame with every map redrawn, over and over for a moment. The first is not counted,
// since it may compile shaders. It returns the median in milliseconds, the noise and how many it timed.
func (j *Job) Repeat(ctx context.Context) (median, noise float64, frames int, err error) {
	const moment, fewest, most = time.Second / 4, 3, 100
	f := j.Frame
	f.Disable |= render.OptCache
	var times []float64
	for spent := time.Duration(0); len(times) <= fewest || spent < moment && len(times) <= most; {
		s, err := j.drawFrame(ctx, f)
		if err != nil {
			return 0, 0, 0, err
		} else if len(times) > 0 {
			spent += s.total
		}
		times = append(times, milliseconds(s.total))
	}
	times = slices.Sorted(slices.Values(times[1:]))
	n := len(times)
	return times[n/2], spread(times[n/4], times[n-1-n/4]), n, nil
}
