// Package program compiles the variants of the shaders, and lays out what they are given.
package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// Files name a pair of shaders, such as "screen" and "sky" for screen.vert.glsl and sky.frag.glsl.
type Files struct{ Vertex, Fragment string }

// Screen returns the files of a pass over every pixel.
func Screen(fragment string) Files { return Files{"screen", fragment} }

// Depth returns the files that draw a mesh's depths alone.
func Depth() Files { return Files{"depth", "depth"} }

// Main returns those that shade it.
func Main() Files { return Files{"main", "main"} }

// Reflections returns those that add its screen-space reflections.
func Reflections() Files { return Files{"main", "ssr"} }

// GBuffer returns those that write its depth, normal and id, for users' passes.
func GBuffer() Files { return Files{"main", "gbuffer"} }

// Caster returns those that draw it into a technique's own map.
func Caster() Files { return Files{"depth", "caster"} }

// MostMaps is how many of its 16 texture units the main fragment shader has left for a material.
const MostMaps = 7

// The binding points of the uniform blocks Frame and Pass. Each pass has its own layout for the second.
const (
	FrameBinding = 0
	PassBinding  = 1
)

// A Feature is something that a shader is compiled with only when a draw needs it. A
// software driver pays for both sides of every branch, so these are not uniforms.
type Feature uint32

// The features.
const (
	Posed      Feature = 1 << iota // placed by one matrix of the palette
	Skinned                        // by several
	Extras                         // it has morph targets, or more than four joints to a vertex
	Cutout                         // pixels below the cutoff are left out
	Glossy                         // it shows more of the sky than its average
	Layered                        // it has any of the layers of glTF's extensions
	Sheen                          // with sheen
	Coat                           // with a clear coat
	Glass                          // with transmission
	Refracts                       // that bends or blurs
	SeeThrough                     // it is blended, or glass
	NoArea                         // it is lines or points
	Packed                         // its layers' maps are in one array texture
	Smooth                         // enough of it is smooth enough to show a reflection
	Custom                         // it has a shader of the user's
	Textured                       // it has a base colour map; each further map has the next bit
)

// Map returns the feature of having a map in one of pbr.Slots.
func Map(slot int) Feature { return Textured << slot }

// ColorView is the view of the lit picture.
const ColorView = "color"

// A Style is what a frame asks of the main shaders.
type Style struct {
	Filter string // as the flag spells it
	View   string // likewise; a view that only adds lines counts as ColorView
	// Technique, if set, takes the place of filter.glsl. OwnMap says that it has a map besides the depths.
	Technique string
	OwnMap    bool
	// Samples is the number to a pixel, if that is more than 1.
	Samples int
	// LogDepth has each pixel write the logarithm of its depth, for a view too deep for the usual 1 / depth.
	LogDepth bool
	// RayCutouts has the exact filter's rays look at alpha.
	RayCutouts bool
	// Linear says that the target holds linear light.
	Linear bool
	// SSAO says that there is screen-space ambient occlusion.
	SSAO bool
	// Bounced says that probes give the indirect light, and IndirectOnly that the suns and lamps add nothing to it.
	Bounced, IndirectOnly bool
	// Tiled says that each caster goes to a tile of its own.
	Tiled bool
	Lights
	// TintedShadows says that glass or a blended surface tints some light, and Fog that there is some.
	TintedShadows, Fog bool
	// Clipped says that the picture leaves out what is behind a plane.
	Clipped bool
	// User is the code of a material or a pass, if it has any.
	User glsl.Code
	// Decal has a surface win against one in the same plane.
	Decal bool
	Tone  scene.ToneMapper
	// Tinted says that instances have tints.
	Tinted bool
	// Panorama says that one lights the scene, and PanoramaShown that it is the background too.
	Panorama, PanoramaShown bool
}

// Lights says which kinds there are among a scene's: those with soft shadows, rectangles, spots that project a
// picture, and lamps that stand for a group.
type Lights struct{ Soft, Rects, Slides, Grouped bool }

// ForSky returns the part of a style that the background depends on.
func (s Style) ForSky() Style {
	return Style{View: s.View, Tone: s.Tone, Linear: s.Linear, Panorama: s.PanoramaShown,
		PanoramaShown: s.PanoramaShown}
}

// ForMap returns the part that a technique's map depends on.
func (s Style) ForMap() Style { return Style{Technique: s.Technique} }

// A Variant names one program.
type Variant struct {
	Files
	Features Feature
	Style
}

