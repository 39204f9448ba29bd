package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Source is one shader, ready to compile.
type Source struct {
	Text    string
	origins []string // the file and line of each line of Text
}

// Expand returns a file as GLSL 4.10, with the given names defined and each file that it
// includes pasted in once. A technique, unless it is "", takes the place of filter.glsl. A user's code is included as
// "user", and USER(name) is a name that it declares.
func Expand(s *shaders.Set, name, technique string, user glsl.Code, defines ...string) (Source, error) {
	if user.Text != "" {
		defines = append(slices.Clip(defines), "USER(name) "+glsl.Prefix+"##name")
	}
	e := expansion{set: s, technique: technique, user: user, included: map[string]bool{}}
	e.add("#version 410 core", name)
	for _, define := range defines {
		e.add("#define "+define, name)
	}
	err := e.include(name)
	return Source{e.text.String(), e.origins}, err
}

type expansion struct {
	set       *shaders.Set
	technique string
	user      glsl.Code
	included  map[string]bool
	text      strings.Builder
	origins   []string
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
	if name == "filter.glsl" && e.technique != "" {
		return cmp.Or(e.include("technique.glsl"), e.include(e.technique+shaders.TechniqueSuffix))
	}
	text, path, err := e.set.File(name)
	if name == "user" {
		text, path, err = e.user.Prefixed(), e.user.Name, nil
	}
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
	log = strings.ReplaceAll(log, glsl.Prefix, "")
	return errors.New(strings.TrimSpace(place.ReplaceAllStringFunc(log, func(match string) string {
		line, err := strconv.Atoi(place.FindStringSubmatch(match)[1])
		if err == nil && line >= 1 && line <= len(s.origins) {
			return s.origins[line-1]
		}
		return match
	})))
}
