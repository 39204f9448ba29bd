package viewer

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A loader loads one scene at a time, off the main thread.
type loader struct{ job *loading }

type loading struct {
	name     string
	cancel   context.CancelFunc
	finished chan struct{}
	progress atomic.Value // a string, such as ": decoding images, 40%"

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
		defer jobs.Recover(&job.err)
		var task string
		job.stage, job.frame, job.err = s.Load(ctx, name, assets.Options{
			StartTask: func(what string) { task = what },
			Progress:  func(done, total int) { job.progress.Store(fmt.Sprintf(": %s, %d%%", task, 100*done/total)) },
		})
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
	if l.job == nil {
		return ""
	}
	progress, _ := l.job.progress.Load().(string)
	return "loading " + l.job.name + progress
}

func (l *loader) close() {
	if l.job != nil {
		l.job.cancel()
	}
}
