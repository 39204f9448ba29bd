// Package files reads only what is safe to read, and writes whole files or nothing.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Read returns a regular file of at most limit bytes. A pipe or a device, which might never end, is refused.
func Read(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, explain(path, err)
	case info.IsDir():
		return nil, fmt.Errorf("%s: is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: is not a regular file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s: its %d MB is more than the limit of %d MB", path, info.Size()>>20, limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, explain(path, err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, explain(path, err)
	}
	return data, nil
}

// Exists reports whether there is anything at a path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// TrimBOM removes the byte-order mark that some editors put before UTF-8.
func TrimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\xef\xbb\xbf")) }

// explain names the user's path, not the system call or a temporary file.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &Error{path, err}
}

// An Error is the system's refusal to read or write a path.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// ErrLFSPointer explains a file for which IsLFSPointer is true.
var ErrLFSPointer = errors.New("it is a Git LFS pointer, not the real file; fetch that with: git lfs pull")

// IsLFSPointer reports whether data is what a clone without Git LFS has in place of a file.
func IsLFSPointer(data []byte) bool { return bytes.HasPrefix(data, []byte("version https://git-lfs")) }
