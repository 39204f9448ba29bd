package cpu

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Clock counts from when it was made. Go's own clock steps by about a millisecond on Windows, which is as long as
// a whole frame, so this one reads the performance counter.
type Clock struct {
	counter          uintptr // the address of QueryPerformanceCounter
	epoch, perSecond int64
}

// NewClock returns a clock that reads 0.
func NewClock() Clock {
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	counter := kernel.NewProc("QueryPerformanceCounter").Addr()
	return Clock{counter, query(counter), query(kernel.NewProc("QueryPerformanceFrequency").Addr())}
}

// Now returns the time since New.
func (c *Clock) Now() time.Duration {
	// Whole seconds are taken out first, since ticks times a billion overflow within an hour.
	ticks := query(c.counter) - c.epoch
	return time.Duration(ticks/c.perSecond)*time.Second + time.Duration(ticks%c.perSecond*1e9/c.perSecond)
}

func query(function uintptr) (value int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&value))) // neither can fail since Windows XP
	return value
}
