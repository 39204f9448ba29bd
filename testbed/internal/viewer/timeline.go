//go:build cgo

package viewer

import (
	"fmt"
	"image/color"
	"time"

	"github.com/shadowpass/shadowpass/render"
)

func activityColor(a render.Activity) color.NRGBA {
	return rgba([...]uint32{
		render.Advancing: 0x5b9cf5ff,
		render.Planning:  0xf2cc55ff,
		render.Culling:   0x4ccf68ff,
		render.Posing:    0xb98af2ff,
		render.Drawing:   0xf0524aff,
		render.Seeing:    0x4fd6d0ff,
	}[a])
}

// drawTimeline shows what each goroutine did, from the start of the frame until the last map
// was drawn. A software driver draws inside its calls, which then dwarf the culling, so the
// scale follows the workers and what is past it is cut off.
func (o *overlay) drawTimeline(s *render.Stats, highest float32) {
	const labels = 12
	var culled time.Duration
	for _, span := range s.Timeline {
		o.rows = min(max(o.rows, span.Goroutine+1, 2), maxRows)
		if span.Activity != render.Drawing {
			culled = max(culled, span.End)
		}
	}
	wanted := min(s.Advance+s.Plan+s.Shadows+s.Main, 2*culled) * 11 / 10
	o.span += (wanted - o.span) / 8
	if o.span < wanted/2 || o.span > 4*wanted {
		o.span = wanted
	}
	c := &o.canvas
	columns, rows := c.cells()
	top, width := rows-float32(o.rows)-2.2, columns-labels-4
	if top < highest { // the window is too small
		return
	}
	c.rect(1, top, columns-2, float32(o.rows)+1.7, rgba(backdrop))
	x := float32(labels + 1)
	for _, a := range []render.Activity{
		render.Advancing, render.Seeing, render.Planning, render.Culling, render.Posing, render.Drawing,
	} {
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
			from := width * float32(span.Start) / float32(o.span)
			to := width * float32(min(span.End, o.span)) / float32(o.span)
			c.rect(labels+1+from, top+1.4+float32(span.Goroutine), to-from-0.1, 0.8, activityColor(span.Activity))
		}
	}
}
