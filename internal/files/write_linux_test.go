package files_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeText(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// contents describes all that is under the working folder.
func contents(t *testing.T) string {
	t.Helper()
	var found []string
	must(t, filepath.WalkDir(".", func(path string, entry os.DirEntry, err error) error {
		if path != "." && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			found = append(found, fmt.Sprintf("%s=%.9s", path, data))
		} else if path != "." {
			found = append(found, path)
		}
		return err
	}))
	return strings.Join(found, " ")
}

// withFileLimit makes the system refuse to grow a file past some bytes, as a full disk does.
// That holds for the whole process, so a test that uses it runs in a child.
func withFileLimit(t *testing.T, bytes uint64, work func() error) error {
	t.Helper()
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: before.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) }()
	return work()
}

// The short text fits in the buffer, so that only the flush fails.
func TestAWriteThatTheSystemRefuses(t *testing.T) {
	if !testkit.InChild() {
		testkit.Again(t)
		return
	}
	t.Chdir(t.TempDir())
	must(t, files.Write("old", writeText("earlier")))
	if err := withFileLimit(t, 0, func() error { return new(files.Outputs).Add("-o", "x") }); err == nil {
		t.Error("a disk with no room passed the check")
	}
	for _, size := range []int{100, 1 << 20} {
		write := writeText(strings.Repeat("x", size))
		if err := files.Write("/dev/full", write); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%d bytes to a full device gave %v", size, err)
		}
		for _, path := range []string{"old", "new/folder/file"} {
			err := withFileLimit(t, 10, func() error { return files.Write(path, write) })
			if fmt.Sprint(err) != path+": file too large" || contents(t) != "old=earlier" {
				t.Errorf("%d bytes gave %v, and left %s", size, err, contents(t))
			}
		}
	}
}

func TestCopyNewWritesAllOrNothing(t *testing.T) {
	if !testkit.InChild() {
		testkit.Again(t)
		return
	}
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{"a": {Data: []byte("1")}, "b": {Data: []byte("22222")}}
	err := withFileLimit(t, 3, func() error { return files.CopyNew("new/mine", tree) })
	if !errors.Is(err, syscall.EFBIG) || contents(t) != "" {
		t.Errorf("got %v, and it left %s", err, contents(t))
	}
	must(t, files.Write("b", writeText("mine")))
	if err := files.CopyNew(".", tree); err == nil || contents(t) != "b=mine" {
		t.Errorf("got %v, and it left %s", err, contents(t))
	}
	must(t, files.CopyNew("c", tree))
	if got := contents(t); got != "b=mine c c/a=1 c/b=22222" {
		t.Errorf("it left %s", got)
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, os.Symlink("d/file", "link"))
	for _, want := range []os.FileMode{0o644, 0o660} {
		must(t, files.Write("link", writeText("text")))
		info, err := os.Stat("d/file")
		if err != nil || info.Mode() != want || contents(t) != "d d/file=text link" {
			t.Fatalf("got %v and %v in %s", info, err, contents(t))
		}
		must(t, os.Chmod("d/file", 0o660))
	}
}

func TestAnOpenFileWithNoNameIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	file, err := os.Create("gone")
	must(t, err)
	defer file.Close()
	must(t, os.Remove("gone"))
	must(t, files.Write(fmt.Sprint("/proc/self/fd/", file.Fd()), writeText("text")))
	if data, _ := io.ReadAll(file); string(data) != "text" || contents(t) != "" {
		t.Errorf("it holds %q, beside %s", data, contents(t))
	}
}

func TestOutputsKnowAFileByAnyPath(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	must(t, files.Write("a/in", writeText("input")))
	must(t, errors.Join(os.Mkdir("a/b", 0o777), os.Symlink("a/b", "deep"), os.Symlink("a/in", "soft"),
		os.Link("a/in", "hard"), os.Symlink("a/new", "dangling"), os.Symlink("loop", "loop")))
	before := contents(t)
	isConflict := func(err error) bool { return errors.As(err, new(*files.ConflictError)) }
	for pair, same := range map[[2]string]bool{
		{"a/in", "./a//in"}: true, {"a/in", dir + "/a/in"}: true, {"a/in", "soft"}: true, {"a/in", "hard"}: true,
		{"a/in", "deep/../in"}: true, {"a/in", "none/../soft"}: true, {"a/new", "dangling"}: true,
		{"a/b/c/new", "deep/c/new"}: true, {"in", "deep/../in"}: false, {"a/in", "a/in2"}: false,
	} {
		for _, paths := range [][2]string{pair, {pair[1], pair[0]}} {
			var o files.Outputs
			must(t, o.Add("first", paths[0]))
			if err := o.Protect(paths[1]); isConflict(err) != same {
				t.Errorf("%q as an output and an input gave %v", paths, err)
			}
			if err := o.Add("second", paths[1]); isConflict(err) != same {
				t.Errorf("%q as two outputs gave %v", paths, err)
			}
		}
	}
	var o files.Outputs
	must(t, o.Add("devices", "/dev/null", "/dev/null"))
	must(t, o.Add("deduplicated frames", "a/in", "hard", "x/y"))
	if err := o.Add("a folder of another", "x"); !isConflict(err) {
		t.Errorf("got %v", err)
	}
	for _, path := range []string{"a", "new/", "soft/x", "loop", strings.Repeat("x", 300), "/proc/x"} {
		if err := o.Add("-o", path); err == nil || isConflict(err) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	if after := contents(t); after != before {
		t.Errorf("it left %s", after)
	}
}
