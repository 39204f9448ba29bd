//go:build cgo

package viewer

import (
	"github.com/go-gl/glfw/v3.3/glfw"
)

// A binding is a key. One that has a state is a setting, which the overlay always shows.
type binding struct {
	key   glfw.Key
	label string
	name  string
	press func(step int) // step is -1 with Shift
	state func() string
}

func actionKeys(v *viewer) []binding {
	action := func(key glfw.Key, label, name string, press func()) binding {
		return binding{key: key, label: label, name: name, press: func(int) { press() }}
	}
	o := &v.overlay
	return []binding{
		{label: "drag", name: "orbit; right button looks, middle or Shift pans"},
		{label: "wheel", name: "zoom"},
		{label: "WASDQE", name: "fly; Shift is faster"},
		action(glfw.KeyF, "F", "frame the scene", v.cameras.frameScene),
		action(glfw.KeySpace, "Space", "pause", v.player.togglePause),
		{key: glfw.KeyRight, label: "Right", name: "step forwards; Shift scrubs", press: v.player.seek(1)},
		{key: glfw.KeyLeft, label: "Left", name: "step backwards", press: v.player.seek(-1)},
		action(glfw.KeyHome, "Home", "rewind", func() { v.Frame.Time = 0 }),
		action(glfw.KeyP, "P", "save a full-quality screenshot", func() { v.stills.wanted = true }),
		action(glfw.KeyI, "I", "print the camera for a scene file", v.cameras.print),
		action(glfw.KeyR, "R", "reload; drop a file to open it", func() { v.reloader.open(v.Scene) }),
		action(glfw.KeyTab, "Tab", "hide the overlay", func() { o.hidden = !o.hidden }),
		action(glfw.KeyH, "H", "this help", func() { o.help, o.hidden = !o.help, false }),
		{label: "Esc", name: "quit"},
		{label: "others", name: "change the settings on the left; Shift goes back"},
	}
}
