package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// maxComparePixels bounds compare, which keeps over 100 bytes for each.
const maxComparePixels = 1 << 25

func (a *app) compareCommand() *cobra.Command {
	var mask, picture string
	var most limits
	c := a.sceneCommand(&cobra.Command{
		Use:   "compare [SCENE]",
		Short: "Score shadows, or another renderer's picture, against the ray-traced truth",
		Long: `Score shadows against the ray-traced truth. Of the scored pixels, "wrong" is the percentage that
disagree with it, and "gross" those that do so more than 2 pixels from a true shadow edge.

Of all the pixels that a light could reach, "coverage" is the percentage scored, "lit" that which nothing
shades, and "missing" that in a shadow or on a surface of which the mask has no trace.

With --bounces it scores our whole picture against the path tracer instead, as a percentage "light error".
With --image it gives the mean and the worst difference of a whole picture from that of render --reference.`,
		Example: `  %[1]s compare town.glb -o errors.png
  %[1]s compare town.glb --max-gross 0.1 --json
  %[1]s compare town.glb --light 2 --mask theirs.png
  %[1]s compare hotel.toml --bounces 4 --truth hotel.exr -o light.png
  %[1]s compare town.glb --image theirs.exr --bounces 4 --max-error 0.01`,
	}, func(ctx context.Context, name string) error {
		if err := a.checkCompare(mask, picture); err != nil {
			return err
		}
		if picture != "" {
			d, err := a.compareImage(ctx, name, picture)
			if err != nil {
				return err
			}
			return cmp.Or(a.saveSheet(d.sheet), a.printDifference(d), a.checkDifference(d, most))
		}
		if a.given("bounces") {
			return a.compareLight(ctx, name, most)
		}
		result, err := a.compare(ctx, name, mask)
		if err != nil {
			return err
		}
		// The figures are printed even if the picture cannot be saved.
		return cmp.Or(a.saveSheet(result.sheet), a.printComparison(result), a.checkComparison(result, most))
	})
	a.outputFlag(c, "`file` for a picture of the mask, the truth and the errors")
	c.Flags().StringVar(&mask, "mask", "", "score this `PNG` from another renderer, in place of ours")
	numberFlag(c, &most.wrong, "max-wrong", "fail above this `percentage` wrong", 0, 100)
	numberFlag(c, &most.gross, "max-gross", "fail above this `percentage` grossly wrong", 0, 100)
	numberFlag(c, &most.missing, "max-missing", "fail above this `percentage` missing", 0, 100)
	c.Flags().StringVar(&picture, "image", "", "score this whole `picture` from another renderer: PNG, EXR or PFM")
	numberFlag(c, &most.mean, "max-error", "fail above this mean error, or light error", 0, math.MaxFloat32)
	numberFlag(c, &most.worst, "max-worst", "with --image, fail above this worst error", 0, math.MaxFloat32)
	c.Flags().StringVar(&a.truthPath, "truth", "",
		"judge by the traced picture in this `file`, which is written if it does not exist")
	a.choiceFlag(c, session.View())
	a.traceFlags(c)
	a.lightFlag(c, "light to score (default all, or 0 with --mask)")
	a.jsonFlag(c)
	a.sceneFlags(c)
	a.timeFlag(c)
	a.drawFlags(c)
	return c
}

// limits are what compare fails above, each if its flag was given.
type limits struct{ wrong, gross, missing, mean, worst float64 }

func (a *app) checkCompare(mask, picture string) error {
	others := append(convergenceFlags(), "samples", "truth", "view", "max-error", "max-worst")
	why := "needs --image or --bounces"
	if picture == "" && a.given("bounces") {
		others = []string{"mask", "light", "max-wrong", "max-gross", "max-missing", "max-worst"}
		why = "does not go with --bounces"
	} else if picture != "" {
		others, why = []string{"mask", "max-wrong", "max-gross", "max-missing"}, "does not go with --image"
	}
	switch i := slices.IndexFunc(others, a.given); {
	case i >= 0:
		return usage("--%s %s", others[i], why)
	case a.Errors || !session.Traces(a.Frame.View):
		return usage("the ray tracer has only the views %s", tracedViews())
	case a.tracesNoColor():
		return usage(onlyColor, a.tracingFlag())
	case a.truthPath != "" && picture == "" && isPNG(a.truthPath):
		return usage("--truth must hold linear light, as an .exr does")
	case a.truthPath != "" && !files.Exists(a.truthPath) && !session.IsLinear(a.truthPath) && !isPNG(a.truthPath):
		return usage("%s does not exist, and to be written its name must end in .exr, .pfm or .png", a.truthPath)
	}
	if err := a.checkPictureName(false); err != nil {
		return err
	}
	a.declareStdout()
	inputs := []string{mask, picture}
	outputs := []output{outputFile("-o", a.output), outputFile("--checkpoint", a.Checkpoint)}
	if !files.Exists(a.truthPath) {
		return a.declareOutputs(inputs, append(outputs, outputFile("--truth", a.truthPath))...)
	} else if flag := a.firstGiven(append(convergenceFlags(), "samples")...); flag != "" {
		a.say("note: %s is used as it is, so --%s has no effect", a.truthPath, flag)
	}
	return a.declareOutputs(append(inputs, a.truthPath), outputs...)
}

