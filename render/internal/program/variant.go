// Package program compiles the variants of the shaders, and lays out what they are given.
package program

import (
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/glsl"
	"github.com/shadowpass/shadowpass/shaders"
)

// Files are a pair of shader files.
type Files uint8

// The pairs.
const (
	Depth Files = iota
	Main
	Sky
	Atlas
	Line
	Tile
	Dense
)

func (f Files) names() (vertex, fragment string) {
	names := [...][2]string{
		Depth: {"depth", "depth"}, Main: {"main", "main"},
		Sky: {"screen", "sky"}, Atlas: {"screen", "atlas"}, Line: {"line", "line"}, Tile: {"tile", "tile"},
		Dense: {"depth", "dense"},
	}[f]
	return names[0] + ".vert.glsl", names[1] + ".frag.glsl"
}

// A Feature is something that a shader is compiled with only when a draw needs it. A
// software driver pays for both sides of every branch, so these are not uniforms.
type Feature uint8

// The features.
const (
	Posed    Feature = 1 << iota // placed by one matrix of the palette
	Skinned                      // by several
	Extras                       // it has morph targets, or more than four joints to a vertex
	Cutout                       // pixels below the cutoff are left out
	Textured                     // it has a base colour map
	Mapped                       // it has other maps

	allFeatures = 1<<iota - 1
)

// A Style is what a frame asks of the main shaders.
type Style struct {
	Filter string // as the flag spells it
	View   string // likewise, for a view of one light; else empty
	// Multisampled says that a pixel has several samples.
	Multisampled bool
	// LogDepth has each pixel write the logarithm of its depth, for a view too deep for the usual 1 / depth.
	LogDepth bool
	// RayCutouts has the exact filter's rays look at alpha.
	RayCutouts bool
}

// A Variant names one program.
type Variant struct {
	Files    Files
	Features Feature
	Style
}

func (v Variant) sources(set *shaders.Set) (vertex, fragment glsl.Source, err error) {
	defines := append(materialDefines(), "FILTER_"+strings.ToUpper(v.Filter), "VIEW_"+strings.ToUpper(v.View))
	for bit, name := range [...]string{"POSED", "SKINNED", "EXTRAS", "CUTOUT", "TEXTURED", "MAPPED"} {
		if v.Features>>bit&1 != 0 {
			defines = append(defines, name)
		}
	}
	for name, on := range map[string]bool{"MULTISAMPLED": v.Multisampled, "LOG_DEPTH": v.LogDepth,
		"RAY_CUTOUTS": v.RayCutouts} {
		if on {
			defines = append(defines, name)
		}
	}
	slices.Sort(defines) // so that a driver's cache knows the text again
	vertexFile, fragmentFile := v.Files.names()
	if vertex, err = glsl.Expand(set, vertexFile, defines...); err == nil {
		fragment, err = glsl.Expand(set, fragmentFile, defines...)
	}
	return vertex, fragment, err
}

// probes are a few variants that between them reach every line of the shaders.
func probes() []Variant {
	return []Variant{
		{Main, allFeatures, Style{Filter: "pcss", Multisampled: true, LogDepth: true}}, {Main, Posed,
			Style{Filter: "hard", View: "shadow"}},
		{Main, 0, Style{Filter: "pcf", View: "density"}}, {Main, 0, Style{Filter: "exact", RayCutouts: true}},
		{Files: Depth, Features: allFeatures}, {Depth, Cutout,
			Style{Filter: "exact"}}, {Dense, Cutout | Textured, Style{LogDepth: true}},
		{Files: Sky}, {Files: Tile}, {Files: Atlas}, {Files: Line,
			Style: Style{LogDepth: true}},
	}
}
