package ui

import "image"

// A Column is a box of rows that scrolls if they do not fit. It must last from frame to frame.
type Column struct {
	u       *UI
	name    string
	box     image.Rectangle
	y       int // of the next row
	scroll  int
	content int // its height
	// Stale says that the content's height has changed, so that the box was drawn at the wrong one.
	Stale bool
	// Keyless leaves no room for keys before the names.
	Keyless bool
}

// Begin starts the rows, in the top of some room. It returns the part that they take.
func (c *Column) Begin(u *UI, name string, room image.Rectangle) image.Rectangle {
	room.Max.Y = min(room.Max.Y, room.Min.Y+c.content)
	c.u, c.name, c.box = u, name, room
	c.scrollTo(c.scroll)
	u.Box(room, Backdrop)
	u.Add(Control{Name: name, Rect: room, Wheel: func(up float64) { c.scrollTo(c.scroll - int(up*float64(u.Px(48)))) }})
	u.clip, c.y = room, room.Min.Y+u.Px(6)-c.scroll
	return room
}

func (c *Column) scrollTo(y int) { c.scroll = max(min(y, c.content-c.box.Dy()), 0) }

// End draws the scroll bar, if one is needed.
func (c *Column) End() {
	u, content := c.u, c.y+c.scroll-c.box.Min.Y+c.u.Px(6)
	c.Stale, c.content = content != c.content, content
	if height := c.box.Dy(); content > height && height > 0 {
		bar, length := c.box, min(max(height*height/content, u.Px(20)), height-1)
		bar.Min.X = bar.Max.X - u.Px(9)
		drag := func(at image.Point) {
			c.scrollTo((at.Y - bar.Min.Y - length/2) * (content - height) / (height - length))
		}
		ink := pick(u.Add(Control{Name: c.name + " scroll", Rect: bar, Drag: drag}), Faint, Lit)
		top := bar.Min.Y + c.scroll*(height-length)/(content-height)
		u.Box(image.Rect(bar.Min.X+u.Px(3), top, bar.Max.X-u.Px(2), top+length), ink)
	}
	u.clip = u.Bounds
}

func pick(first bool, a, b Color) Color {
	if first {
		return a
	}
	return b
}

// Row returns the next row, of some height on an ordinary display.
func (c *Column) Row(height float32) image.Rectangle {
	top := c.y
	c.y += c.u.Px(height)
	return image.Rect(c.box.Min.X+c.u.Px(10), top, c.box.Max.X-c.u.Px(10), c.y)
}

// labelled starts a row with a key and a name, and returns the whole row and the rest of it.
func (c *Column) labelled(key, name string) (row, rest image.Rectangle) {
	row = c.Row(24)
	label := row
	c.u.Text(label, key, Left, Accent)
	if label.Max.X = row.Min.X + c.u.Px(88); c.Keyless {
		label.Max.X -= c.u.Px(20)
	} else {
		label.Min.X += c.u.Px(17)
	}
	c.u.Text(label, name, Left, Faint)
	return row, image.Rect(label.Max.X, row.Min.Y+c.u.Px(2), row.Max.X, row.Max.Y-c.u.Px(2))
}

// Pair shows a name and a value.
func (c *Column) Pair(name, value string) {
	row := c.Row(18)
	c.u.Text(row, name, Left, Faint)
	c.u.Text(row, value, Right, Ink)
}

// Tabs shows a few values side by side.
func (c *Column) Tabs(name string, values []string, current int, set func(int)) {
	row := c.Row(28)
	c.segments(image.Rect(row.Min.X, row.Min.Y+c.u.Px(2), row.Max.X, row.Max.Y-c.u.Px(4)), name, values, current, set)
}

func (c *Column) segments(r image.Rectangle, name string, values []string, current int, set func(int)) {
	c.u.Box(r, Track)
	spare, left := r.Dx()-c.widthOf(values), r.Min.X
	for i, value := range values {
		part := image.Rect(left, r.Min.Y, r.Min.X+c.widthOf(values[:i+1])+spare*(i+1)/len(values), r.Max.Y)
		lit := c.u.Add(Control{Name: name + ": " + value, Rect: part, Press: func(image.Point) { set(i) }})
		left = part.Max.X
		if lit || i == current {
			c.u.Box(part, pick(i == current, Chosen, Track))
		}
		c.u.Text(part, value, Middle, pick(i == current, Ink, Faint))
	}
}

