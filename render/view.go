package render

import (
	"cmp"

	"github.com/shadowpass/shadowpass/render/internal/outline"
)

// A View is what the picture shows.
type View uint8

// The views.
const (
	ViewColor     View = iota
	ViewShadow         // where Frame.Light arrives: white is lit, with no falloff or sRGB encoding
	ViewCascades       // which of its maps covers each pixel
	ViewDensity        // its texels to a pixel: red is a quarter, green one and blue four
	ViewAtlas          // every shadow map
	ViewOctree         // the picture with the index's nodes
	ViewBounds         // the picture with the box of everything drawn
	ViewSkeletons      // the picture with the characters' bones
	ViewFrusta         // the picture with the camera's volume, Frame.Light's, and the casters that those kept
)

// A viewSpec is all that the renderer knows of a view.
type viewSpec struct {
	name       string
	oneLight   bool // the main shader explains Frame.Light in place of shading, so only that light needs maps
	oneSample  bool
	atlas      bool // it shows the atlas in place of the scene
	lines      func(*outline.Lines, outline.Source)
	xray       bool // surfaces do not hide the lines
	allCasters bool // the lines show every caster, so no map can be kept
}

// spec returns the zero viewSpec for a view that does not exist.
func (v View) spec() viewSpec {
	specs := [...]viewSpec{
		ViewColor:     {name: "color"},
		ViewShadow:    {name: "shadow", oneLight: true, oneSample: true},
		ViewCascades:  {name: "cascades", oneLight: true},
		ViewDensity:   {name: "density", oneLight: true},
		ViewAtlas:     {name: "atlas", atlas: true},
		ViewOctree:    {name: "octree", lines: (*outline.Lines).Octree},
		ViewBounds:    {name: "bounds", lines: (*outline.Lines).Bounds},
		ViewSkeletons: {name: "skeletons", lines: (*outline.Lines).Skeletons, xray: true},
		ViewFrusta:    {name: "frusta", lines: (*outline.Lines).Frusta, allCasters: true},
	}
	if int(v) >= len(specs) {
		return viewSpec{}
	}
	return specs[v]
}

// String returns the name in lower case.
func (v View) String() string { return cmp.Or(v.spec().name, ViewFrusta.spec().name) }
