//go:build cgo

package viewer

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// This file draws what is chosen: its outline, a light's range and cone, and the handles that move it along an axis.

// A pen draws lines of the world.
type pen struct {
	*ui.UI
	view lens
	ink  ui.Color
}

func (p pen) line(from, to mgl32.Vec3) {
	if a, b, ok := p.view.segment(from, to); ok {
		p.Line(a, b, p.ink)
	}
}

func (p pen) box(b geom.Box) {
	for edge := 0; edge < 24 && !b.Empty(); edge++ {
		if i, bit := edge/3, 1<<(edge%3); i&bit == 0 {
			p.line(b.Corner(i), b.Corner(i|bit))
		}
	}
}

// ring draws a circle of two radii at right angles.
func (p pen) ring(center, x, y mgl32.Vec3) {
	const sides = 64
	at := func(i int) mgl32.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		return center.Add(x.Mul(float32(cos))).Add(y.Mul(float32(sin)))
	}
	for i := range sides {
		p.line(at(i), at(i+1))
	}
}

// light draws a spot's cones, a rectangle's edges, and the range of any lamp. A spot with no range is drawn as far as
// the surface that it points at.
func (p pen) light(l *scene.Light, in *scene.Scene, unit float32) {
	at, x, y, ahead := l.Transform.Position(), l.Transform.Axis(0), l.Transform.Axis(1), l.Direction()
	switch l.Kind {
	case scene.Spot:
		length := l.Range
		if hit, ok := in.Cast(scene.Ray{Origin: at, Direction: ahead}); length == 0 {
			length = max(hit.Distance, float32(bit(!ok))*3*unit, unit)
		}
		for _, angle := range []float32{l.OuterCone, l.InnerCone} {
			sin, cos := math.Sincos(float64(angle))
			center, radius := at.Add(ahead.Mul(length*float32(cos))), length*float32(sin)
			p.ring(center, x.Mul(radius), y.Mul(radius))
			for _, side := range []mgl32.Vec3{x, y, x.Mul(-1), y.Mul(-1)} {
				if angle == l.OuterCone {
					p.line(at, center.Add(side.Mul(radius)))
				}
			}
			p.ink = p.ink&^0xff | 0x60
		}
	case scene.Rect:
		across, up := x.Mul(l.Width/2), y.Mul(l.Height/2)
		for range 4 {
			p.line(at.Add(across).Add(up), at.Add(across).Sub(up))
			across, up = up, across.Mul(-1)
		}
		p.line(at, at.Add(ahead.Mul(unit)))
	}
	for i := 0; i < 3 && l.Range > 0 && l.Kind != scene.Spot; i++ {
		var a, b mgl32.Vec3
		a[i], b[(i+1)%3] = l.Range, l.Range
		p.ring(at, a, b)
	}
}

func (v *viewer) drawChoice(u *ui.UI, view lens, withHandles bool) {
	const armLength = 56
	e, p := v.editor, pen{u, view, ui.Accent}
	if e.Chosen.Kind != editor.Light {
		p.box(e.Bounds())
	}
	pivot, ok := e.Pivot()
	depth := max(view.depth(pivot), view.camera.Near)
	unit := float32(u.Px(armLength)) * 2 * float32(view.camera.HalfHeight(float64(depth))) / float32(view.window.Y)
	if ok && withHandles && e.Chosen.Kind == editor.Light {
		p.light(&v.stage.Scene.Lights()[e.Chosen.Number], v.stage.Scene, unit)
	}
	for i := 0; i < 3 && ok && withHandles && e.CanEdit() && depth > view.camera.Near; i++ {
		var axis mgl32.Vec3
		axis[i], p.ink = 1, [...]ui.Color{0xf0524aff, 0x4ccf68ff, 0x5b9cf5ff}[i]
		tip, radius := pivot.Add(axis.Mul(unit)), u.Px(5)
		if view.depth(tip) < view.camera.Near || view.pixel(tip).Sub(view.pixel(pivot)).Len() < float32(3*radius) {
			continue // it points at the eye
		}
		at := nearestPixel(view.pixel(tip))
		if u.Add(v.axisHandle("move "+"xyz"[i:i+1], around(at, 2*radius), view, pivot, axis)) {
			radius = u.Px(7)
		}
		p.line(pivot, tip)
		u.Disc(at, radius, p.ink)
	}
}

// axisHandle returns a control that moves the choice to the point of an axis that is nearest to the mouse's ray.
func (v *viewer) axisHandle(name string, r image.Rectangle, view lens, start, axis mgl32.Vec3) ui.Control {
	along := func(at image.Point) float32 {
		ray := view.ray(vec(at))
		d, offset := ray.Direction.Normalize(), ray.Origin.Sub(start)
		cosine := d.Dot(axis)
		return (offset.Dot(axis) - cosine*offset.Dot(d)) / max(1-cosine*cosine, 1e-3)
	}
	var from image.Point
	chosen := v.editor.Chosen
	return ui.Control{Name: name, Rect: r, Press: func(at image.Point) { from = at }, Drag: func(to image.Point) {
		if now, ok := v.editor.Pivot(); ok && v.editor.Chosen == chosen && (to != from || v.editor.Dragging()) {
			v.editor.Begin()
			by := along(to) - along(from) - now.Sub(start).Dot(axis)
			v.editing.holdingView(func() error { return v.editor.Move(axis.Mul(by), view.depth(start)) })
		}
	}}
}
