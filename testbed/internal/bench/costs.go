package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A Cost is a mean over some frames in which each pass was waited for.
type Cost struct {
	Time      float64 `json:"ms"`
	DrawCalls float64 `json:"draw_calls"`
	Triangles float64 `json:"triangles"`
}

func (c *Cost) add(from render.Cost, share float64) {
	c.Time += share * milliseconds(from.Time)
	c.DrawCalls += share * float64(from.DrawCalls)
	c.Triangles += share * float64(from.Triangles)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// A PassCost is that of one pass, for all the lights.
type PassCost struct {
	Pass string `json:"pass"`
	Cost
}

// A LightCost is that of one light's maps, and what says how much of the shading is its own.
type LightCost struct {
	Light int    `json:"light"`
	Name  string `json:"name"`
	Type  string `json:"type"`
	Cost
	Cull  float64 `json:"cull_ms"` // on whichever goroutine did it
	Maps  float64 `json:"maps"`
	Reach float64 `json:"reach_percent"` // of the pixels
}

// Itemize draws some of the timed frames again, to find the cost of each pass and of each light that is in view. They
// are in a few short runs, spread over the whole, since the camera may move.
func (j *Job) Itemize(ctx context.Context, r *Report) error {
	const share, mostRuns, longest = 6, 5, 6
	runs := min(max(r.Frames/share, 1), mostRuns)
	length := min(max(r.Frames/share/runs, 1), longest)
	lights := make([]LightCost, len(j.Scene.Lights()))
	for run := range runs {
		first := r.first + (2*run+1)*(r.Frames-length)/(2*runs)
		if err := j.itemizeRun(ctx, r, lights, first, length, 1/float64(runs)); err != nil {
			return err
		}
	}
	r.Lights = []LightCost{}
	for i, l := range lights {
		if source := j.Scene.Lights()[i]; l.Maps > 0 || l.Reach > 0 {
			l.Light, l.Name, l.Type = i, source.Name, source.Kind.String()
			r.Lights = append(r.Lights, l)
		}
	}
	slices.SortStableFunc(r.Lights, func(a, b LightCost) int { return cmp.Compare(b.Time+b.Cull, a.Time+a.Cull) })
	return nil
}

func (j *Job) itemizeRun(ctx context.Context, r *Report, lights []LightCost, first, length int, weight float64) error {
	const settling = 2 // frames, for the cache
	first = max(first, settling)
	profiled := *j
	profiled.Frame.Profile = true
	for k := first - settling; k < first+length; k++ {
		s, err := profiled.draw(ctx, k)
		if err != nil {
			return err
		} else if k >= first {
			r.addCosts(lights, &s.Stats, weight/float64(length))
		}
	}
	f := j.Frame
	f.Time = j.Scene.Time()
	reaches, err := session.Reaches(ctx, j.Renderer, j.Scene, f)
	for i, share := range reaches {
		lights[i].Reach += weight * 100 * share
	}
	return err
}

func (r *Report) addCosts(lights []LightCost, s *render.Stats, weight float64) {
	// What comes before the first upload is all on the CPU, and needs no waiting.
	for _, c := range append([]render.Cost{{Pass: "prepare", Light: -1, Time: s.Advance + s.Plan}}, s.Costs...) {
		i := slices.IndexFunc(r.Passes, func(p PassCost) bool { return p.Pass == c.Pass })
		if i < 0 {
			i, r.Passes = len(r.Passes), append(r.Passes, PassCost{Pass: c.Pass})
		}
		if r.Passes[i].add(c, weight); c.Light >= 0 {
			lights[c.Light].add(c, weight)
		}
	}
	for _, span := range s.Timeline {
		if span.Activity == render.Culling && span.Light >= 0 {
			lights[span.Light].Cull += weight * milliseconds(span.End-span.Start)
		}
	}
	for i := range s.Maps {
		lights[s.Maps[i].Light].Maps += weight
	}
}

// remedy says what would make a pass cheaper.
func remedy(pass string) string {
	return cmp.Or(map[string]string{
		"prepare":     "advancing the scene and finding what is seen; fewer things that move would help",
		"upload":      "sending what has moved; fewer things that move would help",
		"clear":       "clearing stale maps; try a lower --quality",
		"cull":        "culling and posing; fewer lights, objects or characters would help",
		"maps":        "drawing shadow maps; see the lights above, or try a lower --quality",
		"trees":       "building trees for --filter exact",
		"ambient":     "SSAO; try --ambient flat",
		"probes":      "tracing and relighting the probes; try a lower --quality, or --ambient occluded",
		"reflections": "screen-space reflections; try --ambient occluded",
		"depth":       "laying depths; fewer triangles in view would help",
		"opaque":      "shading; try a smaller --size, --msaa 1, or lamps that reach less of the picture",
		"sky":         "drawing the sky; try a smaller --size",
		"blended":     "shading glass and blended surfaces",
		"prepass":     "the depth-normal prepass; try --ambient flat",
		"resolve":     "resolving samples; try --msaa 1",
		"tints":       "drawing glass into the maps; cast = false spares that",
		"fog":         "the fog; try a smaller --size",
		"bloom":       "bloom; try a smaller --size",
		"gbuffer":     "the depths, normals and ids that your passes read",
	}[pass], "your pass "+pass)
}

func (r *Report) printCosts(w io.Writer) {
	const listed = 8 // lights
	if len(r.Passes) == 0 {
		return
	}
	total := 1e-9
	for _, p := range r.Passes {
		total += p.Time
	}
	fmt.Fprint(w, "\npass, waited for\t  mean ms\tshare\tdraw calls\ttriangles\n")
	for _, p := range r.Passes {
		fmt.Fprintf(w, "  %s\t%9.3f\t%4.0f%%\t%10.0f\t%9.0f\n", p.Pass, p.Time, 100*p.Time/total, p.DrawCalls,
			p.Triangles)
	}
	fmt.Fprint(w, "\nlight\t  maps ms\tcull ms\tmaps\ttriangles\tof the picture\n")
	for _, l := range r.Lights[:min(len(r.Lights), listed)] {
		fmt.Fprintf(w, "  %s %d %.24s\t%9.3f\t%7.3f\t%4.0f\t%9.0f\t%13.0f%%\n",
			l.Type, l.Light, words.Line(l.Name), l.Time, l.Cull, l.Maps, l.Triangles, l.Reach)
	}
	if len(r.Lights) > listed {
		fmt.Fprintf(w, "  and %d cheaper ones; --json has them all\n", len(r.Lights)-listed)
	}
	most := slices.MaxFunc(r.Passes, func(a, b PassCost) int { return cmp.Compare(a.Time, b.Time) })
	fmt.Fprintf(w, "\nThe largest cost, at %.0f%%, is %s.\n", 100*most.Time/total, remedy(most.Pass))
}
