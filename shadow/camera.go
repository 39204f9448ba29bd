package shadow

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	// boundsSteps is how finely the scene's bounds are rounded. Things that move near
	// its edge then seldom change a map's projection.
	boundsSteps = 16
	// overshoot is the share by which a slice of the view is lengthened, since the GPU rounds its depths.
	overshoot = 0.001
	// slackShare of a coordinate covers the rounding of a float32 plane test.
	slackShare = 1.0 / (1 << 20)
)

// An eye is the camera, with Z forwards.
type eye struct {
	frame
	base, slope [2]float64 // as for hexahedron.frustum
	slack       float64    // metres to move a culling plane outwards
}

func (e *eye) slice(h *hexahedron, near, far float64) {
	h.frustum(&e.frame, e.base, e.slope, near, far)
}

// half returns half the view's width or height at a depth.
func (e *eye) half(axis int, depth float64) float64 { return e.base[axis] + depth*e.slope[axis] }

// diameter returns the longest line in a slice of the view. That is the diagonal of its far end, or
// the line from a near corner to the far one across from it.
func (e *eye) diameter(near, far float64) float64 {
	x, y := e.half(0, far), e.half(1, far)
	acrossX, acrossY := x+e.half(0, near), y+e.half(1, near)
	return math.Sqrt(max(4*(x*x+y*y), acrossX*acrossX+acrossY*acrossY+(far-near)*(far-near)))
}

// pixel returns the width of a pixel at a depth.
func (p *Plan) pixel(depth float64) float64 {
	return 2 * p.eye.half(1, depth) / float64(p.options.Height)
}

// fitFrustum works out what the camera can see of the bounds, and reports whether that is anything.
func (p *Plan) fitFrustum(c *scene.Camera, bounds geom.Box) bool {
	t, aspect := &c.Transform, float64(p.options.Width)/float64(p.options.Height)
	base, slope := c.HalfHeight(0), c.HalfHeight(1)-c.HalfHeight(0)
	p.eye = eye{
		frame: frame{spatial.Wide(t.Position()), spatial.Wide(t.Axis(0)), spatial.Wide(t.Axis(1)),
			spatial.Wide(t.Axis(2)).Scale(-1)},
		base:  [2]float64{base * aspect, base},
		slope: [2]float64{slope * aspect, slope},
	}
	near, far, visible := p.depthRange(c, bounds)
	if !visible {
		near, far = float64(c.Near), 2*float64(c.Near)+1
	}
	p.Near, p.Far = float32(near), float32(far)
	p.eye.slack = slackShare * (p.eye.origin.Length() + far)
	p.eye.slice(&p.view, near, far)
	for i, side := range p.view.sides {
		p.Frustum[i] = side.rounded(p.eye.slack)
	}
	p.splitBlindly(near, far)
	return visible
}

// depthRange clips the bounds to the camera's frustum, and rounds the depths outwards to
// powers of two so that they seldom change.
func (p *Plan) depthRange(c *scene.Camera, bounds geom.Box) (near, far float64, visible bool) {
	if bounds.Empty() {
		return 0, 0, false
	}
	p.setBounds(bounds)
	near = float64(c.Near)
	for _, corner := range p.bounds.corners {
		far = max(far, 2*p.eye.z.Dot(corner.Sub(p.eye.origin)))
	}
	limit := cmp.Or(float64(c.Far), math.Inf(1))
	far = min(far, limit)
	if far <= near {
		return 0, 0, false
	}
	p.eye.slice(&p.view, near, far)
	extent, ok := overlap(&p.view, &p.bounds, &p.eye.frame)
	depths := extent[2]
	if !ok || depths.hi <= near {
		return 0, 0, false
	}
	// From far away the bounds are thin in depth, and finer steps keep the cascades on them.
	step := ceilPow2(max(depths.size(), depths.hi*1e-4)) / 2
	if depths.lo > 0 {
		near = max(near, ceilPow2(depths.lo)/2, math.Floor(depths.lo/step)*step)
	}
	return near, min(limit, ceilPow2(depths.hi), math.Ceil(depths.hi/step)*step), true
}

// setBounds rounds the scene's bounds outwards to a grid, so that they seldom change.
//
// Floors and walls tend to lie at round numbers, such as 0. If the rounding flipped there, a foot that
// dips a millimetre would move every map. So it flips at an odd share of a step past each grid line. The side
// is then put a little inside the line that it went to, to give back room that nothing can be using:
//
//	grid         │               │               │
//	a low side        ├─────── anywhere here ───┤      from 0.3 to 1.3 steps past a line
//	goes to          ▲                                 0.25 past it, at least 0.05 outside
func (p *Plan) setBounds(b geom.Box) {
	const flip, inside = 0.3, 0.25
	lo, hi := spatial.Wide(b.Min).Array(), spatial.Wide(b.Max).Array()
	// A flat scene still gets some thickness, and no step is finer than float32 can tell apart.
	least := max(max(hi[0]-lo[0], hi[1]-lo[1], hi[2]-lo[2])/4096, slackShare*spatial.Wide(b.Max).Length(), 1e-9)
	for k := range lo {
		step := ceilPow2(max((hi[k]-lo[k])/boundsSteps, least))
		lo[k] = (math.Floor(lo[k]/step-flip) + inside) * step
		hi[k] = (math.Ceil(hi[k]/step+flip) - inside) * step
	}
	f := frame{xyz((lo[0]+hi[0])/2, (lo[1]+hi[1])/2, 0), xyz(1, 0, 0), xyz(0, 1, 0), xyz(0, 0, 1)}
	p.bounds.frustum(&f, [2]float64{(hi[0] - lo[0]) / 2, (hi[1] - lo[1]) / 2}, [2]float64{}, lo[2], hi[2])
}
