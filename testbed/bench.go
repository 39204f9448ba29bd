package testbed

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/testbed/internal/bench"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

const maxBenchFrames = 1_000_000

func (a *app) benchCommand() *cobra.Command {
	job := bench.NewJob()
	var sweep bool
	var trace, profile, baseline string
	var old *bench.Report
	var maxSlowdown float64
	c := a.sceneCommand(&cobra.Command{
		Use:   "bench [SCENE]",
		Short: "Time frames, with no window",
		Example: `  %[1]s bench city.glb --json
  %[1]s bench city.glb --baseline old.json --max-slowdown 10
  %[1]s bench city.glb --trace trace.json
  GALLIUM_NOOP=1 GALLIUM_THREAD=0 %[1]s bench crowd --sweep   # CPU cost alone, on Mesa`,
	}, func(ctx context.Context, name string) (err error) {
		switch {
		case baseline == "" && a.given("max-slowdown"):
			return usage("--max-slowdown needs --baseline")
		case baseline != "" && sweep:
			return usage("--baseline does not go with --sweep")
		case baseline != "":
			if old, err = bench.ReadBaseline(baseline); err != nil {
				return err
			}
		}
		a.declareStdout()
		err = a.declareOutputs([]string{baseline}, outputFile("--trace", trace), outputFile("--cpuprofile", profile))
		if err != nil {
			return err
		}
		stage, frame, err := a.load(ctx, name, assets.Options{})
		if err != nil {
			return err
		}
		if job.Renderer, err = a.headless(); err != nil {
			return err
		}
		defer job.Renderer.Close()
		job.Scene, job.Frame, job.Filter = stage.Scene, frame, session.FilterOf(&frame)
		if !a.given("warmup") {
			job.Warmup = bench.Automatic
		}
		var report bench.Report
		work := func() (err error) {
			report, err = job.Run(ctx)
			return err
		}
		if sweep {
			work = func() error { return a.sweep(ctx, job) }
		}
		samples, err := withProfile(profile != "", work)
		if err != nil {
			return err
		}
		if !sweep {
			err = a.conclude(ctx, job, &report, old)
		}
		if profile != "" { // after the figures, so that a full disk does not cost them too
			err = cmp.Or(err, files.Write(profile, func(w io.Writer) error {
				_, err := w.Write(samples)
				return err
			}))
		}
		if err == nil && trace != "" {
			err = files.Write(trace, func(w io.Writer) error { return job.Trace(ctx, w) })
		}
		if err == nil && a.given("max-slowdown") && report.Baseline.Slowdown > maxSlowdown {
			return fmt.Errorf("it is above --max-slowdown %v: %v", maxSlowdown, report.Baseline)
		}
		return err
	})
	numberFlag(c, &job.Frames, "frames", "frames to time (default 480, or 30 if they are slow)", 1, maxBenchFrames)
	numberFlag(c, &job.Warmup, "warmup", "frames to draw first (default 30, or 5 if they are slow)", 0, maxBenchFrames)
	c.Flags().BoolVar(&sweep, "sweep", false, "time each cull mode, and each optimisation turned off")
	c.Flags().StringVar(&trace, "trace", "",
		"write a Chrome trace of some more frames to this `file`, for ui.perfetto.dev")
	c.Flags().StringVar(&profile, "cpuprofile", "", "write a pprof profile to this `file`")
	c.Flags().StringVar(&baseline, "baseline", "", "compare with this `file`, from an earlier run with --json")
	numberFlag(c, &maxSlowdown, "max-slowdown", "fail if slower than the baseline by over this `percentage`", 0, 1e9)
	a.jsonFlag(c)
	a.sceneFlags(c)
	a.drawFlags(c)
	return c
}

func (a *app) sweep(ctx context.Context, job *bench.Job) error {
	bar := a.progress("sweeping", bench.SweepRows())
	table, err := job.Sweep(ctx, bar.step)
	bar.close()
	if err != nil {
		return err
	} else if a.json {
		return printJSON(a, table)
	}
	return table.Print(a.stdout)
}

// conclude itemises a run and prints it. It compares with an earlier report, if there is one.
func (a *app) conclude(ctx context.Context, job *bench.Job, report, old *bench.Report) error {
	err := job.Itemize(ctx, report)
	if err != nil {
		return err
	}
	if old != nil {
		for _, difference := range report.Compare(old) {
			a.say("warning: the baseline has %s", difference)
		}
	}
	if a.json {
		return printJSON(a, *report)
	}
	return report.Print(a.stdout)
}

// withProfile does some work, and returns its CPU profile if that is wanted.
func withProfile(wanted bool, work func() error) ([]byte, error) {
	if !wanted {
		return nil, work()
	}
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return nil, err
	}
	err := work()
	pprof.StopCPUProfile()
	return profile.Bytes(), err
}
