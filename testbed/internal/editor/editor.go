// Package editor is what the window edits a scene with. It has no widgets, and makes no OpenGL call.
//
// The scene file's text is the only state. Every edit changes that text, and the stage is then revised to show it. So
// what is on show is always what a save would give, and undoing is going back to an earlier text.
package editor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/tomledit"
	"github.com/shadowpass/shadowpass/scene"
)

// An Editor edits the document of a stage. It belongs to the goroutine that draws that.
type Editor struct {
	// Stage is replaced by the few edits that need the scene to be loaded again.
	Stage  *assets.Stage
	Chosen Choice
	// Edition counts the changes to the stage.
	Edition int

	ctx     context.Context // an edit may load files, and comes from a callback that has none
	load    Loader
	path    string
	stored  bool   // the file at that path is the one that was opened or saved
	saved   []byte // its text then
	history history
	gesture []byte // the text before the drag that is under way, if one is

	text    *tomledit.Document
	entries []assets.Entry
	owners  map[scene.Handle]int // the entry of each model and shape
	list    list
}

// A Loader loads a text as if it were the scene file at a path.
type Loader func(ctx context.Context, path string, text []byte) (*assets.Stage, error)

// ErrNoFile is what an edit of a built-in scene gives.
var ErrNoFile = errors.New("a built-in scene cannot be edited; open a model or a scene file")

// New returns an editor with nothing chosen and nothing to undo. A stage with no document can only be looked through.
func New(ctx context.Context, stage *assets.Stage, load Loader) *Editor {
	e := &Editor{Stage: stage, ctx: ctx, load: load}
	if d := stage.Document; d != nil {
		e.path, e.stored, e.saved = d.Path, !d.Implied, d.Text()
	}
	return e
}

// CanEdit reports whether the stage is of a file.
func (e *Editor) CanEdit() bool { return e.Stage.Document != nil }

// Unsaved reports whether there are edits that a save would keep.
func (e *Editor) Unsaved() bool { return e.CanEdit() && !bytes.Equal(e.Stage.Document.Text(), e.saved) }

// index brings up to date what is worked out from the document.
func (e *Editor) index() {
	if e.text != nil {
		return
	}
	var text []byte
	if e.entries = nil; e.CanEdit() {
		text, e.entries = e.Stage.Document.Text(), e.Stage.Document.Entries()
	}
	e.text, _ = tomledit.Parse(text) // if it fails, so does any edit
	e.owners = map[scene.Handle]int{}
	for i, entry := range e.entries {
		for k := 0; k < len(entry.Copies) && (entry.List == "model" || entry.List == "shape"); k++ {
			e.owners[entry.Copies[k]] = i
		}
	}
}

// edit makes one change, or none if it fails. With modelLights, the models' lights are first written out.
func (e *Editor) edit(modelLights bool, change func(d *tomledit.Document) error) error {
	if !e.CanEdit() {
		return ErrNoFile
	}
	defer e.withoutSolo()()
	before := e.Stage.Document.Text()
	explicit, err := e.Stage.Document.Explicit(modelLights)
	if err != nil {
		return err
	}
	d, err := tomledit.Parse(explicit)
	if err != nil {
		return err
	}
	if err := cmp.Or(change(d), d.Err()); err != nil || bytes.Equal(d.Bytes(), explicit) {
		return err
	}
	if err := e.show(d.Bytes()); err != nil {
		return err
	} else if e.gesture == nil {
		e.history.record(before, d.Bytes())
	}
	return nil
}

// show makes the stage show a text, or leaves it as it is.
func (e *Editor) show(text []byte) error {
	s := e.Stage.Scene
	lights := len(s.Lights())
	err := e.Stage.Document.Revise(e.ctx, text, e.gesture != nil)
	if errors.Is(err, assets.ErrNeedsLoad) {
		var stage *assets.Stage
		if stage, err = e.load(e.ctx, e.path, text); err == nil {
			stage.Scene.SunSize, stage.Scene.LampSize = s.SunSize, s.LampSize
			stage.Scene.Advance(s.Time())
			e.Stage, e.list = stage, list{}
		}
	}
	e.Edition, e.text = e.Edition+1, nil
	if e.Chosen.Kind == Light && len(e.Stage.Scene.Lights()) != lights || !e.exists(e.Chosen) {
		e.Chosen = Choice{}
	}
	return err
}

// withoutSolo lets all the lights shine until the function is called, since the exposure follows them.
func (e *Editor) withoutSolo() (restore func()) {
	solo := e.Solo()
	e.SetSolo(false)
	return func() { e.SetSolo(solo) }
}

// Solo reports whether only one light shines. That is a way of looking, and not an edit.
func (e *Editor) Solo() bool { return e.Stage.Scene.World().Solo > 0 }

// SetSolo lets only the chosen light shine, or all of them.
func (e *Editor) SetSolo(on bool) {
	s, solo := e.Stage.Scene, 0
	if on && e.Chosen.Kind == Light {
		solo = e.Chosen.Number + 1
	}
	if s.World().Solo != solo {
		s.World().Solo = solo
		s.Advance(s.Time())
		e.Edition++
	}
}

// Begin starts a drag. Its edits are drafts, and make one step to undo.
func (e *Editor) Begin() {
	if e.gesture == nil && e.CanEdit() {
		e.gesture = e.Stage.Document.Text()
	}
}

// Dragging reports whether a drag has begun and not ended.
func (e *Editor) Dragging() bool { return e.gesture != nil }

// End ends the drag, if there is one.
func (e *Editor) End() error {
	before := e.gesture
	if e.gesture = nil; before == nil {
		return nil
	}
	text := e.Stage.Document.Text()
	if bytes.Equal(before, text) {
		return nil
	}
	defer e.withoutSolo()()
	e.history.record(before, text)
	return e.show(text)
}

// Undo takes back the last edit.
func (e *Editor) Undo() error { return e.step(&e.history.done, &e.history.undone, "undo") }

// Redo makes again the last edit that was taken back.
func (e *Editor) Redo() error { return e.step(&e.history.undone, &e.history.done, "redo") }

func (e *Editor) step(from, to *[]patch, verb string) error {
	if err := e.End(); err != nil {
		return err
	} else if len(*from) == 0 {
		return fmt.Errorf("there is nothing to %s", verb)
	}
	defer e.withoutSolo()()
	now := e.Stage.Document.Text()
	text := (*from)[len(*from)-1].apply(now)
	if err := e.show(text); err != nil {
		return err
	}
	*from, *to = (*from)[:len(*from)-1], append(*to, newPatch(text, now))
	return nil
}
