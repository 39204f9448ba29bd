package testbed

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"golang.org/x/image/draw"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A lightComparison is the output of compare --bounces with no --image.
type lightComparison struct {
	Error   float64 `json:"light_error"` // in percent
	Ambient string  `json:"ambient"`
	Bounces int     `json:"bounces"`
	truthNoise
}

// compareLight scores our own picture against the path tracer's.
func (a *app) compareLight(ctx context.Context, name string, most limits) error {
	if !a.given("size") {
		a.Frame.Width, a.Frame.Height = 480, 270
	}
	stage, frame, err := a.load(ctx, name, assets.Options{TrueUnits: true})
	if err != nil {
		return err
	}
	r, err := a.headless()
	if err != nil {
		return err
	}
	defer r.Close()
	truth, err := a.truth(ctx, stage.Scene, a.LightTruth(frame))
	if err != nil {
		return err
	}
	score, err := session.ScoreLight(ctx, r, stage.Scene, frame, truth.Linear)
	if err != nil {
		return err
	}
	size := score.Picture.Rect
	sheet := image.NewRGBA(image.Rect(0, 0, 3*size.Dx(), size.Dy()))
	for i, panel := range []*image.RGBA{score.Picture, truth.Image, score.Errors} {
		draw.NearestNeighbor.Scale(sheet, size.Add(image.Pt(i*size.Dx(), 0)), panel, panel.Rect, draw.Src, nil)
	}
	noise := newTruthNoise(&truth.Trace, score.Error, pathtracer.LightErrorOfNoise(truth.Linear, truth.Trace.Noise))
	err = cmp.Or(a.saveSheet(sheet), a.printLight(lightComparison{score.Error, frame.Ambient.String(), a.Bounces,
		noise}))
	if err == nil && a.given("max-error") && score.Error > most.mean {
		err = fmt.Errorf("the light error is %.2f%%, which is above --max-error %v", score.Error, most.mean)
	}
	return err
}

func (a *app) printLight(c lightComparison) error {
	if a.json {
		return printJSON(a, c)
	}
	_, err := fmt.Fprintf(a.stdout, "light error  %.1f%% with --ambient %s, against %d bounces\n%v",
		c.Error, c.Ambient, c.Bounces, c.truthNoise)
	return err
}
