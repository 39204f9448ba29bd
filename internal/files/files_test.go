package files_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/shadowpass/shadowpass/internal/files"
)

func TestAFullDiskLeavesTheEarlierFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "out.png")
	write := func(size int, fail error) error {
		return files.Write(path, func(w io.Writer) error {
			_, err := w.Write(make([]byte, size))
			return errors.Join(err, fail)
		})
	}
	if err := write(3, nil); err != nil {
		t.Fatal(err)
	}
	err := write(1<<20, syscall.ENOSPC)
	kept, _ := files.Read(path, 10)
	if left, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, syscall.ENOSPC) || len(kept) != 3 || len(left) != 1 {
		t.Errorf("got %v, %d bytes and %d files", err, len(kept), len(left))
	}
}
