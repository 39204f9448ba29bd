package shadow

import (
	"math"
	"slices"
)

// An inset is a lamp's further map, for the part of the view that is nearest the camera. A face of a cube
// spreads its texels over a quarter turn, though what is near the camera may fill a tiny angle from the lamp:
//
//	        lamp
//	       ╱ ╱╲ ╲
//	face  ╱ ╱  ╲ ╲
//	     ╱ ╱ ◁▒ ╲ ╲     ◁▒ is the camera, and its view up to one of the splits
//	      inset
//
// It is a window in the plane of a face, or of a spot's map, and moves across that by whole texels.
type inset struct {
	slice  int // the last of the camera's slices that it covers
	frame  frame
	center [2]float64 // of the window, at depth 1
	half   float64
	far    float64
}

const (
	// An inset must leave less than this share of a lamp's cost.
	insetGain = 0.8
	// A window moves in steps of 1 / windowSteps of its width. A tile's side is a multiple of that.
	windowSteps = 16
	// widestInset is the half width, at depth 1, past which a window is hardly better than a face.
	widestInset = 0.6
)

// chooseInset returns the inset that does the most good, and its demand. It reports false if none does enough.
func (p *Plan) chooseInset(l *lamp, s *survey, guess demand) (best inset, asked demand, ok bool) {
	left := func(slice int) (cost float64) {
		for face := range s {
			cost += s.beyond(face, slice).plus(guess).cost() - guess.cost()
		}
		return cost
	}
	least := insetGain * left(0)
	var within demand // of faces as wide as the lamp's own
	for slice := range Cascades {
		for face := range s {
			within = within.plus(s[face][slice])
		}
		if within.share == 0 {
			continue
		}
		in, fits := p.window(l, slice)
		if !fits {
			break
		}
		d := demand{within.share, within.texels * in.half / l.slope}
		if cost := d.plus(guess).cost() + left(slice+1); cost < least {
			best, asked, ok, least = in, d, true, cost
		}
	}
	return best, asked, ok
}

// requestLastingInset asks for an inset if a lamp's lasting tiles are plainly too coarse for what is near the camera.
func (p *Plan) requestLastingInset(index int, l *lamp, lasting []request) {
	const leastShare = 0.05 // of the picture
	coarse := 0.5           // pixels to a texel
	if l.cube {
		coarse = 2 // there tend to be many such lamps near the camera, whose insets would keep changing
	}
	face, _ := l.direction(p.eye.origin.Sub(l.position))
	i := slices.IndexFunc(lasting, func(r request) bool { return r.slots>>face&1 != 0 })
	if _, fits := p.window(l, 0); !fits || i < 0 {
		return
	}
	var s survey
	p.survey(&s, l)
	in, d, ok := p.chooseInset(l, &s, demand{})
	if ok && d.share > leastShare && d.texels/d.share*l.slope/in.half > coarse*float64(lasting[i].size) {
		l.inset = in
		p.ask(index, InsetSlot, d)
	}
}

// window fits an inset round the view up to the end of a slice.
func (p *Plan) window(l *lamp, slice int) (in inset, fits bool) {
	var view hexahedron
	p.eye.slice(&view, float64(p.Near), float64(p.binSplits[slice])*(1+overshoot))
	face, _ := l.direction(p.eye.origin.Sub(l.position))
	in = inset{slice: slice, frame: l.frame(face)}
	extent := noExtent()
	for _, corner := range &view.corners {
		d := corner.Sub(l.position)
		z := in.frame.z.Dot(d)
		if !(z > 0) {
			return in, false
		}
		for k, v := range [3]float64{in.frame.x.Dot(d) / z, in.frame.y.Dot(d) / z, z} {
			extent[k].include(v)
		}
	}
	// The width is a power of √2, with room for snapping and for the widest border. It follows the
	// view's diameter and not its outline, so that turning on the spot seldom changes it.
	const usable = 1 - 1.0/windowSteps - 2.0*leastBorder/minTile
	across := p.eye.diameter(float64(p.Near),
		float64(p.binSplits[slice])) / in.frame.z.Dot(p.eye.origin.Sub(l.position))
	width := ceilRootTwo(max(extent[0].size(), extent[1].size(), min(across, 2*widestInset)*0.8) / usable)
	for k := range in.center {
		step := width / windowSteps
		in.center[k] = math.Round((extent[k].lo+extent[k].hi)/2/step) * step
	}
	in.half, in.far = width/2, min(ceilPow2(extent[2].hi), l.far)
	return in, in.half < widestInset*l.slope && extent[2].lo > in.far/16
}

// ceilRootTwo rounds up to a power of √2.
func ceilRootTwo(x float64) float64 {
	power := ceilPow2(x)
	if power/math.Sqrt2 >= x {
		return power / math.Sqrt2
	}
	return power
}

func (p *Plan) addInset(r *request, l *lamp) {
	in, first, slack := &l.inset, len(p.planes), l.slack()
	depth := p.binSplits[in.slice]
	p.Lights[r.light].InsetDepth = depth
	for _, s := range [4][2]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		slope := in.half - s[0]*in.center[0] - s[1]*in.center[1]
		k := 1 / math.Sqrt(1+slope*slope)
		p.planes = append(p.planes, in.frame.plane(s[0]*k, s[1]*k, slope*k, 0).rounded(slack))
	}
	p.planes = append(p.planes, in.frame.plane(0, 0, -1, in.far).rounded(slack))
	var view hexahedron
	var casters hull
	p.eye.slice(&view, float64(p.Near), float64(depth)*(1+overshoot))
	casters.wrap(&view, l.position, 1)
	border := float64(p.options.border(r.size)) / float64(r.size)
	v := p.nextView(r, InsetSlot)
	v.setPerspective(&in.frame, in.half, in.far)
	v.Center = in.center
	p.finishView(v, first, &casters, slack+math.Sqrt2*2*border*in.half*in.far)
}
