//go:build cgo && !linux

package gpu

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/shadowpass/shadowpass/internal/gpu/window"
)

// A Headless is the context of a hidden window.
type Headless struct{ window *glfw.Window }

func openHeadless() (*Headless, error) {
	if !MayOpenWindow() {
		return nil, errors.New("on macOS a context needs the main thread; " +
			"call runtime.LockOSThread in an init function")
	}
	w, err := window.Open("shadowpass", 1, 1)
	if err != nil {
		return nil, err
	}
	return &Headless{w}, nil
}

// Use makes the context current again, if another has taken its place.
func (h *Headless) Use() error {
	if glfw.GetCurrentContext() != h.window {
		h.window.MakeContextCurrent()
	}
	return nil
}

func (h *Headless) destroy() { h.window.Destroy() }
