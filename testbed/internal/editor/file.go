package editor

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/tomledit"
)

// ErrChanged says that a save would overwrite what something else has written.
var ErrChanged = errors.New("the file has changed on disk since it was read")

// Path returns the scene file's, and whether that has been opened or saved.
func (e *Editor) Path() (path string, stored bool) { return e.path, e.stored }

// Current reports whether the stored file is as it was last read or saved.
func (e *Editor) Current() bool {
	text, err := files.Read(e.path, int64(len(e.saved)))
	return e.stored && err == nil && bytes.Equal(text, e.saved)
}

// Save writes the scene file, whole or not at all. A glTF file gets a new one beside it, under a name that is free.
// Unless overwrite is set, a file that has changed is left alone.
func (e *Editor) Save(overwrite bool) error {
	if !e.CanEdit() {
		return ErrNoFile
	} else if err := e.End(); err != nil {
		return err
	}
	path := e.path
	if !e.stored {
		path = freeName(path, "")
	} else if !overwrite && files.Exists(path) && !e.Current() {
		return ErrChanged
	}
	if err := e.write(path); err != nil {
		return err
	}
	e.path, e.stored, e.saved, e.Stage.Document.Path = path, true, e.Stage.Document.Text(), path
	return nil
}

// SaveCopy writes the text beside the scene file, under a name that is free, and returns that.
func (e *Editor) SaveCopy() (string, error) {
	path := freeName(e.path, "-unsaved")
	return path, e.write(path)
}

func (e *Editor) write(path string) error {
	return files.Write(path, func(w io.Writer) error {
		_, err := w.Write(e.Stage.Document.Text())
		return err
	})
}

func freeName(path, suffix string) string {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + suffix
	path = stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil { // a link to nowhere is taken too
			return path
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// A Side says whose change wins where the file and the editor have changed the same thing.
type Side int

// With Neither, such a conflict is an error.
const (
	Neither Side = iota
	Mine
	Theirs
)

// A ConflictError names what the file and the editor have both changed.
type ConflictError struct {
	What string
	// Whole says that the two cannot be mixed, so that one side must be taken as it is.
	Whole bool
}

func (c *ConflictError) Error() string { return "the file has changed " + c.What + ", and so have you" }

// Rebase goes on with a stage that has been loaded from the same file again, and makes the unsaved edits in that.
// They are then one step to undo, unless the file is as it was. If it fails, nothing changes.
func (e *Editor) Rebase(stage *assets.Stage, winner Side) error {
	if err := e.End(); err != nil {
		return err
	}
	next := New(e.ctx, stage, e.load)
	if !e.CanEdit() || !next.CanEdit() {
		if e.Unsaved() && winner != Theirs {
			return &ConflictError{"everything", true}
		}
	} else if err := next.takeEdits(e, winner); err != nil {
		return err
	}
	if next.Edition = e.Edition + 1; next.exists(e.Chosen) && next.Name(e.Chosen) == e.Name(e.Chosen) {
		next.Chosen = e.Chosen
	}
	*e = *next
	return nil
}

// Follow is Rebase for a stored file of which only the text has changed. It revises the stage in place, so that bounced
// light is kept, and reports whether it could. If not, nothing changes, and the file must be loaded.
func (e *Editor) Follow() bool {
	theirs, err := files.Read(e.path, 64<<20)
	if err != nil || !e.stored || e.Dragging() {
		return false
	}
	merged, conflicts, err := merge(e.saved, e.Stage.Document.Text(), theirs, Neither)
	chosen, name := e.Chosen, e.Name(e.Chosen)
	defer e.withoutSolo()()
	// The file must be right by itself too, since undoing goes back to it.
	if err != nil || len(conflicts) > 0 || e.Stage.Document.Check(theirs) != nil ||
		e.Stage.Document.Revise(e.ctx, merged, false) != nil {
		return false
	}
	e.saved, e.history, e.text, e.Edition = theirs, history{}, nil, e.Edition+1
	if !e.exists(chosen) || e.Name(chosen) != name {
		e.Chosen = Choice{}
	}
	if e.Unsaved() {
		e.history.record(theirs, merged)
	}
	return true
}

func merge(base, mine, theirs []byte, winner Side) (merged []byte, conflicts []tomledit.Path, err error) {
	var texts [3]*tomledit.Document
	for i, text := range [...][]byte{base, mine, theirs} {
		if texts[i], err = tomledit.Parse(text); err != nil {
			return nil, nil, err
		}
	}
	conflicts = tomledit.Merge(texts[0], texts[1], texts[2], strings.Fields("light camera model shape"), winner == Mine)
	return texts[2].Bytes(), conflicts, texts[2].Err()
}

func (e *Editor) takeEdits(from *Editor, winner Side) error {
	mine := from.Stage.Document.Text()
	if bytes.Equal(from.saved, e.saved) {
		if e.history = from.history; !from.Unsaved() {
			return nil
		} else if e.show(mine) == nil {
			return nil
		}
		e.history = history{}
	} else if !from.Unsaved() {
		return nil
	}
	merged, conflicts, err := merge(from.saved, mine, e.saved, winner)
	if len(conflicts) > 0 && winner == Neither {
		return &ConflictError{What: describe(conflicts)}
	} else if err == nil {
		err = e.show(merged)
	}
	switch { // two changes that are each right may be wrong together
	case err != nil && winner == Neither:
		return &ConflictError{fmt.Sprintf("what your edits rest on (%v)", err), true}
	case err != nil && winner == Mine:
		e.saved = from.saved // so that a save asks before it overwrites the file's changes
		if err := e.show(mine); err != nil {
			return err
		}
	case err != nil:
		e.history.undone = []patch{newPatch(e.saved, mine)}
	}
	if e.Unsaved() {
		e.history.record(e.saved, e.Stage.Document.Text())
	}
	return nil
}

func describe(conflicts []tomledit.Path) string {
	first := strings.Join(conflicts[0].Keys, ".")
	if conflicts[0].List != "" {
		first = strings.TrimSpace(fmt.Sprint(conflicts[0].List, " ", conflicts[0].Index, " ", first))
	}
	if len(conflicts) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(conflicts)-1)
	}
	return first
}
