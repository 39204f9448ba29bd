package testbed

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"path/filepath"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// truth returns what compare judges by. With --truth that is a stored picture, which is traced and stored if it is not
// there yet. A PNG has no linear form, and a stored linear picture is tone mapped afresh.
func (a *app) truth(ctx context.Context, s *scene.Scene, o reference.Options) (reference.Picture, error) {
	if a.truthPath == "" {
		return a.trace(ctx, s, o)
	} else if !files.Exists(a.truthPath) {
		a.say("note: %s does not exist, so the truth is traced and stored there", a.truthPath)
		picture, err := a.trace(ctx, s, o)
		if err != nil {
			return picture, err
		}
		return picture, write(a.truthPath, picture, render.Frame{Linear: session.IsLinear(a.truthPath)})
	}
	if isPNG(a.truthPath) {
		picture, err := a.readPNG(a.truthPath)
		if err != nil {
			return reference.Picture{}, err
		}
		shown := image.NewRGBA(picture.Bounds())
		draw.Draw(shown, shown.Rect, picture, image.Point{}, draw.Src)
		return reference.Picture{Image: shown}, nil
	}
	picture, err := reference.Read(a.truthPath)
	if err != nil {
		return picture, err
	}
	if err := a.checkTruth(ctx, s, o, &picture); err != nil {
		return picture, fmt.Errorf("%s: %w", a.truthPath, err)
	}
	picture.Image = toneMapped(picture.Linear, pbr.View(o.View), s.ToneMapper)
	return picture, nil
}

func isPNG(path string) bool { return strings.EqualFold(filepath.Ext(path), ".png") }

// checkTruth refuses a stored picture that is not of what was asked for, as far as its header tells.
func (a *app) checkTruth(ctx context.Context, s *scene.Scene, o reference.Options, stored *reference.Picture) error {
	width, height := stored.Linear.Width, stored.Linear.Height
	if _, err := pathtracer.Differ(stored.Linear, stored.Linear); err != nil {
		return err
	}
	switch t := &stored.Trace; {
	case math.Abs(float64(width*o.Height)/float64(height*o.Width)-1) > 0.01:
		return fmt.Errorf("it is %dx%d, which is not the shape of the picture to score", width, height)
	case t.Samples == 0:
		a.say("note: %s does not say what it shows or how noisy it is, as a path-traced EXR would", a.truthPath)
		return nil
	case a.given("bounces") && t.Bounces != o.Bounces:
		return fmt.Errorf("it has %d bounces, not %d", t.Bounces, o.Bounces)
	case t.Denoised:
		a.say("warning: %s is denoised, so it is biased", a.truthPath)
	}
	o.Width, o.Height = width, height
	id, err := reference.Identify(ctx, s, o)
	if err == nil && id != stored.Trace.Scene {
		return errors.New("it is of another scene, camera, time, view or exposure; delete it to have it traced again")
	}
	return err
}

func toneMapped(light *linear.Image, view pbr.View, mapper scene.ToneMapper) *image.RGBA {
	picture := pbr.NewPicture(light.Width, light.Height)
	for i, p := range light.Pix {
		picture.Set(i%light.Width, i/light.Width, p, view.ToneMap(mapper, p, 0))
	}
	return picture.Image
}

// A truthNoise says whether a score is told apart from the noise of the truth that it is against.
type truthNoise struct {
	Noise  float64 `json:"truth_noise,omitempty"` // in percent; absent if it is not known
	Within bool    `json:"within_noise"`
}

// newTruthNoise takes a difference, and what the truth's noise alone would make it. Another picture that is as noisy
// as the truth makes that √2 times as great.
func newTruthNoise(t *reference.Trace, difference, ofNoise float64) truthNoise {
	const margin = 1.5
	return truthNoise{t.Noise, t.Noise > 0 && difference <= margin*ofNoise}
}

func (n truthNoise) String() string {
	if !n.Within {
		return ""
	}
	return fmt.Sprintf("That is within the truth's own noise of %.3g%%, so only a truth with more samples can tell "+
		"them apart.\n", n.Noise)
}