// saveSheet writes the picture that -o asks for, if it does.
func (a *app) saveSheet(sheet image.Image) error {
	if a.output == "" {
		return nil
	}
	return session.WritePNG(a.output, sheet)
}

func (a *app) checkDifference(d difference, most limits) error {
	switch {
	case a.given("max-error") && d.Mean > most.mean:
		return fmt.Errorf("the mean error is %.5g, which is above --max-error %v", d.Mean, most.mean)
	case a.given("max-worst") && d.Worst > most.worst:
		return fmt.Errorf("the worst error is %.5g, which is above --max-worst %v", d.Worst, most.worst)
	}
	return nil
}

func (a *app) checkComparison(c comparison, most limits) error {
	switch {
	case len(c.Lights) == 0 && c.Ambient != nil && c.Ambient.Scored > 0 &&
		!slices.ContainsFunc([]string{"max-wrong", "max-gross", "max-missing"}, a.given):
		return nil // the sky is its only light
	case c.Scored == 0:
		return errors.New("no pixel was scored: the camera sees nothing that the light could reach")
	case a.given("max-wrong") && c.Wrong > most.wrong:
		return fmt.Errorf("%.4f%% is wrong, which is above --max-wrong %v", c.Wrong, most.wrong)
	case a.given("max-gross") && c.Gross > most.gross:
		return fmt.Errorf("%.4f%% is grossly wrong, which is above --max-gross %v", c.Gross, most.gross)
	case a.given("max-missing") && c.Missing > most.missing:
		return fmt.Errorf("%.4f%% is missing, which is above --max-missing %v", c.Missing, most.missing)
	}
	a.doubt(c.figures)
	return nil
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
	if theirs != nil && (len(s.Cameras()) == 0 || len(s.Lights()) == 0) {
		return result, fmt.Errorf("%s: to score another renderer's mask, the file must have a camera and a light "+
			"of its own; it has %d and %d", name, len(s.Cameras()), len(s.Lights()))
	}
	if err := session.CheckLight(s, frame.Light); err != nil {
		return result, err
	}
	building := a.progress("building", 0)
	tracer, err := session.Tracer(ctx, s, frame, func(done, total int) { building.stage("building", done, total) })
	if building.close(); err != nil {
		return result, err
	}
	if theirs != nil {
		return a.scoreLights(ctx, tracer, s, frame, 1, func(render.Frame) (*image.Gray, error) { return theirs, nil })
	}
	r, err := a.headless()
	if err != nil {
		return result, err
	}
	defer r.Close()
	a.warnIfBlank(r)
	count := len(s.Lights())
	if a.given("light") {
		count = min(count, 1)
	}
	result, err = a.scoreLights(ctx, tracer, s, frame, count, func(f render.Frame) (*image.Gray, error) {
		return session.Mask(ctx, r, s, f)
	})
	if err == nil && !a.given("light") {
		result.Ambient, err = scoreAmbient(ctx, tracer, r, s, frame)
	}
	return result, err
}

func scoreAmbient(
	ctx context.Context, tracer *pathtracer.Tracer, r session.Renderer, s *scene.Scene, f render.Frame,
) (figures *ambientFigures, err error) {
	f.View, tracer.Progress, figures = render.ViewAmbient, nil, &ambientFigures{}
	term, _, err := session.Draw(ctx, r, s, f)
	if err != nil {
		return nil, err
	}
	figures.Mean, figures.Flat, figures.Scored, err = tracer.AmbientError(ctx, f.Ambient == render.AmbientBounced,
		func(x, y int) float64 {
			return float64(term.RGBAAt(x, y).R) / 255
		})
	return figures, err
}

// scoreLights scores count lights, from the frame's on.
func (a *app) scoreLights(
	ctx context.Context, tracer *pathtracer.Tracer, s *scene.Scene, f render.Frame, count int, source maskSource,
) (result comparison, err error) {
	result.Lights = []lightFigures{}
	bar := a.progress("tracing", (1+count)*f.Height)
	defer bar.close()
	tracer.Progress = bar.step
	sheet, err := pathtracer.NewSheet(ctx, tracer, image.Rect(0, 0, f.Width, f.Height))
	if err != nil {
		return result, err
	}
	var all, allSized pathtracer.Tally
	for end := f.Light + count; f.Light < end; f.Light++ {
		mask, err := source(f)
		if err != nil {
			return result, err
		}
		var tally, sized pathtracer.Tally
		if tally, err = sheet.Compare(ctx, f.Light, mask); err != nil {
			return result, err
		}
		light := s.Lights()[f.Light]
		if light.Size > 0 || f.Technique != "" { // a technique's faint errors may not make a pixel wrong
			sized = tally
		}
		all.Add(tally)
		allSized.Add(sized)
		result.Lights = append(result.Lights, lightFigures{f.Light, light.Kind.String(), newFigures(tally, sized)})
	}
	result.figures = newFigures(all, allSized)
	if a.output != "" {
		result.sheet = sheet.Picture()
	}
	return result, nil
}

// readMask also takes the picture's size from the mask.
func (a *app) readMask(path string) (*image.Gray, error) {
	picture, err := a.readPNG(path)
	if err != nil {
		return nil, err
	}
	if red, green, blue, _ := picture.At(a.Frame.Width/2, a.Frame.Height/2).RGBA(); red != green || green != blue {
		a.say("warning: %s is in colour, and a mask should be the shadow term alone, in grey", path)
	}
	return pathtracer.Gray(picture), nil
}
