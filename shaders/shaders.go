// Package shaders holds the renderer's GLSL, and loads a user's changes to it.
//
// Of the GLSL, only what technique.glsl, custom.glsl and custom_pass.frag.glsl document is promised to stay the same.
package shaders

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/words"
)

//go:embed glsl/*.glsl
var embedded embed.FS

const maxFileSize = 16 << 20

// A Set is the shader files. It never changes. The zero or nil Set is the built-in one.
type Set struct {
	files  map[string]file
	loaded []string // paths
}

type file struct{ text, path string }

// Load reads the .glsl files in a folder. Each takes the place of the built-in file of
// the same name, so the folder need hold only those that differ. Each that ends in
// [TechniqueSuffix] adds a technique, and each that ends in [PassSuffix] a pass.
func Load(dir string) (*Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading shaders: %w", err)
	}
	s := &Set{files: map[string]file{}}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".glsl" && !strings.HasPrefix(name, ".") {
			text, err := files.Read(filepath.Join(dir, name), maxFileSize)
			if err != nil {
				return nil, err
			}
			s.files[name] = file{string(files.TrimBOM(text)), filepath.Join(dir, name)}
			s.loaded = append(s.loaded, filepath.Join(dir, name))
		}
	}
	if len(s.files) == 0 {
		return nil, fmt.Errorf("%s holds no .glsl file", dir)
	}
	return s, nil
}

func builtInNames() []string {
	names, _ := fs.Glob(embedded, "glsl/*") // the pattern is valid
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], "glsl/")
	}
	return names
}

func (s *Set) ownNames() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.files))
}

// Warnings names each file that has no effect: it replaces no built-in one, is no technique or pass, and is not
// included.
func (s *Set) Warnings() (warnings []string) {
	known := builtInNames()
	for _, name := range s.ownNames() {
		used := slices.Contains(known, name) || strings.HasSuffix(name, TechniqueSuffix) ||
			strings.HasSuffix(name, PassSuffix)
		for _, other := range s.files {
			used = used || strings.Contains(other.text, `"`+name+`"`)
		}
		if used {
			continue
		}
		advice := "a technique's name must end in " + TechniqueSuffix + ", and a pass's in " + PassSuffix
		if near := words.Suggest(name, known); strings.HasPrefix(near, "did you mean") {
			advice = near + " Or " + advice
		}
		warnings = append(warnings, fmt.Sprintf("%s is not used, since no shader has that name or includes it; %s",
			s.files[name].path, advice))
	}
	return warnings
}

// Write copies the built-in files to a folder, which it makes if need be. If the folder
// has a file of one of their names, or any of them cannot be written, it writes nothing.
func Write(dir string) error {
	builtIn, err := fs.Sub(embedded, "glsl")
	if err != nil {
		return err
	}
	return files.CopyNew(dir, builtIn)
}

// Paths lists the files that [Load] read for the set.
func (s *Set) Paths() []string {
	if s == nil {
		return nil
	}
	return slices.Clone(s.loaded)
}

// File returns the text of a file such as "filter.glsl", and the path to give in an error about it.
func (s *Set) File(name string) (text, path string, err error) {
	if s != nil {
		if f, ok := s.files[name]; ok {
			return f.text, f.path, nil
		}
	}
	data, err := embedded.ReadFile("glsl/" + name)
	if err != nil {
		return "", "", fmt.Errorf("there is no shader file %q", name)
	}
	return string(data), name, nil
}
