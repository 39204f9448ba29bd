package pbr

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
)

// SlideSize is the side to which both renderers resample the picture that a spot projects.
const SlideSize = 512

// NewSlide returns such a picture in linear light, at some side. Where it is transparent, it lets all light through.
func NewSlide(picture *image.NRGBA, side int) *linear.Image {
	slide, size, decoded := linear.New(side, side), picture.Rect.Size(), SRGBTable()
	for i := range slide.Pix {
		x, y := i%side, i/side
		left, top := x*size.X/side, y*size.Y/side
		right, bottom := max((x+1)*size.X/side, left+1), max((y+1)*size.Y/side, top+1)
		for row := top; row < bottom; row++ {
			for p := range slices.Chunk(picture.Pix[row*picture.Stride:][4*left:4*right], 4) {
				color := mgl32.Vec3{float32(decoded[p[0]]), float32(decoded[p[1]]), float32(decoded[p[2]])}
				slide.Pix[i] = slide.Pix[i].Add(lerp(grey(1), color, float32(p[3])/255))
			}
		}
		slide.Pix[i] = slide.Pix[i].Mul(1 / float32((right-left)*(bottom-top)))
	}
	return slide
}

// Project returns a slide's colour along a way from its spot, given the spot's axis and its [Axes].
func Project(slide *linear.Image, way, axis, x, y spatial.Vec) spatial.Vec {
	depth := max(way.Dot(axis), 1e-9)
	return spatial.Wide(bilinear(slide, (1+way.Dot(x)/depth)/2, (1-way.Dot(y)/depth)/2))
}

// bilinear filters a picture at a place from 0 to 1, and clamps at its edges.
func bilinear(picture *linear.Image, u, v float64) mgl32.Vec3 {
	x := min(max(u*float64(picture.Width)-0.5, 0), float64(picture.Width-1))
	y := min(max(v*float64(picture.Height)-0.5, 0), float64(picture.Height-1))
	left, top := int(x), int(y)
	right, bottom, across := min(left+1, picture.Width-1), min(top+1, picture.Height-1), float32(x-float64(left))
	return lerp(lerp(picture.At(left, top), picture.At(right, top), across),
		lerp(picture.At(left, bottom), picture.At(right, bottom), across), float32(y-float64(top)))
}
