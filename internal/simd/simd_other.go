//go:build (!amd64 && !arm64) || purego

package simd

// Available reports whether the vector kernels can run.
func Available() bool { return false }
