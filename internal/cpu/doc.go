// Package cpu has what hot loops need of the machine: whether it has SIMD, prefetching, a fine clock, arithmetic
// with no branches, 16-bit floats, and slices that are reused.
package cpu
