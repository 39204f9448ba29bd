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

	// These hold numbers, which [Renderer.LinearImage] gives as they are. They have one sample to a pixel, and
	// leave out glass and what is too faint to cast. All but the first are in full detail, and are 0 on the sky.

	ViewAmbient // the share of the sky's light that arrives; 1 on the sky itself
	ViewDepth   // metres along the camera's axis
	ViewNormal  // the unit shading normal, in world space and on the camera's side
	ViewAlbedo  // the linear base colour
	ViewID      // one more than the instance's id, as [scene.Scene.Owner] takes it

	ViewIndirect // the picture less the light that comes straight from the suns and lamps
)

// A viewSpec is all that the renderer knows of a view.
type viewSpec struct {
	name       string
	oneLight   bool // the main shader explains Frame.Light in place of shading, so only that light needs maps
	oneSample  bool
	data       bool // it holds a property of each surface, and needs no light
	indirect   bool // it is the lit picture, but needs no maps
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
		ViewAmbient:   {name: "ambient", oneSample: true, data: true},
		ViewDepth:     {name: "depth", oneSample: true, data: true},
		ViewNormal:    {name: "normal", oneSample: true, data: true},
		ViewAlbedo:    {name: "albedo", oneSample: true, data: true},
		ViewID:        {name: "id", oneSample: true, data: true},
		ViewIndirect:  {name: "indirect", indirect: true},
	}
	if int(v) >= len(specs) {
		return viewSpec{}
	}
	return specs[v]
}

// String returns the name in lower case.
func (v View) String() string { return cmp.Or(v.spec().name, ViewIndirect.spec().name) }

// isColor reports whether the view is the lit picture, with or without lines.
func (v View) isColor() bool { return v == ViewColor || v == ViewIndirect || v.spec().lines != nil }

// needsMaps reports whether the view needs a light's maps, given whether that is Frame.Light.
func (s *viewSpec) needsMaps(chosen bool) bool {
	return !s.data && !s.indirect && (!s.oneLight || chosen)
}
