package gltf

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// layerExtensions are those of a material that become its scene.MaterialLayers.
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

// addTo gives a material its layers, unless they change nothing. It notes the textures of those that show.
func (e *layerExtensions) addTo(m *scene.Material, uses map[*scene.Map]*textureUse) {
	l, white, before := scene.NewMaterialLayers(), vec3{1, 1, 1}, len(uses)
	use := func(slot *scene.Map, texture *textureUse) {
		if texture != nil {
			uses[slot] = texture
		}
	}
	if e.IOR != nil {
		l.IOR = bounded(or(e.IOR.IOR, l.IOR))
	}
	if s := e.Specular; s != nil {
		l.Specular, l.SpecularColor = unit(or(s.SpecularFactor, 1)), color(or(s.SpecularColorFactor, white))
		use(&l.SpecularMap, s.SpecularTexture)
		use(&l.SpecularColorMap, s.SpecularColorTexture)
	}
	if s := &e.Sheen; s.SheenColorFactor != (vec3{}) {
		l.SheenColor, l.SheenRoughness = color(s.SheenColorFactor), unit(s.SheenRoughnessFactor)
		use(&l.SheenColorMap, s.SheenColorTexture)
		use(&l.SheenRoughnessMap, s.SheenRoughnessTexture)
	}
	if c := &e.Coat; c.ClearcoatFactor > 0 {
		l.Clearcoat, l.ClearcoatRoughness = unit(c.ClearcoatFactor), unit(c.ClearcoatRoughnessFactor)
		use(&l.ClearcoatMap, c.ClearcoatTexture)
		use(&l.ClearcoatRoughnessMap, c.ClearcoatRoughnessTexture)
		if use(&l.ClearcoatNormalMap, c.ClearcoatNormalTexture); c.ClearcoatNormalTexture != nil {
			l.ClearcoatNormalScale = mgl32.Clamp(or(c.ClearcoatNormalTexture.Scale, 1), -1e18, 1e18)
		}
	}
	if t, v := &e.Transmission, &e.Volume; t.TransmissionFactor > 0 {
		l.Transmission, l.Thickness = unit(t.TransmissionFactor), bounded(v.ThicknessFactor)
		l.AttenuationColor, l.AttenuationDistance = color(or(v.AttenuationColor, white)), bounded(v.AttenuationDistance)
		use(&l.TransmissionMap, t.TransmissionTexture)
		use(&l.ThicknessMap, v.ThicknessTexture)
	}
	if g := e.Glossy; g != nil {
		l.IOR, l.SpecularColor = 0, color(or(g.SpecularFactor, white))
		use(&l.SpecularColorMap, g.SpecularGlossinessTexture)
		use(&l.GlossinessMap, g.SpecularGlossinessTexture)
	}
	if *l != *scene.NewMaterialLayers() || len(uses) > before {
		m.Layers = l
	}
}
