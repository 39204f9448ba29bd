package shadow

import (
	"image"
	"math"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	// A cascade moves in steps of 1/snapSteps of its size. That is whole texels, which keeps
	// shadow edges still, and many of them, which lets the map be kept while the camera creeps.
	snapSteps = 64
	// casterDepths is how many times its own size a cascade looks towards the sun. Casters
	// beyond that are flattened onto its near side, where they still cast.
	casterDepths = 256
	// sizeStep is the ratio between the sizes that a cascade can have. Finer steps give
	// sharper shadows, and more frames in which they shift.
	sizeStep = 1.8
)

func (p *Plan) requestSun(index int, l *scene.Light) {
	p.Lights[index].Visible = true
	if !l.NoShadow {
		size := p.options.AtlasSize / 2
		p.requests[0] = append(p.requests[0], request{
			light: index, slots: 1<<Cascades - 1, want: float64(size), rank: float64(size), most: size,
		})
		if p.Splits[Cascades-1] < p.Far {
			// The four cascades fill the suns' half, so this one goes with the lamps.
			p.requests[1] = append(p.requests[1], request{
				light: index, slots: 1 << OuterSlot, want: float64(size), rank: float64(size), most: size / 2,
			})
		}
	}
}

func sunFrame(l *scene.Light) frame { return along(vec{}, spatial.Wide(l.Direction()).Unit()).rolled() }

// cascadeSlice sets h to the part of the view that a sun's slot serves, if the slots end at some depths.
func (p *Plan) cascadeSlice(h *hexahedron, slot int, splits *[Cascades]float32) {
	from, to := float64(p.Near), float64(p.Far)
	if slot > 0 {
		from = max(blend*float64(splits[slot-1]), from)
	}
	if slot < Cascades {
		to = float64(splits[slot])
	}
	p.eye.slice(h, from*(1-overshoot), to*(1+overshoot))
}

// addCascades adds the maps of a sun's request: its cascades, or its outer map.
func (p *Plan) addCascades(r *request, l *scene.Light) {
	sun := sunFrame(l)
	world := p.bounds.extent(&sun)
	for slot := range OuterSlot + 1 {
		if r.slots>>slot&1 == 0 {
			continue
		}
		var slice hexahedron
		p.cascadeSlice(&slice, slot, &p.Splits)
		if extent, ok := overlap(&slice, &p.bounds, &sun); ok {
			p.addCascade(p.nextView(r, slot), sun, &slice, extent, world, p.options.Cached && !l.Movable)
		}
	}
}

// stretchSplits moves each split outwards for as long as a sun's cascade keeps its size. A cascade is
// usually wider than its slice, and this puts the spare texels to use. As the camera turns, the splits then
// slide, but no texel changes.
func (p *Plan) stretchSplits(l *scene.Light) {
	const most, safety = 1.7, 0.98 // times a split's depth, and times the room that there is
	sun := sunFrame(l)
	world := p.bounds.extent(&sun)
	measure := func(slot int, splits *[Cascades]float32) (extent [3]span) {
		var slice hexahedron
		p.cascadeSlice(&slice, slot, splits)
		extent, _ = overlap(&slice, &p.bounds, &sun)
		return extent
	}
	for slot, edge := range p.binSplits {
		next, longer := p.Far, p.binSplits
		if slot+1 < Cascades {
			next = p.binSplits[slot+1]
		}
		longer[slot] = min(most*edge, blend*next)
		now := measure(slot, &p.binSplits)
		if longer[slot] <= edge || !(now[0].size() > 0) {
			continue
		}
		// The receivers grow about in step with depth. If they grow faster the size steps up, which is safe.
		widths, then, share := p.widths(slot, now, world), measure(slot, &longer), 1.0
		for k, width := range widths {
			if growth := then[k].size() - now[k].size(); growth > 0 {
				share = min(share, max(safety*width-now[k].size(), 0)/growth)
			}
		}
		p.Splits[slot] = edge + float32(share)*(longer[slot]-edge)
	}
}

