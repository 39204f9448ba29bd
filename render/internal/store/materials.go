//go:build cgo

package store

import (
	"image"
	"maps"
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
	textures    map[textureKey]uint32
	samplers    map[samplerKey]uint32
}

func (s *materialStore) get(source *scene.Material) *Material {
	if s.materials == nil {
		s.materials = map[*scene.Material]*Material{}
		s.textures = map[textureKey]uint32{}
		s.samplers = map[samplerKey]uint32{}
	}
	if m, ok := s.materials[source]; ok {
		return m
	}
	m := &Material{uniforms: program.MaterialUniforms(source)}
	for i, texture := range shading.Maps(source) {
		isColor := texture == &source.BaseColorMap || texture == &source.EmissiveMap
		m.textures[i] = s.texture(textureKey{texture.Image, isColor})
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
	if name, ok := s.textures[key]; ok {
		return name
	}
	picture, format := key.image, int32(gl.RGBA8)
	if picture == nil {
		picture = &image.NRGBA{Pix: []uint8{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	}
	if key.srgb {
		format = gl.SRGB8_ALPHA8
	}
	s.textures[key] = gpu.NewTexture(glstate.MapUnit)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(picture.Stride/4))
	gl.TexImage2D(gl.TEXTURE_2D, 0, format, int32(picture.Rect.Dx()), int32(picture.Rect.Dy()), 0, gl.RGBA,
		gl.UNSIGNED_BYTE, unsafe.Pointer(&picture.Pix[0]))
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	gl.GenerateMipmap(gl.TEXTURE_2D)
	return s.textures[key]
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

// keepOnly frees what none of the meshes uses.
func (s *materialStore) keepOnly(meshes []*Mesh) {
	materials := map[*Material]bool{}
	textures := map[uint32]bool{}
	samplers := map[uint32]bool{}
	for _, m := range meshes {
		if m != nil && !materials[m.Material] {
			materials[m.Material] = true
			for i := range m.Material.textures {
				textures[m.Material.textures[i]] = true
				samplers[m.Material.samplers[i]] = true
			}
		}
	}
	maps.DeleteFunc(s.materials, func(_ *scene.Material, m *Material) bool { return !materials[m] })
	sweep(s.textures, textures, gl.DeleteTextures)
	sweep(s.samplers, samplers, gl.DeleteSamplers)
}

func sweep[K comparable](objects map[K]uint32, used map[uint32]bool, remove func(int32, *uint32)) {
	for key, name := range objects {
		if !used[name] {
			gpu.Free(remove, &name)
			delete(objects, key)
		}
	}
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
