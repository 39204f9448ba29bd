//go:build cgo

package store

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// A Material is a scene.Material on the GPU.
type Material struct {
	Features    program.Feature // that it needs
	SmoothShare float32
	Shader      *scene.Shader
	Cuts        bool // its shader may cut some of it away
	maps        []boundMap
	packed      boundMap // the array texture, which is its own
	uniforms    []mgl32.Vec4
	users       int
	source      *scene.Material
}

// A boundMap is one of a material's maps.
type boundMap struct {
	slot                   int
	image                  textureKey
	unit, texture, sampler uint32
}

type textureKey struct {
	image   *image.NRGBA
	content pbr.Content
}

type samplerKey struct {
	wrapU, wrapV       scene.Wrap
	nearest, noMipmaps bool
}

// A materialStore shares textures and samplers among materials.
type materialStore struct {
	driver    *gpu.Driver
	having    [32]int // the number of materials with each feature
	materials map[*scene.Material]*Material
	textures  map[textureKey]*texture
	samplers  map[samplerKey]uint32 // there are few kinds, so they are all kept
	idle      []textureKey          // those that lost their last user since the last sweep
}

type texture struct {
	name  uint32
	users int
}

func (s *materialStore) get(source *scene.Material) *Material {
	if s.materials == nil {
		s.materials = map[*scene.Material]*Material{}
		s.textures = map[textureKey]*texture{}
		s.samplers = map[samplerKey]uint32{}
	}
	if m, ok := s.materials[source]; ok {
		m.users++
		return m
	}
	m := &Material{Features: program.MaterialFeatures(source), users: 1, source: source}
	m.SmoothShare, m.Shader, m.Cuts = program.SmoothShare(source), source.Shader, source.Shader.Cuts()
	m.uniforms = program.MaterialUniforms(source, m.Features)
	for slot, t := range source.Maps() {
		if _, packed := program.PackedLayer(m.Features, slot); t.Image == nil || packed {
			continue
		}
		key := textureKey{t.Image, pbr.Slots()[slot].Content}
		if t == &source.BaseColorMap && source.Alpha != scene.Opaque {
			key.content = pbr.Coverage
		} else if key.content == pbr.Scalar {
			key.content = pbr.Numbers // a map of occlusion is often that of roughness too
		}
		sampler := s.sampler(samplerKey{t.WrapU, t.WrapV, t.Nearest, t.NoMipmaps})
		m.maps = append(m.maps, boundMap{slot, key, s.driver.Unit("u" + pbr.Slots()[slot].Name + "Map"), s.texture(key),
			sampler})
	}
	if m.Features&program.Packed != 0 {
		m.packed = boundMap{unit: s.driver.Unit("uPackedMaps"), texture: uploadPacked(source, m.Features),
			sampler: s.sampler(samplerKey{})}
	}
	s.tally(m, 1)
	s.materials[source] = m
	return m
}

func (s *materialStore) texture(key textureKey) uint32 {
	if t, ok := s.textures[key]; ok {
		t.users++
		return t.name
	}
	s.textures[key] = &texture{upload(key), 1}
	return s.textures[key].name
}

func (s *materialStore) sampler(key samplerKey) uint32 {
	if name, ok := s.samplers[key]; ok {
		return name
	}
	name := gpu.New(gl.GenSamplers)
	wraps := [...]int32{scene.Repeat: gl.REPEAT, scene.Clamp: gl.CLAMP_TO_EDGE, scene.Mirror: gl.MIRRORED_REPEAT}
	near, far := int32(gl.LINEAR), int32(gl.LINEAR_MIPMAP_LINEAR)
	if key.nearest {
		near = gl.NEAREST
	}
	if key.noMipmaps {
		far = near
	}
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_S, wraps[key.wrapU])
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_T, wraps[key.wrapV])
	gl.SamplerParameteri(name, gl.TEXTURE_MAG_FILTER, near)
	gl.SamplerParameteri(name, gl.TEXTURE_MIN_FILTER, far)
	// A software driver offers anisotropy too, but at several times the cost of a pixel.
	if s.driver.Extensions["GL_EXT_texture_filter_anisotropic"] && !s.driver.Software && !key.nearest &&
		!key.noMipmaps {
		gl.SamplerParameterf(name, gl.TEXTURE_MAX_ANISOTROPY, 8)
	}
	s.samplers[key] = name
	return name
}

// release undoes one get. Textures stay until the next sweep, in case another material wants them.
func (s *materialStore) release(m *Material) {
	if m.users--; m.users > 0 {
		return
	}
	delete(s.materials, m.source)
	s.tally(m, -1)
	gpu.Free(gl.DeleteTextures, &m.packed.texture)
	for _, b := range m.maps {
		if s.textures[b.image].users--; s.textures[b.image].users == 0 {
			s.idle = append(s.idle, b.image)
		}
	}
}

// tally counts a material in or out.
func (s *materialStore) tally(m *Material, count int) {
	for bit := range s.having {
		s.having[bit] += count * int(m.Features>>bit&1)
	}
}

func (s *materialStore) sweep() {
	for _, key := range s.idle {
		if t := s.textures[key]; t != nil && t.users == 0 {
			gpu.Free(gl.DeleteTextures, &t.name)
			delete(s.textures, key)
		}
	}
	clear(s.idle)
	s.idle = s.idle[:0]
}

func (s *materialStore) free() {
	for _, m := range s.materials {
		gpu.Free(gl.DeleteTextures, &m.packed.texture)
	}
	for _, t := range s.textures {
		gpu.Free(gl.DeleteTextures, &t.name)
	}
	for _, name := range s.samplers {
		gpu.Free(gl.DeleteSamplers, &name)
	}
	*s = materialStore{driver: s.driver}
}

// Bind gives the material to the current program, with the maps that its features read.
func (m *Material) Bind(p *program.Program, with program.Feature) {
	gl.Uniform4fv(p.Material, int32(len(m.uniforms)), &m.uniforms[0][0])
	if with&program.Packed != 0 {
		gl.ActiveTexture(gl.TEXTURE0 + m.packed.unit)
		gl.BindTexture(gl.TEXTURE_2D_ARRAY, m.packed.texture)
		gl.BindSampler(m.packed.unit, m.packed.sampler)
	}
	for _, b := range m.maps {
		if with&program.Map(b.slot) != 0 {
			gpu.BindTexture(b.unit, b.texture)
			gl.BindSampler(b.unit, b.sampler)
		}
	}
}
