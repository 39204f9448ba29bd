package gltf

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
)

// These types are the part of the glTF 2.0 schema that is read.

type document struct {
	Asset struct{ Version, MinVersion string }

	ExtensionsUsed, ExtensionsRequired []string
	Extensions                         struct {
		Lights   struct{ Lights []light }                   `json:"KHR_lights_punctual"`
		Variants struct{ Variants []struct{ Name string } } `json:"KHR_materials_variants"`
	}

	Scene  ref
	Scenes []struct {
		Name  string
		Nodes []whole
	}
	Nodes       []*node
	Meshes      []mesh
	Skins       []skin
	Cameras     []camera
	Animations  []animation
	Materials   []material
	Textures    []texture
	Samplers    []sampler
	Images      []imageSource
	Accessors   []accessor
	BufferViews []bufferView
	Buffers     []buffer
}

type node struct {
	Name               string
	Children           []whole
	Mesh, Skin, Camera ref
	Matrix             *mat4
	Translation, Scale *vec3
	Rotation           *vec4
	Weights            []float32
	Extensions         *struct {
		Light      struct{ Light ref }                   `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]whole } `json:"EXT_mesh_gpu_instancing"`
		Visibility struct{ Visible *bool }               `json:"KHR_node_visibility"`
	}
}

type mesh struct {
	Name       string
	Primitives []primitive
	Weights    []float32
}

type primitive struct {
	Attributes              map[string]whole
	Targets                 []map[string]whole
	Indices, Material, Mode ref
	Extensions              struct {
		Draco *struct {
			BufferView whole
			Attributes map[string]whole
		} `json:"KHR_draco_mesh_compression"`
		Variants struct {
			Mappings []struct {
				Material ref
				Variants []whole
			}
		} `json:"KHR_materials_variants"`
	}
}

type skin struct {
	Joints              []whole
	InverseBindMatrices ref
}

type camera struct {
	Name         string
	Type         string
	Perspective  struct{ Yfov, Znear, Zfar float32 }
	Orthographic struct{ Ymag, Znear, Zfar float32 }
}

type light struct {
	Name      string
	Type      string
	Color     *vec3
	Intensity *float32
	Range     float32
	Spot      struct{ InnerConeAngle, OuterConeAngle float32 }
}

type animation struct {
	Name     string
	Channels []struct {
		Sampler whole
		Target  struct {
			Node       ref
			Path       string
			Extensions struct {
				Pointer struct{ Pointer string } `json:"KHR_animation_pointer"`
			}
		}
	}
	Samplers []struct {
		Input, Output whole
		Interpolation string
	}
}

type material struct {
	Name string
	PBR  struct {
		BaseColorFactor                            *vec4
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *textureUse
	} `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture, EmissiveTexture *textureUse

	EmissiveFactor vec3
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit    *struct{}                           `json:"KHR_materials_unlit"`
		Emissive struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		layerExtensions
	}
}

type textureUse struct {
	Index, TexCoord whole
	Scale, Strength *float32
	Extensions      struct {
		Transform *struct {
			Offset   mgl32.Vec2
			Scale    *mgl32.Vec2
			Rotation float32
			TexCoord ref
		} `json:"KHR_texture_transform"`
	}
}

type texture struct {
	Sampler, Source ref
	Extensions      struct {
		WebP struct{ Source ref } `json:"EXT_texture_webp"`
		KTX2 struct{ Source ref } `json:"KHR_texture_basisu"`
		// These kinds of image are not decoded. They are looked at only if there is no other, to say what it is.
		AVIF struct{ Source ref } `json:"EXT_texture_avif"`
		DDS  struct{ Source ref } `json:"MSFT_texture_dds"`
	}
}

type sampler struct{ MagFilter, MinFilter, WrapS, WrapT whole }

type imageSource struct {
	Name, URI  string
	BufferView ref
}

type accessor struct {
	BufferView                       ref
	ByteOffset, ComponentType, Count whole
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count           whole
		Indices, Values struct{ BufferView, ByteOffset, ComponentType whole }
	}
}

type bufferView struct {
	Buffer, ByteOffset, ByteLength, ByteStride whole
	Extensions                                 struct {
		Meshopt    *meshoptView `json:"KHR_meshopt_compression"`
		OldMeshopt *meshoptView `json:"EXT_meshopt_compression"`
	}
}

type meshoptView struct {
	Buffer, ByteOffset, ByteLength, ByteStride, Count whole
	Mode, Filter                                      string
}

type buffer struct{ URI string }

// A whole is a count, an offset or an index. JSON may spell it 3, 3.0 or 3e0.
type whole uint32

func (w *whole) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v < 0 || v >= math.MaxUint32 || v != math.Trunc(v) {
		return badValue[whole](text)
	}
	*w = whole(v)
	return nil
}

// A ref is an optional whole. Some exporters write -1 for none.
type ref struct{ plusOne whole }

func (r *ref) UnmarshalJSON(text []byte) error {
	if string(text) == "null" || string(text) == "-1" {
		return nil
	}
	err := r.plusOne.UnmarshalJSON(text)
	r.plusOne++
	return err
}

func (r ref) present() bool { return r.plusOne != 0 }
func (r ref) get() whole    { return r.plusOne - 1 }

type (
	vec3 mgl32.Vec3
	vec4 mgl32.Vec4
	mat4 mgl32.Mat4
)

func (v *vec3) UnmarshalJSON(text []byte) error { return parseFloats[vec3](v[:], text) }
func (v *vec4) UnmarshalJSON(text []byte) error { return parseFloats[vec4](v[:], text) }
func (m *mat4) UnmarshalJSON(text []byte) error { return parseFloats[mat4](m[:], text) }

// parseFloats insists on the length, which encoding/json would pad or cut in silence.
func parseFloats[T vec3 | vec4 | mat4](dst []float32, text []byte) error {
	if string(text) == "null" {
		return nil
	}
	if text[0] != '[' || bytes.Count(text, []byte(",")) != len(dst)-1 {
		return badValue[T](text)
	}
	rest := text[1 : len(text)-1]
	for i := range dst {
		var number []byte
		number, rest, _ = bytes.Cut(rest, []byte(","))
		v, err := strconv.ParseFloat(string(bytes.TrimSpace(number)), 32)
		if err != nil {
			return badValue[T](text)
		}
		dst[i] = float32(v)
	}
	return nil
}

// badValue returns the kind of error to which encoding/json adds the name of the field.
func badValue[T whole | vec3 | vec4 | mat4](text []byte) error {
	return &json.UnmarshalTypeError{
		Value: string(bytes.Join(bytes.Fields(text[:min(len(text), 80)]), nil)), Type: reflect.TypeFor[T](),
	}
}

// or returns an optional value, or else its default.
func or[T float32 | vec3 | vec4 | mgl32.Vec2](value *T, otherwise T) T {
	if value != nil {
		return *value
	}
	return otherwise
}
