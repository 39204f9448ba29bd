//go:build cgo

package render

import "github.com/shadowpass/shadowpass/geom"

// hiding turns occlusion culling off while it does not pay. In an open hall it would take most of a frame's CPU time,
// to spare the GPU a few triangles in a hundred. The picture is the same either way.
type hiding struct {
	tried  bool
	spared int // triangles, in this frame
	rest   int // frames until it is tried again
}

// begin reports whether a frame should look for what is hidden. Bounced light always does, since that spares it probes
// too. So does a frame that shows the culling.
func (h *hiding) begin(f *Frame, bounced bool) bool {
	h.rest, h.spared = max(h.rest-1, 0), 0
	h.tried = f.Disable&OptOcclusion == 0 && f.ClipPlane == (geom.Plane{}) && (h.rest == 0 || bounced ||
		f.CullFrom != nil || f.View.spec().lines != nil)
	return h.tried
}

// end judges a frame in which so many maps were hidden altogether, by painting so many edges.
func (h *hiding) end(stats *Stats, hiddenMaps, edges int) {
	const worthShare, restFrames = 0.4, 16 // of the triangles that were drawn
	const fewEdges = 3000                  // which take about a fifth of a millisecond
	spared := h.spared + hiddenMaps*stats.ShadowTriangles/max(stats.ShadowViews, 1)
	if h.tried && edges > fewEdges && float64(spared) < worthShare*float64(stats.Triangles) {
		h.rest = restFrames
	} else if h.tried {
		h.rest = 0
	}
}
