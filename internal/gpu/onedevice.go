//go:build cgo && !linux

package gpu

import "fmt"

// checkOnly is for a system that gives no choice of device. It destroys the context if that is not the one wanted.
func (h *Headless) checkOnly(wanted string) (*Headless, error) {
	d, err := Open()
	if err == nil && wanted != "" && !isNamed(wanted, 0, d.Name) {
		err = fmt.Errorf("%w; on this system it is the graphics settings that choose",
			noSuchDevice(wanted, []string{d.Name}))
	}
	if err != nil {
		h.destroy()
		return nil, err
	}
	return h, nil
}
