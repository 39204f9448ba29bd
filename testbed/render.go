package testbed

import (
	"context"
	"fmt"
	"image"
	"math"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/score"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A sequence is the frames to write. With no frames it is one still.
type sequence struct {
	frames, first int
	fps           float64
}

func frameNumber() *regexp.Regexp { return regexp.MustCompile(`%(0\d{1,2})?d`) }

func (a *app) renderCommand() *cobra.Command {
	q, reference := sequence{fps: 60}, false
	c := a.sceneCommand(&cobra.Command{
		Use:   "render [SCENE] -o OUT.png",
		Short: "Write a picture or a sequence, with no window",
		Example: `  %[1]s render Fox.glb --clip Run --time 0.3 -o fox.png
  %[1]s render --view cascades -o cascades.png
  %[1]s render town.toml --reference -o truth.png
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
		case reference && (a.Errors || a.Frame.View > render.ViewShadow):
			return usage("--reference has only the views color and shadow")
		}
		if err := a.checkOutput(); err != nil {
			return err
		}
		return a.render(ctx, name, q, reference)
	})
	a.outputFlag(c, "`file` to write; with --frames, a pattern such as frames/%04d.png")
	c.Flags().BoolVar(&reference, "reference", false, "ray trace it on the CPU")
	numberFlag(c, &q.frames, "frames", "write this many frames", 1, math.MaxInt32)
	numberFlag(c, &q.first, "first", "number of the first frame", 0, math.MaxInt32)
	numberFlag(c, &q.fps, "fps", "frames to a second", 0.001, 1e6)
	a.sceneFlags(c)
	a.timeFlag(c)
	a.viewFlag(c)
	a.drawFlags(c)
	return c
}

// A painter makes the picture of a frame.
type painter func(context.Context, *scene.Scene, render.Frame) (image.Image, error)

func (a *app) render(ctx context.Context, name string, q sequence, reference bool) error {
	stage, frame, err := a.load(ctx, name, assets.Options{Unprepared: reference})
	if err == nil {
		err = session.CheckLight(stage.Scene, frame.Light)
	}
	if err != nil {
		return err
	}
	paint := a.trace
	if !reference {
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
	for k := q.first; k < q.first+max(q.frames, 1); k++ {
		path := a.output
		if q.frames > 0 {
			frame.Time = float64(k) / q.fps
			path = frameNumber().ReplaceAllStringFunc(path, func(verb string) string { return fmt.Sprintf(verb, k) })
		}
		picture, err := paint(ctx, stage.Scene, frame)
		if err == nil {
			err = session.WritePNG(path, picture)
		}
		switch {
		case err != nil && q.frames > 0:
			return fmt.Errorf("frame %d: %w; the frames before it are whole, so go on with --first %d", k, err, k)
		case err != nil:
			return err
		case q.frames > 1:
			bar.step()
		}
	}
	return nil
}

func (a *app) rasterize(r session.Renderer) painter {
	warned, noted := false, false
	return func(ctx context.Context, s *scene.Scene, f render.Frame) (image.Image, error) {
		if a.Errors {
			picture, _, err := session.Errors(ctx, r, s, f)
			return picture, err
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
		if err == nil && f.View == render.ViewShadow {
			return score.Gray(picture), nil
		}
		return picture, err
	}
}

func (a *app) trace(ctx context.Context, s *scene.Scene, f render.Frame) (image.Image, error) {
	tracer, err := session.Tracer(s, f)
	if err != nil {
		return nil, err
	}
	bar := a.progress("tracing", f.Height)
	defer bar.close()
	tracer.Progress = bar.step
	if f.View == render.ViewShadow {
		return tracer.Mask(ctx, f.Light)
	}
	return tracer.Color(ctx, f.Samples > 1 || f.Samples == 0 && f.Quality != render.QualityLow)
}
