//go:build cgo

package render_test

import (
	"context"
	"fmt"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/render"
)

// drawPillars draws a scene with a renderer of its own, and hands that to a function.
func drawPillars(f render.Frame, use func(*render.Renderer, render.Stats)) {
	stage := must(assets.Load(context.Background(), "../examples/scenes/pillars.toml", assets.Options{}))
	r := must(render.NewHeadless(render.Options{}))
	defer r.Close()
	f.Width, f.Height, f.Quality = 64, 36, render.QualityLow
	use(r, must(r.Draw(context.Background(), stage.Scene, f)))
}

func ExampleAmbient() {
	for _, ambient := range []render.Ambient{render.AmbientFlat, render.AmbientOccluded} {
		drawPillars(render.Frame{Ambient: ambient, View: render.ViewAmbient}, func(r *render.Renderer, _ render.Stats) {
			darkest := uint8(255)
			for _, level := range must(r.Image()).Pix {
				darkest = min(darkest, level)
			}
			fmt.Println(ambient, "darkens corners:", darkest < 220)
		})
	}
	// Output:
	// flat darkens corners: false
	// occluded darkens corners: true
}

func ExampleCost() {
	drawPillars(render.Frame{Profile: true}, func(_ *render.Renderer, stats render.Stats) {
		for _, c := range stats.Costs {
			if c.Light >= 0 {
				fmt.Println(c.Pass, "of light", c.Light, "took time:", c.Time > 0)
			}
		}
	})
	// Unordered output:
	// maps of light 0 took time: true
	// maps of light 1 took time: true
}
