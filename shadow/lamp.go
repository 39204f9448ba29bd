package shadow

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	// widestCone is the half angle at which one map has coarser texels than cube faces have.
	widestCone = 60 * math.Pi / 180
	// faceCone is the angle from the middle of a cube's face to its corner: atan √2.
	faceCone = 0.9554
	// depthRatio is far over near for a 90° map. Float32 depth then resolves a fraction of a
	// texel. A narrower map has finer texels, so its near plane is farther out. Casters
	// nearer than that are flattened onto it, where they still cast.
	depthRatio = 4096
)

// A lamp is the geometry of a spot or point light.
type lamp struct {
	position, axis vec
	cosine         float64 // of its cone, or -1
	far            float64 // where its light or the scene ends
	center         vec     // of a sphere round all that it lights
	radius         float64
	cube           bool
	slope          float64 // half the width of each map, at depth 1
	inset          inset
}

func (p *Plan) newLamp(l *scene.Light, reach float64) lamp {
	position := spatial.Wide(l.Transform.Position())
	var farthest float64
	for _, corner := range &p.bounds.corners {
		d := corner.Sub(position)
		farthest = max(farthest, d.Dot(d))
	}
	far := min(reach, ceilPow2(math.Sqrt(farthest)))
	m := lamp{position: position, cosine: -1, far: far, center: position, radius: far, cube: true, slope: 1}
	if l.Kind == scene.Point {
		return m
	}
	cone := float64(l.OuterCone)
	sin, cos := math.Sincos(cone)
	m.axis, m.cosine = spatial.Wide(l.Direction()).Unit(), cos
	if cone < math.Pi/4 { // the least sphere round a narrow cone passes through its tip and its rim
		m.radius = far / (2 * cos)
		m.center = position.Add(m.axis.Scale(m.radius))
	} else { // and round a wide one it is the rim's own
		m.center, m.radius = position.Add(m.axis.Scale(far*cos)), far*sin
	}
	if cone <= widestCone {
		m.cube, m.slope = false, sin/cos
	}
	return m
}

func (l *lamp) slack() float64 { return slackShare * (l.position.Length() + l.far) }

func faceDirection(slot int) vec {
	var d [3]float64
	d[slot/2] = float64(1 - slot%2*2)
	return xyz(d[0], d[1], d[2])
}

// frame returns the space of one of its maps.
func (l *lamp) frame(slot int) frame {
	if l.cube {
		return along(l.position, faceDirection(slot))
	}
	return along(l.position, l.axis).rolled()
}

// direction returns the map that an offset from the lamp falls on, and its depth in that.
func (l *lamp) direction(d vec) (slot int, depth float64) {
	if !l.cube {
		return 0, d.Dot(l.axis)
	}
	slot, depth = 0, d.X
	if math.Abs(d.Y) > math.Abs(depth) {
		slot, depth = 2, d.Y
	}
	if math.Abs(d.Z) > math.Abs(depth) {
		slot, depth = 4, d.Z
	}
	return slot + int(math.Float64bits(depth)>>63), math.Abs(depth)
}

// face is direction for an offset that the lamp lights, with the width of the map there. Otherwise that is 0.
func (l *lamp) face(d vec) (slot int, width float64) {
	square := d.Dot(d)
	if square > l.far*l.far || l.cosine > -1 && d.Dot(l.axis) < l.cosine*math.Sqrt(square) {
		return 0, 0
	}
	slot, depth := l.direction(d)
	return slot, 2 * l.slope * depth
}

// requestLamp finds which maps of a spot or point light the camera may see, and how large they should be.
func (p *Plan) requestLamp(index int, source *scene.Light, reach float64) {
	l := &p.lamps[index]
	*l = p.newLamp(source, reach)
	if !(l.far > 0) || p.view.excludesSphere(l.center, l.radius) || p.bounds.excludesSphere(l.center, l.radius) {
		return
	}
	// Blindly, the aim is a texel to a pixel where the lit sphere is nearest the camera.
	pixel := p.pixel(max(l.center.Sub(p.eye.origin).Length()-l.radius, 0))
	r := request{light: index, most: p.options.AtlasSize / 4, want: 1.5 * l.radius / pixel}
	if !l.cube {
		r.most, r.want = p.options.AtlasSize/2, 2*math.Sin(float64(source.OuterCone))*l.far/pixel
	}
	for slot := range 6 {
		inCone := source.Kind == scene.Point || slot == 0 && !l.cube ||
			l.cube && faceDirection(slot).Dot(l.axis) >= math.Cos(float64(source.OuterCone)+faceCone)
		if inCone && p.sees(l, slot) {
			r.slots |= 1 << slot
		}
	}
	p.Lights[index] = Light{
		Visible: r.slots != 0, Cube: l.cube, Center: spatial.Narrow(l.center), Radius: float32(l.radius + p.eye.slack),
	}
	switch {
	case r.slots == 0 || source.NoShadow:
	case p.options.Seen != nil && r.want > float64(r.most):
		p.requestBySight(r, l)
	default:
		r.want = min(r.want, float64(r.most))
		if p.options.Seen != nil {
			r.most, r.want = r.sizeAt(1), p.guess(&r).want(p.options.AtlasSize)
		}
		p.requests[1] = append(p.requests[1], r)
	}
}

