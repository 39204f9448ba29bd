package bench

import (
	"context"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// SweepRows returns the length of a sweep: the modes, and then the optimisations.
func SweepRows() int { return int(cull.Serial) + 1 + len(session.Switches()) }

// A Sweep is what each mode and each optimisation is worth.
type Sweep struct {
	Rows []Row `json:"sweep"`
}

// A Row is one run of a sweep.
type Row struct {
	Flags string  `json:"flags"`
	Ratio float64 `json:"ratio"` // of its median to the first row's
	Report
}

// Sweep times the same frames in each cull mode, and in the job's own with each optimisation off.
func (j *Job) Sweep(ctx context.Context, progress func()) (s Sweep, err error) {
	run := func(flags string, change func(*Job)) {
		if variant := *j; err == nil {
			change(&variant)
			var r Report
			r, err = variant.Run(ctx)
			s.Rows = append(s.Rows, Row{Flags: flags, Report: r})
			s.Rows[len(s.Rows)-1].Ratio = r.Median / max(s.Rows[0].Median, 1e-3)
			progress()
		}
	}
	if j.Warmup, j.Frames, err = j.warmUp(ctx); err != nil {
		return s, err
	}
	for i := range cull.Serial + 1 {
		mode := (j.Frame.Cull + i) % (cull.Serial + 1)
		run("--cull "+mode.String(), func(v *Job) { v.Frame.Cull = mode })
	}
	for bit, name := range session.Switches() {
		run("--disable "+name, func(v *Job) { v.Frame.Disable |= 1 << bit })
	}
	if err != nil {
		return s, err
	}
	// A ratio is of two runs that were some time apart, so the first is run again to see how far the machine drifted.
	again, err := j.Run(ctx)
	drift := 100 * math.Abs(again.Median/max(s.Rows[0].Median, 1e-3)-1)
	for i := range s.Rows {
		s.Rows[i].Noise = max(s.Rows[i].Noise, drift)
	}
	return s, err
}

// Print writes the sweep as a table.
func (s Sweep) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(w, "%s, %d cores\n\n", s.Rows[0].Renderer, s.Rows[0].Cores)
	fmt.Fprint(w, "\tmedian ms\tp99 ms\tratio\tnoise\tshadows ms\tdraw calls\tmaps drawn\tcasters\ttriangles\t\n")
	for _, r := range s.Rows {
		fmt.Fprintf(w, "%-20s\t%.3f\t%.3f\t%.2f\t%.0f%%\t%.3f\t%d\t%d\t%d\t%d\t\n",
			r.Flags, r.Median, r.P99, r.Ratio, r.Noise, r.Stages.Shadows.Median, r.DrawCalls, r.ShadowViewsDrawn,
			r.Casters, r.Triangles)
	}
	return w.Flush()
}
