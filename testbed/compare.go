package testbed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/score"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// maxComparePixels bounds compare, which keeps over 100 bytes for each.
const maxComparePixels = 1 << 25

func (a *app) compareCommand() *cobra.Command {
	var mask string
	var maxWrong, maxGross, maxMissing float64
	c := a.sceneCommand(&cobra.Command{
		Use:   "compare [SCENE]",
		Short: "Score shadows against the ray-traced truth",
		Long: `Score shadows against the ray-traced truth. Of the scored pixels, "wrong" is the percentage that
disagree with it, and "gross" those that do so more than 2 pixels from a true shadow edge.

Of all the pixels that a light could reach, "coverage" is the percentage scored, "lit" that which nothing
shades, and "missing" that in a shadow or on a surface of which the mask has no trace.`,
		Example: `  %[1]s compare town.glb -o errors.png
  %[1]s compare town.glb --max-gross 0.1 --json
  %[1]s compare town.glb --light 2 --mask theirs.png`,
	}, func(ctx context.Context, name string) error {
		if err := a.checkOutput(); err != nil {
			return err
		}
		if files.Same(mask, a.output) {
			return usage("-o would overwrite the mask %s", mask)
		}
		result, err := a.compare(ctx, name, mask)
		if err == nil {
			err = a.printComparison(result)
		}
		switch {
		case err != nil:
			return err
		case result.Scored == 0:
			return errors.New("no pixel was scored: the camera sees nothing that the light could reach")
		case a.given("max-wrong") && result.Wrong > maxWrong:
			return fmt.Errorf("%.4f%% is wrong, which is above --max-wrong %v", result.Wrong, maxWrong)
		case a.given("max-gross") && result.Gross > maxGross:
			return fmt.Errorf("%.4f%% is grossly wrong, which is above --max-gross %v", result.Gross, maxGross)
		case a.given("max-missing") && result.Missing > maxMissing:
			return fmt.Errorf("%.4f%% is missing, which is above --max-missing %v", result.Missing, maxMissing)
		}
		a.doubt(result.figures)
		return nil
	})
	a.outputFlag(c, "`file` for a picture of the mask, the truth and the errors")
	c.Flags().StringVar(&mask, "mask", "", "score this `PNG` from another renderer, in place of ours")
	numberFlag(c, &maxWrong, "max-wrong", "fail above this `percentage` wrong", 0, 100)
	numberFlag(c, &maxGross, "max-gross", "fail above this `percentage` grossly wrong", 0, 100)
	numberFlag(c, &maxMissing, "max-missing", "fail above this `percentage` missing", 0, 100)
	a.lightFlag(c, "light to score (default all, or 0 with --mask)")
	a.jsonFlag(c)
	a.sceneFlags(c)
	a.timeFlag(c)
	a.drawFlags(c)
	return c
}

// doubt says when good figures for wrong and gross would mislead.
func (a *app) doubt(f figures) {
	const littleLit, muchMissing = 0.1, 0.1 // percent
	if f.Lit < littleLit {
		a.say("warning: in truth almost nothing is lit, so the score says little; does something enclose the light?")
	}
	if f.Missing > muchMissing {
		a.say("warning: a caster or a surface seems to be missing from %.2f%% of the mask; -o shows it in yellow",
			f.Missing)
	}
}

// A maskSource gives the mask of a frame's light.
type maskSource func(render.Frame) (*image.Gray, error)

func (a *app) compare(ctx context.Context, name, maskPath string) (result comparison, err error) {
	var theirs *image.Gray
	if maskPath != "" {
		if theirs, err = a.readMask(maskPath); err != nil {
			return result, err
		}
	}
	if a.Frame.Width*a.Frame.Height > maxComparePixels {
		return result, usage("compare takes at most %d pixels", maxComparePixels)
	}
	stage, frame, err := a.load(ctx, name, assets.Options{Bare: theirs != nil})
	if err != nil {
		return result, err
	}
	s := stage.Scene
	if len(s.Cameras()) == 0 || len(s.Lights()) == 0 {
		return result, fmt.Errorf("%s: to score another renderer's mask, the file must have a camera and a light "+
			"of its own; it has %d and %d", name, len(s.Cameras()), len(s.Lights()))
	}
	if err := session.CheckLight(s, frame.Light); err != nil {
		return result, err
	}
	if theirs != nil {
		return a.scoreLights(ctx, s, frame, 1, func(render.Frame) (*image.Gray, error) { return theirs, nil })
	}
	r, err := a.headless()
	if err != nil {
		return result, err
	}
	defer r.Close()
	a.warnIfBlank(r)
	count := len(s.Lights())
	if a.given("light") {
		count = 1
	}
	return a.scoreLights(ctx, s, frame, count, func(f render.Frame) (*image.Gray, error) {
		return session.Mask(ctx, r, s, f)
	})
}

// scoreLights scores count lights, from the frame's on.
func (a *app) scoreLights(
	ctx context.Context, s *scene.Scene, f render.Frame, count int, source maskSource,
) (result comparison, err error) {
	tracer, err := session.Tracer(s, f)
	if err != nil {
		return result, err
	}
	bar := a.progress("tracing", (1+count)*f.Height)
	defer bar.close()
	tracer.Progress = bar.step
	sheet, err := score.NewSheet(ctx, tracer, image.Rect(0, 0, f.Width, f.Height))
	if err != nil {
		return result, err
	}
	var all, allSized score.Tally
	for end := f.Light + count; f.Light < end; f.Light++ {
		mask, err := source(f)
		if err != nil {
			return result, err
		}
		var tally, sized score.Tally
		if tally, err = sheet.Compare(ctx, f.Light, mask); err != nil {
			return result, err
		}
		light := s.Lights()[f.Light]
		if light.Size > 0 {
			sized = tally
		}
		all.Add(tally)
		allSized.Add(sized)
		result.Lights = append(result.Lights, lightFigures{f.Light, light.Kind.String(), newFigures(tally, sized)})
	}
	result.figures = newFigures(all, allSized)
	if a.output != "" {
		err = session.WritePNG(a.output, sheet.Picture())
	}
	return result, err
}

// readMask also takes the picture's size from the mask.
func (a *app) readMask(path string) (*image.Gray, error) {
	data, err := files.Read(path, 1<<30)
	if err != nil {
		return nil, err
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if f := &a.Frame; a.given("size") && (config.Width != f.Width || config.Height != f.Height) {
		return nil, fmt.Errorf("%s: it is %dx%d, but --size is %dx%d",
			path, config.Width, config.Height, f.Width, f.Height)
	}
	if float64(config.Width)*float64(config.Height) > maxComparePixels {
		return nil, fmt.Errorf("%s: it is %dx%d, which is more than the limit of %d pixels",
			path, config.Width, config.Height, maxComparePixels)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if red, green, blue, _ := picture.At(config.Width/2, config.Height/2).RGBA(); red != green || green != blue {
		a.say("warning: %s is in colour, and a mask should be the shadow term alone, in grey", path)
	}
	a.Frame.Width, a.Frame.Height = config.Width, config.Height
	return score.Gray(picture), nil
}
