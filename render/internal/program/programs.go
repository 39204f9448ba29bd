//go:build cgo

package program

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Program is a linked variant. It has the locations of the uniforms that meshes are drawn with at hand.
type Program struct {
	Name                                              uint32
	Origin, Clip, Material, ExtraLayout, CasterCoding int32
	View                                              uint64 // the submitter's view that it was last given
	locations                                         map[string]int32
	// Samplers names the user's own. The nth is on the unit of UserSampler(n).
	Samplers []string
	params   []param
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
	limit  int // of programs, past which it is pruned

	name      string // of the technique that was last asked for
	technique gpu.Technique
	err       error // from reading it
}

// NewLibrary compiles nothing yet.
func NewLibrary(driver *gpu.Driver, set *shaders.Set) *Library {
	return &Library{driver: driver, set: set, linked: map[Variant]*Program{}, limit: 256}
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
	if err != nil && v.User.Name != "" && !strings.Contains(err.Error(), v.User.Name+":") {
		return nil, fmt.Errorf("%s: %w", v.User.Name, err)
	} else if err != nil {
		return nil, err
	}
	p := &Program{Name: name, locations: map[string]int32{}}
	for _, u := range gpu.Uniforms(name) {
		location, sampler := gpu.Uniform(name, u.Name), u.Name
		own, isUsers := strings.CutPrefix(u.Name, glsl.Prefix)
		switch {
		case !isUsers:
			p.locations[u.Name] = location
		case u.Kind == gl.SAMPLER_2D && u.Count == 1 && len(p.Samplers) < mostUserSamplers:
			sampler, p.Samplers = UserSampler(len(p.Samplers)), append(p.Samplers, own)
		case paramWidth(u.Kind) > 0:
			p.params = append(p.params, newParam(name, own, u))
		default:
			gl.DeleteProgram(name)
			return nil, fmt.Errorf("%s: the uniform %s cannot be set; a shader may have up to %d sampler2Ds, "+
				"and any floats, vecs, mat3s, mat4s, ints and bools", v.User.Name, own, mostUserSamplers)
		}
		if u.IsSampler() {
			gl.ProgramUniform1i(name, location, int32(l.driver.Unit(sampler)))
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
		func(v Variant) bool { return v.Technique != "" || v.User.Name != "" })
	if slices.Contains(set.Techniques(), l.name) {
		t, err := next.Technique(l.name)
		if err != nil {
			return err
		}
		variants = append(variants, techniqueVariants(l.name, t)...)
		for v := range l.linked {
			if v.Files == Main() && v.Technique == l.name && v.User.Name == "" {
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

// Prune deletes the programs of users' code, once there are so many that most are likely to be of old versions. It
// reports whether it did.
func (l *Library) Prune() bool {
	const spare = 64
	if len(l.linked) <= l.limit {
		return false
	}
	l.limit = len(l.linked) + spare
	before := len(l.linked)
	for v, linked := range l.linked {
		if v.User.Name != "" {
			gl.DeleteProgram(linked.Name)
			delete(l.linked, v)
		}
	}
	return len(l.linked) < before
}

// Free deletes every program.
func (l *Library) Free() {
	for _, linked := range l.linked {
		gl.DeleteProgram(linked.Name)
	}
	clear(l.linked)
}
