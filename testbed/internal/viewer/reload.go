//go:build cgo

package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// A reloader loads scenes and shaders: at the start, when asked, and when their files change.
type reloader struct {
	*state
	editing  *editing
	renderer *render.Renderer
	split    *split
	cameras  *cameras
	loader   loader
	watcher  watcher
	asked    render.Frame // by the flags
	changed  bool         // the files of the scene on show have, since it was read
	wanted   *string      // a scene to start loading
}

func (r *reloader) open(scene string) { r.wanted = &scene }

func (r *reloader) close() {
	r.watcher.close()
	r.loader.close()
}

// takeChanges starts and finishes loads. Only a failure of the very first is an error:
// after that, the last good version stays.
func (r *reloader) takeChanges(ctx context.Context) error {
	broken := r.notices.problems[sceneProblem] != ""
	names, shaders := r.watcher.changes(broken)
	onlyText := len(names) == 1 && !broken && names[0] == realPath(r.Path) && r.loader.job == nil && r.question == nil
	taken := onlyText && (r.editor.Current() || r.followText())
	scene := len(names) > 0 && !taken
	r.notices.report(watchProblem, r.watcher.failure)
	// A dropped file goes first. The old one is read again only if that fails.
	r.changed = r.changed || scene
	if r.changed && r.wanted == nil && !r.loader.hasOtherThan(r.Path) {
		r.changed = false
		r.open(r.Path)
	}
	if r.wanted != nil {
		// What the flags chose may not be in this file.
		settings := r.Settings
		settings.Camera, settings.Clip, settings.Frame = "", "", r.asked
		if *r.wanted != r.Path {
			settings.Scene, settings.Variant = "", ""
		}
		r.loader.start(ctx, settings, *r.wanted, false)
		r.wanted = nil
	}
	if shaders {
		r.reloadShaders()
	}
	if r.question != nil || r.editor != nil && r.editor.Dragging() {
		return nil
	}
	job := r.loader.finished()
	switch {
	case job == nil:
	case job.err != nil && (r.stage == nil || r.draft && job.name == r.Path):
		return job.err
	case job.err != nil && job.name != r.Path: // a dropped file; what is on show is not broken
		r.notices.tell("%v", job.err)
	case job.err != nil:
		r.notices.report(sceneProblem, job.err)
		r.watcher.await(job.err)
	case r.stage == nil || job.name != r.Path:
		r.editing.leave(func() {
			r.editor = editor.New(ctx, job.stage, r.loadText)
			r.adopt(job)
		})
	default:
		r.rebase(job, editor.Neither)
	}
	return nil
}

// followText takes in a change to the scene file without a load, if it can.
func (r *reloader) followText() bool {
	warned := len(r.stage.Warnings)
	if len(r.dragged) > 0 || !r.editor.Follow() {
		return false
	}
	r.editing.did(nil)
	r.warn(r.stage.Warnings[warned:])
	r.watcher.watch(r.stage.Files, r.Shaders)
	r.notices.tell("reloaded %s", r.Path)
	return true
}

// rebase takes the unsaved edits over to the same file as it is now. It asks if both have changed the same thing.
func (r *reloader) rebase(job *loading, winner editor.Side) {
	err := r.editor.Rebase(job.stage, winner)
	if conflict, ok := errors.AsType[*editor.ConflictError](err); ok && winner == editor.Neither {
		rest := "Other changes of both are kept."
		if conflict.Whole {
			rest = "The two cannot be mixed. If you take the file's, Redo brings yours back."
		}
		r.ask(fmt.Sprintf("%s: %v. %s", filepath.Base(r.Path), conflict, rest),
			answer{"Keep mine", func() { r.rebase(job, editor.Mine) }},
			answer{"Take the file's", func() { r.rebase(job, editor.Theirs) }})
	} else if err != nil {
		r.notices.report(sceneProblem, err)
	} else {
		job.stage = r.editor.Stage
		r.adopt(job)
	}
}

// loadText is the editor's way to load.
func (r *reloader) loadText(ctx context.Context, path string, text []byte) (*assets.Stage, error) {
	settings := r.Settings
	settings.Camera, settings.Clip, settings.Scene, settings.Frame = "", "", "", r.asked
	stage, _, err := settings.Load(ctx, path, assets.Options{Editable: true, Text: text})
	return stage, err
}

// savedAs goes on with the scene file that has been written, which for a glTF file is a new one.
func (r *reloader) savedAs(path string) {
	if path != r.Path {
		r.Path, r.Scene, r.stage.Files = path, "", append(r.stage.Files, path)
		r.watcher.watch(r.stage.Files, r.Shaders)
	}
}

func (r *reloader) reloadShaders() {
	next := r.Settings // which stay as they are if the new shaders are broken
	set, err := next.LoadShaders()
	if err == nil {
		err = r.renderer.SetShaders(set)
	}
	if err == nil {
		next.UseFilter(&next.Frame, session.FilterOf(&next.Frame))
		next.UseFilter(&r.split.kept, session.FilterOf(&r.split.kept))
		was, is := session.FilterOf(&r.Frame), session.FilterOf(&next.Frame)
		r.Settings, err = next, r.split.setShaders(set)
		r.edition++
		if r.notices.tell("reloaded the shaders"); is != was {
			r.notices.tell("the filter is now %s", is)
		}
	}
	r.notices.report(shaderProblem, err)
	r.warn(set.Warnings())
}

func (r *reloader) warn(warnings []string) {
	for _, warning := range warnings {
		r.notices.tell("warning: %s", warning)
	}
}

// adopt shows a loaded scene. For the same file again it keeps the camera, the time, the clip and the
// dragged lights.
func (r *reloader) adopt(job *loading) {
	before, verb := r.stage, "loaded"
	dragged := r.dragged
	r.stage, r.dragged = job.stage, map[int]geom.Affine{}
	r.edition++
	qualityChosen := r.QualityGiven || job.stage.Quality != ""
	switch {
	case before == nil:
		r.Frame = job.frame
		if err := session.CheckLight(r.stage.Scene, r.Frame.Light); err != nil {
			r.warn([]string{err.Error()})
		}
		if note := r.governor.start(r.renderer.Driver(), &r.Frame.Quality, qualityChosen); note != "" {
			r.notices.update(governorTopic, note)
		}
	case job.name != r.Path:
		r.Frame.Time, r.Clip, r.Scene, r.Variant = 0, "", "", ""
		r.changed = false
		r.cameras.reset()
	default:
		if !r.draft {
			verb = "reloaded"
		}
		r.keepDragged(before, dragged)
		if r.stage.Play(r.Clip) != nil {
			r.Clip = ""
		}
	}
	if before != nil && before.Quality != job.stage.Quality {
		r.Frame.Quality, r.governor.keepQuality = job.frame.Quality, qualityChosen
	}
	if before != nil && before.Filter != job.stage.Filter {
		r.Frame.Filter, r.Frame.Technique = job.frame.Filter, job.frame.Technique
	}
	r.Path, r.draft = job.name, job.draft
	r.softenLights()
	r.editing.dropped, r.editing.lights = false, len(r.stage.Scene.Lights())
	if r.editing.did(nil); r.draft {
		return
	}
	r.notices.report(sceneProblem, nil)
	r.watcher.await(nil)
	r.warn(r.stage.Warnings)
	for _, note := range r.stage.Notes {
		r.notices.tell("note: %s", note)
	}
	r.watcher.watch(r.stage.Files, r.Shaders)
	r.notices.tell("%s %s", verb, cmp.Or(r.Path, "demo"))
}
