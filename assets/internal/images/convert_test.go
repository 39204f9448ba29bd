package images

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"
)

func TestAColourSurvivesWhereAlphaIsZero(t *testing.T) {
	want, pixel := color.NRGBA{40, 200, 60, 0}, image.Rect(0, 0, 1, 1)
	deep := image.NewNRGBA64(pixel)
	deep.SetNRGBA64(0, 0, color.NRGBA64{40 * 257, 200 * 257, 60 * 257, 0})
	for _, from := range []image.Image{image.NewPaletted(pixel, color.Palette{want}), deep} {
		var file bytes.Buffer
		if err := png.Encode(&file, from); err != nil {
			t.Fatal(err)
		}
		decoded, format, err := image.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		if got := straightAlpha(decoded, format).NRGBAAt(0, 0); got != want {
			t.Errorf("a %T has %v", decoded, got)
		}
	}
}

func TestLossyWebPHasALimitedRange(t *testing.T) {
	for from, want := range map[color.YCbCr]color.NRGBA{
		{16, 128, 128}: {0, 0, 0, 255}, {235, 128, 128}: {255, 255, 255, 255},
		{81, 90, 240}: {254, 0, 0, 255}, {41, 240, 110}: {0, 0, 255, 255},
	} {
		pixel := image.NewNYCbCrA(image.Rect(0, 0, 1, 1), image.YCbCrSubsampleRatio420)
		pixel.Y[0], pixel.Cb[0], pixel.Cr[0] = from.Y, from.Cb, from.Cr
		if got := straightAlpha(&pixel.YCbCr, "webp").NRGBAAt(0, 0); got != want {
			t.Errorf("%v is %v, and should be %v", from, got, want)
		}
		if want.A = 0; straightAlpha(pixel, "webp").NRGBAAt(0, 0) != want {
			t.Errorf("with no alpha, %v is %v", from, straightAlpha(pixel, "webp").NRGBAAt(0, 0))
		}
		if got := straightAlpha(&pixel.YCbCr, "jpeg").NRGBAAt(0, 0); from.Cb == 128 && got.G != from.Y {
			t.Errorf("in a JPEG, %v is %v", from, got)
		}
	}
}
