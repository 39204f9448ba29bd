package testbed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// A difference is the output of compare --image.
type difference struct {
	pathtracer.Difference
	Units string `json:"units"` // "linear", or "levels" of a PNG from 0 to 1
	truthNoise
	sheet image.Image // if -o is given
}

// compareImage scores another renderer's picture against the ray tracer's.
func (a *app) compareImage(ctx context.Context, name, path string) (d difference, err error) {
	theirs, shown, err := a.readImage(path)
	if err != nil {
		return d, err
	}
	if a.truthPath != "" && isPNG(a.truthPath) != (shown != nil) {
		return d, usage("--image and --truth must both be PNGs, or both hold linear light")
	}
	stage, frame, err := a.load(ctx, name, assets.Options{Unprepared: true, TrueUnits: shown == nil})
	if err != nil {
		return d, err
	}
	traced, err := a.truth(ctx, stage.Scene, a.Options(&frame))
	if err != nil {
		return d, err
	} else if size := traced.Image.Rect.Size(); size != image.Pt(theirs.Width, theirs.Height) {
		return d, fmt.Errorf("%s: it is %dx%d, but %s is %dx%d", a.truthPath, size.X, size.Y, path, theirs.Width,
			theirs.Height)
	}
	ours := traced.Linear
	d.Units = "linear"
	if shown != nil {
		ours, d.Units = pathtracer.Levels(traced.Image), "levels"
	}
	if d.Difference, err = pathtracer.Differ(theirs, ours); err != nil {
		return d, fmt.Errorf("%s: %w", path, err)
	}
	if shown == nil {
		off := pathtracer.RelativeRMS(ours, func(i int) spatial.Vec {
			return spatial.Wide(theirs.Pix[i].Sub(ours.Pix[i]))
		})
		d.truthNoise = newTruthNoise(&traced.Trace, off, traced.Trace.Noise)
	}
	if a.output == "" {
		return d, nil
	}
	if shown == nil {
		shown = toneMapped(theirs, pbr.View(frame.View.String()), stage.Scene.ToneMapper)
	}
	sheet := image.NewRGBA(image.Rect(0, 0, 3*theirs.Width, theirs.Height))
	for i, panel := range []image.Image{shown, traced.Image, d.Map} {
		draw.Draw(sheet, d.Map.Rect.Add(image.Pt(i*theirs.Width, 0)), panel, image.Point{}, draw.Src)
	}
	d.sheet = sheet
	return d, nil
}

// readImage returns a file's values and, if it is a PNG, that picture. It also takes the frame's size from it.
func (a *app) readImage(path string) (*linear.Image, image.Image, error) {
	values, err := hdrfile.Read(path)
	if err == nil {
		return values, nil, a.takeSize(path, values.Width, values.Height)
	} else if !errors.Is(err, hdrfile.ErrFormat) {
		return nil, nil, err
	}
	picture, err := a.readPNG(path)
	if _, other := errors.AsType[png.FormatError](err); other {
		return nil, nil, fmt.Errorf("%w; it must be a PNG, OpenEXR, PFM or Radiance picture", err)
	} else if err != nil {
		return nil, nil, err
	}
	return pathtracer.Levels(picture), picture, nil
}

// readPNG also takes the frame's size from the picture.
func (a *app) readPNG(path string) (image.Image, error) {
	data, err := files.Read(path, 1<<30)
	if err != nil {
		return nil, err
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := a.takeSize(path, config.Width, config.Height); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

func (a *app) takeSize(path string, width, height int) error {
	if f := &a.Frame; a.given("size") && (width != f.Width || height != f.Height) {
		return fmt.Errorf("%s: it is %dx%d, but --size is %dx%d", path, width, height, f.Width, f.Height)
	}
	if float64(width)*float64(height) > maxComparePixels {
		return fmt.Errorf("%s: it is %dx%d, which is more than the limit of %d pixels",
			path, width, height, maxComparePixels)
	}
	a.Frame.Width, a.Frame.Height = width, height
	return nil
}

func (a *app) printDifference(d difference) error {
	if a.json {
		return printJSON(a, d)
	}
	units := map[string]string{"linear": "linear values", "levels": "levels from 0 to 1"}[d.Units]
	_, err := fmt.Fprintf(a.stdout, "mean error   %.5g, in %s; that is %.2f%% of the picture's mean\n"+
		"worst error  %.5g, at %d, %d\n%v", d.Mean, units, d.Relative, d.Worst, d.WorstAt[0], d.WorstAt[1],
		d.truthNoise)
	return err
}
