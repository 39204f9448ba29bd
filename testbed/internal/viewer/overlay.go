//go:build cgo

package viewer

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
)

const (
	panelWidth  = 31 // cells
	graphFrames = 90
	messageTime = 6 * time.Second
	maxMessages = 5
	maxRows     = 8 // of the timeline
)

// A problem is a kind of error that stays on show until it is mended.
type problem uint8

const (
	sceneProblem problem = iota
	shaderProblem
	drawProblem
)

func rgba(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 24), uint8(hex >> 16), uint8(hex >> 8), uint8(hex)}
}

const (
	backdrop, ink, faint, accent = 0x12131acc, 0xf0f0f0ff, 0xa4a9b8ff, 0xffcf70ff
	track, alarm                 = 0xffffff18, 0x5c1216ee
)

func activityColor(a cull.Activity) color.NRGBA {
	return rgba([...]uint32{cull.Advancing: 0x5b9cf5ff, cull.Planning: 0xf2cc55ff, cull.Culling: 0x4ccf68ff, cull.Posing: 0xb98af2ff, cull.Drawing: 0xf0524aff}[a])
}

type overlay struct {
	canvas       canvas
	hidden, help bool
	frames       []time.Duration
	messages     []message
	problems     [drawProblem + 1]string
	span         time.Duration // of the timeline
	rows         int
}

type message struct {
	text  string
	until time.Time
}

func (o *overlay) record(frame time.Duration) {
	o.frames = append(o.frames[max(len(o.frames)+1-graphFrames, 0):], frame)
}

func (o *overlay) post(text string) {
	o.messages = append(o.messages[max(len(o.messages)+1-maxMessages, 0):], message{text, time.Now().Add(messageTime)})
}

func milliseconds(d time.Duration) float32 { return float32(d.Seconds() * 1000) }

func (o *overlay) draw(v *viewer, stats *render.Stats) {
	left := float32(1)
	if !o.hidden && v.stage != nil {
		left += panelWidth + 3
		o.drawPanel(v, stats)
		o.drawTimeline(stats)
	}
	top := o.drawNotice(left, 0.5, v.loader.status(), backdrop)
	for _, text := range o.problems {
		top = o.drawNotice(left, top, text, alarm)
	}
	o.messages = slices.DeleteFunc(o.messages, func(m message) bool { return time.Now().After(m.until) })
	if o.help && !o.hidden {
		var lines []string
		for _, b := range v.bindings {
			if b.state == nil {
				lines = append(lines, fmt.Sprintf("%-8s%s", b.label, b.name))
			}
		}
		top = o.drawNotice(left, top, strings.Join(lines, "\n"), backdrop)
	}
	for _, m := range o.messages {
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
			lines, widest, rest = append(lines, rest[:n]), max(widest, n), rest[n:]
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

func (o *overlay) drawPanel(v *viewer, s *render.Stats) {
	c, settings := &o.canvas, slices.IndexFunc(v.bindings, func(b binding) bool { return b.state == nil })
	clock := fmt.Sprintf("%.2f s", v.Frame.Time)
	if v.paused {
		clock += ", paused"
	}
	counters := [][2]string{
		{"time", clock},
		{"draw calls", fmt.Sprint(s.DrawCalls)},
		{"objects", fmt.Sprintf("%d, %d posed", s.ObjectsDrawn, s.CharactersPosed)},
		{"lights", fmt.Sprintf("%d, %d unshadowed", s.LightsVisible, s.LightsUnshadowed)},
		{"shadow maps", fmt.Sprintf("%d, %d redrawn", s.ShadowViews, s.ShadowViewsDrawn)},
		{"casters", fmt.Sprint(s.Casters)},
	}
	c.rect(1, 0.5, panelWidth+2, float32(len(counters)+settings)+6, rgba(backdrop))
	y := o.drawGraph(2, 0.9)
	for _, counter := range counters {
		c.text(2, y, rgba(faint), counter[0])
		c.text(15, y, rgba(ink), counter[1])
		y++
	}
	y += 0.4
	for _, b := range v.bindings[:settings] {
		c.text(2, y, rgba(accent), b.label)
		c.text(4, y, rgba(faint), b.name)
		c.text(15, y, rgba(ink), fmt.Sprintf("%.18s", b.state()))
		y++
	}
	c.text(c.text(2, y, rgba(accent), "H "), y, rgba(faint), "more keys")
}

// drawGraph shows the recent frame times, and returns the row below.
func (o *overlay) drawGraph(x, y float32) float32 {
	const height = 2.2
	if len(o.frames) == 0 {
		return y + height + 1.5
	}
	sorted := slices.Sorted(slices.Values(o.frames))
	median := max(milliseconds(sorted[len(sorted)/2]), 1e-3)
	o.canvas.text(x, y, rgba(ink), fmt.Sprintf("%.1f ms  %.1f fps", median, 1000/median))
	o.canvas.rect(x, y+1.2, panelWidth, height, rgba(track))
	for i, frame := range o.frames {
		bar := height * min(milliseconds(frame)/median/2, 1)
		o.canvas.rect(x+panelWidth*float32(i)/graphFrames, y+1.2+height-bar, float32(panelWidth)/graphFrames, bar, rgba(0x7fb4e0ff))
	}
	return y + height + 1.5
}

// drawTimeline shows what each goroutine did, from the start of the frame until the last map
// was drawn. A software driver draws inside its calls, which then dwarf the culling, so the
// scale follows the workers and what is past it is cut off.
func (o *overlay) drawTimeline(s *render.Stats) {
	const labels = 12
	var culled time.Duration
	for _, span := range s.Timeline {
		if o.rows = min(max(o.rows, span.Goroutine+1, 2), maxRows); span.Activity != cull.Drawing {
			culled = max(culled, span.End)
		}
	}
	wanted := min(s.Advance+s.Plan+s.Shadows+s.Main, 2*culled) * 11 / 10
	if o.span += (wanted - o.span) / 8; o.span < wanted/2 || o.span > 4*wanted {
		o.span = wanted
	}
	c := &o.canvas
	columns, rows := c.cells()
	top, width := rows-float32(o.rows)-2.2, columns-labels-4
	c.rect(1, top, columns-2, float32(o.rows)+1.7, rgba(backdrop))
	x := float32(labels + 1)
	for a := range cull.Drawing + 1 {
		c.rect(x, top+0.5, 1, 0.5, activityColor(a))
		x = c.text(x+1.5, top+0.2, rgba(faint), a.String()) + 2
	}
	c.text(labels+1+width-9, top+0.2, rgba(faint), fmt.Sprintf("%6.2f ms", milliseconds(o.span)))
	for row := range o.rows {
		name := fmt.Sprint("worker ", row)
		if row == 0 {
			name = "GL thread"
		}
		c.text(2, top+1.3+float32(row), rgba(ink), name)
		c.rect(labels+1, top+1.4+float32(row), width, 0.8, rgba(track))
	}
	for _, span := range s.Timeline {
		if span.Goroutine < o.rows && span.Start < o.span {
			from, to := width*float32(span.Start)/float32(o.span), width*float32(min(span.End, o.span))/float32(o.span)
			c.rect(labels+1+from, top+1.4+float32(span.Goroutine), to-from-0.1, 0.8, activityColor(span.Activity))
		}
	}
}
