//go:build cgo

package program

import (
	"maps"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Program is a linked variant, with the locations of its uniforms.
type Program struct {
	Name                                              uint32
	Origin, Clip, Material, ExtraLayout, Tile, Coding int32
	View                                              uint64 // the submitter's view that it was last given
}

// A Library compiles each variant when it is first needed.
type Library struct {
	set    *shaders.Set
	linked map[Variant]*Program

	name      string // of the technique that was last asked for
	technique gpu.Technique
	err       error // from reading it
}

// NewLibrary compiles nothing yet.
func NewLibrary(set *shaders.Set) *Library { return &Library{set: set, linked: map[Variant]*Program{}} }

// Technique returns what a technique declares. The name "" is for none.
func (l *Library) Technique(name string) (gpu.Technique, error) {
	if name != l.name {
		if l.name, l.technique, l.err = name, (gpu.Technique{}), nil; name != "" {
			l.technique, l.err = gpu.ReadTechnique(l.set, name)
		}
	}
	return l.technique, l.err
}

// Get returns a program, or why it does not compile.
func (l *Library) Get(v Variant) (*Program, error) {
	if linked, ok := l.linked[v]; ok {
		return linked, nil
	}
	vertex, fragment, err := v.sources(l.set)
	if err != nil {
		return nil, err
	}
	name, err := gpu.Link(vertex, fragment)
	if err != nil {
		return nil, err
	}
	for unit, sampler := range glstate.SamplerNames() {
		gl.ProgramUniform1i(name, gpu.Uniform(name, sampler), int32(unit))
	}
	if block := gl.GetUniformBlockIndex(name, gl.Str("Frame\x00")); block != gl.INVALID_INDEX {
		gl.UniformBlockBinding(name, block, glstate.FrameBinding)
	}
	l.linked[v] = &Program{
		Name:        name,
		Origin:      gpu.Uniform(name, "uOrigin"),
		Clip:        gpu.Uniform(name, "uClip"),
		Material:    gpu.Uniform(name, "uMaterial"),
		ExtraLayout: gpu.Uniform(name, "uExtraLayout"),
		Tile:        gpu.Uniform(name, "uTile"),
		Coding:      gpu.Uniform(name, "uCoding"),
	}
	return l.linked[v], nil
}

// Replace takes on a new set only if it compiles: the probes, the variants in use, and the technique in use. Other
// techniques, and one that has left the set, can fail only the frames that ask for them.
func (l *Library) Replace(set *shaders.Set) error {
	next := NewLibrary(set)
	variants := slices.DeleteFunc(slices.AppendSeq(probes(), maps.Keys(l.linked)),
		func(v Variant) bool { return v.Technique != "" })
	if slices.Contains(set.Techniques(), l.name) {
		t, err := next.Technique(l.name)
		if err != nil {
			return err
		}
		variants = append(variants, techniqueProbes(l.name, t)...)
		for v := range l.linked {
			if v.Files == Main && v.Technique == l.name {
				v.OwnMap = t.Format != ""
				variants = append(variants, v)
			}
		}
	}
	for _, v := range variants {
		if _, err := next.Get(v); err != nil {
			next.Free()
			return err
		}
	}
	l.Free()
	*l = *next
	return nil
}

// Free deletes every program.
func (l *Library) Free() {
	for _, linked := range l.linked {
		gl.DeleteProgram(linked.Name)
	}
	clear(l.linked)
}
