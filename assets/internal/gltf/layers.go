package gltf

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// layerExtensions are those of a material that become its layers.
type layerExtensions struct {
	IOR      *struct{ IOR *float32 } `json:"KHR_materials_ior"`
	Specular *struct {
		SpecularFactor                        *float32
		SpecularColorFactor                   *vec3
		SpecularTexture, SpecularColorTexture *textureUse
	} `json:"KHR_materials_specular"`
	Sheen struct {
		SheenColorFactor                         vec3
		SheenRoughnessFactor                     float32
		SheenColorTexture, SheenRoughnessTexture *textureUse
	} `json:"KHR_materials_sheen"`
	Coat struct {
		ClearcoatFactor, ClearcoatRoughnessFactor                           float32
		ClearcoatTexture, ClearcoatRoughnessTexture, ClearcoatNormalTexture *textureUse
	} `json:"KHR_materials_clearcoat"`
	Transmission struct {
		TransmissionFactor  float32
		TransmissionTexture *textureUse
	} `json:"KHR_materials_transmission"`
	Volume struct {
		ThicknessFactor, AttenuationDistance float32
		AttenuationColor                     *vec3
		ThicknessTexture                     *textureUse
	} `json:"KHR_materials_volume"`
	Glossy *struct {
		DiffuseFactor                             *vec4
		SpecularFactor                            *vec3
		GlossinessFactor                          *float32
		DiffuseTexture, SpecularGlossinessTexture *textureUse
	} `json:"KHR_materials_pbrSpecularGlossiness"`
}

// bounded keeps a number that has no upper limit within what a scene takes.
func bounded(x float32) float32 { return mgl32.Clamp(x, 0, 1e18) }

func color(c vec3) mgl32.Vec3 { return mgl32.Vec3{bounded(c[0]), bounded(c[1]), bounded(c[2])} }

// addTo gives a material its layers. It notes the textures of those that show.
func (e *layerExtensions) addTo(m *scene.Material, uses map[*scene.Map]*textureUse) {
	white := vec3{1, 1, 1}
	m.IOR, m.Specular, m.SpecularColor, m.ClearcoatNormalScale, m.AttenuationColor = 1.5, 1, color(white), 1,
		color(white)
	use := func(slot *scene.Map, texture *textureUse) {
		if texture != nil {
			uses[slot] = texture
		}
	}
	if e.IOR != nil {
		m.IOR = bounded(or(e.IOR.IOR, m.IOR))
	}
	if s := e.Specular; s != nil {
		m.Specular, m.SpecularColor = unit(or(s.SpecularFactor, 1)), color(or(s.SpecularColorFactor, white))
		use(&m.SpecularMap, s.SpecularTexture)
		use(&m.SpecularColorMap, s.SpecularColorTexture)
	}
	if s := &e.Sheen; s.SheenColorFactor != (vec3{}) {
		m.SheenColor, m.SheenRoughness = color(s.SheenColorFactor), unit(s.SheenRoughnessFactor)
		use(&m.SheenColorMap, s.SheenColorTexture)
		use(&m.SheenRoughnessMap, s.SheenRoughnessTexture)
	}
	if c := &e.Coat; c.ClearcoatFactor > 0 {
		m.Clearcoat, m.ClearcoatRoughness = unit(c.ClearcoatFactor), unit(c.ClearcoatRoughnessFactor)
		use(&m.ClearcoatMap, c.ClearcoatTexture)
		use(&m.ClearcoatRoughnessMap, c.ClearcoatRoughnessTexture)
		if use(&m.ClearcoatNormalMap, c.ClearcoatNormalTexture); c.ClearcoatNormalTexture != nil {
			m.ClearcoatNormalScale = mgl32.Clamp(or(c.ClearcoatNormalTexture.Scale, 1), -1e18, 1e18)
		}
	}
	if t, v := &e.Transmission, &e.Volume; t.TransmissionFactor > 0 {
		m.Transmission, m.Thickness = unit(t.TransmissionFactor), bounded(v.ThicknessFactor)
		m.AttenuationColor, m.AttenuationDistance = color(or(v.AttenuationColor, white)), bounded(v.AttenuationDistance)
		use(&m.TransmissionMap, t.TransmissionTexture)
		use(&m.ThicknessMap, v.ThicknessTexture)
	}
	if g := e.Glossy; g != nil {
		m.IOR, m.SpecularColor = 0, color(or(g.SpecularFactor, white))
		use(&m.SpecularColorMap, g.SpecularGlossinessTexture)
		use(&m.GlossinessMap, g.SpecularGlossinessTexture)
	}
}
