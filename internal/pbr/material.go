package pbr

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/model"
)

// A Slot is what the renderers know of one of a material's maps.
type Slot struct {
	Name    string
	Content Content
	Channel int // of a Scalar, from 0 for red
}

// A Content is what a map's texels hold.
type Content uint8

// The contents.
const (
	Numbers Content = iota
	Scalar          // one number
	Color           // in sRGB
	Normals
	Coverage // a colour whose alpha says where the surface is
)

// MapCount is the number of maps that a material can have.
const MapCount = 15

// FirstLayer is the first slot of a material's layers.
const FirstLayer = 5

// Slots describes the maps, in the order of Maps.
func Slots() [MapCount]Slot {
	return [...]Slot{
		{"BaseColor", Color, 0}, {"MetallicRoughness", Numbers, 0}, {"Normal", Normals, 0}, {"Occlusion", Scalar, 0},
		{"Emissive", Color, 0}, {"Transmission", Scalar, 0}, {"SpecularColor", Color, 0}, {"Glossiness", Scalar, 3},
		{"SheenColor", Color, 0}, {"Coat", Scalar, 0}, {"Specular", Scalar, 3}, {"Thickness", Scalar, 1},
		{"CoatNormal", Normals, 0}, {"CoatRoughness", Scalar, 1}, {"SheenRoughness", Scalar, 3},
	}
}

// UVTransform returns a map's Transform, or the identity for none.
func UVTransform(m *model.Map) mgl32.Mat3 { return cmp.Or(m.Transform, mgl32.Ident3()) }

// HasLayers reports whether any layer of a material changes how it looks.
func HasLayers(m *model.Material) bool {
	return m.IOR != 1.5 || m.Specular != 1 || m.SpecularColor != mgl32.Vec3{1, 1, 1} || m.SheenColor != mgl32.Vec3{} ||
		m.Clearcoat > 0 || m.Transmission > 0 ||
		cmp.Or(m.SpecularMap.Image, m.SpecularColorMap.Image, m.GlossinessMap.Image) != nil
}

// DielectricF0 returns the share of light that a non-metal mirrors head on, before its Specular and maps.
func DielectricF0(l *model.Material) mgl32.Vec3 {
	ratio := (l.IOR - 1) / (l.IOR + 1)
	return l.SpecularColor.Mul(ratio * ratio)
}

// Absorption returns how fast thick glass dims each channel: it keeps exp(-absorption × metres).
func Absorption(l *model.Material) (absorption mgl32.Vec3) {
	for k := 0; k < 3 && l.AttenuationDistance > 0; k++ {
		absorption[k] = -float32(math.Log(float64(mgl32.Clamp(l.AttenuationColor[k], 1e-6, 1)))) / l.AttenuationDistance
	}
	return absorption
}

// Refracts reports whether a material is glass that bends or blurs what is behind it.
func Refracts(m *model.Material) bool {
	const clearest = 0.12 // the roughness up to which blur is under a pixel or two
	return m.Transmits() && (m.Thickness > 0 || m.Roughness > clearest)
}

// Eta returns the ratio by which glass turns the sine of a ray that enters it.
func Eta(l *model.Material) float32 { return 1 / max(l.IOR, 1) }

// IsGlossy reports whether a material shows more of the sky than its average.
func IsGlossy(m *model.Material) bool {
	const matte = 0.6 // from this roughness on, a non-metal's few percent are a blur
	return m.Metallic > 0 || m.Roughness < matte || m.MetallicRoughnessMap.Image != nil || HasLayers(m)
}

// SSAORadiusShare is how far things block the sky's light, unless the scene says, in half heights of the view.
const SSAORadiusShare = 0.6

// Filters reports whether light may be tinted or dimmed on its way through a material. Clear glass does neither.
func Filters(mesh *model.Mesh) bool {
	m := mesh.Material
	isClear := m.Transmission == 1 && m.Metallic == 0 && m.BaseColor.Vec3() == grey(1) && len(mesh.Colors) == 0 &&
		m.BaseColorMap.Image == nil && m.TransmissionMap.Image == nil && Absorption(m) == mgl32.Vec3{} && !m.Unlit
	return m.Transparent() && !isClear
}
