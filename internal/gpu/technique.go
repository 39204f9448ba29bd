package gpu

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/shaders"
)

// MapFormats lists what a technique's map may hold.
func MapFormats() []string {
	return strings.Fields("r8 r16 r16f r32f rg8 rg16 rg16f rg32f rgba8 rgba16 rgba16f rgba32f")
}

const maxPasses, maxBorder = 16, 256

// A Technique is what a technique's file declares. The zero value is that of a filter of the depth map.
type Technique struct {
	Format         string // one of Formats, or empty if it has no map of its own
	Passes, Border int
}

// ReadTechnique finds the declarations of a technique. They are #defines, so that its GLSL can use them too.
func ReadTechnique(s *shaders.Set, name string) (t Technique, err error) {
	if !slices.Contains(s.Techniques(), name) {
		return t, fmt.Errorf("there is no shadow technique %q; %s", name, words.Suggest(name, s.Techniques()))
	}
	_, path, err := s.File(name + shaders.TechniqueSuffix)
	if err != nil {
		return t, err
	}
	own, err := ownSource(s, name)
	if err != nil {
		return t, err
	}
	text := withoutComments(own.Text)
	define, seen := regexp.MustCompile(`^\s*#\s*define\s+(MAP_\w+)(.*)`), map[string]bool{}
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "#version") {
			return t, fmt.Errorf("%s: leave out #version; the file becomes part of a GLSL 4.10 shader", own.origins[i])
		}
		if match := define.FindStringSubmatch(line); match != nil {
			if err := t.declare(match[1], strings.TrimSpace(match[2]), seen); err != nil {
				return t, fmt.Errorf("%s: %w", own.origins[i], err)
			}
		}
	}
	if err := t.checkFunctions(text, seen); err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// ownSource returns a technique with what it includes, less the files that the renderer puts before it anyway.
func ownSource(s *shaders.Set, name string) (Source, error) {
	before := expansion{set: s, included: map[string]bool{"filter.glsl": true}}
	if err := before.include("technique.glsl"); err != nil {
		return Source{}, err
	}
	own := expansion{set: s, included: before.included}
	err := own.include(name + shaders.TechniqueSuffix)
	return Source{own.text.String(), own.origins}, err
}

// withoutComments keeps the numbers of the lines.
func withoutComments(text string) string {
	return regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`).ReplaceAllStringFunc(text, func(comment string) string {
		return " " + strings.Repeat("\n", strings.Count(comment, "\n"))
	})
}

// checkFunctions catches the slips that a compiler would let through, or would blame on one of the renderer's files.
func (t *Technique) checkFunctions(text string, declared map[string]bool) error {
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	if t.Passes > 0 && t.Format == "" {
		return errors.New("passes need a map to run over; define MAP_FORMAT")
	}
	for _, f := range []struct {
		result, name, parameter, key string
		needed                       bool
	}{
		{"vec4", "shadowCaster", "ShadowCaster c", "MAP_FORMAT", t.Format != ""},
		{"vec4", "shadowPass", "ShadowPass p", "MAP_PASSES", t.Passes > 0},
		{"float", "shadowFilter", "ShadowLookup s", "", true},
	} {
		switch defined := has(`\b` + f.result + `\s+` + f.name + `\s*\(`); {
		case f.needed && !defined:
			return fmt.Errorf("it must define: %s %s(%s)", f.result, f.name, f.parameter)
		case !f.needed && defined && !declared[f.key]:
			return fmt.Errorf("%s would never run, since %s is not defined", f.name, f.key)
		}
	}
	lookup := regexp.MustCompile(`shadowFilter\s*\([\w\s]*ShadowLookup\s+(\w+)`).FindStringSubmatch(text)
	if lookup != nil && t.Format != "" && has(`\b`+lookup[1]+`\.depth\b`) && !has(`ShadowCaster\s+`+lookup[1]+`\b`) {
		return fmt.Errorf("%[1]s.depth is the renderer's own; what goes with a caster's depth is %[1]s.mapDepth",
			lookup[1])
	}
	return nil
}

func (t *Technique) declare(key, value string, seen map[string]bool) error {
	number := func(to *int, least, most int) (err error) {
		if *to, err = strconv.Atoi(value); err != nil || *to < least || *to > most {
			return fmt.Errorf("%s must be a whole number from %d to %d", key, least, most)
		}
		return nil
	}
	if seen[key] {
		return fmt.Errorf("%s is defined twice; the renderer reads it without regard to #if", key)
	}
	seen[key] = true
	switch key {
	case "MAP_PASSES":
		return number(&t.Passes, 0, maxPasses)
	case "MAP_BORDER":
		return number(&t.Border, 0, maxBorder)
	case "MAP_FORMAT":
		t.Format = strings.ToLower(value)
		if !slices.Contains(MapFormats(), t.Format) {
			return fmt.Errorf("there is no format %.40q; %s", value, words.Suggest(value, MapFormats()))
		}
		return nil
	}
	return fmt.Errorf("%.40s means nothing to the renderer; %s", key,
		words.Suggest(key, []string{"MAP_FORMAT", "MAP_PASSES", "MAP_BORDER"}))
}
