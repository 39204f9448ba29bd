package viewer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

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
			if scene, _ := w.changes(false); scene && err == nil {
				return
			} else if err != nil || time.Now().After(deadline) {
				t.Fatal("it missed ", what, ": ", err)
			}
		}
	}
	write := func() error { return os.WriteFile(filepath.Join(dir, "s.toml"), nil, 0o600) }
	if err := errors.Join(os.Mkdir(dir, 0o700), write(),
		w.watch([]string{filepath.Join(dir, "s.toml")}, "")); err != nil {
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
