//go:build cgo

package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"path/filepath"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
)

// editing joins the editor to the window: its commands, and asking before anything is lost.
type editing struct {
	*viewer
	armed   tool // what the next click in the picture does
	seen    int  // the editor's edition
	lights  int  // how many there were then
	title   string
	dropped bool // the user has said that the unsaved edits may go
}

// A tool is something that is done at a point of a surface.
type tool struct {
	prompt string
	use    func(at image.Point)
}

// did follows any use of the editor. It shows the result, or the error.
func (e *editing) did(err error) {
	if errors.Is(err, editor.ErrNoFile) && e.draft {
		err = errors.New("it cannot be edited until it has loaded")
	}
	if err != nil {
		e.notices.update("edit", err.Error())
	}
	if e.editor.Stage != e.stage {
		e.stage = e.editor.Stage
		_ = e.stage.Play(e.Clip) // it has the same models
		clear(e.dragged)
	}
	if n := len(e.stage.Scene.Lights()); n != e.lights && len(e.dragged) > 0 {
		lights{e.viewer}.putBack() // their numbers may have changed
	}
	if e.editor.Edition != e.seen {
		e.edition++
	}
	if e.editor.Chosen.Kind == editor.Light {
		e.Frame.Light = e.editor.Chosen.Number
	}
	e.seen, e.lights, e.repaint = e.editor.Edition, len(e.stage.Scene.Lights()), true
	title := filepath.Base(cmp.Or(e.Path, "demo")) + " - " + e.Program
	if e.editor.Unsaved() {
		title = "*" + title
	}
	if title != e.title {
		e.title = title
		e.window.SetTitle(title)
	}
}

// choose is what a click does, in the picture or in the list.
func (e *editing) choose(c editor.Choice) {
	e.editor.Choose(c)
	if c.Kind == editor.Camera {
		e.Frame.Camera, e.cameras.pilot.active = c.Number, false
	}
	e.did(nil)
}

// hit returns the surface at a pixel.
func (e *editing) hit(at image.Point) (scene.Hit, bool) {
	view := e.lens()
	return e.stage.Scene.Cast(view.ray(vec(at).Add(mgl32.Vec2{0.5, 0.5})))
}

func (e *editing) click(at image.Point) {
	if armed := e.armed; armed.use != nil {
		e.armed = tool{}
		armed.use(at)
	} else if hit, ok := e.hit(at); ok {
		e.choose(e.editor.Pick(hit.ID))
		e.Say(describeChoice(e.editor, e.picture.stats.Maps))
	} else {
		e.choose(editor.Choice{})
	}
}

var errNoSurface = errors.New("point at a surface first")

func (e *editing) addLamp(at image.Point) {
	hit, ok := e.hit(at)
	if !ok {
		e.did(errNoSurface)
		return
	}
	err := e.editor.AddLamp(hit, e.picture.stats.Gain)
	if e.did(err); err == nil {
		e.overlay.panel.page = editPage
	}
}

func (e *editing) aim(at image.Point) {
	if hit, ok := e.hit(at); ok {
		eye := e.cameras.eye()
		e.did(e.editor.Aim(hit.Point, eye.Transform.Position()))
	} else {
		e.did(errNoSurface)
	}
}

func (e *editing) storeCamera() {
	p := e.cameras.pilotOrTwin()
	err := e.editor.StoreCamera(*p.camera(), p.pivot())
	if e.did(err); err == nil {
		e.choose(e.editor.Chosen)
		e.notices.tell("stored the view; other commands take it as --camera %d", e.editor.Chosen.Number)
	}
}

// holdingView does something that may change the scene's cameras, and keeps the view as it is if it does.
func (e *editing) holdingView(do func() error) {
	e.stage.Scene.Advance(e.Frame.Time)
	before, p := e.cameras.eye().Transform, e.cameras.pilotOrTwin()
	if e.did(do()); e.cameras.eye().Transform != before {
		e.cameras.pilot = p
	}
}

func (e *editing) undo()      { e.holdingView(e.editor.Undo) }
func (e *editing) redo()      { e.holdingView(e.editor.Redo) }
func (e *editing) remove()    { e.holdingView(e.editor.Delete) }
func (e *editing) duplicate() { e.did(e.editor.Duplicate()) }

// endDrag follows each release of the button.
func (e *editing) endDrag() {
	if e.editor.Dragging() {
		e.holdingView(e.editor.End)
	}
}

// save calls then, if it is set, once the file has been written.
func (e *editing) save(overwrite bool, then func()) {
	err := e.editor.Save(overwrite)
	path, _ := e.editor.Path()
	switch {
	case errors.Is(err, editor.ErrChanged):
		e.ask(filepath.Base(path)+" has changed on disk since it was read.",
			answer{"Save a copy", func() {
				if e.saveCopy() && then != nil {
					e.dropped = true
					then()
				}
			}}, answer{"Overwrite it", func() { e.save(true, then) }})
	case errors.Is(err, editor.ErrNoFile):
		e.did(err)
	case err != nil:
		e.notices.report(saveProblem, fmt.Errorf("not saved: %w; your edits are still here", err))
	default:
		e.notices.report(saveProblem, nil)
		e.reloader.savedAs(path)
		e.did(nil)
		if e.notices.tell("saved %s", path); then != nil {
			then()
		}
	}
}

func (e *editing) saveCopy() bool {
	path, err := e.editor.SaveCopy()
	if err != nil {
		e.notices.report(saveProblem, fmt.Errorf("not saved: %w", err))
	} else {
		e.notices.tell("your edits are in %s", path)
	}
	return err == nil
}

// leave does something that ends the editing of this file, once any edits are saved or given up.
func (e *editing) leave(then func()) {
	if e.editor == nil || !e.editor.Unsaved() {
		then()
		return
	}
	e.ask(filepath.Base(e.Path)+" has edits that are not saved.", answer{"Save", func() { e.save(false, then) }},
		answer{"Discard", func() {
			e.dropped = true
			then()
		}})
}

func (e *editing) quit() {
	e.window.SetShouldClose(false)
	e.leave(func() { e.window.SetShouldClose(true) })
}

// rescue keeps the edits of a window that closes without being able to ask, as on a signal or an error.
func (e *editing) rescue() {
	if e.editor != nil && e.editor.Unsaved() && !e.dropped {
		e.saveCopy()
	}
}
