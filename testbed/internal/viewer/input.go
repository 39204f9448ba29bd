//go:build cgo

package viewer

import (
	"math"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"
)

// input takes the keyboard, the mouse and dropped files.
type input struct {
	*state
	window     *glfw.Window
	cameras    *cameras
	open       func(scene string)
	bindings   []binding
	lastCursor [2]float64
}

func (in *input) listen(bindings []binding) {
	in.bindings = bindings
	in.window.SetKeyCallback(in.onKey)
	in.window.SetCursorPosCallback(in.onCursor)
	in.window.SetScrollCallback(func(_ *glfw.Window, _, up float64) {
		if in.stage != nil {
			in.cameras.steer().zoom(float32(math.Pow(0.88, up)))
		}
	})
	in.window.SetDropCallback(func(_ *glfw.Window, names []string) {
		if len(names) > 0 {
			in.open(names[0])
		}
	})
}

func (in *input) onKey(w *glfw.Window, key glfw.Key, _ int, action glfw.Action, mods glfw.ModifierKey) {
	if key == glfw.KeyEscape || mods&glfw.ModControl != 0 && (key == glfw.KeyC || key == glfw.KeyQ) {
		w.SetShouldClose(true)
	}
	i := slices.IndexFunc(in.bindings, func(b binding) bool { return b.key == key && b.press != nil })
	repeats := key == glfw.KeyLeft || key == glfw.KeyRight
	if i < 0 || in.stage == nil || mods&^glfw.ModShift != 0 || action == glfw.Release ||
		action == glfw.Repeat && !repeats {
		return
	}
	b, step := in.bindings[i], 1
	if mods&glfw.ModShift != 0 {
		step = -1
	}
	b.press(step)
	if b.state != nil {
		in.notices.update(b.name, b.name+": "+b.state())
	}
}

func (in *input) held(keys ...glfw.Key) bool {
	return slices.ContainsFunc(keys, func(key glfw.Key) bool { return in.window.GetKey(key) == glfw.Press })
}

func (in *input) onCursor(w *glfw.Window, x, y float64) {
	_, height := w.GetSize()
	right := float32(x-in.lastCursor[0]) / float32(max(height, 1))
	down := float32(y-in.lastCursor[1]) / float32(max(height, 1))
	pressed := func(button glfw.MouseButton) bool { return w.GetMouseButton(button) == glfw.Press }
	in.lastCursor = [2]float64{x, y}
	switch {
	case in.stage == nil:
	case pressed(glfw.MouseButtonMiddle) ||
		pressed(glfw.MouseButtonLeft) && in.held(glfw.KeyLeftShift, glfw.KeyRightShift):
		p := in.cameras.steer()
		p.move(mgl32.Vec3{-right, down, 0}.Mul(2 * float32(p.lens.HalfHeight(float64(p.distance))) / p.distance))
	case pressed(glfw.MouseButtonLeft):
		in.cameras.steer().orbit(3*right, 3*down)
	case pressed(glfw.MouseButtonRight):
		in.cameras.steer().look(2*right, 2*down)
	}
}

func (in *input) fly(seconds float32) {
	var way mgl32.Vec3
	for i, key := range [...]glfw.Key{glfw.KeyD, glfw.KeyA, glfw.KeyE, glfw.KeyQ, glfw.KeyS, glfw.KeyW} {
		if in.held(key) {
			way[i/2] += float32(1 - i%2*2)
		}
	}
	if in.held(glfw.KeyLeftShift, glfw.KeyRightShift) {
		seconds *= 4
	}
	if way != (mgl32.Vec3{}) {
		in.cameras.steer().move(way.Mul(0.6 * seconds))
	}
}
