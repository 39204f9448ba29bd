//go:build cgo && !linux

package gpu

import (
	"runtime"

	"github.com/shadowpass/shadowpass/internal/window"
)

// Headless makes the context of a hidden window current, and locks the goroutine to its
// thread until release. On macOS that must be the main thread.
func Headless() (release func(), err error) {
	runtime.LockOSThread()
	w, err := window.Open("shadowpass", 1, 1, false)
	if err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	return func() {
		w.Destroy()
		runtime.UnlockOSThread()
	}, nil
}