func (c *Column) widthOf(values []string) (width int) {
	for _, value := range values {
		width += c.u.Width(value)
	}
	return width
}

// Choice shows values side by side if they are few and fit. Otherwise it shows the current one, which opens a list.
func (c *Column) Choice(key, name string, values []string, current int, set func(int)) {
	u := c.u
	_, rest := c.labelled(key, name)
	if n := len(values); n > 1 && n <= 3 && c.widthOf(values)+n*u.Px(9) <= rest.Dx() {
		c.segments(rest, name, values, current, set)
		return
	}
	open := u.open == name
	toggle := func(image.Point) {
		if u.open == name {
			u.open = ""
		} else {
			u.open = name
		}
	}
	u.Box(rest, pick(u.Add(Control{Name: name, Rect: rest, Press: toggle}), Lit, Track))
	way := image.Pt(0, 1)
	if open {
		way.Y = -1
	}
	u.Arrow(image.Pt(rest.Max.X-u.Px(11), (rest.Min.Y+rest.Max.Y)/2), way, Faint)
	if current >= 0 && current < len(values) {
		u.Text(image.Rect(rest.Min.X+u.Px(7), rest.Min.Y, rest.Max.X-u.Px(19), rest.Max.Y), values[current], Left, Ink)
	}
	for i, value := range values {
		if !open {
			break
		}
		row := c.Row(20)
		row.Min.X += u.Px(17)
		if !row.Overlaps(u.clip) {
			continue
		}
		lit := u.Add(Control{Name: name + ": " + value, Rect: row, Press: func(image.Point) { set(i); u.open = "" }})
		if lit || i == current {
			u.Box(row, pick(i == current, Chosen, Track))
		}
		row.Min.X += u.Px(7)
		u.Text(row, value, Left, Ink)
	}
}

// Toggle shows a switch.
func (c *Column) Toggle(key, name string, on bool, flip func()) {
	u := c.u
	row, rest := c.labelled(key, name)
	lit := u.Add(Control{Name: name, Rect: row, Press: func(image.Point) { flip() }})
	radius := u.Px(7)
	middle := image.Pt(rest.Max.X-2*radius, (rest.Min.Y+rest.Max.Y)/2)
	reach := image.Pt(2*radius, radius)
	u.rounded(image.Rectangle{middle.Sub(reach), middle.Add(reach)}, radius, pick(on, Chosen, pick(lit, Lit, Track)))
	middle.X -= radius
	if on {
		middle.X += 2 * radius
	}
	u.Disc(middle, radius-u.Px(1), pick(on, Accent, Faint))
}

// Slider shows a value that is some share of the way from its least to its most.
func (c *Column) Slider(name, value string, share float64, set func(share float64)) {
	_, rest := c.labelled("", name)
	c.u.Text(rest, value, Right, Ink)
	rest.Max.X -= c.u.Px(52)
	c.u.Bar(Control{Name: name, Rect: rest}, share, set)
}

// Bar draws a slider's track and knob, and gives the control its Drag.
func (u *UI) Bar(control Control, share float64, set func(share float64)) {
	r, radius := control.Rect, u.Px(6)
	middle := (r.Min.Y + r.Max.Y) / 2
	track := image.Rect(r.Min.X+radius, middle-u.Px(2), r.Max.X-radius, middle+u.Px(2))
	control.Drag = func(at image.Point) { set(Share(track, at)) }
	lit, filled := u.Add(control), track
	filled.Max.X = track.Min.X + int(min(max(share, 0), 1)*float64(track.Dx()))
	u.Box(track, Lit)
	u.Box(filled, Accent)
	u.Disc(image.Pt(filled.Max.X, middle), radius, pick(lit, White, Accent))
}

// Buttons shows a row of buttons. press is told which.
func (c *Column) Buttons(labels []string, press func(int)) {
	row, gap := c.Row(26).Inset(c.u.Px(2)), c.u.Px(4)
	row.Min.X, row.Max.X = row.Min.X-c.u.Px(2), row.Max.X+c.u.Px(2)
	for i, label := range labels {
		edge := func(i int) int { return row.Min.X + (row.Dx()+gap)*i/len(labels) }
		part := image.Rect(edge(i), row.Min.Y, edge(i+1)-gap, row.Max.Y)
		c.u.Box(part, pick(c.u.Add(Control{Name: label, Rect: part, Press: func(image.Point) { press(i) }}), Lit,
			Track))
		c.u.Text(part, label, Middle, Ink)
	}
}
