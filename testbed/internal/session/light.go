package session

import (
	"cmp"
	"context"
	"image"

	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// LightTruth returns how to path trace what a frame's light is judged by. It is small, since the score is of blocks.
func (t Tracing) LightTruth(f render.Frame) reference.Options {
	const rows, samples = 108, 128
	f.Width, f.Height = max(min(f.Width*rows/f.Height, 16*rows), 1), rows
	if t.PathTraced = true; t.Noise == 0 && t.TimeLimit == 0 {
		t.Samples = cmp.Or(t.Samples, samples)
	}
	return t.Options(&f)
}

// A LightScore is how far a rasterised picture's light is from the truth.
type LightScore struct {
	Error           float64 // in percent; see pathtracer.LightError
	Picture, Errors *image.RGBA
}

// ScoreLight draws a frame and scores it.
func ScoreLight(
	ctx context.Context, r Renderer, s *scene.Scene, f render.Frame, truth *linear.Image,
) (score LightScore, err error) {
	f.Linear = true
	if score.Picture, _, err = Draw(ctx, r, s, f); err != nil {
		return score, err
	}
	ours, err := r.LinearImage()
	if err == nil {
		score.Error, score.Errors = pathtracer.LightError(ours, truth)
	}
	return score, err
}
