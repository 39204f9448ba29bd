package testbed

import (
	"bytes"
	"context"
	"io"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/testbed/internal/bench"
)

const maxBenchFrames = 1_000_000

func (a *app) benchCommand() *cobra.Command {
	job := bench.NewJob()
	var sweep bool
	var trace, profile string
	c := a.sceneCommand(&cobra.Command{
		Use:   "bench [SCENE]",
		Short: "Time frames, with no window",
		Example: `  %[1]s bench city.glb --json
  %[1]s bench city.glb --trace trace.json
  GALLIUM_NOOP=1 GALLIUM_THREAD=0 %[1]s bench crowd --sweep   # CPU cost alone, on Mesa`,
	}, func(ctx context.Context, name string) error {
		stage, frame, err := a.load(ctx, name, assets.Options{})
		if err != nil {
			return err
		}
		if job.Renderer, err = a.headless(); err != nil {
			return err
		}
		defer job.Renderer.Close()
		job.Scene, job.Frame = stage.Scene, frame
		if !a.given("warmup") {
			job.Warmup = bench.Automatic
		}
		if err := withProfile(profile, func() error { return a.bench(ctx, job, sweep) }); err != nil || trace == "" {
			return err
		}
		return files.Write(trace, func(w io.Writer) error { return job.Trace(ctx, w) })
	})
	numberFlag(c, &job.Frames, "frames", "frames to time (default 480, or 30 if they are slow)", 1, maxBenchFrames)
	numberFlag(c, &job.Warmup, "warmup", "frames to draw first (default 30, or 5 if they are slow)", 0, maxBenchFrames)
	c.Flags().BoolVar(&sweep, "sweep", false, "time each cull mode, and each optimisation turned off")
	c.Flags().StringVar(&trace, "trace", "",
		"write a Chrome trace of some more frames to this `file`, for ui.perfetto.dev")
	c.Flags().StringVar(&profile, "cpuprofile", "", "write a pprof profile to this `file`")
	a.jsonFlag(c)
	a.sceneFlags(c)
	a.drawFlags(c)
	return c
}

func (a *app) bench(ctx context.Context, job *bench.Job, sweep bool) error {
	if sweep {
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
	report, err := job.Run(ctx)
	if err != nil {
		return err
	} else if a.json {
		return printJSON(a, report)
	}
	return report.Print(a.stdout)
}

func withProfile(path string, work func() error) error {
	if path == "" {
		return work()
	}
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	err := work()
	pprof.StopCPUProfile()
	if err != nil {
		return err
	}
	return files.Write(path, func(w io.Writer) error {
		_, err := profile.WriteTo(w)
		return err
	})
}
