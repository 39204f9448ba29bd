//go:build !purego

package cpu

// HasSIMD reports whether the NEON kernels can run. Every arm64 CPU has NEON.
func HasSIMD() bool { return true }
