// Package window opens a GLFW window with an OpenGL 4.1 core context.
package window

import "errors"

// ErrNoDisplay says that there is nowhere to open a window.
var ErrNoDisplay = errors.New("there is no display")
