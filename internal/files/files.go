// Package files reads only what is safe to read, and writes whole files or nothing.
package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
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

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// TrimBOM removes the byte-order mark that some editors put before UTF-8.
func TrimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\xef\xbb\xbf")) }

// Write makes a file, and its folder, by writing beside it and renaming. A failure leaves
// any earlier file as it was. A device or a pipe, such as /dev/stdout, is written directly.
func Write(path string, write func(io.Writer) error) error {
	target, mode := path, fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return explain(path, fill(path, os.O_WRONLY, 0, write))
	} else if err == nil {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return explain(path, err)
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return explain(path, err)
	}
	temporary := temporaryIn(filepath.Dir(target))
	err := fill(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write)
	if err == nil {
		err = os.Rename(temporary, target)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return explain(path, err)
}

func temporaryIn(folder string) string {
	return filepath.Join(folder, fmt.Sprintf(".shadowpass-%x.tmp", rand.Uint64()))
}

// CheckWritable finds out early whether Write is bound to fail. It leaves nothing behind.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s: is a folder, not a file", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	folder := filepath.Dir(path)
	for !Exists(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	temporary := temporaryIn(folder)
	if err := fill(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600,
		func(io.Writer) error { return nil }); err != nil {
		return explain(path, err)
	}
	return explain(path, os.Remove(temporary))
}

func fill(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	if err = write(buffer); err == nil {
		err = buffer.Flush()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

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
