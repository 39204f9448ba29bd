//go:build !purego

package simd

// Available reports whether the NEON kernels can run. Every arm64 CPU has NEON.
func Available() bool { return true }
