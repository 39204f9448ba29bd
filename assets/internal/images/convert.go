package images

import (
	"image"
	"image/color"
	"image/draw"
)

// straightAlpha converts a decoded image of some format. Package draw would multiply by alpha on the way, which
// loses the colour where that is 0. An opaque material shows that colour, and filtering mixes it in.
func straightAlpha(from image.Image, format string) *image.NRGBA {
	switch from := from.(type) {
	case *image.NRGBA:
		return from
	case *image.NRGBA64:
		return convert(from.Rect, func(x, y int) color.NRGBA {
			c := from.NRGBA64At(x, y)
			return color.NRGBA{narrow(c.R), narrow(c.G), narrow(c.B), narrow(c.A)}
		})
	case *image.Paletted:
		var palette [256]color.NRGBA
		for i, c := range from.Palette {
			palette[i], _ = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
		return convert(from.Rect, func(x, y int) color.NRGBA { return palette[from.ColorIndexAt(x, y)] })
	case *image.NYCbCrA:
		return convert(from.Rect, func(x, y int) color.NRGBA {
			return fromVideo(from.YCbCrAt(x, y), from.A[from.AOffset(x, y)])
		})
	case *image.YCbCr:
		if format == "webp" {
			return convert(from.Rect, func(x, y int) color.NRGBA { return fromVideo(from.YCbCrAt(x, y), 255) })
		}
	}
	// The rest are opaque, so they are the same with either kind of alpha, and drawing to RGBA is much faster.
	picture, ok := from.(*image.RGBA)
	if !ok {
		picture = image.NewRGBA(from.Bounds())
		draw.Draw(picture, picture.Rect, from, picture.Rect.Min, draw.Src)
	}
	return (*image.NRGBA)(picture)
}

func convert(bounds image.Rectangle, at func(x, y int) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(bounds)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			picture.SetNRGBA(x, y, at(x, y))
		}
	}
	return picture
}

func narrow(v uint16) uint8 { return uint8((uint32(v) + 128) / 257) }

// fromVideo converts a pixel of a lossy WebP. That is a frame of video, in BT.601's limited range: black is 16 and
// white 235. Go's own conversion is for JPEG's full range. The factors are BT.601's, in 65,536ths.
func fromVideo(c color.YCbCr, alpha uint8) color.NRGBA {
	y, cb, cr := 76309*(int32(c.Y)-16)+1<<15, int32(c.Cb)-128, int32(c.Cr)-128
	level := func(v int32) uint8 { return uint8(min(max(v>>16, 0), 255)) }
	return color.NRGBA{level(y + 104597*cr), level(y - 25675*cb - 53279*cr), level(y + 132201*cb), alpha}
}
