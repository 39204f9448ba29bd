//go:build cgo

package viewer

import (
	"fmt"
	"image"
	"slices"

	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// An outliner is the list of what is in the scene, and the commands above it.
type outliner struct {
	*viewer
	column   ui.Column
	search   string
	byCost   bool
	revealed editor.Choice
}

func (o *outliner) setSearch(text string) { o.search = text }

func (o *outliner) startSearch() {
	o.overlay.panel.page, o.overlay.hidden = editPage, false
	o.overlay.ui.Focus("search", o.search, true, o.setSearch)
}

// drawCommands is the edit page of the panel.
func (o *outliner) drawCommands(c *ui.Column) {
	e := &o.editing
	if o.editor.CanEdit() {
		c.Buttons([]string{"Add lamp", "Store view"}, func(i int) {
			[]func(){func() { e.armed = tool{"click a surface to put a lamp by it", e.addLamp} }, e.storeCamera}[i]()
		})
		c.Buttons([]string{"Undo", "Redo", "Save"}, func(i int) {
			[]func(){e.undo, e.redo, func() { e.save(false, nil) }}[i]()
		})
	}
	c.Keyless = true
	c.TextField("search", o.search, "by name", true, o.setSearch)
	c.Choice("", "sort by", []string{"order", "cost"}, bit(o.byCost), func(i int) { o.byCost = i == 1 })
	c.Keyless = false
}

func (o *outliner) draw(u *ui.UI, room image.Rectangle) {
	c, costs := &o.column, o.picture.costs
	times := make([]float64, len(costs))
	for i := range costs {
		times[i] = milliseconds(costs[i].time)
	}
	few, objects := o.editor.Rows(o.search, o.byCost, times)
	c.Begin(u, "list", room)
	c.List(len(few)+len(objects), func(i int) ui.Item {
		var row editor.Row
		if i < len(few) {
			row = few[i]
		} else {
			row = objects[i-len(few)]
		}
		item := ui.Item{Text: o.editor.Name(row.Choice), Chosen: row.Choice == o.editor.Chosen}
		item.Press = func() {
			o.editing.choose(row.Choice)
			o.revealed = row.Choice
		}
		if row.Kind == editor.Light && row.Cost > 0 {
			item.Detail = fmt.Sprintf("%.2f ms", row.Cost)
		} else if row.Kind == editor.Object && o.byCost {
			item.Detail = fmt.Sprintf("%.0f tris", row.Cost)
		}
		return item
	})
	c.End()
	if chosen := o.editor.Chosen; chosen != o.revealed && !c.Stale {
		o.revealed = chosen
		is := func(r editor.Row) bool { return r.Choice == chosen }
		if i := slices.IndexFunc(few, is); i >= 0 {
			c.Reveal(i)
		} else if i := slices.IndexFunc(objects, is); i >= 0 {
			c.Reveal(len(few) + i)
		}
	}
	o.repaint = o.repaint || c.Stale
}
