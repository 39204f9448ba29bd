//go:build cgo

package render_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
)

// limitMemory lets the process map only so many more bytes, until the function that it returns is called.
func limitMemory(more uint64) (lift func()) {
	var before syscall.Rlimit
	var pages uint64
	check(syscall.Getrlimit(syscall.RLIMIT_AS, &before))
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &pages))
	check(syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{
		Cur: pages*uint64(os.Getpagesize()) + more, Max: before.Max,
	}))
	return func() { check(syscall.Setrlimit(syscall.RLIMIT_AS, &before)) }
}

func TestAFailedAllocationLeavesTheRendererUsable(t *testing.T) {
	if !testkit.InChild() {
		testkit.Again(t)
		return
	}
	r, y := newRig(t, render.Options{}), newYard(t)
	if !gpu.IsSoftware(r.Driver()) {
		t.Skip("a GPU's memory is not the process's")
	}
	want, _ := r.draw(y.Scene, small())
	huge := small()
	huge.Width, huge.Height = render.MaxSize, render.MaxSize // a gigabyte

	lift := limitMemory(512 << 20)
	_, err := r.Draw(t.Context(), y.Scene, huge)
	lift()
	if !strings.Contains(fmt.Sprint(err), "allocating a 16384x16384 picture") {
		t.Errorf("got %v", err)
	}
	if got, _ := r.draw(y.Scene, small()); differing(got, want, 0) > 0 {
		t.Error("the next picture is wrong")
	}
}