func (v Variant) sources(set *shaders.Set) (vertex, fragment gpu.Source, err error) {
	defines := append(materialDefines(v.Features), "FILTER_"+strings.ToUpper(v.Filter), "VIEW_"+strings.ToUpper(v.View),
		fmt.Sprint("SSAO_RADIUS_SHARE ", pbr.SSAORadiusShare))
	for bit, name := range strings.Fields(
		"POSED SKINNED EXTRAS CUTOUT GLOSSY LAYERED SHEEN COAT GLASS REFRACTS SEE_THROUGH NO_AREA PACKED SMOOTH " +
			"CUSTOM TEXTURED") {
		if v.Features>>bit&1 != 0 {
			defines = append(defines, name)
		}
	}
	declared := v.User.Names().Declared
	for name, on := range map[string]bool{
		"CUSTOM_VERTEX": declared["moveVertex"], "CUSTOM_SURFACE": declared["setSurface"], "CLIPPED": v.Clipped,
		fmt.Sprint("MULTISAMPLED ", v.Samples): v.Samples > 1,

		"LOG_DEPTH": v.LogDepth, "RAY_CUTOUTS": v.RayCutouts, "LINEAR": v.Linear, "SSAO": v.SSAO,
		"PANORAMA": v.Panorama, "PANORAMA_SHOWN": v.PanoramaShown, "TINTED": v.Tinted, "TECHNIQUE": v.Technique != "",
		"OWN_MAP": v.OwnMap, "TILED": v.Tiled, "GROUPED": v.Grouped, "SOFT": v.Soft,
		"RECTS": v.Rects, "SLIDES": v.Slides, "TINTED_SHADOWS": v.TintedShadows, "FOG": v.Fog, "DECAL": v.Decal,
		"TONE_" + strings.ToUpper(v.Tone.String()): true, "BOUNCED": v.Bounced,
		"INDIRECT_ONLY": v.IndirectOnly,
	} {
		if on {
			defines = append(defines, name)
		}
	}
	slices.Sort(defines) // so that a driver's cache knows the text again
	vertexFile, fragmentFile := v.Vertex+".vert.glsl", v.Fragment+".frag.glsl"
	if vertex, err = gpu.Expand(set, vertexFile, v.Technique, v.User, defines...); err == nil {
		fragment, err = gpu.Expand(set, fragmentFile, v.Technique, v.User, defines...)
	}
	return vertex, fragment, err
}

// sampleVariants are a few variants that between them reach nearly every line of the shaders.
func sampleVariants() []Variant {
	const normalMap, mostFeatures = Textured << 2, (Textured<<1 - 1) &^ (NoArea | Custom)
	return []Variant{
		{Main(), mostFeatures | normalMap, Style{
			Filter: "pcss", View: ColorView, Samples: 4, LogDepth: true, Linear: true,
			Panorama: true, PanoramaShown: true, Lights: Lights{true, true, true, true}, TintedShadows: true, Fog: true,
		}},
		{Files{"tint", "tint"}, Layered | Glass, Style{Tinted: true}}, {Files{"depth", "peel"}, 0, Style{Samples: 4}},
		{Files: Screen("fog_scatter")}, {Files: Screen("fog_blur")}, {Files: Screen("fog")}, {Files: Screen("bloom")},
		{Files: Screen("backdrop")}, {Files: Files{"tile", "white"}},
		{Reflections(), Glossy | Smooth | Layered | Coat, Style{View: ColorView, Linear: true, SSAO: true,
			Bounced: true}},
		{Main(), Posed, Style{Filter: "hard", View: "shadow", Tinted: true}},
		{Main(), NoArea, Style{Filter: "pcf", View: "density"}},
		{Main(), 0, Style{Filter: "exact", View: ColorView, RayCutouts: true, SSAO: true, Bounced: true}},
		{Depth(), Posed | Skinned | Extras | Cutout | Textured, Style{}},
		{Depth(), Cutout, Style{Filter: "exact", Tiled: true}},
		{Files{"depth", "dense"}, Cutout | Textured, Style{LogDepth: true}}, {Files{"depthnormal", "depthnormal"},
			Cutout, Style{}},
		{Screen("sky"), 0, Style{Panorama: true, PanoramaShown: true}}, {Files{"line", "line"}, 0,
			Style{LogDepth: true, Linear: true}},
		{Screen("resolve"), 0, Style{Samples: 4}},
		{Screen("atlas"), 0, Style{OwnMap: true}}, {Files: Files{"tile", "tile"}}, {Files: Screen("atlas")},
		{Files: Screen("ssao_thickness")}, {Files: Screen("ssao")},
		{Files: Screen("ssao_blur")},
		{GBuffer(), Custom | Cutout, Style{View: "id", Clipped: true, User: glsl.Code{
			Text: "void moveVertex(inout MaterialVertex v) {} void setSurface(inout MaterialSurface s) {}",
		}}},
		{Screen("custom_pass"), 0, Style{User: glsl.Code{Text: "vec4 shadePixel(vec2 p) { return p.xyxy; }"}}},
	}
}

// techniqueVariants are the variants that reach every function of a technique.
func techniqueVariants(name string, t gpu.Technique) []Variant {
	own := Style{Technique: name}
	variants := []Variant{{Main(), 0, Style{Filter: "pcf", View: ColorView, Technique: name, OwnMap: t.Format != ""}}}
	if t.Format != "" {
		variants = append(variants, Variant{Caster(), Cutout, own}, Variant{Files{"tile", "empty"}, 0, own})
	}
	if t.Passes > 0 {
		variants = append(variants, Variant{Screen("pass"), 0, own})
	}
	return variants
}
