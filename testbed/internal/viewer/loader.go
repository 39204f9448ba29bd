package viewer

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A loader loads one scene at a time, off the main thread.
type loader struct {
	job *loading
	// draft is the same scene with no images and no levels of detail, to show meanwhile.
	draft *loading
}

// draftWait is how long a load may take before a draft is worth making.
const draftWait = 150 * time.Millisecond

type loading struct {
	name     string
	draft    bool
	cancel   context.CancelFunc
	finished chan struct{}
	progress atomic.Value // a string, such as ": decoding images, 40%"

	stage *assets.Stage
	frame render.Frame
	err   error
}

// start abandons any load that is under way.
func (l *loader) start(ctx context.Context, s session.Settings, name string, withDraft bool) {
	l.close()
	l.job, l.draft = load(ctx, s, name, false), nil
	if withDraft && name != "" && !slices.Contains(assets.Builtins(), name) {
		l.draft = load(ctx, s, name, true)
	}
}

func load(ctx context.Context, s session.Settings, name string, draft bool) *loading {
	job := &loading{name: name, draft: draft, finished: make(chan struct{})}
	ctx, job.cancel = context.WithCancel(ctx)
	go func() {
		defer close(job.finished)
		defer jobs.Recover(&job.err)
		if draft {
			select {
			case <-time.After(draftWait):
			case <-ctx.Done():
				job.err = ctx.Err()
				return
			}
		}
		var task string
		job.stage, job.frame, job.err = s.Load(ctx, name, assets.Options{
			NoImages: draft, Unprepared: draft, StartTask: func(what string) { task = what },
			Progress: func(done, total int) { job.progress.Store(fmt.Sprintf(": %s, %d%%", task, 100*done/total)) },
		})
	}()
	return job
}

func (job *loading) ended() bool {
	if job == nil {
		return false
	}
	select {
	case <-job.finished:
		job.cancel()
		return true
	default:
		return false
	}
}

// finished returns a load that has just ended, or nil. A draft that fails is left for the full load to explain.
func (l *loader) finished() (job *loading) {
	if l.job.ended() {
		l.close()
		job, *l = l.job, loader{}
	} else if l.draft.ended() && l.draft.err == nil {
		job, l.draft = l.draft, nil
	}
	return job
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
	for _, job := range [...]*loading{l.job, l.draft} {
		if job != nil {
			job.cancel()
		}
	}
}
