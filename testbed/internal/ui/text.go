package ui

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/shadowpass/shadowpass/internal/words"
)

// An Align is where text sits across its rectangle.
type Align int

// The alignments, in halves of the spare room.
const (
	Left Align = iota
	Middle
	Right
)

// LineHeight returns the distance between lines of text.
func (p *Painter) LineHeight() int { return p.Px(17) }

// Width returns that of a line of text.
func (p *Painter) Width(text string) (width int) {
	for _, r := range text {
		width += p.Sheet.glyph(r).advance
	}
	return width
}

// fitting returns how many bytes of a line fit in a width.
func (p *Painter) fitting(text string, width int) int {
	for i, r := range text {
		if width -= p.Sheet.glyph(r).advance; width < 0 {
			return i
		}
	}
	return len(text)
}

// Text draws one line, half way down a rectangle. What does not fit is cut short.
func (p *Painter) Text(r image.Rectangle, text string, align Align, c Color) {
	if r.Intersect(p.clip).Empty() {
		return
	}
	text = words.Line(text)
	if p.fitting(text, r.Dx()) < len(text) {
		text = text[:p.fitting(text, r.Dx()-p.Width("…"))] + "…"
	}
	const capitals = 0.72 // their height, as a share of the font's size
	pen := image.Pt(r.Min.X+(r.Dx()-p.Width(text))*int(align)/2,
		r.Min.Y+(r.Dy()+int(capitals*float32(p.Sheet.size))+1)/2)
	for _, letter := range text {
		g := p.Sheet.glyph(letter)
		p.stamp(pen.Add(g.offset), g.place, c)
		pen.X += g.advance
	}
}

// Wrap breaks text into no more than so many lines of a width, after a space where it can.
func (p *Painter) Wrap(text string, width, most int) (lines []string) {
	for rest := range strings.SplitSeq(strings.ReplaceAll(words.Printable(text), "\t", "  "), "\n") {
		for rest != "" && len(lines) < most {
			_, first := utf8.DecodeRuneInString(rest)
			n := max(p.fitting(rest, width), first)
			if space := strings.LastIndexByte(rest[:n], ' '); n < len(rest) && space > n/2 {
				n = space + 1
			}
			lines, rest = append(lines, rest[:n]), rest[n:]
		}
	}
	return lines
}

// Note draws wrapped text in a box, in the top of some room. It returns the room that is left below.
func (p *Painter) Note(room image.Rectangle, text string, align Align, fill Color) image.Rectangle {
	pad := image.Pt(p.Px(8), p.Px(4))
	lines, widest := p.Wrap(text, room.Dx()-2*pad.X, (room.Dy()-2*pad.Y)/p.LineHeight()), 0
	if len(lines) == 0 {
		return room
	}
	for _, line := range lines {
		widest = max(widest, p.Width(line))
	}
	box := image.Rectangle{Max: image.Pt(widest, len(lines)*p.LineHeight()).Add(pad.Mul(2))}
	box = box.Add(room.Min).Add(image.Pt((room.Dx()-box.Dx())*int(align)/2, 0))
	p.Box(box, fill)
	for i, line := range lines {
		p.Text(image.Rect(0, i*p.LineHeight(), widest, (i+1)*p.LineHeight()).Add(box.Min).Add(pad), line, Left, Ink)
	}
	room.Min.Y = box.Max.Y + p.Px(4)
	return room
}
