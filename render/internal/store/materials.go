//go:build cgo

package store

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
)

// A Material is a scene.Material on the GPU.
type Material struct {
	Features           program.Feature // that its maps need
	textures, samplers [5]uint32
	uniforms           []mgl32.Vec4
	images             [5]textureKey
	users              int
	source             *scene.Material
}

type textureKey struct {
	image *image.NRGBA // nil stands for one white texel
	srgb  bool
}

type samplerKey struct {
	wrapU, wrapV       scene.Wrap
	nearest, noMipmaps bool
}

// A materialStore shares textures and samplers among materials.
type materialStore struct {
	anisotropic bool
	materials   map[*scene.Material]*Material
	textures    map[textureKey]*texture
	samplers    map[samplerKey]uint32 // there are few kinds, so they are all kept
	idle        []textureKey          // those that lost their last user since the last sweep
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
	m := &Material{uniforms: program.MaterialUniforms(source), users: 1, source: source}
	for i, texture := range shading.Maps(source) {
		isColor := texture == &source.BaseColorMap || texture == &source.EmissiveMap
		m.images[i] = textureKey{texture.Image, isColor}
		m.textures[i] = s.texture(m.images[i])
		m.samplers[i] = s.sampler(samplerKey{texture.WrapU, texture.WrapV, texture.Nearest, texture.NoMipmaps})
		if texture.Image != nil && i == 0 {
			m.Features |= program.Textured
		} else if texture.Image != nil {
			m.Features |= program.Textured | program.Mapped
		}
	}
	s.materials[source] = m
	return m
}

func (s *materialStore) texture(key textureKey) uint32 {
	if t, ok := s.textures[key]; ok {
		t.users++
		return t.name
	}
	picture, format := key.image, int32(gl.RGBA8)
	if picture == nil {
		picture = &image.NRGBA{Pix: []uint8{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	}
	if key.srgb {
		format = gl.SRGB8_ALPHA8
	}
	s.textures[key] = &texture{gpu.NewTexture(glstate.MapUnit), 1}
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(picture.Stride/4))
	gl.TexImage2D(gl.TEXTURE_2D, 0, format, int32(picture.Rect.Dx()), int32(picture.Rect.Dy()), 0, gl.RGBA,
		gl.UNSIGNED_BYTE, unsafe.Pointer(&picture.Pix[0]))
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	gl.GenerateMipmap(gl.TEXTURE_2D)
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
	if s.anisotropic && !key.nearest && !key.noMipmaps {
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
	for _, key := range m.images {
		if s.textures[key].users--; s.textures[key].users == 0 {
			s.idle = append(s.idle, key)
		}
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
	for _, t := range s.textures {
		gpu.Free(gl.DeleteTextures, &t.name)
	}
	for _, name := range s.samplers {
		gpu.Free(gl.DeleteSamplers, &name)
	}
	*s = materialStore{anisotropic: s.anisotropic}
}

// Bind gives the material to the current program, with the maps that its features read.
func (m *Material) Bind(p *program.Program, with program.Feature) {
	gl.Uniform4fv(p.Material, int32(len(m.uniforms)), &m.uniforms[0][0])
	for i := range uint32(len(m.textures)) {
		if with&program.Mapped != 0 || i == 0 && with&program.Textured != 0 {
			gpu.BindTexture(glstate.MapUnit+i, m.textures[i])
			gl.BindSampler(glstate.MapUnit+i, m.samplers[i])
		}
	}
}
