package viewer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// settleTime is how long files must be left alone before they are read. A save is often several writes.
const settleTime = 150 * time.Millisecond

// A loader loads scenes off the main thread, and notices when their files or the shaders change.
type loader struct {
	job *loading

	// Folders are watched, not files, because many editors save by renaming a new file over the old.
	watcher              *fsnotify.Watcher
	files                map[string]bool
	shaders              string
	sceneDue, shadersDue time.Time
}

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
	if l.job != nil {
		l.job.cancel()
	}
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

// watch replaces what is watched.
func (l *loader) watch(files []string, shaders string) (err error) {
	if len(files) == 0 && shaders == "" && l.watcher == nil {
		return nil
	}
	if l.watcher == nil {
		if l.watcher, err = fsnotify.NewBufferedWatcher(256); err != nil {
			return fmt.Errorf("changed files will not reload by themselves (R does it): %w", err)
		}
	}
	l.files = map[string]bool{}
	folders := map[string]bool{}
	for _, file := range files {
		for _, path := range []string{filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file)), realPath(file)} {
			l.files[path], folders[filepath.Dir(path)] = true, true
		}
	}
	if shaders != "" {
		l.shaders = realPath(shaders)
		folders[l.shaders] = true
	}
	for _, folder := range l.watcher.WatchList() {
		if !folders[folder] {
			_ = l.watcher.Remove(folder) // it may be gone already
		}
	}
	for folder := range folders {
		_ = l.watcher.Add(folder) // the folder of a missing texture may not exist
	}
	return nil
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// changes reports what has changed and settled. While the scene is broken, a new model beside it counts too.
func (l *loader) changes(broken bool) (scene, shaders bool) {
	now := time.Now()
	for l.watcher != nil {
		select {
		case e := <-l.watcher.Events:
			switch extension := filepath.Ext(e.Name); {
			case e.Op == fsnotify.Chmod:
			case l.files[e.Name] || broken && (extension == ".glb" || extension == ".gltf" || extension == ".bin"):
				l.sceneDue = now.Add(settleTime)
			case extension == ".glsl" && filepath.Dir(e.Name) == l.shaders:
				l.shadersDue = now.Add(settleTime)
			}
		case err := <-l.watcher.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				l.sceneDue = now.Add(settleTime)
			}
		default:
			return due(&l.sceneDue, now), due(&l.shadersDue, now)
		}
	}
	return false, false
}

func due(at *time.Time, now time.Time) bool {
	if at.IsZero() || now.Before(*at) {
		return false
	}
	*at = time.Time{}
	return true
}

func (l *loader) close() {
	if l.job != nil {
		l.job.cancel()
	}
	if l.watcher != nil {
		_ = l.watcher.Close() // nothing was written
	}
}
