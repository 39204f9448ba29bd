package glstate

// The texture units. OpenGL 4.1 guarantees 16 to each stage.
const (
	TransformUnit = iota
	PaletteUnit
	ExtrasUnit
	AtlasUnit
	LightUnit
	BinUnit
	TreeUnit
	MapUnit // and the four after it, in the order of shading.Maps

	Units = MapUnit + 5
)

// FrameBinding is the binding point of the Frame uniform block.
const FrameBinding = 0

// SamplerNames are the shaders' names for the units.
func SamplerNames() [Units]string {
	return [Units]string{
		"uTransforms", "uPalette", "uExtras", "uAtlas", "uLights", "uBins", "uTrees",
		"uBaseColorMap", "uMetallicRoughnessMap", "uNormalMap", "uOcclusionMap", "uEmissiveMap",
	}
}
