package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// traceFlags are the ray tracer's own.
func (f *flags) traceFlags(c *cobra.Command) {
	numberFlag(c, &f.Bounces, "bounces", "path trace, with this many bounces after the first surface", 0, 1000)
	numberFlag(c, &f.Samples, "samples", "rays to a pixel (default 64 if light bounces, else 4, or 1 with --msaa 1)", 1,
		1<<24)
	numberFlag(c, &f.Noise, "noise", "trace until the noise is this `percentage`, or --samples is reached", 0.001, 1000)
	c.Flags().Var(&value{kind: "duration", set: func(text string) (err error) {
		if f.TimeLimit, err = time.ParseDuration(text); err != nil || f.TimeLimit <= 0 {
			return errors.New("it must be a time with its unit, such as 90s, 10m or 1h30m")
		}
		return nil
	}}, "time-limit", "trace each picture for this long at most, such as 90s or 10m")
	numberFlag(c, &f.Seed, "seed", "choose other random numbers, for a picture to merge (default 0)", 0, math.MaxUint32)
	c.Flags().StringVar(&f.Checkpoint, "checkpoint", "",
		"keep the trace in this `file`, and go on from it if it exists")
	c.Flags().BoolVar(&f.Denoise, "denoise", false, "filter out the noise, which leaves the picture biased")
}

func convergenceFlags() []string {
	return []string{"noise", "time-limit", "seed", "checkpoint", "denoise"}
}

// firstGiven returns the first of some flags that the command line has, or "".
func (f *flags) firstGiven(names ...string) string {
	if i := slices.IndexFunc(names, f.given); i >= 0 {
		return names[i]
	}
	return ""
}

// tracingFlag returns one of the ray tracer's flags that the command line has, or "".
func (f *flags) tracingFlag() string {
	return f.firstGiven(append(convergenceFlags(), "bounces", "samples")...)
}

const onlyColor = "--%s applies only to --view color and --view indirect"

func (a *app) tracesNoColor() bool {
	return a.tracingFlag() != "" && !pbr.View(a.Frame.View.String()).IsColor()
}

// trace ray traces a picture, shows its progress, and says how noisy it is.
func (a *app) trace(ctx context.Context, s *scene.Scene, o reference.Options) (reference.Picture, error) {
	if flag := a.firstGiven(convergenceFlags()...); flag != "" && !o.PathTraced {
		return reference.Picture{}, usage("--%s is for the path tracer, so give --bounces too", flag)
	}
	bar := a.progress("", 0)
	o.Progress = bar.stage
	picture, err := reference.Render(ctx, s, o)
	bar.close()
	t := &picture.Trace
	switch {
	case ctx.Err() != nil && err != nil && o.Checkpoint != "" && files.Exists(o.Checkpoint):
		err = fmt.Errorf("%w; the same command goes on from %s", err, o.Checkpoint)
	case o.Samples > 0 && t.Samples > o.Samples:
		a.say("note: %s has %d samples already, and all are used", o.Checkpoint, t.Samples)
	case o.Noise > 0 && t.Noise > o.Noise:
		a.say("warning: it stopped before the noise was down to %v%%", o.Noise)
	}
	if t.Samples > 0 {
		a.say("%s", describeTrace(t))
	}
	return picture, err
}

func describeTrace(t *reference.Trace) string {
	switch {
	case t.Samples == 1:
		return "1 sample, from which the noise cannot be told"
	case t.Denoised:
		return fmt.Sprintf("%d samples, noise %.3g%% before denoising", t.Samples, t.Noise)
	}
	return fmt.Sprintf("%d samples, noise %.3g%%", t.Samples, t.Noise)
}

func (a *app) mergeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "merge A.exr B.exr... -o OUT.exr|.pfm",
		Short:   "Average path-traced pictures of different seeds, by their samples",
		Args:    cobra.MinimumNArgs(1),
		Example: fmt.Sprintf("  %s merge parts/*.exr -o truth.exr", a.name),
		RunE: func(c *cobra.Command, paths []string) error {
			if a.started = true; !session.IsLinear(a.output) {
				return usage("name the .exr or .pfm file to write, as in: -o truth.exr")
			} else if err := a.declareOutputs(paths, outputFile("-o", a.output)); err != nil {
				return err
			}
			return a.merge(c.Context(), paths)
		},
	}
	a.outputFlag(c, "`file` to write")
	return c
}

func (a *app) merge(ctx context.Context, paths []string) error {
	var merged reference.Picture
	for _, path := range paths {
		picture, err := reference.Read(path)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if merged, err = reference.Merge(merged, picture); err != nil {
			return fmt.Errorf("%s cannot be merged: %w", path, err)
		}
	}
	a.say("%s", describeTrace(&merged.Trace))
	return session.WriteLinear(a.output, merged)
}
