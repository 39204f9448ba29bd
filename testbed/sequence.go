package testbed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
)

// A sequence is the frames to write. With no frames it is one still.
type sequence struct {
	frames, first int
	fps           float64
}

func frameNumber() *regexp.Regexp { return regexp.MustCompile(`%(0\d{1,2})?d`) }

// end returns the number after the last frame's.
func (q sequence) end() int { return q.first + max(q.frames, 1) }

// path returns the file of frame k.
func (q sequence) path(pattern string, k int) string {
	if q.frames == 0 {
		return pattern
	}
	return frameNumber().ReplaceAllStringFunc(pattern, func(verb string) string { return fmt.Sprintf(verb, k) })
}

// pathsToCheck returns the files that stand for all of a sequence's: the first, the last, and each whose numbered
// file or folder exists already or is the target of a link. Any other is new, so it is no input. The time that this
// takes grows with the size of the folder, and not with the number of frames.
func (q sequence) pathsToCheck(pattern string) ([]string, error) {
	if q.frames == 0 {
		return []string{pattern}, nil
	}
	verb := frameNumber().FindStringIndex(pattern)
	folder, prefix := filepath.Split(pattern[:verb[0]])
	suffix, _, _ := strings.Cut(filepath.ToSlash(pattern[verb[1]:]), "/")
	folder, err := files.Resolve(folder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: looking for earlier frames: %w", pattern, err)
	}
	numbers := []int{q.first, q.end() - 1}
	addFrameNamed := func(name string) {
		// The prefix and the suffix are not compared, since the file system may ignore their letter case.
		if len(name) > len(prefix)+len(suffix) {
			k, err := strconv.Atoi(name[len(prefix) : len(name)-len(suffix)])
			if err == nil && k >= q.first && k < q.end() {
				numbers = append(numbers, k)
			}
		}
	}
	for _, entry := range entries {
		addFrameNamed(entry.Name())
		if entry.Type()&fs.ModeSymlink != 0 {
			target, _ := files.Resolve(filepath.Join(folder, entry.Name())) // a broken link leads to no frame
			addFrameNamed(filepath.Base(target))
		}
	}
	slices.Sort(numbers)
	var paths []string
	for _, k := range slices.Compact(numbers) {
		paths = append(paths, q.path(pattern, k))
	}
	return paths, nil
}
