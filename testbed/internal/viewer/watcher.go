package viewer

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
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
	files                map[string]bool
	shaders              string
	missing              string // a file that the scene needs, whose folder may not exist yet
	sceneDue, shadersDue time.Time
}

// watch replaces what is watched.
func (w *watcher) watch(paths []string, shaders string) (err error) {
	if len(paths) == 0 && shaders == "" && w.folders == nil {
		return nil
	}
	if w.folders == nil {
		if w.folders, err = fsnotify.NewBufferedWatcher(256); err != nil {
			return fmt.Errorf("changed files will not reload by themselves (R does it): %w", err)
		}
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
	for folder := range folders {
		_ = w.folders.Add(folder) // the folder of a missing texture may not exist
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
	for w.folders != nil {
		select {
		case e := <-w.folders.Events:
			switch extension := filepath.Ext(e.Name); {
			case e.Op == fsnotify.Chmod:
			case w.files[e.Name] || broken && (extension == ".glb" || extension == ".gltf" || extension == ".bin"):
				w.sceneDue = now.Add(settleTime)
			case extension == ".glsl" && filepath.Dir(e.Name) == w.shaders:
				w.shadersDue = now.Add(settleTime)
			}
		case err := <-w.folders.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				w.sceneDue = now.Add(settleTime)
			}
		default:
			return due(&w.sceneDue, now), due(&w.shadersDue, now)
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

func (w *watcher) close() {
	if w.folders != nil {
		_ = w.folders.Close() // nothing was written
	}
}
