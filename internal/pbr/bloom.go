package pbr

import (
	"math/bits"

	"github.com/shadowpass/shadowpass/linear"
)

// BloomLevels returns how many times a picture is halved for its bloom, which then spreads over about half its height.
func BloomLevels(height int) int { return max(bits.Len(uint(height))-4, 1) }

// Bloom returns a picture with a share of its light spread out: the mean of ever wider blurs, each an octave from the
// last. It is the twin of the pass of that name.
func Bloom(picture *linear.Image, share float32) *linear.Image {
	levels := []*linear.Image{picture}
	for i := range BloomLevels(picture.Height) {
		half := linear.New((levels[i].Width+1)/2, (levels[i].Height+1)/2)
		addBlurred(half, levels[i], 1)
		levels = append(levels, half)
	}
	for i := len(levels) - 2; i > 0; i-- {
		addBlurred(levels[i], levels[i+1], 1)
	}
	out := linear.New(picture.Width, picture.Height)
	for i, p := range picture.Pix {
		out.Pix[i] = p.Mul(1 - share)
	}
	addBlurred(out, levels[1], share/float32(len(levels)-1))
	return out
}

func addBlurred(to, from *linear.Image, weight float32) {
	for i := range to.Pix {
		u, v := (float64(i%to.Width)+0.5)/float64(to.Width), (float64(i/to.Width)+0.5)/float64(to.Height)
		for corner := range 4 {
			x, y := (1.5*float64(corner&1)-0.75)/float64(from.Width), (1.5*float64(corner>>1)-0.75)/float64(from.Height)
			to.Pix[i] = to.Pix[i].Add(bilinear(from, u+x, v+y).Mul(weight / 4))
		}
	}
}
