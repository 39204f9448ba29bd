//go:build !purego

package cpu

import syscpu "golang.org/x/sys/cpu"

// HasSIMD reports whether the AVX2 kernels can run.
func HasSIMD() bool { return syscpu.X86.HasAVX2 && syscpu.X86.HasFMA && syscpu.X86.HasBMI1 }
