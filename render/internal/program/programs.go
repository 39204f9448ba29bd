//go:build cgo

package program

import (
	"maps"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Program is a linked variant. It has the locations of the uniforms that meshes are drawn with at hand.
type Program struct {
	Name                                              uint32
	Origin, Clip, Material, ExtraLayout, CasterCoding int32
	View                                              uint64 // the submitter's view that it was last given
	locations                                         map[string]int32
}

// Uniform returns the location of any uniform, or -1, which OpenGL ignores.
func (p *Program) Uniform(name string) int32 {
	if location, ok := p.locations[name]; ok {
		return location
	}
	return -1
}

// A Library compiles each variant when it is first needed.
type Library struct {
	driver *gpu.Driver
	set    *shaders.Set
	linked map[Variant]*Program

	name      string // of the technique that was last asked for
	technique gpu.Technique
	err       error // from reading it
}

// NewLibrary compiles nothing yet.
func NewLibrary(driver *gpu.Driver, set *shaders.Set) *Library {
	return &Library{driver: driver, set: set, linked: map[Variant]*Program{}}
}

// Technique returns what a technique declares. The name "" is for none.
func (l *Library) Technique(name string) (gpu.Technique, error) {
	if name != l.name {
		l.name, l.technique, l.err = name, (gpu.Technique{}), nil
		if name != "" {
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
	p := &Program{Name: name, locations: map[string]int32{}}
	for uniform, isSampler := range gpu.Uniforms(name) {
		p.locations[uniform] = gpu.Uniform(name, uniform)
		if isSampler {
			gl.ProgramUniform1i(name, p.Uniform(uniform), int32(l.driver.Unit(uniform)))
		}
	}
	for binding, blockName := range [...]string{FrameBinding: "Frame\x00", PassBinding: "Pass\x00"} {
		if block := gl.GetUniformBlockIndex(name, gl.Str(blockName)); block != gl.INVALID_INDEX {
			gl.UniformBlockBinding(name, block, uint32(binding))
		}
	}
	p.Origin, p.Clip, p.Material = p.Uniform("uOrigin"), p.Uniform("uClip"), p.Uniform("uMaterial")
	p.ExtraLayout, p.CasterCoding = p.Uniform("uExtraLayout"), p.Uniform("uCasterCoding")
	l.linked[v] = p
	return l.linked[v], nil
}

// Replace takes on a new set only if it compiles: some samples, the variants in use, and the technique in use. Other
// techniques, and one that has left the set, can fail only the frames that ask for them.
func (l *Library) Replace(set *shaders.Set) error {
	next := NewLibrary(l.driver, set)
	variants := slices.DeleteFunc(slices.AppendSeq(sampleVariants(), maps.Keys(l.linked)),
		func(v Variant) bool { return v.Technique != "" })
	if slices.Contains(set.Techniques(), l.name) {
		t, err := next.Technique(l.name)
		if err != nil {
			return err
		}
		variants = append(variants, techniqueVariants(l.name, t)...)
		for v := range l.linked {
			if v.Files == Main() && v.Technique == l.name {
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
