package scene

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// MaterialLayers are what glTF's material extensions add to a [Material]. Each map multiplies its factor. A layer whose
// factor is 0 costs nothing.
//
// Every number counts as it stands, so start from [NewMaterialLayers].
type MaterialLayers struct {
	// IOR is the index of refraction, which sets how much a non-metal mirrors head on: 4% at 1.5. At 0 that is all
	// the light, so SpecularColor is then the reflectance itself, as in the specular-glossiness model.
	IOR              float32
	Specular         float32    // the strength of a non-metal's reflection
	SpecularColor    mgl32.Vec3 // its tint, head on
	SpecularMap      Map        // in alpha
	SpecularColorMap Map        // sRGB
	GlossinessMap    Map        // in alpha; it multiplies 1 - Roughness

	// Sheen is the soft rim of cloth.
	SheenColor        mgl32.Vec3
	SheenRoughness    float32
	SheenColorMap     Map // sRGB
	SheenRoughnessMap Map // in alpha

	// Clearcoat is a varnish over all the rest. It ignores the material's NormalMap.
	Clearcoat             float32
	ClearcoatRoughness    float32
	ClearcoatNormalScale  float32
	ClearcoatMap          Map // in red
	ClearcoatRoughnessMap Map // in green
	ClearcoatNormalMap    Map

	// Transmission is the share of a non-metal that is glass, tinted by the base colour. Above 0.1 it casts no shadow.
	Transmission    float32
	TransmissionMap Map // in red
	// Thickness is that of the glass, in the mesh's own units. At 0 it is a sheet, which does not bend light.
	Thickness    float32
	ThicknessMap Map // in green
	// White light turns to AttenuationColor after AttenuationDistance metres of thick glass. At 0 it never does.
	AttenuationColor    mgl32.Vec3
	AttenuationDistance float32
}

// NewMaterialLayers returns layers that change nothing, until some of their numbers are set.
func NewMaterialLayers() *MaterialLayers {
	white := mgl32.Vec3{1, 1, 1}
	return &MaterialLayers{IOR: 1.5, Specular: 1, SpecularColor: white, ClearcoatNormalScale: 1,
		AttenuationColor: white}
}

func (l *MaterialLayers) check() error {
	numbers := slices.Concat(l.SpecularColor[:], l.SheenColor[:], l.AttenuationColor[:], []float32{
		l.IOR, l.Specular, l.SheenRoughness, l.Clearcoat, l.ClearcoatRoughness, l.Transmission, l.Thickness,
		l.AttenuationDistance,
	})
	if !finite(numbers...) || !finite(l.ClearcoatNormalScale) || slices.Min(numbers) < 0 ||
		max(l.Specular, l.Clearcoat, l.Transmission) > 1 {
		return errors.New("a layer of its material has a negative, NaN or infinite value, or a share above 1")
	}
	return nil
}
