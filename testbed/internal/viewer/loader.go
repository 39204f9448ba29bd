package viewer

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A loader loads one scene at a time, off the main thread.
type loader struct {
	job *loading
	// draft is the same scene with no images, shadows or levels of detail, to show meanwhile.
	draft *loading
}

// draftWait is how long a load may take before a draft is worth making.
const draftWait = 50 * time.Millisecond

// draftFrame is about how long its first frame takes, with the shaders to compile.
const draftFrame = 400 * time.Millisecond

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
	drafting := &sync.RWMutex{}
	l.job, l.draft = load(ctx, s, name, false, drafting), nil
	if withDraft && name != "" && !slices.Contains(assets.Builtins(), name) {
		l.draft = load(ctx, s, name, true, drafting)
	}
}

// load starts one. The full load stands still while a draft holds the lock, to leave it the cores.
func load(ctx context.Context, s session.Settings, name string, draft bool, drafting *sync.RWMutex) *loading {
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
			drafting.Lock()
			defer func() { time.AfterFunc(draftFrame, drafting.Unlock) }()
		}
		var task string
		job.stage, job.frame, job.err = s.Load(ctx, name, assets.Options{
			NoImages: draft, Unprepared: draft, Editable: !draft, StartTask: func(what string) { task = what },
			Progress: func(done, total int) {
				if !draft {
					drafting.RLock()
					defer drafting.RUnlock()
				}
				job.progress.Store(fmt.Sprintf(": %s, %d%%", task, 100*done/total))
			},
		})
		if draft && job.err == nil {
			lighten(job.stage.Scene.World())
		}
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

// lighten takes the shadows out of a draft, since its meshes would be drawn into every map in full. It also takes out
// the metal. Most materials leave that to a map, and are all metal without it.
func lighten(w *world.World) {
	for _, m := range w.Meshes {
		if m != nil {
			m.Material.Metallic = 0
		}
	}
	for id := range w.Keys {
		if !w.Bounds[id].Empty() {
			w.SetCasts(uint32(id), false)
		}
	}
}
