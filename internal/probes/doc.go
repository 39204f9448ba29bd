// Package probes finds the light that bounces: global illumination (GI) by irradiance probes and surfels, traced on
// the CPU. It makes no OpenGL call.
//
//	pixel ─▶ 8 probes ─▶ surfels ─▶ surfels ─▶ surfels ─▶ surfels      each also sees the sky, and what glows
//	                     └──── each is lit by the suns and lamps ────┘
//
// Space is cut into nested grids, each with cells twice as large as the last. A pixel uses the grid whose cells are
// about a tenth of the picture's height at its distance. A probe sits at a corner of a cell, and a surfel is the part
// of a surface that lies in one. Each traces its rays once, and keeps what they hit as links. So new lights need only
// shadow rays from the surfels, and sums along the links.
//
// Every probe and surfel is a function of its place and of the geometry, and of nothing else: not the camera, nor the
// order of the work. So they can be made when first needed, dropped, and made again, and the picture is the same.
//
// Read [Field.Update] first. docs/lighting.md has the reasons and the figures.
package probes
