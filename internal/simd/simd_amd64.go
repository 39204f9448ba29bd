//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// Available reports whether the AVX2 kernels can run.
func Available() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 }
