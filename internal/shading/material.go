package shading

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A Slot is what the renderers know of one of a material's maps.
type Slot struct {
	Name    string
	IsColor bool // and so is in sRGB
}

// Slots describes the maps, in the order of Maps.
func Slots() [world.MapCount]Slot {
	return [...]Slot{
		{"BaseColor", true}, {"MetallicRoughness", false}, {"Normal", false}, {"Occlusion", false}, {"Emissive", true},
		{"Transmission", false}, {"SpecularColor", true}, {"Glossiness", false}, {"SheenColor", true},
		{"Coat", false}, {"Specular", false}, {"Thickness", false}, {"CoatNormal", false}, {"CoatRoughness", false},
		{"SheenRoughness", false},
	}
}

// Maps returns a material's maps, with those that show most first. Those of layers that it lacks are left off.
func Maps(m *scene.Material) []*scene.Map { return m.Maps(world.Only{}) }

// UVTransform returns a map's Transform, or the identity for none.
func UVTransform(m *scene.Map) mgl32.Mat3 { return cmp.Or(m.Transform, mgl32.Ident3()) }

// Layers returns a material's, or ones that change nothing.
func Layers(m *scene.Material) *scene.MaterialLayers {
	if m.Layers == nil {
		return scene.NewMaterialLayers()
	}
	return m.Layers
}

// HeadOn returns the share of light that a non-metal mirrors head on, before its Specular and maps.
func HeadOn(l *scene.MaterialLayers) mgl32.Vec3 {
	ratio := (l.IOR - 1) / (l.IOR + 1)
	return l.SpecularColor.Mul(ratio * ratio)
}

// Absorption returns how fast thick glass dims each channel: it keeps exp(-absorption × metres).
func Absorption(l *scene.MaterialLayers) (absorption mgl32.Vec3) {
	for k := 0; k < 3 && l.AttenuationDistance > 0; k++ {
		absorption[k] = -float32(math.Log(float64(mgl32.Clamp(l.AttenuationColor[k], 1e-6, 1)))) / l.AttenuationDistance
	}
	return absorption
}

// Refracts reports whether a material is glass that bends or blurs what is behind it.
func Refracts(m *scene.Material) bool {
	const clearest = 0.12 // the roughness up to which blur is under a pixel or two
	return m.Transmits() && (m.Layers.Thickness > 0 || m.Roughness > clearest)
}

// Bending returns the ratio by which glass turns the sine of a ray that enters it.
func Bending(l *scene.MaterialLayers) float32 { return 1 / max(l.IOR, 1) }

// Mirrors reports whether a material shows more of the sky than its average.
func Mirrors(m *scene.Material) bool {
	const matte = 0.6 // from this roughness on, a non-metal's few percent are a blur
	return m.Metallic > 0 || m.Roughness < matte || m.MetallicRoughnessMap.Image != nil || m.Layers != nil
}

// ReachShare is how far things block the sky's light, unless the scene says, in half heights of the view.
const ReachShare = 0.6
