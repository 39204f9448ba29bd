package files

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// Write makes a file, and its folder, by writing beside it, syncing and renaming. A failure leaves any earlier file
// as it was. A symbolic link is followed. A device or a pipe, such as /dev/stdout, is written directly.
func Write(path string, write func(io.Writer) error) error {
	if isStream(path) {
		return explain(path, writeStream(path, write))
	}
	var t transaction
	defer t.rollBack()
	if err := t.stage(path, write); err != nil {
		return err
	}
	return t.commit()
}

// CopyNew copies all the files of a tree into a folder, or none. It replaces no file.
func CopyNew(dir string, tree fs.FS) error {
	var t transaction
	defer t.rollBack()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(dir, name)
		if Exists(path) {
			return fmt.Errorf("%s exists already; choose an empty folder", path)
		}
		return t.stage(path, func(w io.Writer) error {
			data, err := fs.ReadFile(tree, name)
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	return t.commit()
}

// isStream reports whether a path leads to something that cannot be replaced: a device, a pipe, or an open file that
// has no name, as /dev/stdout may be.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	_, err = filepath.EvalSymlinks(path)
	return !info.Mode().IsRegular() || errors.Is(err, fs.ErrNotExist)
}

func writeStream(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(writeBuffered(file, write), file.Close())
}

func writeBuffered(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(file)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// A transaction writes files under temporary names, and renames them once all are whole.
//
// Of package atomic it uses only the rename. That package's WriteFile would make a new file readable by its owner
// alone, whatever the umask, and its errors name the temporary file and hide their cause.
type transaction struct {
	staged  []stagedFile
	created []string // the files and folders that a roll-back removes, oldest first
}

type stagedFile struct {
	path, temporary string
	destination
}

// stage writes and syncs the temporary file for a path.
func (t *transaction) stage(path string, write func(io.Writer) error) error {
	to, err := destinationOf(path)
	if err != nil {
		return err
	}
	folder := filepath.Dir(to.target)
	t.created = append(t.created, missingFolders(folder)...)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return explain(path, err)
	}
	file, err := createTemporary(folder)
	if err != nil {
		return explain(path, err)
	}
	t.created = append(t.created, file.Name())
	t.staged = append(t.staged, stagedFile{path, file.Name(), to})
	if to.existing != nil {
		_ = file.Chmod(to.existing.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err = writeBuffered(file, write); err == nil {
		err = file.Sync()
	}
	return explain(path, cmp.Or(err, file.Close()))
}

func (t *transaction) commit() error {
	for _, f := range t.staged {
		if err := atomic.ReplaceFile(f.temporary, f.target); err != nil {
			return explain(f.path, err)
		}
		if f.existing == nil {
			t.created = append(t.created, f.target)
		}
	}
	t.created = nil
	return nil
}

// rollBack does nothing after a commit that succeeded.
func (t *transaction) rollBack() {
	for _, path := range slices.Backward(t.created) {
		_ = os.Remove(path) // the first error is the one to report
	}
}

// missingFolders lists those of a folder and its ancestors that do not exist, outermost first.
func missingFolders(folder string) (missing []string) {
	for ; !Exists(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		missing = append(missing, folder)
	}
	slices.Reverse(missing)
	return missing
}

func createTemporary(folder string) (*os.File, error) {
	name := fmt.Sprintf(".shadowpass-%x.tmp", rand.Uint64())
	return os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}
