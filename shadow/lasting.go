package shadow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shadowpass/shadowpass/scene"
)

// Under [Options.Cached], a lamp that is not Movable has lasting tiles, in squares of their own. Every such lamp has
// them, in view or not, and they follow only where the camera stands, rounded to a lattice. So turning changes no tile,
// and walking changes a few in the frames that cross the lattice.
type lasting struct {
	requests []request // in order of light
	squares  int
	madeFor  lastingKey
}

// A lastingKey is what the tiles depend on, besides the lamps.
type lastingKey struct {
	eye                   vec
	pixel                 float64 // at depth 1
	atlas, lights, active int
	bounds                [2]vec
}

const (
	// Lasting tiles cost nothing from frame to frame, so where there is room they have this many texels to a pixel. A
	// wall that the light grazes needs them, since a texel is stretched along it.
	lastingTexels = 4
	// Through a narrower lens than this, what is seen is far from where the camera stands.
	leastLastingSlope = 0.2
)

// lasts reports whether a light should have lasting tiles.
func (p *Plan) lasts(l *scene.Light) bool {
	return p.options.Cached && l.Kind != scene.Sun && !l.Movable && !l.NoShadow && p.eye.slope[1] > leastLastingSlope
}

// updateLasting hands the tiles out again, if a lamp has changed or the camera has crossed the lattice.
func (p *Plan) updateLasting(lights []scene.Light, lampsChanged bool) {
	key := lastingKey{
		pixel: p.pixel(1), atlas: p.options.AtlasSize, lights: len(lights),
		bounds: [2]vec{p.bounds.corners[0], p.bounds.corners[7]},
	}
	octaves := 0
	for i := range lights {
		if l := &p.lamps[i]; l.lasts {
			_, exponent := math.Frexp(l.far)
			key.active, octaves = key.active+1, octaves+exponent
		}
	}
	// A step is about a third of the usual reach. The lattice is off the round numbers that cameras tend to keep to.
	step := math.Ldexp(0.25, int(math.Round(float64(octaves)/float64(max(key.active, 1)))))
	snap := func(x float64) float64 { return (math.Round(x/step-0.137) + 0.137) * step }
	key.eye = xyz(snap(p.eye.origin.X), snap(p.eye.origin.Y), snap(p.eye.origin.Z))
	t := &p.lasting
	if key == t.madeFor && !lampsChanged {
		return
	}
	t.requests, t.madeFor, t.squares = slices.Grow(t.requests[:0], 6*key.active), key, 2*min(key.active, 1)
	for i := range lights {
		if l, first := &p.lamps[i], len(t.requests); l.lasts {
			p.requestLasting(i, l, key.eye)
			rankLight(t.requests[first:], l.brightness)
		}
	}
	side := p.options.AtlasSize
	fit(t.requests, t.squares*side*side, math.Exp2(1.0/16)) // small steps leave little of the room unused
	p.scatter(t.requests, 2*side, max(t.squares, 1))
}

// requestLasting sizes each map of a lamp for a typical receiver in it, as seen from the camera.
func (p *Plan) requestLasting(index int, l *lamp, eye vec) {
	const farOff = 4 // times the reach, from where all the faces are alike
	distance, slots := eye.Sub(l.position).Length(), p.facesInBounds(l)
	depth := min(max(distance, l.far/8), l.far/2)
	ask := func(slots uint8, receiver vec) {
		pixel := p.pixel(max(receiver.Sub(eye).Length(), depth*min(l.slope, 1)/2))
		p.lasting.requests = append(p.lasting.requests, request{
			light: index, slots: slots, want: lastingTexels * 2 * l.slope * depth / pixel,
			most: p.options.AtlasSize / 2,
		})
	}
	switch {
	case slots == 0:
	case !l.cube:
		depth = min(max(distance, l.far/8), l.far)
		ask(slots, l.position.Add(l.axis.Scale(depth)))
	case distance > farOff*l.far:
		ask(slots, l.position)
	default:
		for ; slots != 0; slots &= slots - 1 {
			ask(slots&-slots, l.position.Add(faceDirection(bits.TrailingZeros8(slots)).Scale(depth)))
		}
	}
}
