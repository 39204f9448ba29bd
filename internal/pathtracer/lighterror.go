package pathtracer

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// The blocks that LightError averages over.
const blockColumns, blockRows = 48, 27

// LightError says how far a picture's light is from the truth, in percent. Both are averaged down to 48 x 27 blocks, so
// they may differ in size. A block's error is its difference over its true value plus a tenth of the mean, so that a
// dark corner counts as much as a sunlit patch. The map shows too bright in red and too dark in blue, full at a half.
func LightError(ours, truth *linear.Image) (percent float64, errors *image.RGBA) {
	a, b, floor := blocks(ours), blocks(truth), 1e-30
	for _, block := range b {
		floor += block.Dot(grey(0.1 / float64(len(b))))
	}
	errors = image.NewRGBA(image.Rect(0, 0, blockColumns, blockRows))
	for i := range a {
		off := a[i].Sub(b[i]).Scale(1 / (b[i].Dot(grey(1)) + floor))
		percent += 100 * (math.Abs(off.X) + math.Abs(off.Y) + math.Abs(off.Z)) / float64(len(a))
		heat := 2 * float32(off.Dot(grey(1)))
		copy(errors.Pix[4*i:], []uint8{pbr.Level(heat), pbr.Level(mgl32.Abs(heat) / 4), pbr.Level(-heat), 255})
	}
	return percent, errors
}

// LightErrorOfNoise returns the LightError that a right picture would have against a truth with some noise. A block
// averages its pixels' noise away, and the mean size of a normal error is √(2/π) of its root mean square.
func LightErrorOfNoise(truth *linear.Image, noise float64) float64 {
	return noise * math.Sqrt(2/math.Pi/max(float64(len(truth.Pix))/(blockColumns*blockRows), 1))
}

func blocks(picture *linear.Image) []vec {
	means := make([]vec, blockColumns*blockRows)
	for i := range means {
		column, row := i%blockColumns, i/blockColumns
		left, top := column*picture.Width/blockColumns, row*picture.Height/blockRows
		right, bottom := max((column+1)*picture.Width/blockColumns, left+1), max((row+1)*picture.Height/blockRows,
			top+1)
		for y := top; y < bottom; y++ {
			for _, p := range picture.Row(y)[left:right] {
				means[i] = means[i].Add(spatial.Wide(p).Scale(1 / float64((right-left)*(bottom-top))))
			}
		}
	}
	return means
}
