//go:build cgo

package viewer

import (
	"fmt"
	"image"
	"time"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

const maxRows = 8

func activityColor(a render.Activity) ui.Color {
	return [...]ui.Color{
		render.Advancing: 0x5b9cf5ff,
		render.Planning:  0xf2cc55ff,
		render.Culling:   0x4ccf68ff,
		render.Posing:    0xb98af2ff,
		render.Drawing:   0xf0524aff,
		render.Seeing:    0x4fd6d0ff,
		render.Bouncing:  0xf08fc0ff,
	}[a]
}

// A timeline shows what each goroutine did, from the start of the frame until the last map was drawn.
type timeline struct {
	span time.Duration
	rows int
}

// fit chooses the scale. A software driver draws inside its calls, which then dwarf the culling, so the scale
// follows the workers and what is past it is cut off.
func (t *timeline) fit(s *render.Stats) {
	var culled time.Duration
	for _, span := range s.Timeline {
		t.rows = min(max(t.rows, span.Goroutine+1, 2), maxRows)
		if span.Activity != render.Drawing {
			culled = max(culled, span.End)
		}
	}
	wanted := min(s.Advance+s.Plan+s.Shadows+s.Main, 2*culled) * 11 / 10
	t.span += (wanted - t.span) / 8
	if t.span < wanted/2 || t.span > 4*wanted {
		t.span = wanted
	}
}

// draw draws it in the bottom of some room, if there is plenty, and returns what is left above.
func (t *timeline) draw(u *ui.UI, room image.Rectangle, s *render.Stats) image.Rectangle {
	box, step := room, u.Px(15)
	box.Min.Y = box.Max.Y - t.rows*step - u.Px(30)
	if box.Min.Y-room.Min.Y < u.Px(340) || t.span == 0 {
		return room
	}
	u.Box(box, ui.Backdrop)
	row := image.Rect(box.Min.X+u.Px(80), box.Min.Y+u.Px(3), box.Max.X-u.Px(10), box.Min.Y+u.Px(23))
	u.Text(row, fmt.Sprintf("%.2f ms", milliseconds(t.span)), ui.Right, ui.Faint)
	legend := row
	for _, a := range []render.Activity{
		render.Advancing, render.Seeing, render.Planning, render.Culling, render.Posing, render.Bouncing,
		render.Drawing,
	} {
		u.Disc(image.Pt(legend.Min.X+u.Px(4), (row.Min.Y+row.Max.Y)/2), u.Px(4), activityColor(a))
		legend.Min.X += u.Px(12)
		u.Text(legend, a.String(), ui.Left, ui.Faint)
		legend.Min.X += u.Width(a.String()) + u.Px(12)
	}
	for _, span := range s.Timeline { // these come late, and are often past the end of the scale
		if text := fmt.Sprintf("%s %.2f ms", span.Pass, milliseconds(span.End-span.Start)); span.Pass != "" {
			u.Text(legend, text, ui.Left, ui.White)
			legend.Min.X += u.Width(text) + u.Px(12)
		}
	}
	bar := func(goroutine int, from, to time.Duration) image.Rectangle {
		x := func(at time.Duration) int {
			return row.Min.X + int(int64(row.Dx())*int64(min(at, t.span))/int64(t.span))
		}
		top := row.Max.Y + goroutine*step
		return image.Rect(x(from), top+u.Px(2), max(x(to)-1, x(from)+1), top+step-u.Px(1))
	}
	for goroutine := range t.rows {
		name, track := fmt.Sprint("worker ", goroutine), bar(goroutine, 0, t.span)
		if goroutine == 0 {
			name = "GL thread"
		}
		u.Rect(track, ui.Track)
		u.Text(image.Rect(box.Min.X+u.Px(10), track.Min.Y, row.Min.X, track.Max.Y), name, ui.Left, ui.Ink)
	}
	for _, span := range s.Timeline {
		if span.Goroutine < t.rows && span.Start < t.span {
			ink := activityColor(span.Activity)
			if span.Pass != "" {
				ink = ui.White
			}
			u.Rect(bar(span.Goroutine, span.Start, span.End), ink)
		}
	}
	room.Max.Y = box.Min.Y - u.Px(4)
	return room
}