// guess returns the demand on each map of a lamp, from its size on the screen alone. A far lamp covers too few
// cells to count them: its maps would flicker between sizes as the camera moved.
func (p *Plan) guess(blind *request) (d demand) {
	// The share of the picture that a map serves, when the lamp is just near enough to want its largest.
	const share = 1.0 / 128
	size := min(blind.want/float64(blind.most), 1)
	d.add(share*size*size, size*float64(blind.most)/2)
	return d
}

// requestBySight gives each map of a near lamp a request of its own, for the pixels that it serves.
func (p *Plan) requestBySight(blind request, l *lamp) {
	var s survey
	p.survey(&s, l)
	atlas, guess := p.options.AtlasSize, p.guess(&blind)
	ask := func(slot int, d demand) {
		d = d.plus(guess) // which drowns the noise of a few cells
		// More than two texels to a pixel gain little, and are slow to fill.
		most := min(ceilPow2(max(2*d.texels/d.share, minTile)), float64(atlas/2))
		p.requests[1] = append(p.requests[1],
			request{light: blind.light, slots: 1 << slot, want: d.want(atlas), most: int(most)})
	}
	first := 0 // slice that the faces serve
	in, inset, ok := p.chooseInset(l, &s, guess)
	if ok {
		l.inset, first = in, in.slice+1
	}
	for slot := range 6 {
		if blind.slots>>slot&1 != 0 {
			ask(slot, s.beyond(slot, first))
		}
	}
	if first > 0 {
		ask(InsetSlot, inset)
	}
}

// sees reports whether the camera may see something in a pyramid of a lamp.
func (p *Plan) sees(l *lamp, slot int) bool {
	var pyramid hexahedron
	f := l.frame(slot)
	pyramid.frustum(&f, [2]float64{p.eye.slack, p.eye.slack}, [2]float64{l.slope, l.slope}, 0, l.far)
	return !p.view.separates(&pyramid) && !pyramid.separates(&p.view) &&
		!p.bounds.separates(&pyramid) && !pyramid.separates(&p.bounds)
}

// addLampViews adds the maps of a lamp's requests.
func (p *Plan) addLampViews(requests []request, l *lamp) {
	var casters hull
	casters.wrap(&p.view, l.position, 1)
	casters.keepCutting(l.position, l.far)
	for i := range requests {
		r := &requests[i]
		for slot := range 6 {
			if r.slots>>slot&1 != 0 {
				p.addFace(r, l, slot, &casters)
			}
		}
		if r.slots>>InsetSlot != 0 {
			p.addInset(r, l)
		}
	}
}

func (p *Plan) addFace(r *request, l *lamp, slot int, casters *hull) {
	// A map is wider than its cone or face by the border, so the filter never leaves it and faces have no seams.
	border := float64(p.options.border(r.size)) / float64(r.size)
	slope, slack := l.slope/(1-2*border), l.slack()
	side, corner := 1/math.Sqrt(1+slope*slope), 1/math.Sqrt(1+slope*slope/2) // these make normals unit
	f, first := l.frame(slot), len(p.planes)
	p.planes = append(p.planes, f.plane(0, 0, -1, l.far).rounded(slack))
	for _, s := range [4][2]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		// Beside each side goes a plane that touches the light's sphere half way to a corner, to cut that off.
		x, y := (s[0]-s[1])*slope/2*corner, (s[0]+s[1])*slope/2*corner
		p.planes = append(p.planes, f.plane(s[0]*side, s[1]*side, slope*side, 0).rounded(slack),
			f.plane(x, y, -corner, l.far).rounded(slack))
	}
	// A caster as far aside as the border reaches, diagonally and at the far end, may still shade a tap.
	margin := slack + math.Sqrt2*2*border*slope*l.far
	p.addView(View{Light: r.light, Slot: slot, Projection: perspective(r.tile(slot), &f, slope, l.far)},
		first, casters, margin)
}

func perspective(tile Tile, f *frame, half, far float64) Projection {
	return Projection{
		Tile: tile, Origin: f.origin.Array(), Axes: f.axes(), HalfSize: [2]float64{half, half},
		Near: far / max(depthRatio*min(half, 1), 16), Far: far, Perspective: true,
	}
}
