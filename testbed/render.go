package testbed

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

func (a *app) renderCommand() *cobra.Command {
	q, traced := sequence{fps: 60}, false
	c := a.sceneCommand(&cobra.Command{
		Use:   "render [SCENE] -o OUT.png|.exr|.pfm",
		Short: "Write a picture or a sequence, with no window",
		Example: `  %[1]s render Fox.glb --clip Run --time 0.3 -o fox.png
  %[1]s render --view cascades -o cascades.png
  %[1]s render town.toml --reference -o truth.png
  %[1]s render town.toml --reference --bounces 4 --noise 2 --checkpoint town.trace -o truth.exr
  %[1]s render --frames 120 --fps 30 -o frames/%%04d.png`,
	}, func(ctx context.Context, name string) error {
		switch {
		case a.output == "":
			return usage("name the picture to write, as in: -o out.png")
		case q.frames == 0 && (a.given("first") || a.given("fps") || frameNumber().MatchString(a.output)):
			return usage("--first, --fps and a numbered name need --frames")
		case q.frames > 0 && a.given("time"):
			return usage("frame k shows time k / fps, so start a sequence with --first, not --time")
		case q.frames > 0 && len(frameNumber().FindAllString(a.output, 2)) != 1:
			return usage("with --frames, the name needs one place for the number, as in: -o frames/%%04d.png")
		case !traced && a.tracingFlag() != "":
			return usage("--%s needs --reference", a.tracingFlag())
		case q.frames > 0 && a.Checkpoint != "":
			return usage("--checkpoint is for one picture; go on with a sequence by --first")
		case traced && (a.Errors || !session.Traces(a.Frame.View)):
			return usage("--reference has only the views %s", tracedViews())
		case a.tracesNoColor():
			return usage(onlyColor, a.tracingFlag())
		case a.Errors && session.IsLinear(a.output):
			return usage("the errors view can be written only as a PNG")
		}
		if err := a.checkPictureName(true); err != nil {
			return err
		}
		paths, err := q.pathsToCheck(a.output)
		if err != nil {
			return err
		}
		if err := a.declareOutputs(nil, output{"-o", paths}, outputFile("--checkpoint", a.Checkpoint)); err != nil {
			return err
		}
		return a.render(ctx, name, q, traced)
	})
	a.outputFlag(c, "`file` to write; with --frames, a pattern such as frames/%04d.png")
	c.Flags().BoolVar(&traced, "reference", false, "ray trace it on the CPU")
	numberFlag(c, &q.frames, "frames", "write this many frames", 1, math.MaxInt32)
	numberFlag(c, &q.first, "first", "number of the first frame", 0, math.MaxInt32)
	numberFlag(c, &q.fps, "fps", "frames to a second", 0.001, 1e6)
	a.traceFlags(c)
	a.sceneFlags(c)
	a.timeFlag(c)
	a.viewFlag(c)
	a.drawFlags(c)
	return c
}

func tracedViews() string { return strings.Trim(fmt.Sprint(pbr.Views()), "[]") }

// A painter makes the picture of a frame. It has a linear form if the frame asks for that.
type painter func(context.Context, *scene.Scene, render.Frame) (reference.Picture, error)

func (a *app) render(ctx context.Context, name string, q sequence, traced bool) error {
	stage, frame, err := a.load(ctx, name, assets.Options{Unprepared: traced, TrueUnits: session.IsLinear(a.output)})
	if err == nil {
		err = session.CheckLight(stage.Scene, frame.Light)
	}
	if err != nil {
		return err
	}
	frame.Linear = session.IsLinear(a.output)
	paint := func(ctx context.Context, s *scene.Scene, f render.Frame) (reference.Picture, error) {
		return a.trace(ctx, s, a.Options(&f))
	}
	if !traced {
		r, err := a.headless()
		if err != nil {
			return err
		}
		defer r.Close()
		a.warnIfBlank(r)
		paint = a.rasterize(r)
	}
	bar := a.progress("frames", q.frames)
	defer bar.close()
	for k := q.first; k < q.end(); k++ {
		if q.frames > 0 {
			frame.Time = float64(k) / q.fps
		}
		picture, err := paint(ctx, stage.Scene, frame)
		if err == nil {
			err = write(q.path(a.output, k), picture, frame)
		}
		switch {
		case err != nil && q.frames > 0:
			return fmt.Errorf("frame %d: %w; the frames before it are whole, so go on with --first %d --frames %d",
				k, err, k, q.end()-k)
		case err != nil:
			return err
		case q.frames > 1:
			bar.step()
		}
	}
	return nil
}

func write(path string, picture reference.Picture, f render.Frame) error {
	switch {
	case f.Linear:
		return session.WriteLinear(path, picture)
	case f.View == render.ViewShadow || f.View == render.ViewAmbient:
		return session.WritePNG(path, pathtracer.Gray(picture.Image))
	default:
		return session.WritePNG(path, picture.Image)
	}
}

func (a *app) rasterize(r session.Renderer) painter {
	warned, noted := false, false
	return func(ctx context.Context, s *scene.Scene, f render.Frame) (reference.Picture, error) {
		if a.Errors {
			picture, _, err := session.Errors(ctx, r, s, f)
			return reference.Picture{Image: picture}, err
		}
		picture, stats, err := session.Draw(ctx, r, s, f)
		if stats.LightsUnshadowed > 0 && !warned {
			a.say("warning: the shadow atlas is full, so %d lights cast no shadow", stats.LightsUnshadowed)
			warned = true
		}
		if stats.CharactersUntraced > 0 && !noted {
			a.say("note: %d far characters are past the exact filter's budget, so their shadows have pcf edges",
				stats.CharactersUntraced)
			noted = true
		}
		if err != nil || !f.Linear {
			return reference.Picture{Image: picture}, err
		}
		values, err := r.LinearImage()
		return reference.Picture{Image: picture, Linear: values}, err
	}
}
