//go:build cgo

package gpu

import "runtime"

// NewHeadless makes a context with no window current, and locks the goroutine to its thread
// until Release. It takes a device by its number or a part of its name, or for "" the best.
func NewHeadless(device string) (*Headless, error) {
	runtime.LockOSThread()
	h, err := openHeadless(device)
	if err != nil {
		runtime.UnlockOSThread()
	}
	return h, err
}

// Release destroys the context.
func (h *Headless) Release() {
	h.destroy()
	runtime.UnlockOSThread()
}
