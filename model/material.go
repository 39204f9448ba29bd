package model

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A Material is glTF's metallic-roughness model. Colours are linear. It must not
// change once a mesh that uses it is in a scene or a model; use scene.Scene.SetMaterial.
//
// Every number counts as it stands, even 0, so start from scene.Matte, which has the usual ones.
type Material struct {
	Name      string
	BaseColor mgl32.Vec4 // with alpha
	Metallic  float32
	Roughness float32
	Emissive  mgl32.Vec3 // 1 is white in the picture, whatever the scene's exposure

	BaseColorMap         Map // sRGB, with alpha
	MetallicRoughnessMap Map // roughness in green, metalness in blue
	NormalMap            Map
	OcclusionMap         Map     // in red; it dims ambient light only
	EmissiveMap          Map     // sRGB
	NormalScale          float32 // of NormalMap's X and Y; 1 is as drawn
	OcclusionStrength    float32 // 1 is as drawn

	Alpha       AlphaMode
	AlphaCutoff float32 // for Mask
	DoubleSided bool
	Unlit       bool // shows its base colour as it is

	// Shader, if set, moves the vertices or changes the surface that the other fields give. The mesh is then always
	// drawn in full detail.
	Shader *Shader

	// The rest are the layers of glTF's material extensions. Each map multiplies its factor, and a layer whose factor
	// is 0 costs nothing.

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

	// Transmission is the share of a non-metal that is glass, tinted by the base colour. Above 0.1 it tints the light,
	// and does not block it.
	Transmission    float32
	TransmissionMap Map // in red
	// Thickness is that of the glass, in the mesh's own units. At 0 it is a sheet, which does not bend light.
	Thickness    float32
	ThicknessMap Map // in green
	// White light turns to AttenuationColor after AttenuationDistance metres of thick glass. At 0 it never does.
	AttenuationColor    mgl32.Vec3
	AttenuationDistance float32
}

// An AlphaMode says what a material's alpha means.
type AlphaMode uint8

// The alpha modes.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // the surface is cut away where alpha is below the cutoff
	Blend                   // the surface is see-through
)

// blendedCutoff is high so that a window pane lets light in, while the solid parts
// of foliage that was exported as blended still cast.
const blendedCutoff = 0.9

// ShadowCutoff returns the least alpha at which the material blocks light: 0 if it is
// opaque, its cutoff if it is masked, and 0.9 if it is blended. A triangle blocks light
// from both sides, whether or not its material is double-sided.
func (m *Material) ShadowCutoff() float32 {
	switch m.Alpha {
	case Mask:
		return m.AlphaCutoff
	case Blend:
		return blendedCutoff
	default:
		return 0
	}
}

// A Map is a texture and the way that it lies on a mesh. The zero Map is none.
type Map struct {
	Image     *image.NRGBA // the top row is at V = 0
	UVSet     int          // 0 or 1
	Transform mgl32.Mat3   // of the coordinates; zero means none
	WrapU     Wrap
	WrapV     Wrap
	Nearest   bool // shows texels as squares when magnified
	NoMipmaps bool
}

// A Wrap says how a texture continues outside 0..1.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Transmits reports whether any of the material is glass.
func (m *Material) Transmits() bool {
	return m.Transmission > 0 && !m.Unlit && (m.Metallic < 1 || m.MetallicRoughnessMap.Image != nil)
}

// Transparent reports whether what is behind the material must be drawn first.
func (m *Material) Transparent() bool { return m.Alpha == Blend || m.Transmits() }

// NeverCasts reports whether no part of the material is opaque enough to block light.
func (m *Material) NeverCasts() bool {
	return m.BaseColor[3] < m.ShadowCutoff() || m.Transmits() && 1-m.Transmission < blendedCutoff
}

// Maps lists all of the material's maps, in a fixed order.
func (m *Material) Maps() [15]*Map {
	return [...]*Map{
		&m.BaseColorMap, &m.MetallicRoughnessMap, &m.NormalMap, &m.OcclusionMap, &m.EmissiveMap,
		&m.TransmissionMap, &m.SpecularColorMap, &m.GlossinessMap, &m.SheenColorMap, &m.ClearcoatMap,
		&m.SpecularMap, &m.ThicknessMap, &m.ClearcoatNormalMap, &m.ClearcoatRoughnessMap, &m.SheenRoughnessMap,
	}
}

// Check says what is wrong with the material, if anything is.
func (m *Material) Check() error {
	if !spatial.Finite(m.BaseColor[:]...) || !spatial.Finite(m.Emissive[:]...) ||
		!spatial.Finite(m.Metallic, m.Roughness, m.NormalScale, m.OcclusionStrength, m.AlphaCutoff) {
		return errors.New("its material has a NaN or infinite value")
	} else if m.Alpha > Blend {
		return errors.New("its material has an unknown alpha mode")
	}
	for _, t := range m.Maps() {
		if err := t.check(); err != nil {
			return fmt.Errorf("a map of its material has %w", err)
		}
	}
	layers := slices.Concat(m.SpecularColor[:], m.SheenColor[:], m.AttenuationColor[:], []float32{
		m.IOR, m.Specular, m.SheenRoughness, m.Clearcoat, m.ClearcoatRoughness, m.Transmission, m.Thickness,
		m.AttenuationDistance,
	})
	if !spatial.Finite(layers...) || !spatial.Finite(m.ClearcoatNormalScale) || slices.Min(layers) < 0 ||
		max(m.Specular, m.Clearcoat, m.Transmission) > 1 {
		return errors.New("a layer of its material has a negative, NaN or infinite value, or a share above 1")
	}
	return m.Shader.checkForMaterial()
}

func (t *Map) check() error {
	switch p := t.Image; {
	case t.UVSet&^1 != 0 || t.WrapU > Mirror || t.WrapV > Mirror:
		return errors.New("a bad UV set or a bad wrap mode")
	case !spatial.Finite(t.Transform[:]...):
		return errors.New("a NaN or infinite transform")
	case p == nil:
		return nil
	case p.Rect.Empty():
		return errors.New("an empty image")
	case p.Stride%4 != 0 || p.Stride < 4*p.Rect.Dx() || len(p.Pix) < (p.Rect.Dy()-1)*p.Stride+4*p.Rect.Dx():
		return errors.New("an image whose pixels do not fill its bounds")
	}
	return nil
}
