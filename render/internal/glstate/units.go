package glstate

import "github.com/shadowpass/shadowpass/internal/pbr"

// The texture units. OpenGL 4.1 guarantees 80 in all, of which one stage may read 16.
const (
	TransformUnit = iota
	PaletteUnit
	ExtrasUnit
	TintUnit

	AtlasUnit
	LightUnit
	BinUnit
	TreeUnit
	AlbedoUnit
	GlossUnit
	OpennessUnit
	BackdropUnit

	PanoramaUnit
	ReliefUnit
	FacingUnit
	TargetUnit
	TechniqueUnit

	PackedUnit
	MapUnit // and those after it, in the order of pbr.Slots

	Units = MapUnit + pbr.MapCount

	// MostMaps is how many units the main fragment shader has left for a material. Glass has no ambient shadow,
	// and a technique no trees.
	MostMaps = 16 - (BackdropUnit - AtlasUnit)
)

// FrameBinding is the binding point of the Frame uniform block.
const FrameBinding = 0

// SamplerNames are the shaders' names for the units.
func SamplerNames() [Units]string {
	names := [Units]string{
		"uTransforms", "uPalette", "uExtras", "uTints",
		"uAtlas", "uLights", "uBins", "uTrees", "uAlbedos", "uGloss", "uOpenness", "uBackdrop",
		"uPanorama", "uRelief", "uFacing", "uTarget", "uMap", "uPackedMaps",
	}
	for i, slot := range pbr.Slots() {
		names[MapUnit+i] = "u" + slot.Name + "Map"
	}
	return names
}
