package cpu

import "unsafe"

// This file asks the CPU for memory that will soon be needed. A line that another core holds
// takes up to a quarter of a microsecond to come, but a dozen can be on their way at once.
// It changes no result, and on CPUs other than amd64 it does nothing.

// Prefetch asks for all of a slice, to read it.
func Prefetch[E any](s []E) {
	if len(s) > 0 {
		read(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}

// PrefetchForWrite asks for all of a slice, to write it.
func PrefetchForWrite[E any](s []E) {
	if len(s) > 0 {
		write(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}

// PrefetchEach asks for some elements of a slice, to read them.
func PrefetchEach[E any](s []E, indices []uint32) {
	if len(indices) > 0 {
		gather(unsafe.Pointer(unsafe.SliceData(s)), unsafe.Sizeof(s[0]), indices)
	}
}
