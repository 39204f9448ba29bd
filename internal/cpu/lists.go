package cpu

import "slices"

// Pop removes the last element, if there is one.
func Pop[E any](stack *[]E) (top E, ok bool) {
	n := len(*stack)
	if n == 0 {
		return top, false
	}
	top, *stack = (*stack)[n-1], (*stack)[:n-1]
	return top, true
}

// Extend lengthens a slice to at least n with zeros.
func Extend[E any](s []E, n int) []E {
	if n <= len(s) {
		return s
	}
	// Appending a make would allocate that too, under the race detector.
	longer := slices.Grow(s, n-len(s))[:n]
	clear(longer[len(s):])
	return longer
}

// Reserve makes room for n more. If it must grow the slice it leaves plenty, so that a list whose length wanders from
// frame to frame soon stops allocating.
func Reserve[E any](s []E, n int) []E {
	if len(s)+n <= cap(s) {
		return s
	}
	return slices.Grow(s, 2*len(s)+3*n+256)
}
