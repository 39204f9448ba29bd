package testkit

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

const childVariable = "SHADOWPASS_CHILD_TEST"

// InChild reports whether this is a process that Again started.
func InChild() bool { return os.Getenv(childVariable) != "" }

// Again runs a test in a process of its own, with more environment variables. That is for a test
// that limits the whole process, or needs a driver that must be chosen before it loads.
func Again(t *testing.T, environment ...string) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], os.Args[1:]...)
	child.Args = append(child.Args, "-test.run=^"+t.Name()+"$", "-test.testlogfile=")
	if deadline, ok := t.Deadline(); ok { // a child that hangs must time out first, to show where
		child.Args = append(child.Args, "-test.timeout="+(time.Until(deadline)*9/10).String())
	}
	child.Env = append(append(os.Environ(), childVariable+"=1"), environment...)
	if out, err := child.CombinedOutput(); err != nil {
		t.Errorf("with %v: %v\n%s", environment, err, out)
	}
}

// Allocations returns where this module's code allocated during some work, with a line for each place.
// It leaves out what Go's runtime allocates for itself, when it parks a goroutine or starts a thread.
func Allocations(work func()) (places []string) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	before := allocated()
	work()
	runtime.MemProfileRate = 0
	for stack, count := range allocated() {
		if place := ownPlace(stack); count > before[stack] && place != "" {
			places = append(places, place)
		}
	}
	return places
}

func allocated() map[[32]uintptr]int64 {
	runtime.GC() // the profile lags by up to two collections
	runtime.GC()
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*n+64)
	n, _ = runtime.MemProfile(records, true)
	counts := map[[32]uintptr]int64{}
	for _, r := range records[:n] {
		counts[r.Stack0] += r.AllocObjects
	}
	return counts
}

func ownPlace(stack [32]uintptr) string {
	frames := runtime.CallersFrames((&runtime.MemProfileRecord{Stack0: stack}).Stack())
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function; {
		case name == "runtime.acquireSudog", name == "runtime.allocm", strings.Contains(name, "/testkit."):
			return ""
		case strings.Contains(name, "/shadowpass/"):
			return name
		}
	}
	return ""
}
