package ui

import (
	"fmt"
	"image"
	"math"
	"unicode/utf8"

	"github.com/shadowpass/shadowpass/internal/words"
)

// typing is the text of the field that has the keyboard.
type typing struct {
	name, text string
	whole      bool // all of it is selected, so the next letter replaces it
	live       bool // set is told of every change, and not only the last
	set        func(string)
}

// Typing reports whether a field has the keyboard.
func (u *UI) Typing() bool { return u.typing != nil }

// Focus gives the keyboard to a field, with its text selected.
func (u *UI) Focus(name, text string, live bool, set func(string)) {
	u.typing = &typing{name, text, true, live, set}
}

// Type adds to the field's text.
func (u *UI) Type(text string) { u.retype(func(old string) string { return old + text }) }

// Erase takes away its last letter.
func (u *UI) Erase() {
	u.retype(func(old string) string {
		_, size := utf8.DecodeLastRuneInString(old)
		return old[:len(old)-size]
	})
}

func (u *UI) retype(change func(string) string) {
	t := u.typing
	if t == nil {
		return
	} else if t.whole {
		t.text, t.whole = "", false
	}
	if t.text = change(t.text); t.live {
		t.set(t.text)
	}
}

// Commit takes the keyboard from the field, and keeps what was typed.
func (u *UI) Commit() {
	t := u.typing
	if u.typing = nil; t != nil && !t.whole {
		t.set(t.text)
	}
}

// Cancel takes it and keeps nothing.
func (u *UI) Cancel() { u.typing = nil }

// field draws a control as a box of text, which is what has been typed while it has the keyboard.
func (u *UI) field(c Control, text, hint string, align Align) {
	lit, inner, ink := u.Add(c), c.Rect, Ink
	inner.Min.X, inner.Max.X = inner.Min.X+u.Px(4), inner.Max.X-u.Px(4)
	t := u.typing
	if t == nil || t.name != c.Name {
		if u.Box(c.Rect, pick(lit, Lit, Track)); text == "" {
			text, ink = hint, Faint
		}
		u.Text(inner, text, align, ink)
		return
	}
	u.Box(c.Rect, pick(t.whole, Chosen, Lit))
	text = words.Line(t.text)
	for u.Width(text) > inner.Dx() && text != "" { // the end is where one types
		_, size := utf8.DecodeRuneInString(text)
		text = text[size:]
	}
	u.Text(inner, text, Left, Ink)
	caret := inner.Min.X + u.Width(text)
	u.Rect(image.Rect(caret, inner.Min.Y+u.Px(3), caret+u.Px(1), inner.Max.Y-u.Px(3)), Accent)
}

// named starts a row with a name, and returns the rest of it.
func (c *Column) named(name string) image.Rectangle {
	row := c.Row(23)
	label := row
	label.Max.X = row.Min.X + c.u.Px(68)
	c.u.Text(label, name, Left, Faint)
	return image.Rect(label.Max.X, row.Min.Y+c.u.Px(2), row.Max.X, row.Max.Y-c.u.Px(2))
}

// TextField shows text that a click lets one type over. set is told at the end or, if it is live, of every letter.
func (c *Column) TextField(name, text, hint string, live bool, set func(string)) {
	press := func(image.Point) { c.u.Focus(name, text, live, set) }
	c.u.field(Control{Name: name, Rect: c.named(name), Press: press}, text, hint, Left)
}

// NumberFields shows some numbers side by side. A click lets one type over one. A drag calls scrub, with the pixels
// that it has gone to the right on an ordinary display, and with the functions as they were at its start.
func (c *Column) NumberFields(
	name, label string, texts []string, scrub func(i int, pixels float64), set func(int, string),
) {
	const slack = 3
	u, rest, gap := c.u, c.named(label), c.u.Px(3)
	for i, text := range texts {
		edge := func(i int) int { return rest.Min.X + (rest.Dx()+gap)*i/len(texts) }
		own, from, dragged := fmt.Sprint(name, " ", i), 0, false
		u.field(Control{
			Name: own, Rect: image.Rect(edge(i), rest.Min.Y, edge(i+1)-gap, rest.Max.Y),
			Press: func(at image.Point) { from = at.X },
			Drag: func(at image.Point) {
				pixels := float64(at.X-from) / float64(u.scale)
				if dragged = dragged || math.Abs(pixels) > slack; dragged {
					scrub(i, pixels)
				}
			},
			Release: func() {
				if !dragged {
					u.Focus(own, text, false, func(text string) { set(i, text) })
				}
			},
		}, text, "", Middle)
	}
}

// Swatch shows a colour, and its text as a field.
func (c *Column) Swatch(name, text string, color Color, set func(string)) {
	rest := c.named(name)
	c.u.Box(image.Rect(rest.Min.X, rest.Min.Y, rest.Min.X+c.u.Px(40), rest.Max.Y), color)
	rest.Min.X += c.u.Px(44)
	c.u.field(Control{Name: name, Rect: rest, Press: func(image.Point) { c.u.Focus(name, text, false, set) }}, text, "",
		Left)
}

// An Item is a line of a list.
type Item struct {
	Text, Detail string
	Chosen       bool
	Press        func()
}

const itemHeight = 19

// List shows any number of lines, and asks only for those that are in view.
func (c *Column) List(count int, item func(i int) Item) {
	u, height := c.u, c.u.Px(itemHeight)
	first, end := max((c.box.Min.Y-c.y)/height, 0), c.y+count*height
	c.y += first * height
	for i := first; i < count && c.y < c.box.Max.Y; i++ {
		row, it := c.Row(itemHeight), item(i)
		if u.Add(Control{Name: c.name + ": " + it.Text, Rect: row, Press: func(image.Point) { it.Press() }}) ||
			it.Chosen {
			u.Box(row, pick(it.Chosen, Chosen, Track))
		}
		row.Min.X, row.Max.X = row.Min.X+u.Px(4), row.Max.X-u.Px(4)
		u.Text(row, it.Detail, Right, Faint)
		row.Max.X -= u.Width(it.Detail) + u.Px(6)
		u.Text(row, it.Text, Left, Ink)
	}
	c.y = end
}

// Reveal scrolls a column that is all one list, if need be, so that a line shows from the next frame.
func (c *Column) Reveal(i int) {
	height := c.u.Px(itemHeight)
	if top := i * height; top < c.scroll || top+2*height > c.scroll+c.box.Dy() {
		c.scroll, c.Stale = max(top-c.box.Dy()/2, 0), true
	}
}
