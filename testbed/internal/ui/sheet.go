package ui

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// sheetSide leaves room for a few hundred glyphs on the densest display.
const sheetSide = 1024

// A Sheet is the one texture of the controls: a solid corner, then glyphs and discs as they are first needed. They
// are rasterised at the size that they are shown, and placed on whole pixels.
type Sheet struct {
	Image *image.Alpha
	// Changed says that it must be uploaded again. Whoever does that clears it.
	Changed bool

	face   font.Face
	size   int
	glyphs map[rune]glyph
	discs  map[int]image.Rectangle
	shelf  image.Rectangle // the used part of the last row of things
	full   bool
}

type glyph struct {
	place   image.Rectangle
	offset  image.Point // from the pen, on the baseline
	advance int
}

// prepare starts afresh if the font's size is new, or the last frame ran out of room.
func (s *Sheet) prepare(size int) error {
	if size == s.size && !s.full {
		return nil
	}
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72,
		Hinting: font.HintingFull})
	*s = Sheet{
		Image: image.NewAlpha(image.Rect(0, 0, sheetSide, sheetSide)), face: face, size: size,
		glyphs: map[rune]glyph{}, discs: map[int]image.Rectangle{},
	}
	draw.Draw(s.Image, s.claim(image.Pt(2, 2)), image.Opaque, image.Point{}, draw.Src)
	return err
}

// claim returns an empty rectangle if there is no room.
func (s *Sheet) claim(size image.Point) image.Rectangle {
	if s.shelf.Max.X+size.X > sheetSide {
		s.shelf = image.Rect(0, s.shelf.Max.Y, 0, s.shelf.Max.Y)
	}
	place := image.Rectangle{Max: size}.Add(image.Pt(s.shelf.Max.X, s.shelf.Min.Y))
	if place.Max.Y > sheetSide {
		s.full = true
		return image.Rectangle{}
	}
	s.shelf.Max, s.Changed = image.Pt(place.Max.X+1, max(s.shelf.Max.Y, place.Max.Y+1)), true
	return place
}

func (s *Sheet) glyph(r rune) glyph {
	g, known := s.glyphs[r]
	if known {
		return g
	}
	if _, has := s.face.GlyphAdvance(r); !has && r != '?' {
		return s.glyph('?')
	}
	bounds, mask, from, advance, _ := s.face.Glyph(fixed.Point26_6{}, r)
	g = glyph{s.claim(bounds.Size()), bounds.Min, advance.Round()}
	draw.Draw(s.Image, g.place, mask, from, draw.Src)
	s.glyphs[r] = g
	return g
}

func (s *Sheet) disc(radius int) image.Rectangle {
	place, known := s.discs[radius]
	if known {
		return place
	}
	place = s.claim(image.Pt(2*radius, 2*radius))
	for y := range place.Dy() {
		for x := range place.Dx() {
			inside := float64(radius) - math.Hypot(float64(x-radius)+0.5, float64(y-radius)+0.5)
			s.Image.SetAlpha(place.Min.X+x, place.Min.Y+y, color.Alpha{uint8(255 * min(max(inside+0.5, 0), 1))})
		}
	}
	s.discs[radius] = place
	return place
}
