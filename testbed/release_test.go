//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// releases are the commits whose programs and scene files must keep working.
func releases() []string { return []string{"7681fe9"} }

// eachRelease runs a test on a copy of each, from the repository's history.
func eachRelease(t *testing.T, test func(t *testing.T, old string)) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds programs")
	}
	for _, commit := range releases() {
		t.Run(commit, func(t *testing.T) {
			old := t.TempDir()
			archive, err := exec.CommandContext(t.Context(), "git", "-C", "..", "archive", commit).Output()
			testkit.Need(t, err)
			unpack := exec.CommandContext(t.Context(), "tar", "-x", "-C", old)
			unpack.Stdin = bytes.NewReader(archive)
			output(t, unpack)
			test(t, old)
		})
	}
}

func TestReleasedExamplesStillRun(t *testing.T) {
	eachRelease(t, func(t *testing.T, old string) {
		t.Helper()
		// This is the changelog's step for testbed.Options.Filter.
		plugin := filepath.Join(old, "examples/plugin")
		upgrade := strings.NewReplacer("Filter:     bilinear,", "", `{"exponential":`,
			`{"bilinear": bilinear, "exponential":`)
		testkit.WriteFile(t, plugin, "main.go", upgrade.Replace(string(read(t, filepath.Join(plugin, "main.go")))))
		runExamples(t, old)
	})
}

func TestReleasedSceneFilesLoadToTheSameScenes(t *testing.T) {
	eachRelease(t, func(t *testing.T, old string) {
		t.Helper()
		dir := t.TempDir()
		testkit.WriteFile(t, dir, "c.glb", testkit.Character())
		tests := read(t, filepath.Join(old, "assets/scenefile_test.go"))
		everyKey := regexp.MustCompile("const everyKey = `([^`]*)`").FindSubmatch(tests)[1]
		paths, _ := filepath.Glob(filepath.Join(old, "examples/scenes/*.toml"))
		then, now := buildAgainst(t, old, "internal/describe"), buildAgainst(t, "..", "internal/describe")
		for _, path := range append(paths, testkit.WriteFile(t, dir, "every-key.toml", string(everyKey))) {
			want := strings.Split(execute(t, then, path), "\n")
			got := strings.Split(execute(t, now, path), "\n")
			if len(got) != len(want) || len(want) < 10 {
				t.Fatalf("%s has %d things, and had %d", path, len(got), len(want))
			}
			for i := range want {
				// The changelog has the one difference: a glTF primitive with no material is now the specification's.
				upgraded := strings.Replace(want[i], "[0.8 0.8 0.8 1] 0 1", "[1 1 1 1] 1 1", 1)
				if !sameButForRounding(got[i], want[i]) && !sameButForRounding(got[i], upgraded) {
					t.Errorf("%s has\n%s\nand had\n%s", path, got[i], want[i])
				}
			}
		}
	})
}

func sameButForRounding(a, b string) bool {
	words := regexp.MustCompile(`[^ \[\]]+`)
	return slices.EqualFunc(words.FindAllString(a, -1), words.FindAllString(b, -1), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-4*max(math.Abs(x), 1)
	})
}
