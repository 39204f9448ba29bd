package render

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render/internal/outline"
)

// Lines are drawn over a picture, a pixel wide, to debug with; see [Frame.Lines]. The zero value is empty. They are in
// world space, and neither cast nor receive light.
type Lines struct {
	// OnTop has the lines that are added from now on show through surfaces.
	OnTop bool
	ends  [2]outline.Lines
}

// Add adds a line, in an sRGB colour.
func (l *Lines) Add(from, to mgl32.Vec3, c color.NRGBA) {
	l.list().Add(from, to, [4]uint8{c.R, c.G, c.B, c.A})
}

// AddBox adds the edges of a box, after a transform.
func (l *Lines) AddBox(box geom.Box, transform geom.Affine, c color.NRGBA) {
	if !box.Empty() {
		l.list().Box(func(i int) mgl32.Vec3 { return transform.Point(box.Corner(i)) }, [4]uint8{c.R, c.G, c.B, c.A})
	}
}

// Reset takes them all away, and keeps their memory.
func (l *Lines) Reset() { l.ends[0], l.ends[1] = l.ends[0][:0], l.ends[1][:0] }

func (l *Lines) list() *outline.Lines {
	if l.OnTop {
		return &l.ends[1]
	}
	return &l.ends[0]
}
