package pathtracer

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/linear"
)

// A Difference is how far one picture is from another, in their own units, over all pixels and channels.
type Difference struct {
	Mean     float64 `json:"mean_error"`
	Worst    float64 `json:"worst_error"`
	WorstAt  [2]int  `json:"worst_at"`       // from the top left
	Relative float64 `json:"relative_error"` // Mean, as a percentage of the mean of ours
	// Map shows where theirs is brighter in red, and darker in blue. The colours are full at a quarter of that mean.
	Map *image.RGBA `json:"-"`
}

// Differ compares two pictures of one size.
func Differ(theirs, ours *linear.Image) (d Difference, err error) {
	var level float64
	for i, p := range theirs.Pix {
		for k, v := range p {
			off := math.Abs(float64(v) - float64(ours.Pix[i][k]))
			if !(off < math.Inf(1)) {
				return d, fmt.Errorf("pixel %d, %d is NaN or infinite", i%ours.Width, i/ours.Width)
			} else if off > d.Worst {
				d.Worst, d.WorstAt = off, [2]int{i % ours.Width, i / ours.Width}
			}
			d.Mean, level = d.Mean+off, level+math.Abs(float64(ours.Pix[i][k]))
		}
	}
	count := 3 * float64(len(ours.Pix))
	d.Mean, level = d.Mean/count, max(level/count, 1e-9)
	d.Relative, d.Map = 100*d.Mean/level, image.NewRGBA(image.Rect(0, 0, ours.Width, ours.Height))
	for i, p := range theirs.Pix {
		off, largest := p.Sub(ours.Pix[i]), float32(0)
		for _, v := range off {
			if mgl32.Abs(v) > mgl32.Abs(largest) {
				largest = v
			}
		}
		heat := 4 * largest / float32(level)
		copy(d.Map.Pix[4*i:], []uint8{pbr.Level(heat), pbr.Level(mgl32.Abs(heat) / 4), pbr.Level(-heat), 255})
	}
	return d, nil
}

// Levels returns a picture's stored values, from 0 to 1, without decoding them. Alpha is ignored.
func Levels(picture image.Image) *linear.Image {
	b := picture.Bounds()
	levels := linear.New(b.Dx(), b.Dy())
	for i := range levels.Pix {
		c, _ := color.NRGBA64Model.Convert(picture.At(b.Min.X+i%b.Dx(), b.Min.Y+i/b.Dx())).(color.NRGBA64)
		levels.Pix[i] = mgl32.Vec3{float32(c.R), float32(c.G), float32(c.B)}.Mul(1.0 / math.MaxUint16)
	}
	return levels
}
