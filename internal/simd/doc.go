// Package simd says whether this build and CPU have the vector kernels.
package simd
