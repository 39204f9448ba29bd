package files

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Outputs are the files that a run is going to write. Declaring them before the work finds out whether they can be
// written, and keeps them from replacing each other or an input, by whatever path or link. The zero value has none.
type Outputs struct {
	list     []output
	byKey    map[string]output
	writable map[string]bool // the folders that have been tried
}

type output struct {
	role, path string
	destination
}

// A ConflictError says that writing an output would lose an input or another output.
type ConflictError struct{ text string }

func (e *ConflictError) Error() string { return e.text }

// Add declares outputs, and fails if [Write] is bound to. It leaves nothing behind. The role is what asks for them
// in messages, such as a flag. A device or a pipe may be given any number of times.
func (o *Outputs) Add(role string, paths ...string) error {
	if o.byKey == nil {
		o.byKey, o.writable = map[string]output{}, map[string]bool{}
	}
	// Within one call, hard links count as different files, since each is replaced on its own. The frames of an
	// earlier run may well have been deduplicated in that way.
	earlier := o.list
	for _, path := range paths {
		if isStream(path) {
			continue
		}
		to, err := destinationOf(path)
		if err != nil {
			return err
		}
		added := output{role, path, to}
		if other, taken := o.byKey[to.key()]; taken {
			return added.conflictWith(other)
		}
		for _, other := range earlier {
			if os.SameFile(to.existing, other.existing) || to.holds(other.destination) || other.holds(to) {
				return added.conflictWith(other)
			}
		}
		if err := o.tryFolder(filepath.Dir(to.target)); err != nil {
			return explain(path, err)
		}
		o.list = append(o.list, added)
		o.byKey[to.key()] = added
	}
	return nil
}

// AddOpen declares an output that is open already, such as a redirected standard output.
func (o *Outputs) AddOpen(role string, info fs.FileInfo) {
	o.list = append(o.list, output{role: role, destination: destination{existing: info}})
}

// Protect fails if one of the outputs is one of these inputs.
func (o *Outputs) Protect(inputs ...string) error {
	if len(o.list) == 0 {
		return nil
	}
	for _, input := range inputs {
		from, err := destinationOf(input)
		if err != nil {
			continue // no output leads there, and reading it will say what is wrong
		}
		for _, out := range o.list {
			if out.target == from.target || os.SameFile(out.existing, from.existing) {
				return &ConflictError{fmt.Sprintf("%v would overwrite the input %s", out, input)}
			}
		}
	}
	return nil
}

func (out output) String() string { return strings.TrimSpace(out.role + " " + out.path) }

func (out output) conflictWith(other output) error {
	return &ConflictError{fmt.Sprintf("%v would overwrite %v; give each output a file of its own", out, other)}
}

// holds reports whether a destination would have to be a folder for another to be written.
func (d destination) holds(other destination) bool {
	return d.target != "" && strings.HasPrefix(other.key(), d.key()+separator)
}

// tryFolder makes and removes a file in a folder or, if that is yet to be made, in its nearest ancestor.
func (o *Outputs) tryFolder(folder string) error {
	if missing := missingFolders(folder); len(missing) > 0 {
		folder = filepath.Dir(missing[0])
	}
	if o.writable[folder] {
		return nil
	}
	file, err := createTemporary(folder)
	if err != nil {
		return err
	}
	// A full disk may still have room for an empty file.
	_, err = file.Write([]byte{0})
	err = cmp.Or(err, file.Close(), os.Remove(file.Name()))
	o.writable[folder] = err == nil
	return err
}
