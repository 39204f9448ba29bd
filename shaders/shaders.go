// Package shaders holds the renderer's GLSL, and loads a user's changes to it.
//
// Of the GLSL, only what filter.glsl documents is promised to stay the same.
package shaders

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
)

//go:embed glsl/*.glsl
var embedded embed.FS

const maxFileSize = 16 << 20

// A Set is the shader files. The nil Set is the built-in one.
type Set struct{ files map[string]file }

type file struct{ text, path string }

// Load reads the .glsl files in a folder. Each takes the place of the built-in file of
// the same name, so the folder need hold only those that differ.
func Load(dir string) (*Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading shaders: %w", err)
	}
	s := &Set{map[string]file{}}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".glsl" && !strings.HasPrefix(name, ".") {
			text, err := files.Read(filepath.Join(dir, name), maxFileSize)
			if err != nil {
				return nil, err
			}
			s.files[name] = file{string(files.TrimBOM(text)), filepath.Join(dir, name)}
		}
	}
	if len(s.files) == 0 {
		return nil, fmt.Errorf("%s holds no .glsl file", dir)
	}
	return s, nil
}

// WithFilter returns the set with glsl as its filter.glsl, which must define
//
//	float shadowFilter(ShadowLookup s)
func (s *Set) WithFilter(glsl string) *Set {
	with := &Set{map[string]file{}}
	if s != nil {
		maps.Copy(with.files, s.files)
	}
	with.files["filter.glsl"] = file{glsl, "filter.glsl"}
	return with
}

// Write copies the built-in files to a folder, which it makes if need be. If the folder
// has a file of one of their names, it writes nothing.
func Write(dir string) error {
	builtIn, err := fs.Sub(embedded, "glsl")
	if err != nil {
		return err
	}
	entries, err := fs.ReadDir(builtIn, ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); files.Exists(path) {
			return fmt.Errorf("%s exists already; choose an empty folder", path)
		}
	}
	return os.CopyFS(dir, builtIn)
}

func (s *Set) read(name string) (text, path string, err error) {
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

// A Source is one shader, ready to compile.
type Source struct {
	Text    string
	origins []string // the file and line of each line of Text
}

// Source returns a file as GLSL 4.10, with the given names defined and each file that it
// includes pasted in once.
func (s *Set) Source(name string, defines ...string) (Source, error) {
	e := expansion{set: s, included: map[string]bool{}}
	e.add("#version 410 core", name)
	for _, define := range defines {
		e.add("#define "+define, name)
	}
	err := e.include(name)
	return Source{e.text.String(), e.origins}, err
}

type expansion struct {
	set      *Set
	included map[string]bool
	text     strings.Builder
	origins  []string
}

func (e *expansion) add(line, origin string) {
	e.text.WriteString(line + "\n")
	e.origins = append(e.origins, origin)
}

func (e *expansion) include(name string) error {
	if e.included[name] {
		return nil
	}
	e.included[name] = true
	text, path, err := e.set.read(name)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(text, "\n") {
		origin := path + ":" + strconv.Itoa(i+1)
		if other, ok := strings.CutPrefix(strings.TrimSpace(line), `#include "`); !ok {
			e.add(strings.TrimSuffix(line, "\r"), origin)
		} else if other, _, ok = strings.Cut(other, `"`); !ok {
			return fmt.Errorf("%s: the #include has no closing quote", origin)
		} else if err := e.include(other); err != nil {
			return fmt.Errorf("%s: %w", origin, err)
		}
	}
	return nil
}

// Explain turns a driver's compile log into an error that names files and lines.
func (s Source) Explain(log string) error {
	// Mesa writes 0:12(3), NVIDIA 0(12), and the others ERROR: 0:12.
	place := regexp.MustCompile(`(?m)^(?:ERROR: |WARNING: )?0[:(](\d+)(?:\(\d+\)|\))?`)
	return errors.New(strings.TrimSpace(place.ReplaceAllStringFunc(log, func(match string) string {
		if line, err := strconv.Atoi(place.FindStringSubmatch(match)[1]); err == nil && line >= 1 && line <= len(s.origins) {
			return s.origins[line-1]
		}
		return match
	})))
}
