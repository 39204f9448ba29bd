// Package window opens a GLFW window with an OpenGL 4.1 core context.
package window

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// ErrNoDisplay says that there is nowhere to open a window. What wraps it says why.
var ErrNoDisplay = errors.New("no window can be opened")

// explain returns why GLFW could not start on a system, given what it logged.
func explain(system string, getenv func(string) string, hasLibraries bool, logged string) error {
	why := cmp.Or(strings.TrimSpace(logged), "the system refused")
	switch display := getenv("DISPLAY"); {
	case system == "darwin":
		why = "macOS gives windows only to a user who is logged in at the screen, and not over SSH (" + why + ")"
	case system == "windows":
	case display == "" && getenv("WAYLAND_DISPLAY") != "":
		why = "this Wayland session has no XWayland, which the window needs; install xwayland, and log in again"
	case display == "":
		why = "there is no display"
	case !hasLibraries:
		why = "libX11 is missing (Debian and Ubuntu: apt install libx11-6 libgl1)"
	default:
		why = fmt.Sprintf("the X server of DISPLAY=%s does not answer, or does not let this user in", display)
	}
	return fmt.Errorf("%w: %s", ErrNoDisplay, why)
}
