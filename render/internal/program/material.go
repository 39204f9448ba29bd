package program

import (
	"fmt"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// DenseAlpha is that from which a blended surface hides the blended ones behind it, whatever their order.
const DenseAlpha = 0.98

// A parameter is up to four numbers of a material, and their name in GLSL.
type parameter struct {
	name   string
	values []float32
}

// parameters is the one list of what the shaders know of a material with some features. Both the layout of the
// uniform uMaterial and the names that the shaders read it by are made from it.
func parameters(m *scene.Material, with Feature) []parameter {
	one := func(value float32) []float32 { return []float32{value} }
	three := func(value mgl32.Vec3) []float32 { return value[:] }
	dense := m.ShadowCutoff()
	if m.Alpha == scene.Blend {
		dense = DenseAlpha
	}
	list := []parameter{
		{"uBaseColor", m.BaseColor[:]},
		{"uCutoff", one(m.ShadowCutoff())},
		{"uDense", one(dense)},
		{"uBlended", one(pbr.Flag(m.Alpha == scene.Blend))},
		{"uUnlit", one(pbr.Flag(m.Unlit))},
	}
	// A pass that needs only the first map finds it in the same place.
	for slot, texture := range m.Maps() {
		if name, uv := pbr.Slots()[slot].Name, pbr.UVTransform(texture); with&Map(slot) != 0 {
			u, v := uv.Row(0).Vec4(float32(texture.UVSet)), uv.Row(1).Vec4(float32(texture.WrapU+4*texture.WrapV))
			list = append(list, parameter{"u" + name + "U", u[:]}, parameter{"u" + name + "V", v[:]})
		}
	}
	list = append(list, []parameter{
		{"uEmissive", m.Emissive[:]},
		{"uMetallic", one(m.Metallic)},
		{"uRoughness", one(m.Roughness)},
		{"uNormalScale", one(m.NormalScale)},
		{"uOcclusionStrength", one(m.OcclusionStrength)},
	}...)
	if with&Custom != 0 {
		list = append(list, parameter{"uOpaque", one(pbr.Flag(m.Alpha == scene.Opaque))})
	}
	if with&Layered != 0 {
		list = append(list, []parameter{
			{"uSpecular", one(m.Specular)},
			{"uF0", three(pbr.DielectricF0(m))},
			{"uSheenRoughness", one(m.SheenRoughness)},
			{"uSheenColor", m.SheenColor[:]},
			{"uCoat", one(m.Clearcoat)},
			{"uCoatRoughness", one(m.ClearcoatRoughness)},
			{"uCoatNormalScale", one(m.ClearcoatNormalScale)},
			{"uTransmission", one(m.Transmission)},
			{"uThickness", one(m.Thickness)},
			{"uAbsorption", three(pbr.Absorption(m))},
			{"uEta", one(pbr.Eta(m))},
		}...)
	}
	return list
}

// layOut packs a material's parameters into vectors, with none astride two. It also names each one's place.
func layOut(m *scene.Material, with Feature, name func(p parameter, vector, first int)) (vectors []mgl32.Vec4) {
	used := 4 // of the last vector
	for _, p := range parameters(m, with) {
		if used+len(p.values) > 4 {
			vectors, used = append(vectors, mgl32.Vec4{}), 0
		}
		name(p, len(vectors)-1, used)
		used += copy(vectors[len(vectors)-1][used:], p.values)
	}
	return vectors
}

// MaterialUniforms returns the value of uMaterial, for a material with the features that it needs.
func MaterialUniforms(m *scene.Material, with Feature) []mgl32.Vec4 {
	return layOut(m, with, func(parameter, int, int) {})
}

// MaterialFeatures returns those that a material needs.
func MaterialFeatures(m *scene.Material) (with Feature) {
	for slot, texture := range m.Maps() {
		if texture.Image != nil {
			with |= Map(slot)
		}
	}
	if bits.OnesCount32(uint32(with)) > MostMaps {
		with |= Packed
	}
	for feature, needed := range map[Feature]bool{
		Custom: m.Shader != nil, Glossy: pbr.IsGlossy(m) || m.Shader != nil, Layered: pbr.HasLayers(m),
		Sheen:  m.SheenColor != mgl32.Vec3{},
		Smooth: SmoothShare(m) >= 0.1, Coat: m.Clearcoat > 0, Glass: m.Transmits(), Refracts: pbr.Refracts(m),
		SeeThrough: m.Alpha == scene.Blend || m.Transmits(),
	} {
		if needed {
			with |= feature
		}
	}
	return with
}

// PackedLayer returns the layer of the array texture that has a material's map, if that is packed. Those that are, are
// all the maps of its layers but the normal map.
func PackedLayer(with Feature, slot int) (layer int, packed bool) {
	for i, s := range pbr.Slots() {
		packed = with&Packed != 0 && with&Map(i) != 0 && i >= pbr.FirstLayer && s.Content != pbr.Normals
		if i == slot {
			break
		} else if packed {
			layer++
		}
	}
	return layer, packed
}

// materialDefines names a variant's parameters. For each map, TEXEL_Name reads it, or is white if there is none.
func materialDefines(with Feature) (defines []string) {
	vectors := layOut(&scene.Material{}, with, func(p parameter, vector, first int) {
		defines = append(defines, fmt.Sprintf("%s uMaterial[%d].%s", p.name, vector, "xyzw"[first:][:len(p.values)]))
	})
	samplers := "MAP_SAMPLERS"
	for slot, s := range pbr.Slots() {
		if with&Map(slot) == 0 {
			defines = append(defines, "TEXEL_"+s.Name+" vec4(1.0)")
			continue
		}
		texel := fmt.Sprintf("texture(u%sMap, UV_%[1]s)", s.Name)
		if layer, packed := PackedLayer(with, slot); !packed {
			samplers += fmt.Sprintf(" uniform sampler2D u%sMap;", s.Name)
		} else if texel = fmt.Sprintf("packedTexel(UV_%s, u%[1]sV.w, %d.0)", s.Name,
			layer); s.Content == pbr.Scalar {
			texel += ".aaaa"
		}
		defines = append(defines, fmt.Sprintf("UV_%s mapUV(u%[1]sU, u%[1]sV)", s.Name), "TEXEL_"+s.Name+" "+texel)
	}
	return append(defines, samplers, fmt.Sprint("MATERIAL_VECTORS ", len(vectors)))
}

// SmoothShare returns how much of a material is smooth enough to show a reflection. ssr.frag.glsl fades those out at
// about this roughness.
func SmoothShare(m *scene.Material) float32 {
	const roughest, taps = 0.35, 32
	if m.Unlit || m.Clearcoat > 0 && m.ClearcoatRoughness < roughest {
		return pbr.Flag(!m.Unlit)
	}
	texel := func(t *scene.Map, i, channel int) float32 {
		if t.Image == nil {
			return 1
		}
		size := t.Image.Rect.Size()
		return float32(t.Image.Pix[i/taps*size.Y/taps*t.Image.Stride+4*(i%taps*size.X/taps)+channel]) / 255
	}
	smooth := 0
	for i := range taps * taps {
		if 1-(1-m.Roughness*texel(&m.MetallicRoughnessMap, i, 1))*texel(&m.GlossinessMap, i, 3) < roughest {
			smooth++
		}
		if m.MetallicRoughnessMap.Image == nil && m.GlossinessMap.Image == nil {
			return float32(smooth)
		}
	}
	return float32(smooth) / (taps * taps)
}
