package glstate

import (
	"github.com/shadowpass/shadowpass/internal/shading"
	"github.com/shadowpass/shadowpass/internal/world"
)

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

	MapUnit // and those after it, in the order of shading.Slots

	Units = MapUnit + world.MapCount

	// MainUnits is the most that the main fragment shader reads besides maps. Glass has no ambient shadow,
	// and a technique no trees.
	MainUnits = BackdropUnit - AtlasUnit
)

// FrameBinding is the binding point of the Frame uniform block.
const FrameBinding = 0

// SamplerNames are the shaders' names for the units.
func SamplerNames() [Units]string {
	names := [Units]string{
		"uTransforms", "uPalette", "uExtras", "uTints",
		"uAtlas", "uLights", "uBins", "uTrees", "uAlbedos", "uGloss", "uOpenness", "uBackdrop",
		"uPanorama", "uRelief", "uFacing", "uTarget", "uMap",
	}
	for i, slot := range shading.Slots() {
		names[MapUnit+i] = "u" + slot.Name + "Map"
	}
	return names
}