// widths returns the room that a slot's map has for receivers of some extent.
//
// A map that hugged its slice would change size in every frame, and its edges would crawl. One as wide as
// the slice's diameter would never change, since no turn of the camera needs more, but it wastes most of its
// texels. So the width is the diameter, divided by sizeStep as often as the receivers still fit:
//
//	├──────────────── diameter ────────────────┤
//	├─────── ÷ 1.8 ────────┤                        chosen
//	   ▒▒▒▒ receivers ▒▒▒
//	├── ÷ 1.8² ──┤                                  too small
func (p *Plan) widths(slot int, receivers, world [3]span) (widths [2]float64) {
	var slice hexahedron
	p.cascadeSlice(&slice, slot, &p.binSplits)
	// Rounding makes the slice's diameter the same wherever the camera is.
	diameter := roundUp(max(slice.corners[4].Sub(slice.corners[7]).Length(),
		slice.corners[0].Sub(slice.corners[7]).Length()))
	longest := max(receivers[0].size(), receivers[1].size(), p.eye.slack)
	for k := range widths {
		// No side is under a sixteenth of the other, which keeps the bias of a thin map small.
		most := min(world[k].size(), diameter)
		spare := most / max(receivers[k].size(), longest/16)
		if receivers[k].size() < most*(1+1e-9) { // as it is but for a stretched slice
			spare = max(spare, 1)
		}
		widths[k] = most * math.Pow(sizeStep, -math.Floor(math.Log(spare)/math.Log(sizeStep)))
	}
	return widths
}

// addCascade fits a view round the receivers, whose extent is in the sun's frame. world is the extent of the scene.
func (p *Plan) addCascade(v *View, sun frame, slice *hexahedron, receivers, world [3]span, scrolls bool) {
	texels := float64(v.Tile.Size)
	border, steps := float64(p.options.border(v.Tile.Size)), min(snapSteps, texels)
	// The receivers must clear the border on each side, wherever snapping puts the centre.
	usable := 1 - 2*border/texels - 1/steps
	var center [2]float64
	for k, width := range p.widths(v.Slot, receivers, world) {
		size := width / usable
		step := size / steps
		center[k] = math.Round((receivers[k].lo+receivers[k].hi)/2/step) * step
		v.HalfSize[k] = size / 2
	}
	size := 2 * max(v.HalfSize[0], v.HalfSize[1])
	// The ends move in steps of the size too, and the far one clears the last receiver by a hundredth.
	far := math.Ceil(receivers[2].hi/size+0.01) * size
	near := max(math.Floor(world[2].lo/size), math.Floor(receivers[2].lo/size)-casterDepths) * size
	v.Anchor, sun.origin = sun.point(0, 0, near).Array(), sun.point(center[0], center[1], near)
	v.Origin, v.Axes, v.Far = sun.origin.Array(), sun.axes(), far-near
	const mostScroll = 1 << 30
	if x, y := math.Round(center[0]/v.HalfSize[0]*texels/2), math.Round(center[1]/v.HalfSize[1]*texels/2); scrolls &&
		max(x, -x, y, -y) < mostScroll {
		v.Scroll = image.Pt(int(x), int(y))
	} else {
		v.Anchor = v.Origin
	}
	// A technique flattens casters onto the start of the span, so that stays well clear of the first receiver.
	v.Span = far - math.Floor(receivers[2].lo/size-0.25)*size

	var box hexahedron
	box.frustum(&sun, v.HalfSize, [2]float64{}, 0, v.Far)
	first, slack := len(p.planes), slackShare*(sun.origin.Length()+v.Far)
	for i, side := range box.sides {
		if i != 4 { // the side towards the sun is open
			p.planes = append(p.planes, side.rounded(slack))
		}
	}
	var casters hull
	casters.wrap(slice, sun.z.Scale(-1), 0)
	// Under multisampling, behindWall in shadow.glsl looks along the receiver towards the camera: up to
	// 7.5 pixels across the screen, or 20 pixels' widths in depth.
	pixel := func(corner int) float64 { return p.pixel(p.eye.z.Dot(slice.corners[corner].Sub(p.eye.origin))) }
	p.finishView(v, first, &casters, slack+max(math.Sqrt2*border*size/texels, 20*pixel(0), 7.5*pixel(7)))
	p.setReceivers(v, span{receivers[0].lo - center[0], receivers[0].hi - center[0]},
		span{receivers[1].lo - center[1], receivers[1].hi - center[1]})
}

// roundUp keeps six bits of a number.
func roundUp(x float64) float64 {
	step := ceilPow2(x) / 64
	return math.Ceil(x/step) * step
}
