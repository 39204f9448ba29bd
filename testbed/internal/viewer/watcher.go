package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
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
	changed              []string // the scene's files that have, or their folders
	failure              error    // of the last attempt to watch something that exists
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
func (w *watcher) watch(paths []string, shaders string) {
	if w.failure = nil; len(paths) == 0 && shaders == "" && w.folders == nil {
		return
	}
	if w.folders == nil {
		var err error
		if w.folders, err = fsnotify.NewWatcher(); err != nil {
			w.fail("files", err)
			return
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
}

func (w *watcher) fail(what string, err error) {
	if errors.Is(err, syscall.ENOSPC) {
		err = errors.New("the system's limit of inotify watches has been reached")
	}
	w.failure = fmt.Errorf("changed %s will not reload by themselves (R does it): %w", what, err)
}

// note puts off the scene's reload until a file has been left alone.
func (w *watcher) note(file string, now time.Time) {
	if w.sceneDue = now.Add(settleTime); !slices.Contains(w.changed, file) && len(w.changed) < 2 {
		w.changed = append(w.changed, file)
	}
}

// watchedAs returns the name by which a file is watched, or "". Where the file system ignores letter case, an event may
// spell it otherwise than the scene does.
func (w *watcher) watchedAs(name string) string {
	if w.files[name] {
		return name
	}
	for file := range w.files {
		if !strings.EqualFold(file, name) {
			continue
		}
		was, _ := os.Stat(file) // SameFile is false of what is not there
		if is, _ := os.Stat(name); os.SameFile(was, is) {
			return file
		}
	}
	return ""
}

func (w *watcher) add(folder string) {
	if err := w.folders.Add(folder); err != nil && files.Exists(folder) { // that of a missing texture may not
		w.fail("files in "+folder, err)
	}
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
				w.note(file, now)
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

// changes reports what has changed and settled: one or two of the scene's files, and whether any shader has.
// While the scene is broken, a new model beside it counts too.
func (w *watcher) changes(broken bool) (scene []string, shaders bool) {
	now := time.Now()
	if w.missing != "" && files.Exists(w.missing) {
		// Watching it puts off the load until it has been written.
		w.watch(append(slices.Collect(maps.Keys(w.files)), w.missing), w.shaders)
		w.note(w.missing, now)
		w.missing = ""
	}
	if w.folders == nil {
		return nil, false
	}
	w.renew(now)
	w.inbox.Lock()
	defer w.inbox.Unlock()
	for name := range w.inbox.names {
		switch extension, file := strings.ToLower(filepath.Ext(name)), w.watchedAs(name); {
		case file != "" || broken && (extension == ".glb" || extension == ".gltf" || extension == ".bin"):
			w.note(cmp.Or(file, name), now)
		case extension == ".glsl" && filepath.Dir(name) == w.shaders:
			w.shadersDue = now.Add(settleTime)
		}
	}
	if clear(w.inbox.names); w.inbox.overflowed {
		w.inbox.overflowed = false
		w.note("", now)
	}
	if due(&w.sceneDue, now) {
		scene, w.changed = w.changed, nil
	}
	return scene, due(&w.shadersDue, now)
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
