package jobs

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// This file shares slow work among all cores, and keeps a panic from ending the program on a goroutine where
// no caller could recover it. A frame's work goes through package jobs instead.

// For does some numbered tasks on all cores, in rising order. It starts no more once one panics or the context ends.
func For(ctx context.Context, count int, do func(task int)) error {
	return ForWorkers(ctx, count, func() func(int) { return do })
}

// ForWorkers is For with working memory: each goroutine calls start once, for its own way of doing a task.
func ForWorkers(ctx context.Context, count int, start func() (do func(task int))) error {
	var next atomic.Int64
	workers, running := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() (err error) {
			defer Recover(&err)
			do := start()
			for task := int(next.Add(1)) - 1; task < count && running.Err() == nil; task = int(next.Add(1)) - 1 {
				do(task)
			}
			return nil
		})
	}
	return cmp.Or(workers.Wait(), context.Cause(ctx))
}

// Each is For in a function that returns no error. It passes a panic on to the caller's own goroutine.
func Each(count int, do func(task int)) {
	if err := For(context.Background(), count, do); err != nil {
		panic(err)
	}
}

// Recover turns a panic into an error. Defer it.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
