//go:build cgo

package window

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Open makes a hidden window whose context is current. Call it on the main thread.
func Open(title string, width, height int) (w *glfw.Window, err error) {
	// With no display, Init logs the cause and returns nil, and the next call panics.
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	failed := func() error { return explain(runtime.GOOS, os.Getenv, hasLibraries(), logged.String()) }
	defer func() {
		if recover() != nil {
			w, err = nil, failed()
		}
	}()
	if !hasLibraries() {
		return nil, failed()
	} else if err := glfw.Init(); err != nil {
		logged.WriteString(err.Error())
		return nil, failed()
	}
	glfw.DefaultWindowHints()
	defer glfw.DefaultWindowHints() // the program may open windows of its own
	glfw.WindowHint(glfw.ContextVersionMajor, 4)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True) // macOS has no other kind
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	glfw.WindowHint(glfw.Visible, glfw.False)
	w, err = glfw.CreateWindow(width, height, title, nil, nil)
	if w == nil {
		return nil, fmt.Errorf("cannot open a window with OpenGL 4.1 (%w)", err)
	}
	w.MakeContextCurrent()
	return w, nil
}
