//go:build !amd64 || purego

package cpu

import "unsafe"

func read(unsafe.Pointer, uintptr)             {}
func write(unsafe.Pointer, uintptr)            {}
func gather(unsafe.Pointer, uintptr, []uint32) {}
