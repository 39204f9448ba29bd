//go:build cgo

package viewer

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"
)

// clickSlack is how many pixels the mouse may move in a click.
const clickSlack = 4

// input takes the keyboard, the mouse and dropped files. The controls have the first say, and then the camera.
type input struct {
	*viewer
	actions  []action
	cursor   mgl32.Vec2        // in pixels
	pressed  mgl32.Vec2        // where the left button went down
	clicking bool              // it did so on the scene, and has hardly moved since
	orbiting bool              // it has, and the pivot has been found
	used     time.Time         // when the mouse last did anything
	flying   map[glfw.Key]bool // the keys that went down for that, and not to type or with Ctrl
	buttons  [glfw.MouseButtonLast + 1]bool
}

func (in *input) listen() {
	w := in.window
	w.SetKeyCallback(in.onKey)
	w.SetCharCallback(func(_ *glfw.Window, letter rune) {
		in.repaint = true
		in.overlay.ui.Type(string(letter))
	})
	w.SetCloseCallback(func(*glfw.Window) { in.editing.quit() })
	w.SetCursorPosCallback(in.onCursor)
	w.SetMouseButtonCallback(in.onButton)
	w.SetScrollCallback(func(_ *glfw.Window, _, up float64) {
		in.repaint = true
		if in.stage != nil && !in.overlay.ui.Wheel(up) {
			in.cameras.steer().zoom(float32(math.Pow(0.88, up)))
		}
	})
	w.SetDropCallback(func(_ *glfw.Window, names []string) {
		if len(names) > 0 {
			in.reloader.open(names[0])
		}
	})
	w.SetRefreshCallback(func(*glfw.Window) { in.repaint = true })
}

func (in *input) onKey(_ *glfw.Window, place glfw.Key, _ int, event glfw.Action, mods glfw.ModifierKey) {
	// Windows reports AltGr as Ctrl and Alt.
	key, shift := printed(place), mods&glfw.ModShift != 0
	command := mods&(glfw.ModControl|glfw.ModSuper) != 0 && mods&glfw.ModAlt == 0
	repeats := key == glfw.KeyLeft || key == glfw.KeyRight || command && (key == glfw.KeyZ || key == glfw.KeyY) ||
		key == glfw.KeyBackspace && in.overlay.ui.Typing()
	if event == glfw.Release || event == glfw.Repeat && !repeats {
		return
	}
	in.repaint = true
	if in.takeText(key, command) {
		return
	} else if key == glfw.KeyBackspace {
		key = glfw.KeyDelete // as a Mac labels it
	}
	does := func(a action) bool { return a.key == key && a.press != nil && a.command() == command }
	switch action := slices.IndexFunc(in.actions, does); {
	case key == glfw.KeyEscape && in.editing.armed.use != nil:
		in.editing.armed = tool{}
	case key == glfw.KeyEscape, command && (key == glfw.KeyC || key == glfw.KeyQ):
		in.editing.quit()
	case in.stage == nil, mods&glfw.ModAlt != 0:
	case !command && slices.Contains(flyingKeys(), place):
		in.flying[place] = true
	case action >= 0:
		in.actions[action].press(shift)
	case !command:
		if i := slices.IndexFunc(in.settings, func(s setting) bool { return glfw.Key(s.key) == key }); i >= 0 {
			s := &in.settings[i]
			in.notices.update(s.name, s.name+": "+s.step(1-2*bit(shift)))
		}
	}
}

// takeText gives a key to the question or to the field that has the keyboard, and reports whether that is the end of
// it.
func (in *input) takeText(key glfw.Key, command bool) bool {
	u, enter := &in.overlay.ui, key == glfw.KeyEnter || key == glfw.KeyKPEnter
	switch q := in.question; {
	case q != nil && enter:
		in.answer(0)
	case q != nil && key == glfw.KeyEscape:
		in.answer(len(q.answers) - 1)
	case q != nil:
	case !u.Typing():
		return false
	case enter, key == glfw.KeyTab:
		u.Commit()
	case key == glfw.KeyEscape:
		u.Cancel()
	case key == glfw.KeyBackspace, key == glfw.KeyDelete:
		u.Erase()
	case command && key == glfw.KeyV:
		u.Type(in.window.GetClipboardString())
	case command && key >= glfw.KeyA && key <= glfw.KeyZ && key != glfw.KeyC && key != glfw.KeyA:
		u.Commit()
		return false
	}
	return true
}

func (in *input) held(keys ...glfw.Key) bool {
	return slices.ContainsFunc(keys, func(key glfw.Key) bool { return in.window.GetKey(key) == glfw.Press })
}

// dragging reports whether any button is down.
func (in *input) dragging() bool { return slices.Contains(in.buttons[:], true) }

func (in *input) onButton(_ *glfw.Window, button glfw.MouseButton, event glfw.Action, _ glfw.ModifierKey) {
	in.buttons[button], in.repaint, in.used = event == glfw.Press, true, time.Now()
	switch {
	case button != glfw.MouseButtonLeft || in.stage == nil:
	case event == glfw.Press:
		in.pressed, in.clicking, in.orbiting = in.cursor, !in.overlay.ui.Press(), false
	case in.clicking:
		in.clicking = false
		in.editing.click(nearestPixel(in.cursor))
	default:
		in.overlay.ui.Release()
		in.editing.endDrag()
	}
}

func (in *input) onCursor(w *glfw.Window, x, y float64) {
	// On a dense display the system's unit may be several pixels.
	_, units := w.GetSize()
	_, pixels := w.GetFramebufferSize()
	last, u := in.cursor, &in.overlay.ui
	in.cursor = mgl32.Vec2{float32(x), float32(y)}.Mul(float32(pixels) / float32(max(units, 1)))
	in.used = time.Now()
	hovered := u.Hovered()
	taken := u.Move(nearestPixel(in.cursor))
	in.repaint = in.repaint || taken || u.Hovered() != hovered
	in.clicking = in.clicking && in.cursor.Sub(in.pressed).Len() <= float32(u.Px(clickSlack))
	if taken || in.clicking || in.stage == nil || in.question != nil {
		return
	}
	right, down := in.cursor.Sub(last).Mul(1 / float32(max(pixels, 1))).Elem()
	switch left := in.buttons[glfw.MouseButtonLeft]; {
	case in.buttons[glfw.MouseButtonMiddle] || left && in.held(glfw.KeyLeftShift, glfw.KeyRightShift):
		p := in.cameras.steer()
		p.move(mgl32.Vec3{-right, down, 0}.Mul(2 * float32(p.lens.HalfHeight(float64(p.distance))) / p.distance))
	case left:
		p := in.cameras.steer()
		if !in.orbiting {
			in.orbiting, p.surface = true, in.cameras.surfaceAhead()
		}
		p.orbit(3*right, 3*down)
	case in.buttons[glfw.MouseButtonRight]:
		in.cameras.steer().look(2*right, 2*down)
	}
}

func (in *input) fly(seconds float32) {
	var way mgl32.Vec3
	for i, key := range flyingKeys() {
		if in.flying[key] = in.flying[key] && in.held(key); in.flying[key] {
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
