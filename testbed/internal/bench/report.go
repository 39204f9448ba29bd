package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
	"time"
)

// A Timing is the median and the 99th percentile of a time, in milliseconds.
type Timing struct {
	Median float64 `json:"median_ms"`
	P99    float64 `json:"p99_ms"`
}

// A Report describes a run. A frame lasts from advancing the scene until the GPU has
// finished. Counts are medians over the frames.
type Report struct {
	Timing
	// Noise is half the range of the medians of the same frames, timed several times, as a percentage.
	Noise    float64 `json:"noise_percent"`
	Baseline *Change `json:"baseline,omitempty"`
	Stages   struct {
		Advance Timing `json:"advance"`
		Plan    Timing `json:"plan"`
		See     Timing `json:"see"` // part of Plan
		Shadows Timing `json:"shadows"`
		Bounce  Timing `json:"bounce"`
		Main    Timing `json:"main"`
		Finish  Timing `json:"finish"`
	} `json:"stages"`
	GPU *GPU `json:"gpu"` // null if the driver has no timers
	// Passes are in order, and Lights start with the costliest. A sweep has neither.
	Passes []PassCost  `json:"passes,omitempty"`
	Lights []LightCost `json:"lights,omitzero"`

	// A median hides the frames that redraw, so these are means. Resized is the percentage of the frames in which some
	// map's texels changed size.
	Mean                float64 `json:"mean_ms"`
	MeanDrawCalls       float64 `json:"mean_draw_calls"`
	MeanShadowTriangles float64 `json:"mean_shadow_triangles"`
	Resized             float64 `json:"resized_percent"`

	Probes             int     `json:"probes"`
	DrawCalls          int     `json:"draw_calls"`
	ShadowDrawCalls    int     `json:"shadow_draw_calls"`
	ObjectsDrawn       int     `json:"objects_drawn"`
	ObjectsHidden      int     `json:"objects_hidden"`
	Triangles          int     `json:"triangles"`
	ShadowTriangles    int     `json:"shadow_triangles"`
	ShadowViews        int     `json:"shadow_views"`
	ShadowViewsDrawn   int     `json:"shadow_views_drawn"`
	Casters            int     `json:"casters"`
	StillCasters       int     `json:"still_casters"`
	LightsVisible      int     `json:"lights_visible"`
	LightsUnshadowed   int     `json:"lights_unshadowed"`
	CharactersPosed    int     `json:"characters_posed"`
	CharactersUntraced int     `json:"characters_untraced"`
	AllocsPerFrame     float64 `json:"allocs_per_frame"`

	Frames   int    `json:"frames"`
	Size     string `json:"size"`
	Quality  string `json:"quality"`
	Filter   string `json:"filter"`
	Splits   string `json:"splits"`
	Ambient  string `json:"ambient"`
	Cull     string `json:"cull"`
	Cores    int    `json:"cores"`
	Renderer string `json:"renderer"`

	first int // the number of the first frame that was timed
}

// GPU is the time of each pass, by the GPU's own timers.
type GPU struct {
	Shadows Timing `json:"shadows"`
	Main    Timing `json:"main"`
}

func percentiles[T int | time.Duration](samples []sample, get func(*sample) T) (median, p99 T) {
	values := make([]T, len(samples))
	for i := range samples {
		values[i] = get(&samples[i])
	}
	slices.Sort(values)
	return values[len(values)/2], values[int(math.Ceil(0.99*float64(len(values))))-1]
}

