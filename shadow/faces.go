package shadow

import (
	"image"
	"math"
	"math/bits"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// smallTile is the side up to which a map costs too little to be worth a closer look at what it must hold.
const smallTile = 256

func (p *Plan) facesInBounds(l *lamp) uint8 {
	if p.bounds.excludesSphere(l.center, l.radius) {
		return 0
	}
	return l.facesIn(&p.bounds, l.faces, l.slack(), true)
}

// facesIn returns those of some maps whose pyramids may touch a volume. A close look leaves out a few more.
func (l *lamp) facesIn(h *hexahedron, slots uint8, slack float64, closely bool) uint8 {
	if !h.excludesSphere(l.position, 0) {
		return slots
	}
	for left := slots; left != 0; left &= left - 1 {
		f := l.frame(bits.TrailingZeros8(left))
		apart := false
		for _, side := range &h.sides {
			n := side.normal
			rise := n.Dot(f.z) + l.slope*(math.Abs(n.Dot(f.x))+math.Abs(n.Dot(f.y)))
			apart = apart || side.distance(l.position)+cpu.Max(rise*l.far, 0) < -2*slack
		}
		if closely && !apart {
			var pyramid hexahedron
			pyramid.frustum(&f, [2]float64{slack, slack}, [2]float64{l.slope, l.slope}, 0, l.far)
			apart = pyramid.separates(h)
		}
		if apart {
			slots &^= left & -left
		}
	}
	return slots
}

// addLampViews adds the maps that the camera may see, of a lamp's lasting tiles and its others.
func (p *Plan) addLampViews(l *lamp, lists ...[]request) {
	var casters hull
	casters.wrap(&p.view, l.position, 1)
	casters.keepCutting(l.position, l.far)
	for _, requests := range lists {
		for i := 0; i < len(requests) && granted(requests); i++ {
			r := &requests[i]
			for slots := r.slots & l.seen; slots != 0; slots &= slots - 1 {
				p.addFace(r, l, bits.TrailingZeros8(slots), &casters)
			}
			if r.slots>>InsetSlot != 0 {
				p.addInset(r, l)
			}
		}
	}
}

func (p *Plan) addFace(r *request, l *lamp, slot int, casters *hull) {
	// A map is wider than its cone or face by the border, so the filter never leaves it and faces have no seams.
	border := float64(p.options.border(r.size)) / float64(r.size)
	if l.lasts && l.cube {
		// Its pixels may be many texels wide, and behindWall in shadow.glsl must look past one at a seam too.
		border += min(6/float64(r.size), 1.0/64)
	}
	slope, slack := l.slope/(1-2*border), l.slack()
	side := 1 / math.Sqrt(1+slope*slope) // it makes normals unit
	f, first := l.frame(slot), len(p.planes)
	p.planes = append(p.planes,
		f.plane(side, 0, slope*side, 0).rounded(slack), f.plane(-side, 0, slope*side, 0).rounded(slack),
		f.plane(0, side, slope*side, 0).rounded(slack), f.plane(0, -side, slope*side, 0).rounded(slack),
		f.plane(0, 0, -1, l.far).rounded(slack))
	v := p.nextView(r, slot)
	v.setPerspective(&f, slope, l.far)
	// A caster as far aside as the border reaches, diagonally and at the far end, may still shade a tap.
	p.finishView(v, first, casters, slack+math.Sqrt2*2*border*slope*l.far)
	if r.size > smallTile && p.view.excludesSphere(l.position, -l.far/depthRatio) {
		p.fitReceivers(v, l, &f)
	}
}

// fitReceivers finds the part of a face that the camera's volume covers, for a lamp that is outside that.
func (p *Plan) fitReceivers(v *View, l *lamp, f *frame) {
	var pyramid hexahedron
	pyramid.frustum(f, [2]float64{p.eye.slack, p.eye.slack}, [2]float64{l.slope, l.slope}, 0, l.far)
	extent, whole := noExtent(), false
	for corner := range sharedCorners(&pyramid, &p.view) {
		d := corner.Sub(l.position)
		z := f.z.Dot(d)
		whole = whole || z < l.far/depthRatio
		extent[0].include(f.x.Dot(d) / z)
		extent[1].include(f.y.Dot(d) / z)
	}
	if !whole && extent[0].lo <= extent[0].hi {
		p.setReceivers(v, extent[0], extent[1])
	}
}

// setReceivers takes their extents from the middle of the map, measured like its HalfSize.
func (p *Plan) setReceivers(v *View, x, y span) {
	if p.options.Loose {
		return
	}
	// behindWall in shadow.glsl looks up to 26 texels aside, and the exact filter up to 64.
	size, margin := float64(v.Tile.Size), float64(v.Border+66)
	texel := func(at float64, axis int, outwards float64) int {
		return int(min(max((at/v.HalfSize[axis]+1)/2*size+outwards*margin, 0), size))
	}
	v.Receivers = image.Rect(texel(x.lo, 0, -1), texel(y.lo, 1, -1), texel(x.hi, 0, 1), texel(y.hi, 1, 1))
}

func (v *View) setPerspective(f *frame, half, far float64) {
	v.Origin, v.Axes, v.HalfSize, v.Perspective = f.origin.Array(), f.axes(), [2]float64{half, half}, true
	v.Near, v.Far, v.Span, v.Anchor = far/max(depthRatio*min(half, 1), 16), far, far, v.Origin
}
