//go:build cgo

package viewer

import (
	"image"

	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// An overlay is all that is drawn over the picture. Each part takes its room from what the last one left.
type overlay struct {
	*viewer
	ui           ui.UI
	hidden, help bool
	panel        panel
	timeline     timeline
	helpColumn   ui.Column
}

func (o *overlay) toggleHelp() { o.help, o.hidden = !o.help, false }

func (o *overlay) draw() {
	u := &o.ui
	room := u.Bounds.Inset(u.Px(6))
	if o.stage != nil {
		o.split.drawLine(u, &o.picture)
	}
	if o.stage != nil && !o.hidden {
		room = o.drawControls(room)
	}
	room = u.Note(room, o.reloader.loader.status(), ui.Left, ui.Backdrop)
	room = u.Note(room, o.picture.status(), ui.Left, ui.Backdrop)
	for _, text := range o.notices.problems {
		room = u.Note(room, text, ui.Left, ui.Alarm)
	}
	if o.help && !o.hidden {
		room = o.drawHelp(room)
	}
	for _, m := range o.notices.messages {
		room = u.Note(room, m.text, ui.Left, ui.Backdrop)
	}
}

func (o *overlay) drawControls(room image.Rectangle) image.Rectangle {
	u, s, view := &o.ui, o.stage.Scene, o.lens()
	o.selection.drawOutline(u, s, view)
	lights{o.state}.drawLamps(u, view)
	room = o.player.drawBar(u, room)
	room = o.timeline.draw(u, room, &o.picture.stats)
	room = o.panel.draw(u, room)
	room = lights{o.state}.drawSun(u, view, room)
	return u.Note(room, o.selection.describe(o.stage, o.picture.stats.Maps), ui.Left, ui.Backdrop)
}

func (o *overlay) drawHelp(room image.Rectangle) image.Rectangle {
	u, c, own := &o.ui, &o.helpColumn, room
	own.Max.X = min(own.Max.X, own.Min.X+u.Px(400))
	room.Min.Y = c.Begin(u, "help", own).Max.Y + u.Px(4)
	for _, a := range o.input.actions {
		row := c.Row(0)
		for i, line := range u.Wrap(a.help, row.Dx()-u.Px(70), 4) {
			row = c.Row(18)
			if i == 0 {
				u.Text(row, a.label, ui.Left, ui.Accent)
			}
			row.Min.X += u.Px(70)
			u.Text(row, line, ui.Left, ui.Ink)
		}
	}
	c.End()
	o.repaint = o.repaint || c.Stale
	return room
}
