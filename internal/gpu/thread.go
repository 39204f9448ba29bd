//go:build cgo

package gpu

/*
#include <stdint.h>

static _Thread_local char mark;

static uintptr_t thread(void) { return (uintptr_t) &mark; }
*/
import "C"

// A Thread tells one running thread from another.
type Thread uintptr

// ThisThread returns the thread that the goroutine is on.
func ThisThread() Thread { return Thread(C.thread()) }
