package viewer

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/shadowpass/shadowpass/internal/files"
)

// settleTime is how long files must be left alone before they are read. A save is often several writes.
const settleTime = 150 * time.Millisecond

// A watcher notices when a scene's files or the shaders change. It watches their folders,
// because many editors save by renaming a new file over the old.
type watcher struct {
	folders              *fsnotify.Watcher
	inbox                inbox
	watched              map[string]fs.FileInfo // each folder as it was; nil if it was not there
	checked              time.Time              // when those were last looked at
	files                map[string]bool
	shaders              string
	missing              string // a file that the scene needs, whose folder may not exist yet
	sceneDue, shadersDue time.Time
}

// An inbox takes events as fast as they come. On Windows, changing what is watched blocks while one is waiting.
type inbox struct {
	sync.Mutex
	names      map[string]bool
	overflowed bool
}

func (b *inbox) fill(from *fsnotify.Watcher) {
	for open := true; open; {
		var e fsnotify.Event
		var err error
		select {
		case e, open = <-from.Events:
		case err, open = <-from.Errors:
		}
		b.Lock()
		b.overflowed = b.overflowed || errors.Is(err, fsnotify.ErrEventOverflow)
		if e.Op&^fsnotify.Chmod != 0 {
			b.names[e.Name] = true
		}
		b.Unlock()
	}
}

// watch replaces what is watched.
func (w *watcher) watch(paths []string, shaders string) (err error) {
	if len(paths) == 0 && shaders == "" && w.folders == nil {
		return nil
	}
	if w.folders == nil {
		if w.folders, err = fsnotify.NewWatcher(); err != nil {
			return fmt.Errorf("changed files will not reload by themselves (R does it): %w", err)
		}
		w.inbox.names = map[string]bool{}
		go w.inbox.fill(w.folders)
	}
	w.files = map[string]bool{}
	folders := map[string]bool{}
	for _, file := range paths {
		link := filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))
		for _, path := range []string{link, realPath(file)} {
			w.files[path], folders[filepath.Dir(path)] = true, true
		}
	}
	if shaders != "" {
		w.shaders = realPath(shaders)
		folders[w.shaders] = true
	}
	for _, folder := range w.folders.WatchList() {
		if !folders[folder] {
			_ = w.folders.Remove(folder) // it may be gone already
		}
	}
	w.watched = map[string]fs.FileInfo{}
	for folder := range folders {
		w.add(folder)
	}
	return nil
}

func (w *watcher) add(folder string) {
	_ = w.folders.Add(folder) // the folder of a missing texture may not exist
	w.watched[folder], _ = os.Stat(folder)
}

// renew watches again any folder that has been replaced, as a build or a checkout may do. All in it counts as changed.
func (w *watcher) renew(now time.Time) {
	if now.Sub(w.checked) < settleTime {
		return
	}
	w.checked = now
	alive := w.folders.WatchList()
	for folder, was := range w.watched {
		is, err := os.Stat(folder)
		if err != nil || was != nil && os.SameFile(was, is) && slices.Contains(alive, folder) {
			continue
		}
		_ = w.folders.Remove(folder) // it may be gone already
		if w.add(folder); !slices.Contains(w.folders.WatchList(), folder) {
			continue // it cannot be watched, which is no reason to keep reloading
		}
		for file := range w.files {
			if filepath.Dir(file) == folder {
				w.sceneDue = now.Add(settleTime)
			}
		}
		if folder == w.shaders {
			w.shadersDue = now.Add(settleTime)
		}
	}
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

// await looks out for the file that a load failed to find, if that is why it failed.
func (w *watcher) await(err error) {
	w.missing = ""
	if e, ok := errors.AsType[*files.Error](err); ok && errors.Is(e, fs.ErrNotExist) { // it may have come since
		w.missing = e.Path
	}
}

// changes reports what has changed and settled. While the scene is broken, a new model beside it counts too.
func (w *watcher) changes(broken bool) (scene, shaders bool) {
	now := time.Now()
	if w.missing != "" && files.Exists(w.missing) {
		// Watching it puts off the load until it has been written.
		_ = w.watch(append(slices.Collect(maps.Keys(w.files)), w.missing), w.shaders) // a failure has been reported
		w.missing, w.sceneDue = "", now.Add(settleTime)
	}
	if w.folders == nil {
		return false, false
	}
	w.renew(now)
	w.inbox.Lock()
	defer w.inbox.Unlock()
	for name := range w.inbox.names {
		switch extension := filepath.Ext(name); {
		case w.files[name] || broken && (extension == ".glb" || extension == ".gltf" || extension == ".bin"):
			w.sceneDue = now.Add(settleTime)
		case extension == ".glsl" && filepath.Dir(name) == w.shaders:
			w.shadersDue = now.Add(settleTime)
		}
	}
	if clear(w.inbox.names); w.inbox.overflowed {
		w.inbox.overflowed, w.sceneDue = false, now.Add(settleTime)
	}
	return due(&w.sceneDue, now), due(&w.shadersDue, now)
}

func due(at *time.Time, now time.Time) bool {
	if at.IsZero() || now.Before(*at) {
		return false
	}
	*at = time.Time{}
	return true
}

func (w *watcher) close() {
	if w.folders != nil {
		_ = w.folders.Close() // nothing was written
	}
}
