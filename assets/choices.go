package assets

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/internal/words"
)

// noteChoices keeps what a file has to choose from. A variant that a scene file names must be in its model.
func (s *Stage) noteChoices(from source, f *gltf.File) error {
	if from.path == s.name {
		s.Scenes = f.Scenes
	}
	for _, name := range f.Variants {
		if !slices.Contains(s.Variants, name) {
			s.Variants = append(s.Variants, name)
		}
	}
	if _, err := words.Pick("variant", from.variant, f.Variants); err == nil {
		s.variantUsed = s.variantUsed || from.variant == s.options.Variant
	} else if from.variant != "" && from.variant != s.options.Variant {
		return fmt.Errorf("%s: %w", from.path, err)
	}
	if f.Empty != "" {
		s.emptyModel = fmt.Sprintf("%s shows nothing, since %s", from.path, f.Empty)
	}
	return nil
}

// checkChoices reports a scene or a variant that was asked for and has had no effect.
func (s *Stage) checkChoices() error {
	if s.options.Scene != "" && !s.isOneModel() {
		return fmt.Errorf("%s: only a glTF file has scenes to choose from; in a scene file, give a model the key scene",
			s.name)
	}
	if s.options.Variant == "" || s.variantUsed {
		return nil
	}
	if _, err := words.Pick("variant", s.options.Variant, s.Variants); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return fmt.Errorf("%s: the variant %q is not used: each model that has it is given another", s.name,
		s.options.Variant)
}

// isOneModel reports whether what is being loaded is a glTF file.
func (s *Stage) isOneModel() bool { return len(s.Models) == 1 && s.Models[0].Name == s.name }
