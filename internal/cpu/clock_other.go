//go:build !windows

package cpu

import "time"

// A Clock counts from when it was made.
type Clock struct{ epoch time.Time }

// NewClock returns a clock that reads 0.
func NewClock() Clock { return Clock{time.Now()} }

// Now returns the time since New.
func (c *Clock) Now() time.Duration { return time.Since(c.epoch) }
