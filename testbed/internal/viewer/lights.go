//go:build cgo

package viewer

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// maxHandles keeps a thousand lamps from hiding the picture. The nearest get one, and the chosen light.
const maxHandles = 32

// lights lets the mouse move the scene's lights. That is an edit if a file can hold it. Any other light,
// such as one of the demo's or the sun of a panorama, is pinned where it is left until it is put back.
type lights struct{ *viewer }

func (h lights) names() (names []string) {
	for i, l := range h.stage.Scene.Lights() {
		names = append(names, editor.LightName(i, &l))
	}
	return names
}

func (h lights) pin(number int, at geom.Affine) {
	if h.stage.Scene.PinLight(number, &at) == nil {
		h.dragged[number] = at
		h.Frame.Light = number
		h.edition++
	}
}

func (h lights) putBack() {
	for i := range h.stage.Scene.Lights() {
		_ = h.stage.Scene.PinLight(i, nil) // it exists
	}
	clear(h.dragged)
	h.edition++
}

// handle returns a control that chooses a light and drags it, and then says where it is.
func (h lights) handle(number int, r image.Rectangle, place func(from, to image.Point) geom.Affine) ui.Control {
	e, chosen := h.editor, editor.Choice{Kind: editor.Light, Number: number}
	l, view := h.stage.Scene.Lights()[number], h.lens()
	var from image.Point
	_, pinned := h.dragged[number]
	moved := false
	drag := func(to image.Point) {
		moved = moved || vec(to.Sub(from)).Len() > clickSlack/2 || l.Kind == scene.Sun
		if !moved || e != h.editor || e.Chosen != chosen { // a load in the middle of the drag may end it
			return
		}
		l.Transform = place(from, to)
		if now, _ := e.Pivot(); !pinned {
			if e.Begin(); l.Kind == scene.Sun {
				pinned = e.Turn(l.Direction()) != nil
			} else {
				pinned = e.Move(l.Transform.Position().Sub(now), view.depth(l.Transform.Position())) != nil
			}
			h.editing.did(nil)
		}
		if pinned {
			h.pin(number, l.Transform)
		}
	}
	release := func() {
		where := "position = " + triple(l.Transform.Position())
		if l.Kind == scene.Sun {
			where = "direction = " + triple(l.Direction())
		}
		if pinned && e.CanEdit() {
			where += "; something else moves it, so this cannot be saved"
		}
		if moved && pinned {
			h.notices.update("light", editor.LightName(number, &l)+": "+where)
		}
	}
	press := func(at image.Point) {
		from = at
		h.editing.choose(chosen)
	}
	return ui.Control{Name: editor.LightName(number, &l), Rect: r, Press: press, Drag: drag, Release: release}
}

// drawLamps marks the lamps in view. Dragging one moves it at the same depth.
func (h lights) drawLamps(u *ui.UI, view lens) {
	all := h.stage.Scene.Lights()
	depth := func(i int) float32 { return view.depth(all[i].Transform.Position()) }
	var shown []int
	for i := range all {
		if l := &all[i]; l.Kind != scene.Sun && (l.Intensity > 0 || h.overlay.showsEditor()) &&
			depth(i) > view.camera.Near &&
			nearestPixel(view.pixel(l.Transform.Position())).In(u.Bounds) {
			shown = append(shown, i)
		}
	}
	slices.SortFunc(shown, func(a, b int) int { return cmp.Compare(depth(b), depth(a)) })
	for k, i := range shown {
		if len(shown)-k > maxHandles && i != h.Frame.Light {
			continue
		}
		start, away, radius := all[i].Transform, depth(i), u.Px(5)
		at := view.pixel(start.Position())
		place := func(from, to image.Point) geom.Affine {
			return geom.Translate(view.point(at.Add(vec(to.Sub(from))), away).Sub(start.Position()).Elem()).Mul(start)
		}
		if u.Add(h.handle(i, around(nearestPixel(at), 2*radius), place)) || i == h.Frame.Light {
			radius = u.Px(7)
		}
		u.Disc(nearestPixel(at), radius, ui.Backdrop)
		u.Disc(nearestPixel(at), radius-u.Px(2), [...]ui.Color{ui.Faint, ui.Accent}[bit(all[i].Intensity > 0)])
	}
}

// drawSun draws the sky from below, in the top right of some room, and returns what is left of that. The middle of
// the dial is straight up, its rim is the horizon, and its top is the way that the camera faces.
func (h lights) drawSun(u *ui.UI, view lens, room image.Rectangle) image.Rectangle {
	all := h.stage.Scene.Lights()
	number := slices.IndexFunc(all, func(l scene.Light) bool { return l.Kind == scene.Sun })
	if number < 0 {
		return room
	} else if h.Frame.Light < len(all) && all[h.Frame.Light].Kind == scene.Sun {
		number = h.Frame.Light
	}
	radius, knob := u.Px(38), u.Px(7)
	center, reach := image.Pt(room.Max.X-radius, room.Min.Y+radius), float32(radius-knob)
	right := view.camera.Transform.Axis(0)
	turn := geom.Rotate(float32(math.Atan2(float64(-right[2]), float64(right[0]))), mgl32.Vec3{0, 1, 0})
	place := func(_, to image.Point) geom.Affine {
		const lowest = 0.99 // of the way to the horizon
		offset := vec(to.Sub(center))
		sin, cos := math.Sincos(float64(min(offset.Len()/reach, lowest)) * math.Pi / 2)
		level := offset.Mul(float32(sin) / max(offset.Len(), 1))
		return geom.LookAt(turn.Vector(mgl32.Vec3{level[0], float32(cos), level[1]}), mgl32.Vec3{})
	}
	toSun := all[number].Direction().Mul(-1)
	level := mgl32.Vec2{toSun.Dot(turn.Axis(0)), toSun.Dot(turn.Axis(2))}
	out := reach * float32(math.Acos(float64(mgl32.Clamp(toSun[1], 0, 1)))/(math.Pi/2)) / max(level.Len(), 1e-6)
	ink := ui.Accent
	if u.Add(h.handle(number, around(center, radius), place)) {
		ink = ui.White
	}
	u.Disc(center, radius, ui.Backdrop)
	u.Disc(center, int(reach), ui.Track)
	u.Text(around(center, radius), "sun", ui.Middle, ui.Faint)
	u.Disc(center.Add(nearestPixel(level.Mul(out))), knob, ink)
	room.Max.X -= 2*radius + u.Px(6)
	return room
}
