package program

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/scene"
)

// DenseAlpha is that from which a blended surface hides the blended ones behind it, whatever their order.
const DenseAlpha = 0.98

// A parameter is up to four numbers of a material, and their name in GLSL.
type parameter struct {
	name   string
	values []float32
}

// parameters is the one list of what the shaders know of a material. Both the layout of the
// uniform uMaterial and the names that material.glsl reads it by are made from it.
func parameters(m *scene.Material) []parameter {
	one := func(value float32) []float32 { return []float32{value} }
	return []parameter{
		{"uBaseColor", m.BaseColor[:]},
		{"uEmissive", m.Emissive[:]},
		{"uUnlit", one(shading.Flag(m.Unlit))},
		{"uMetallic", one(m.Metallic)},
		{"uRoughness", one(m.Roughness)},
		{"uNormalScale", one(m.NormalScale * shading.Flag(m.NormalMap.Image != nil))},
		{"uOcclusionStrength", one(m.OcclusionStrength)},
		{"uCutoff", one(m.ShadowCutoff())},
		{"uBlended", one(shading.Flag(m.Alpha == scene.Blend))},
	}
}

// layOut packs a material's parameters into vectors, with none astride two, and then two rows of each
// map's transform. It also returns the definitions that name them.
func layOut(m *scene.Material) (vectors []mgl32.Vec4, defines []string) {
	used := 4 // of the last vector
	for _, p := range parameters(m) {
		if used+len(p.values) > 4 {
			vectors, used = append(vectors, mgl32.Vec4{}), 0
		}
		last := len(vectors) - 1
		defines = append(defines, fmt.Sprintf("%s uMaterial[%d].%s", p.name, last, "xyzw"[used:][:len(p.values)]))
		used += copy(vectors[last][used:], p.values)
	}
	defines = append(defines, fmt.Sprint("FIRST_MAP_VECTOR ", len(vectors)))
	for _, texture := range shading.Maps(m) {
		uv := shading.UVTransform(texture)
		vectors = append(vectors, uv.Row(0).Vec4(float32(texture.UVSet)), uv.Row(1).Vec4(0))
	}
	return vectors, append(defines, fmt.Sprint("MATERIAL_VECTORS ", len(vectors)))
}

// MaterialUniforms returns the value of uMaterial.
func MaterialUniforms(m *scene.Material) []mgl32.Vec4 {
	vectors, _ := layOut(m)
	return vectors
}

func materialDefines() []string {
	_, defines := layOut(&scene.Material{})
	return append(defines, fmt.Sprint("DENSE_ALPHA ", DenseAlpha))
}
