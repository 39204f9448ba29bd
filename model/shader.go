package model

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/words"
)

// A Shader is GLSL of your own, with its inputs, for a [Material] or for a full-screen pass. docs/effects.md describes
// the functions that it defines. Once it is in use only Params and Textures may change, and only between frames.
//
// Only the rasteriser runs it. The ray tracer, bounced light and ray casts see the mesh and the material without it.
type Shader struct {
	Name string // of its file, for errors
	GLSL string
	// Displacement is the most that moveVertex moves a vertex, in metres. Things are culled with so much room to spare,
	// and a longer move is cut short.
	Displacement float32
	// Animated lets a material read uTime. If it moves or cuts the surface, its shadow is then drawn for each new time.
	Animated bool
	// Params holds the values of the code's uniforms, by name. One that is left out keeps its initialiser.
	Params map[string][]float32
	// Textures holds the images of its sampler2Ds, whose pixels must not change. They repeat, and are read as they are
	// stored. A sampler that is left out shows the last picture of the view that has its name, or white.
	Textures map[string]*image.NRGBA
}

// Code returns the text and its name, for our own packages.
func (s *Shader) Code() glsl.Code { return glsl.Code{Name: cmp.Or(s.Name, "shader"), Text: s.GLSL} }

// CheckInputs says what is wrong with Params or Textures, if anything is. It cannot tell whether the code compiles.
func (s *Shader) CheckInputs() error {
	code := s.Code()
	declared := code.Names().Declared
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.Params)), slices.Sorted(maps.Keys(s.Textures))) {
		if !declared[name] {
			return fmt.Errorf("%s: it has no uniform %.60q; %s", code.Name, name,
				words.Suggest(name, slices.Sorted(maps.Keys(declared))))
		} else if !spatial.Finite(s.Params[name]...) {
			return fmt.Errorf("%s: %s has a NaN or infinite value", code.Name, name)
		} else if err := (&Map{Image: s.Textures[name]}).check(); err != nil {
			return fmt.Errorf("%s: %s is %w", code.Name, name, err)
		}
	}
	return nil
}

// checkForMaterial says what is wrong with a material's shader, which may be nil.
func (s *Shader) checkForMaterial() error {
	if s == nil {
		return nil
	}
	code := s.Code()
	names := code.Names()
	for name := range names.Declared {
		for _, hook := range [...]string{"moveVertex", "setSurface"} {
			if !names.Declared[hook] && words.Suggest(name, []string{hook}) == fmt.Sprintf("did you mean %q?", hook) {
				return fmt.Errorf("%s: it declares %s; did you mean %s?", code.Name, name, hook)
			}
		}
	}
	switch {
	case !names.Declared["moveVertex"] && !names.Declared["setSurface"]:
		return fmt.Errorf("%s: it defines neither moveVertex nor setSurface", code.Name)
	case !spatial.Finite(s.Displacement) || s.Displacement < 0 || names.Declared["moveVertex"] && s.Displacement == 0:
		return fmt.Errorf("%s: its displacement must be the most that moveVertex moves a vertex, in metres", code.Name)
	case names.Used["uTime"] && !s.Animated:
		return fmt.Errorf("%s: it reads uTime, so it must be marked as animated", code.Name)
	}
	return s.CheckInputs()
}

// Cuts reports whether a material's shader, which may be nil, can cut away part of a surface. It reads the code.
func (s *Shader) Cuts() bool {
	if s == nil {
		return false
	}
	names := s.Code().Names()
	return names.Declared["setSurface"] && (names.Used["alpha"] || names.Used["discard"])
}
