//go:build cgo

package viewer

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// An inspector is the box on the right, with the properties of what is chosen.
type inspector struct {
	*viewer
	column ui.Column
}

// draw draws it in the top right of some room, and returns what is left of that.
func (n *inspector) draw(u *ui.UI, room image.Rectangle) image.Rectangle {
	c, own, e := &n.column, room, n.editor
	own.Min.X, c.Keyless = own.Max.X-u.Px(panelWidth), true
	room.Max.X = c.Begin(u, "inspector", own).Min.X - u.Px(6)
	u.Text(c.Row(22), e.Name(e.Chosen), ui.Left, ui.Accent)
	if e.Chosen.Kind == editor.Light {
		n.drawLight(c)
	} else if whole := e.Whole(); whole != "" {
		u.Text(c.Row(18), "these are for all of "+whole+":", ui.Left, ui.Faint)
	}
	for _, p := range e.Properties(n.cameras.reach(e.Bounds())) {
		n.drawProperty(c, p)
	}
	text := describeCasting(e, n.picture.stats.Maps)
	if !e.CanEdit() && !n.draft {
		text += "\n" + editor.ErrNoFile.Error()
	}
	for _, line := range u.Wrap(text, c.Row(2).Dx(), 12) {
		u.Text(c.Row(17), line, ui.Left, ui.Faint)
	}
	if e.Chosen.Kind == editor.Camera && e.CanEdit() {
		c.Buttons([]string{"Delete"}, func(int) { n.editing.remove() })
	}
	c.End()
	n.repaint = n.repaint || c.Stale
	return room
}

func (n *inspector) drawLight(c *ui.Column) {
	e, costs := &n.editing, n.picture.costs
	if number := n.editor.Chosen.Number; number < len(costs) {
		cost := costs[number]
		c.Pair(fmt.Sprintf("maps: %d, triangles: %d", cost.maps, cost.triangles), fmt.Sprintf("%.2f ms",
			milliseconds(cost.time)))
	} else {
		c.Pair("measuring…", "")
	}
	if n.editor.CanEdit() {
		c.Buttons([]string{"Aim", "Duplicate", "Delete"}, func(i int) {
			[]func(){func() { e.armed = tool{"click a surface to aim at it", e.aim} }, e.duplicate, e.remove}[i]()
		})
	}
	c.Toggle("", "solo", n.editor.Solo(), func() {
		n.editor.SetSolo(!n.editor.Solo())
		e.did(nil)
	})
}

// change edits a property by its name, from the value that it has now. A control outlives the frame that drew it, and
// another edit may come between.
func (n *inspector) change(name string, to func(now editor.Value) editor.Value) {
	n.editing.holdingView(func() error {
		for _, p := range n.editor.Properties(n.cameras.reach(n.editor.Bounds())) {
			if p.Name == name {
				return p.Set(to(p.Value))
			}
		}
		return nil
	})
}

func (n *inspector) set(name string, v editor.Value) {
	n.change(name, func(editor.Value) editor.Value { return v })
}

func (n *inspector) drawProperty(c *ui.Column, p editor.Property) {
	switch p.Form {
	case editor.Switch:
		c.Toggle("", p.Name, p.On, func() { n.set(p.Name, editor.Value{On: !p.On}) })
	case editor.Pick:
		c.Tabs(p.Name, p.Options, slices.Index(p.Options, p.Text), func(i int) {
			n.set(p.Name, editor.Value{Text: p.Options[i]})
		})
	case editor.Text:
		c.TextField(p.Name, p.Text, "none", false, func(text string) { n.set(p.Name, editor.Value{Text: text}) })
	case editor.Color:
		n.drawColor(c, p)
	case editor.Numbers:
		var texts []string
		for _, x := range p.Numbers {
			texts = append(texts, shortNumber(x))
		}
		with := func(i int, x float64) {
			n.change(p.Name, func(v editor.Value) editor.Value {
				if v.Numbers = slices.Clone(v.Numbers); i < len(v.Numbers) {
					v.Numbers[i] = x
				}
				return v
			})
		}
		c.NumberFields(p.Name, p.Name, texts, func(i int, pixels float64) {
			n.editor.Begin()
			with(i, p.Scrubbed(i, pixels))
		}, func(i int, text string) {
			if x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64); err == nil {
				with(i, x)
			} else {
				n.editing.did(fmt.Errorf("%q is not a number", text))
			}
		})
	}
}

func shortNumber(x float64) string {
	if math.Abs(x) >= 1e3 && math.Abs(x) < 1e7 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	if math.Abs(x) >= 0.01 && math.Abs(x) < 1 { // as many places as fit
		x = math.Round(1000*x) / 1000
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// drawColor shows a colour's hue and saturation in sRGB, and its level as linear light, which may be above 1.
func (n *inspector) drawColor(c *ui.Column, p editor.Property) {
	hsv := editor.SplitColor(p.Numbers)
	full := editor.Hex(editor.JoinColor([3]float64{hsv[0], hsv[1], max(hsv[2], 0) / max(hsv[2], 1)}))
	rgb, _ := strconv.ParseUint(full[1:], 16, 32) // it was just written
	c.Swatch(p.Name, full, ui.Color(rgb<<8|0xff), func(text string) {
		digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
		if rgb, err := strconv.ParseUint(digits, 16, 24); err == nil && len(digits) == len("rrggbb") {
			linear := spatial.Wide(pbr.HexColor(uint32(rgb))).Array()
			n.set(p.Name, editor.Value{Numbers: linear[:]})
		} else {
			n.editing.did(fmt.Errorf("%q is not a colour such as #ffc890", text))
		}
	})
	with := func(i int, x float64) {
		n.change(p.Name, func(v editor.Value) editor.Value {
			changed := editor.SplitColor(v.Numbers)
			if n.editor.Dragging() {
				changed = hsv // or else a drag through grey would lose the hue
			}
			if i == 0 && changed[1] == 0 {
				changed[1] = 0.3 // or else a hue would not show
			}
			changed[i] = x
			return editor.Value{Numbers: editor.JoinColor(changed)}
		})
	}
	units := [3]float64{360, 100, 1}
	c.NumberFields(p.Name+" HSV", "   HSV", []string{
		fmt.Sprintf("%.0f°", 360*hsv[0]), fmt.Sprintf("%.0f%%", 100*hsv[1]), fmt.Sprintf("%.3g", hsv[2]),
	}, func(i int, pixels float64) {
		n.editor.Begin()
		with(i, [3]float64{hsv[0] + pixels/360, hsv[1] + pixels/200, max(hsv[2], 1e-3) * math.Exp2(pixels/50)}[i])
	}, func(i int, text string) {
		if x, err := strconv.ParseFloat(strings.Trim(text, " °%"), 64); err == nil && !math.IsInf(x, 0) {
			with(i, x/units[i])
		}
	})
}
