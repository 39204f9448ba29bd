package viewer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
)

func TestQualityRecoversAndDoesNotHunt(t *testing.T) {
	var g governor
	quality := render.QualityMedium
	g.start("a GPU", &quality, false)
	play := func(length time.Duration, costs ...time.Duration) (changes int) {
		for length > 0 {
			frame := costs[quality] * time.Millisecond
			if length -= frame; g.observe(frame, &quality) != "" {
				changes++
			}
		}
		return changes
	}
	if play(time.Minute, 1000, 1000, 1000); quality != render.QualityLow || g.percent() != 33 {
		t.Errorf("throttled, it has %v at %d%%", quality, g.percent())
	}
	if play(time.Minute, 5, 5, 5); quality != render.QualityMedium || g.percent() != 100 {
		t.Errorf("after that, it has %v at %d%%", quality, g.percent())
	}
	if changes := play(time.Hour, 60, 60, 5); changes > 25 {
		t.Errorf("in an hour it changed its mind %d times", changes)
	}
}

func TestWatchingSurvivesAFloodAndANewFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "level")
	var w watcher
	defer w.close()
	notices := func(what string, err error) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			if scene, _ := w.changes(false); len(scene) > 0 && err == nil {
				return
			} else if err != nil || time.Now().After(deadline) {
				t.Fatal("it missed ", what, ": ", err)
			}
		}
	}
	write := func() error { return os.WriteFile(filepath.Join(dir, "s.toml"), nil, 0o600) }
	err := errors.Join(os.Mkdir(dir, 0o700), write())
	if w.watch([]string{filepath.Join(dir, "s.toml")}, ""); err != nil || w.failure != nil {
		t.Fatal(err)
	}
	for i := range 700 {
		testkit.WriteFile(t, dir, fmt.Sprint(i, ".png"), "x")
	}
	notices("an edit in a flood", write())
	notices("a folder that was swapped", errors.Join(os.Rename(dir, dir+".old"), os.Mkdir(dir, 0o700), write()))
	notices("an edit in that", write())
	notices("a folder that was made again", errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700), write()))
	notices("an edit in that too", write())
}

func TestAWatchThatFailsSaysSoAndNamesAreMatchedByTheFileSystem(t *testing.T) {
	dir := realPath(t.TempDir())
	file := testkit.WriteFile(t, dir, "Level.toml", "")
	var w watcher
	w.watch([]string{file, filepath.Join(dir, "gone", "a.png")}, "")
	if w.failure != nil {
		t.Errorf("a folder that is not there gave %v", w.failure)
	}
	other := filepath.Join(dir, "level.TOML")
	if !files.Exists(other) && w.watchedAs(other) != "" {
		t.Error("another file was taken for the scene's")
	}
	_ = os.Link(file, other) // it stands in for a file system that ignores case, and fails on one
	if got := w.watchedAs(other); got != file {
		t.Errorf("the same file was taken for %q", got)
	}
	w.close()
	if w.watch([]string{file}, ""); w.failure == nil || !strings.Contains(w.failure.Error(), "will not reload") {
		t.Errorf("a watcher that has stopped gave %v", w.failure)
	}
}
