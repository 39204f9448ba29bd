package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const separator = string(filepath.Separator)

// A destination is the file that writing to a path would make or replace.
type destination struct {
	target   string      // absolute, and free of symbolic links
	existing fs.FileInfo // or nil
}

func destinationOf(path string) (destination, error) {
	target, err := Resolve(path)
	if err != nil {
		return destination{}, err
	}
	info, err := os.Stat(target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return destination{}, explain(path, err)
	case err == nil && info.IsDir(), strings.HasSuffix(filepath.FromSlash(path), separator):
		return destination{}, fmt.Errorf("%s: is a folder, not a file", path)
	}
	return destination{target, info}, nil
}

// key is equal for two destinations that are one entry of one folder, whether or not that exists yet.
func (d destination) key() string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" { // their usual file systems ignore letter case
		return strings.ToLower(d.target)
	}
	return d.target
}

// Resolve returns the absolute path, free of symbolic links, to which a path leads. Unlike with
// [filepath.EvalSymlinks], the end of the path or the target of a link need not exist yet.
func Resolve(path string) (string, error) {
	start, err := absolute(path)
	if err != nil {
		return "", explain(path, err)
	}
	links := 0
	target, err := followLinks(start, &links)
	return target, explain(path, err)
}

// absolute is [filepath.Abs], but cleans a path only where the system does. Outside Windows, "link/.." is the parent
// of the link's target.
func absolute(path string) (string, error) {
	switch {
	case runtime.GOOS == "windows":
		return filepath.Abs(path)
	case filepath.IsAbs(path):
		return path, nil
	}
	working, err := os.Getwd()
	return working + separator + path, err
}

// followLinks resolves an absolute path, and counts the dangling links on the way.
func followLinks(path string, links *int) (string, error) {
	const maxLinks = 255 // as in EvalSymlinks
	found, err := filepath.EvalSymlinks(path)
	folder, name := filepath.Split(strings.TrimRight(path, separator))
	if !errors.Is(err, fs.ErrNotExist) || name == "" {
		return found, err
	}
	if folder, err = followLinks(folder, links); err != nil {
		return "", err
	}
	path = filepath.Join(folder, name)
	link, _ := os.Readlink(path) // it is empty unless the path is a link
	if link == "" {
		return path, nil
	}
	*links++
	if *links > maxLinks {
		return "", errors.New("too many links")
	}
	if !filepath.IsAbs(link) {
		link = folder + separator + link
	}
	return followLinks(link, links)
}
