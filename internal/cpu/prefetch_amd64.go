//go:build !purego

package cpu

import "unsafe"

//go:noescape
func read(from unsafe.Pointer, bytes uintptr)

//go:noescape
func write(from unsafe.Pointer, bytes uintptr)

//go:noescape
func gather(base unsafe.Pointer, size uintptr, indices []uint32)
