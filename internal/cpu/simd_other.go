//go:build (!amd64 && !arm64) || purego

package cpu

// HasSIMD reports whether the vector kernels can run.
func HasSIMD() bool { return false }
