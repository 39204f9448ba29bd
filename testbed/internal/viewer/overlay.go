//go:build cgo

package viewer

import (
	"fmt"
	"image/color"
	"strings"
	"time"

	"github.com/shadowpass/shadowpass/internal/words"
)

const (
	panelWidth  = 31 // cells
	graphFrames = 90
	maxRows     = 8 // of the timeline
)

func rgba(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 24), uint8(hex >> 16), uint8(hex >> 8), uint8(hex)}
}

const (
	backdrop, ink, faint, accent = 0x12131acc, 0xf0f0f0ff, 0xa4a9b8ff, 0xffcf70ff
	track, alarm                 = 0xffffff18, 0x5c1216ee
)

// An overlay draws the panel, the timeline and the notices over the picture.
type overlay struct {
	canvas       canvas
	hidden, help bool
	frames       []time.Duration
	span         time.Duration // of the timeline
	rows         int
}

func (o *overlay) record(frame time.Duration) {
	o.frames = append(o.frames[max(len(o.frames)+1-graphFrames, 0):], frame)
}

func milliseconds(d time.Duration) float32 { return float32(d.Seconds() * 1000) }

func (o *overlay) draw(s *state, p *panel, loading string) {
	left := float32(1)
	if !o.hidden && s.stage != nil {
		left += panelWidth + 3
		o.drawTimeline(p.stats, o.drawPanel(p))
	}
	top := o.drawNotice(left, 0.5, loading, backdrop)
	for _, text := range s.notices.problems {
		top = o.drawNotice(left, top, text, alarm)
	}
	if o.help && !o.hidden {
		var lines []string
		for _, b := range p.bindings {
			if b.state == nil {
				lines = append(lines, fmt.Sprintf("%-8s%s", b.label, b.name))
			}
		}
		top = o.drawNotice(left, top, strings.Join(lines, "\n"), backdrop)
	}
	for _, m := range s.notices.current() {
		top = o.drawNotice(left, top, m.text, backdrop)
	}
}

// drawNotice draws wrapped text on a backdrop, and returns the row below it.
func (o *overlay) drawNotice(left, top float32, text string, fill uint32) float32 {
	if text == "" {
		return top
	}
	columns, rows := o.canvas.cells()
	var lines [][]rune
	widest := 0
	for line := range strings.Lines(words.Printable(text)) {
		for rest := []rune(strings.TrimSuffix(line, "\n")); len(rest) > 0; {
			n := fitting(rest, max(int(columns-left)-3, 10))
			lines = append(lines, rest[:n])
			widest = max(widest, n)
			rest = rest[n:]
		}
	}
	lines = lines[:min(len(lines), max(int(rows-top), 0))]
	o.canvas.rect(left, top, float32(widest+2), float32(len(lines))+0.5, rgba(fill))
	for i, line := range lines {
		o.canvas.text(left+1, top+0.25+float32(i), rgba(ink), string(line))
	}
	return top + float32(len(lines)) + 0.7
}

// fitting returns how much of a line to show in a width, ending after a space if it can.
func fitting(line []rune, width int) int {
	if len(line) <= width {
		return len(line)
	}
	for n := width; n > width/2; n-- {
		if line[n-1] == ' ' {
			return n
		}
	}
	return width
}
