// Package linear holds pictures of linear light, which may be far brighter than white. Skies come in as
// these, and both renderers can give one out.
package linear

import "github.com/go-gl/mathgl/mgl32"

// An Image has red, green and blue for each pixel, row by row from the top. 1 is white.
type Image struct {
	Width, Height int
	Pix           []mgl32.Vec3
}

// New returns a black image.
func New(width, height int) *Image { return &Image{width, height, make([]mgl32.Vec3, width*height)} }

// At returns a pixel, which must be in the image.
func (m *Image) At(x, y int) mgl32.Vec3 { return m.Row(y)[x] }

// Row returns a row, in the image's own memory.
func (m *Image) Row(y int) []mgl32.Vec3 { return m.Pix[y*m.Width:][:m.Width] }
