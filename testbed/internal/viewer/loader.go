package viewer

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A loader loads one scene at a time, off the main thread.
type loader struct{ job *loading }

type loading struct {
	name        string
	cancel      context.CancelFunc
	finished    chan struct{}
	done, total atomic.Int64 // images

	stage *assets.Stage
	frame render.Frame
	err   error
}

// start abandons any load that is under way.
func (l *loader) start(ctx context.Context, s session.Settings, name string) {
	l.close()
	job := &loading{name: name, finished: make(chan struct{})}
	ctx, job.cancel = context.WithCancel(ctx)
	l.job = job
	go func() {
		defer close(job.finished)
		job.stage, job.frame, job.err = s.Load(ctx, name, assets.Options{Progress: func(done, total int) {
			job.done.Store(int64(done))
			job.total.Store(int64(total))
		}})
	}()
}

// finished returns a load that has just ended, or nil.
func (l *loader) finished() *loading {
	job := l.job
	if job == nil {
		return nil
	}
	select {
	case <-job.finished:
		job.cancel()
		l.job = nil
		return job
	default:
		return nil
	}
}

func (l *loader) hasOtherThan(name string) bool { return l.job != nil && l.job.name != name }

func (l *loader) status() string {
	switch job := l.job; {
	case job == nil:
		return ""
	case job.total.Load() > 0:
		return fmt.Sprintf("loading %s: image %d of %d", job.name, job.done.Load(), job.total.Load())
	default:
		return "loading " + job.name
	}
}

func (l *loader) close() {
	if l.job != nil {
		l.job.cancel()
	}
}
