//go:build cgo

package viewer

import (
	"image"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// An action is a line of the help, and what its key does if it has one.
type action struct {
	label, help string
	key         glfw.Key
	press       func(shift bool)
}

// command reports whether it takes Ctrl, or on a Mac the Command key.
func (a *action) command() bool { return strings.HasPrefix(a.label, "Ctrl+") }

func actions(v *viewer) []action {
	plain := func(press func()) func(bool) { return func(bool) { press() } }
	pointed := func(use func(image.Point)) func(bool) { return func(bool) { use(nearestPixel(v.input.cursor)) } }
	o, e := &v.overlay, &v.editing
	frame := func(whole bool) {
		if box := v.editor.Bounds(); whole || box.Empty() {
			v.cameras.frameScene()
		} else {
			v.cameras.frame(box)
		}
	}
	return []action{
		{label: "drag", help: "orbit; the right button looks, and the middle one or Shift pans"},
		{label: "wheel", help: "zoom"},
		{label: "click", help: "choose an object or a light; the Edit page has its properties"},
		{label: "lights", help: "drag a lamp by its dot, and the sun in its dial"},
		{label: "WASDQE", help: "fly; Shift is faster"},
		{"F", "frame the choice, or with Shift the scene", glfw.KeyF, frame},
		{"Space", "pause", glfw.KeySpace, plain(v.player.togglePause)},
		{"Right", "step forwards; Shift scrubs", glfw.KeyRight, v.player.seek(1)},
		{"Left", "step backwards", glfw.KeyLeft, v.player.seek(-1)},
		{"Home", "rewind", glfw.KeyHome, plain(func() { v.Frame.Time = 0 })},
		{"J", "add a lamp at the pointer", glfw.KeyJ, pointed(e.addLamp)},
		{"T", "aim the chosen light at the pointer", glfw.KeyT, pointed(e.aim)},
		{"Delete", "delete the chosen light or camera", glfw.KeyDelete, plain(e.remove)},
		{"Ctrl+D", "duplicate the chosen light", glfw.KeyD, plain(e.duplicate)},
		{"Ctrl+K", "store the view as a camera", glfw.KeyK, plain(e.storeCamera)},
		{"Ctrl+F", "search the scene", glfw.KeyF, plain(o.outliner.startSearch)},
		{"Ctrl+Z", "undo; Shift redoes", glfw.KeyZ, func(shift bool) { [...]func(){e.undo, e.redo}[bit(shift)]() }},
		{"Ctrl+Y", "redo", glfw.KeyY, plain(e.redo)},
		{"Ctrl+S", "save the scene file", glfw.KeyS, plain(func() { e.save(false, nil) })},
		{"P", "save a full-quality screenshot", glfw.KeyP, plain(v.askForScreenshot)},
		{"I", "print the camera for a scene file", glfw.KeyI, plain(v.cameras.print)},
		{"R", "reload; drop a file to open it", glfw.KeyR, plain(func() { v.reloader.open(v.Path) })},
		{"Tab", "hide the controls", glfw.KeyTab, plain(func() { o.hidden = !o.hidden })},
		{"H", "this help", glfw.KeyH, plain(o.toggleHelp)},
		{label: "Esc", help: "quit"},
		{label: "others", help: "step through the settings in the panel; Shift goes back"},
	}
}

// flyingKeys are by position: right, left, up, down, back and forth.
func flyingKeys() []glfw.Key {
	return []glfw.Key{glfw.KeyD, glfw.KeyA, glfw.KeyE, glfw.KeyQ, glfw.KeyS, glfw.KeyW}
}

// printed returns the key whose letter is on a key, in the user's layout. GLFW's own codes are places on an American
// keyboard, and those stand for a layout with no Latin letters.
func printed(key glfw.Key) glfw.Key {
	if key == glfw.KeyUnknown || key > glfw.KeyWorld2 {
		return key
	}
	name := strings.ToUpper(glfw.GetKeyName(key, 0))
	switch isLetter := key >= glfw.KeyA && key <= glfw.KeyZ; {
	case len(name) == 1 && name[0] >= 'A' && name[0] <= 'Z':
		return glfw.Key(name[0])
	case len(name) == 1 && isLetter: // punctuation, as where a French keyboard has its comma
		return glfw.KeyUnknown
	}
	return key
}
