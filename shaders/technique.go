package shaders

import (
	"maps"
	"slices"
	"strings"
)

// TechniqueSuffix ends the name of a file that holds a shadow technique. The rest is the technique's name.
const TechniqueSuffix = ".technique.glsl"

// WithTechnique returns the set with one more shadow technique, or with a new text for one that it has. A technique
// may give its map's format, what casters write there and passes over each tile, as well as the lookup. The
// file technique.glsl describes it. A frame chooses one by its name.
func (s *Set) WithTechnique(name, glsl string) *Set {
	with := &Set{files: map[string]file{}, loaded: s.Paths()}
	if s != nil {
		maps.Copy(with.files, s.files)
	}
	with.files[name+TechniqueSuffix] = file{glsl, name + TechniqueSuffix}
	return with
}

// Techniques returns the names of the set's techniques, in alphabetical order. The built-in one is "moments".
func (s *Set) Techniques() (names []string) {
	for _, file := range append(builtInNames(), s.ownNames()...) {
		if name, ok := strings.CutSuffix(file, TechniqueSuffix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// PassSuffix ends the name of a file that holds a full-screen pass, as custom_pass.frag.glsl describes it. A renderer
// runs all those of its set.
const PassSuffix = ".pass.glsl"

// Passes returns the names of the set's passes, in alphabetical order.
func (s *Set) Passes() (names []string) {
	for _, file := range s.ownNames() {
		if name, ok := strings.CutSuffix(file, PassSuffix); ok {
			names = append(names, name)
		}
	}
	return names
}
