package ui

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Color is 0xrrggbbaa.
type Color uint32

// The palette.
const (
	Backdrop Color = 0x14161ee0
	Ink      Color = 0xf2f2f4ff
	Faint    Color = 0xa9aebdff
	Accent   Color = 0xffc566ff
	Track    Color = 0xffffff1c
	Lit      Color = 0xffffff38
	Chosen   Color = 0xffc56650
	Alarm    Color = 0x5c1216ee
	White    Color = 0xffffffff
)

// A Corner is a vertex, in OpenGL's clip space and then in a texture.
type Corner struct {
	X, Y, U, V float32
	Color      color.NRGBA
}

// A Painter makes triangles that are textured with its sheet.
type Painter struct {
	Bounds  image.Rectangle // of the window
	Corners []Corner
	Sheet   Sheet
	scale   float32
	clip    image.Rectangle
}

func (p *Painter) begin(size image.Point, scale float32) error {
	p.Bounds, p.Corners, p.scale = image.Rectangle{Max: size}, p.Corners[:0], scale
	p.clip = p.Bounds
	const fontSize = 13
	return p.Sheet.prepare(p.Px(fontSize))
}

// Px returns the pixels in a length, which is given as on an ordinary display.
func (p *Painter) Px(length float32) int { return int(math.Round(float64(length * p.scale))) }

func (p *Painter) quad(at, in [4]mgl32.Vec2, c Color) {
	for _, i := range [6]int{0, 1, 2, 0, 2, 3} {
		p.Corners = append(p.Corners, Corner{
			2*at[i][0]/float32(p.Bounds.Dx()) - 1, 1 - 2*at[i][1]/float32(p.Bounds.Dy()), in[i][0], in[i][1],
			color.NRGBA{uint8(c >> 24), uint8(c >> 16), uint8(c >> 8), uint8(c)},
		})
	}
}

func corners(r image.Rectangle, across, down float32) [4]mgl32.Vec2 {
	x0, y0, x1, y1 := float32(r.Min.X)*across, float32(r.Min.Y)*down, float32(r.Max.X)*across, float32(r.Max.Y)*down
	return [4]mgl32.Vec2{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}
}

// Picture covers part of the window with that part of a picture which fills it. Draw it with that as the texture.
func (p *Painter) Picture(part image.Rectangle, bottomFirst bool) {
	in := corners(part, 1/float32(p.Bounds.Dx()), 1/float32(p.Bounds.Dy()))
	for i := 0; i < len(in) && bottomFirst; i++ {
		in[i][1] = 1 - in[i][1]
	}
	p.quad(corners(part, 1, 1), in, White)
}

// stamp copies part of the sheet, pixel for pixel.
func (p *Painter) stamp(at image.Point, from image.Rectangle, c Color) {
	shift := at.Sub(from.Min)
	if to := from.Add(shift).Intersect(p.clip); !to.Empty() {
		p.quad(corners(to, 1, 1), corners(to.Sub(shift), 1.0/sheetSide, 1.0/sheetSide), c)
	}
}

func solid() [4]mgl32.Vec2 { return corners(image.Rect(1, 1, 1, 1), 1.0/sheetSide, 1.0/sheetSide) }

// Rect fills a rectangle.
func (p *Painter) Rect(r image.Rectangle, c Color) {
	if r = r.Intersect(p.clip); !r.Empty() {
		p.quad(corners(r, 1, 1), solid(), c)
	}
}

// Line draws a thin line.
func (p *Painter) Line(from, to mgl32.Vec2, c Color) {
	if along := to.Sub(from); along.Len() > 0 {
		side := mgl32.Vec2{-along[1], along[0]}.Normalize().Mul(0.7 * p.scale)
		p.quad([4]mgl32.Vec2{from.Add(side), to.Add(side), to.Sub(side), from.Sub(side)}, solid(), c)
	}
}

// Disc fills a circle.
func (p *Painter) Disc(center image.Point, radius int, c Color) {
	p.stamp(center.Sub(image.Pt(radius, radius)), p.Sheet.disc(radius), c)
}

// Box fills a rectangle with round corners.
func (p *Painter) Box(r image.Rectangle, c Color) { p.rounded(r, p.Px(5), c) }

func (p *Painter) rounded(r image.Rectangle, radius int, c Color) {
	radius = min(radius, r.Dx()/2, r.Dy()/2)
	if r.Intersect(p.clip).Empty() {
		return
	}
	disc, inner := p.Sheet.disc(radius), r.Inset(radius)
	for i := range 4 {
		quarter := image.Rect(0, 0, radius, radius).Add(disc.Min).Add(image.Pt(i%2*radius, i/2*radius))
		p.stamp(r.Min.Add(image.Pt(i%2*(r.Dx()-radius), i/2*(r.Dy()-radius))), quarter, c)
	}
	p.Rect(image.Rect(inner.Min.X, r.Min.Y, inner.Max.X, r.Max.Y), c)
	p.Rect(image.Rect(r.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y), c)
	p.Rect(image.Rect(inner.Max.X, inner.Min.Y, r.Max.X, inner.Max.Y), c)
}

// Arrow fills a small triangle that points along an axis.
func (p *Painter) Arrow(center, way image.Point, c Color) {
	size := p.Px(4)
	for i := range size {
		along, across := way.Mul(i-size/2), image.Pt(way.Y*way.Y, way.X*way.X).Mul(size-1-i)
		middle := center.Add(along)
		p.Rect(image.Rectangle{middle.Sub(across), middle.Add(across).Add(image.Pt(1, 1))}, c)
	}
}
