package images

import (
	"image"
	"slices"
	"testing"
)

func TestShrinkWeightsColoursByAlpha(t *testing.T) {
	// The squares are a green leaf's edge over hidden magenta, all clear, unevenly clear, and cut by the image's edge.
	from := image.NewNRGBA(image.Rect(0, 0, 7, 3))
	from.Pix = slices.Concat(
		[]uint8{0, 200, 0, 255, 255, 0, 255, 0}, []uint8{10, 20, 30, 0, 30, 40, 50, 0},
		[]uint8{200, 0, 0, 150, 0, 0, 200, 50}, []uint8{10, 10, 10, 255},

		[]uint8{255, 0, 255, 0, 255, 0, 255, 0}, []uint8{10, 20, 30, 0, 30, 40, 50, 0},
		[]uint8{200, 0, 0, 150, 0, 0, 200, 50}, []uint8{21, 30, 40, 255},

		slices.Repeat([]uint8{1, 2, 3, 4}, 7))
	want := slices.Concat(
		[]uint8{0, 200, 0, 64}, []uint8{20, 30, 40, 0}, []uint8{150, 0, 50, 100}, []uint8{16, 20, 25, 255},
		slices.Repeat([]uint8{1, 2, 3, 4}, 4))
	if got := shrink(from, 2).Pix; !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
