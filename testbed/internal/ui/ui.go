// Package ui lays out the window's controls, and turns them into triangles. It makes no OpenGL call.
//
// The controls are described afresh in every frame, from the state that they show. Each leaves behind its rectangle
// and what to do when the mouse goes there. Events are matched with those as they arrive, so even at a few frames a
// second no click is lost.
package ui

import (
	"image"
	"math"
	"slices"
)

// A UI is the controls of one window. Positions are in pixels from its top left corner.
type UI struct {
	Painter
	controls []Control
	held     *Control // from the press until the release
	cursor   image.Point
	open     string  // the name of the choice whose list is showing
	typing   *typing // nil unless a field has the keyboard
}

// A Control is a part of the window that answers the mouse. Any of its functions may be nil.
type Control struct {
	Name    string
	Rect    image.Rectangle
	Press   func(at image.Point)
	Drag    func(at image.Point) // at the press too
	Release func()
	Wheel   func(up float64)
}

// Begin starts a frame, for a window of some size on a display of some density.
func (u *UI) Begin(size image.Point, density float32) error {
	// Everything shrinks in a small window. It grows in a vast one, whose display may not say how dense it is.
	const roomAcross, roomDown, vast, smallest, largest = 640, 440, 1300, 0.77, 4
	across, down := float32(size.X), float32(size.Y)
	scale := min(max(density, down/vast, 1), across/roomAcross, down/roomDown, largest)
	u.controls = u.controls[:0]
	return u.begin(size, max(scale, smallest))
}

// Add adds a control over those before it, and reports whether the mouse is on it or holds it.
func (u *UI) Add(c Control) (lit bool) {
	if c.Rect = c.Rect.Intersect(u.clip); !c.Rect.Empty() {
		u.controls = append(u.controls, c)
	}
	if u.held != nil {
		return u.held.Name == c.Name
	}
	return u.cursor.In(c.Rect)
}

// Controls returns those of the last frame.
func (u *UI) Controls() []Control { return u.controls }

// under returns the top control under the mouse, if there is one.
func (u *UI) under() (Control, bool) {
	for _, c := range slices.Backward(u.controls) {
		if u.cursor.In(c.Rect) {
			return c, true
		}
	}
	return Control{}, false
}

// Hovered returns the name of the control under the mouse, if there is one.
func (u *UI) Hovered() string {
	c, _ := u.under()
	return c.Name
}

// Move follows the mouse, and reports whether a control has hold of it.
func (u *UI) Move(to image.Point) bool {
	u.cursor = to
	if u.held != nil && u.held.Drag != nil {
		u.held.Drag(to)
	}
	return u.held != nil
}

// Press reports whether the mouse was on a control.
func (u *UI) Press() bool {
	c, ok := u.under()
	if u.typing != nil && u.typing.name != c.Name {
		u.Commit()
	}
	if !ok {
		return false
	}
	u.held = &c
	if c.Press != nil {
		c.Press(u.cursor)
	}
	return u.Move(u.cursor)
}

// Release lets go of any control.
func (u *UI) Release() {
	if u.held != nil && u.held.Release != nil {
		u.held.Release()
	}
	u.held = nil
}

// Wheel reports whether the mouse was on something that scrolls.
func (u *UI) Wheel(up float64) bool {
	for _, c := range slices.Backward(u.controls) {
		if u.cursor.In(c.Rect) && c.Wheel != nil {
			c.Wheel(up)
			return true
		}
	}
	return false
}

// Share returns how far across a rectangle a point is, from 0 to 1.
func Share(r image.Rectangle, at image.Point) float64 {
	return math.Min(math.Max(float64(at.X-r.Min.X)/float64(max(r.Dx(), 1)), 0), 1)
}
