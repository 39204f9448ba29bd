//go:build cgo && !linux && !darwin

package gpu

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/shadowpass/shadowpass/internal/gpu/window"
)

// A Headless is the context of a hidden window.
type Headless struct{ window *glfw.Window }

func openHeadless(wanted string) (*Headless, error) {
	w, err := window.Open("shadowpass", 1, 1)
	if err != nil {
		return nil, err
	}
	return (&Headless{w}).checkOnly(wanted)
}

// Use makes the context current again, if another has taken its place.
func (h *Headless) Use() error {
	if glfw.GetCurrentContext() != h.window {
		h.window.MakeContextCurrent()
	}
	return nil
}

func (h *Headless) destroy() { h.window.Destroy() }