func summarize(samples []sample) (r Report) {
	timing := func(get func(*sample) time.Duration) Timing {
		median, p99 := percentiles(samples, get)
		return Timing{milliseconds(median), milliseconds(p99)}
	}
	count := func(get func(*sample) int) int {
		median, _ := percentiles(samples, get)
		return median
	}
	r.Timing = timing(func(s *sample) time.Duration { return s.total })
	r.Stages.Advance = timing(func(s *sample) time.Duration { return s.Advance })
	r.Stages.Plan = timing(func(s *sample) time.Duration { return s.Plan })
	r.Stages.See = timing(func(s *sample) time.Duration { return s.See })
	r.Stages.Shadows = timing(func(s *sample) time.Duration { return s.Shadows })
	r.Stages.Bounce = timing(func(s *sample) time.Duration { return s.Bounce })
	r.Stages.Main = timing(func(s *sample) time.Duration { return s.Main })
	r.Stages.Finish = timing(func(s *sample) time.Duration {
		return s.total - s.Advance - s.Plan - s.Shadows - s.Bounce - s.Main
	})
	g := GPU{
		Shadows: timing(func(s *sample) time.Duration { return s.gpu.Shadows }),
		Main:    timing(func(s *sample) time.Duration { return s.gpu.Main }),
	}
	if g != (GPU{}) {
		r.GPU = &g
	}
	for i := range samples {
		s, share := &samples[i], 1/float64(len(samples))
		r.Mean += share * milliseconds(s.total)
		r.MeanDrawCalls += share * float64(s.DrawCalls)
		r.MeanShadowTriangles += share * float64(s.ShadowTriangles)
		if s.resized {
			r.Resized += 100 * share
		}
	}
	r.Probes = count(func(s *sample) int { return s.Probes })
	r.DrawCalls = count(func(s *sample) int { return s.DrawCalls })
	r.ShadowDrawCalls = count(func(s *sample) int { return s.ShadowDrawCalls })
	r.ShadowViews = count(func(s *sample) int { return s.ShadowViews })
	r.ShadowViewsDrawn = count(func(s *sample) int { return s.ShadowViewsDrawn })
	r.Casters = count(func(s *sample) int { return s.Casters })
	r.StillCasters = count(func(s *sample) int { return s.StillCasters })
	r.LightsVisible = count(func(s *sample) int { return s.LightsVisible })
	r.LightsUnshadowed = count(func(s *sample) int { return s.LightsUnshadowed })
	r.ObjectsDrawn = count(func(s *sample) int { return s.ObjectsDrawn })
	r.ObjectsHidden = count(func(s *sample) int { return s.ObjectsHidden })
	r.Triangles = count(func(s *sample) int { return s.Triangles })
	r.ShadowTriangles = count(func(s *sample) int { return s.ShadowTriangles })
	r.CharactersPosed = count(func(s *sample) int { return s.CharactersPosed })
	r.CharactersUntraced = count(func(s *sample) int { return s.CharactersUntraced })
	return r
}

// Print writes the report for a person.
func (r Report) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\n%d frames of %s, quality %s, filter %s, splits %s, ambient %s, cull %s on %d cores\n\n",
		r.Renderer, r.Frames, r.Size, r.Quality, r.Filter, r.Splits, r.Ambient, r.Cull, r.Cores)
	row := func(name string, t Timing) { fmt.Fprintf(w, "%s\t%9.3f\t%9.3f\n", name, t.Median, t.P99) }
	fmt.Fprint(w, "\tmedian ms\t   p99 ms\n")
	row("frame", r.Timing)
	row("  advance", r.Stages.Advance)
	row("  see and plan", r.Stages.Plan)
	row("    see", r.Stages.See)
	row("  cull and shadows", r.Stages.Shadows)
	row("  bounced light", r.Stages.Bounce)
	row("  main pass", r.Stages.Main)
	row("  wait for the GPU", r.Stages.Finish)
	if r.GPU != nil {
		row("GPU shadows", r.GPU.Shadows)
		row("GPU main pass", r.GPU.Main)
	}
	fmt.Fprintf(w, "\ndraw calls\t%d, %d for shadows\ntriangles\t%d, %d for shadows\n",
		r.DrawCalls, r.ShadowDrawCalls, r.Triangles, r.ShadowTriangles)
	fmt.Fprintf(w, "objects\t%d drawn, %d hidden\n", r.ObjectsDrawn, r.ObjectsHidden)
	fmt.Fprintf(w, "shadow maps\t%d, %d redrawn\ncasters\t%d, %d still\n",
		r.ShadowViews, r.ShadowViewsDrawn, r.Casters, r.StillCasters)
	fmt.Fprintf(w, "lights\t%d visible, %d unshadowed\ncharacters posed\t%d\n",
		r.LightsVisible, r.LightsUnshadowed, r.CharactersPosed)
	fmt.Fprintf(w, "means\t%.3f ms, %.0f draw calls, %.0f triangles for shadows; maps resized in %.0f%% of frames\n",
		r.Mean, r.MeanDrawCalls, r.MeanShadowTriangles, r.Resized)
	if r.CharactersUntraced > 0 {
		fmt.Fprintf(w, "characters untraced\t%d\n", r.CharactersUntraced)
	}
	fmt.Fprintf(w, "allocations\t%.3g a frame\n", r.AllocsPerFrame)
	if r.Baseline != nil {
		fmt.Fprintf(w, "baseline\t%v\n", r.Baseline)
	} else {
		fmt.Fprintf(w, "noise\t%.1f%%\n", r.Noise)
	}
	r.printCosts(w)
	return w.Flush()
}
