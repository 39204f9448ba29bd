//go:build !amd64 || purego

package simd

// Available reports whether the AVX2 kernels can run.
func Available() bool { return false }
