//go:build cgo

package viewer

import (
	"image"

	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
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
	outliner     outliner
	inspector    inspector
}

func (o *overlay) toggleHelp() { o.help, o.hidden = !o.help, false }

// showsEditor reports whether the list and the inspector show.
func (o *overlay) showsEditor() bool { return o.panel.page == editPage && !o.hidden }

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
	room = u.Note(room, o.editing.armed.prompt, ui.Left, ui.Backdrop)
	if o.stage != nil && o.editor.Solo() {
		room = u.Note(room, "solo: only one light shines", ui.Left, ui.Backdrop)
	}
	for _, text := range o.notices.problems {
		room = u.Note(room, text, ui.Left, ui.Alarm)
	}
	if o.help && !o.hidden {
		room = o.drawHelp(room)
	}
	for _, m := range o.notices.messages {
		room = u.Note(room, m.text, ui.Left, ui.Backdrop)
	}
	o.drawQuestion(u)
}

func (o *overlay) drawControls(room image.Rectangle) image.Rectangle {
	u, view, handles := &o.ui, o.lens(), lights{o.viewer}
	handles.drawLamps(u, view)
	o.drawChoice(u, view, o.showsEditor())
	room = o.player.drawBar(u, room)
	if !o.showsEditor() {
		room = o.timeline.draw(u, room, &o.picture.stats)
		room = handles.drawSun(u, view, o.panel.draw(u, room))
		return u.Note(room, describeChoice(o.editor, o.picture.stats.Maps), ui.Left, ui.Backdrop)
	}
	room = o.inspector.draw(u, o.panel.draw(u, room))
	c, roomy := o.editor.Chosen, room.Dx() > u.Px(300)
	if roomy || c.Kind == editor.Light && o.stage.Scene.Lights()[c.Number].Kind == scene.Sun {
		room = handles.drawSun(u, view, room)
	}
	return room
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
