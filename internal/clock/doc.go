// Package clock measures short times. Go's own clock steps by about a millisecond on
// Windows, which is as long as a whole frame, so there it reads the performance counter.
package clock
