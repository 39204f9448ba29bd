//go:build cgo

package viewer

import (
	"github.com/go-gl/glfw/v3.3/glfw"
)

// An action is a line of the help, and what its key does if it has one.
type action struct {
	label, help string
	key         glfw.Key
	press       func(shift bool)
}

func actions(v *viewer) []action {
	plain := func(press func()) func(bool) { return func(bool) { press() } }
	o := &v.overlay
	return []action{
		{label: "drag", help: "orbit; the right button looks, and the middle one or Shift pans"},
		{label: "wheel", help: "zoom"},
		{label: "click", help: "say what an object is, and which maps it casts into"},
		{label: "lights", help: "drag a lamp by its dot, and the sun in its dial"},
		{label: "WASDQE", help: "fly; Shift is faster"},
		{"F", "frame the scene", glfw.KeyF, plain(v.cameras.frameScene)},
		{"Space", "pause", glfw.KeySpace, plain(v.player.togglePause)},
		{"Right", "step forwards; Shift scrubs", glfw.KeyRight, v.player.seek(1)},
		{"Left", "step backwards", glfw.KeyLeft, v.player.seek(-1)},
		{"Home", "rewind", glfw.KeyHome, plain(func() { v.Frame.Time = 0 })},
		{"P", "save a full-quality screenshot", glfw.KeyP, plain(v.askForScreenshot)},
		{"I", "print the camera for a scene file", glfw.KeyI, plain(v.cameras.print)},
		{"R", "reload; drop a file to open it", glfw.KeyR, plain(func() { v.reloader.open(v.Path) })},
		{"Tab", "hide the controls", glfw.KeyTab, plain(func() { o.hidden = !o.hidden })},
		{"H", "this help", glfw.KeyH, plain(o.toggleHelp)},
		{label: "Esc", help: "quit"},
		{label: "others", help: "step through the settings in the panel; Shift goes back"},
	}
}
