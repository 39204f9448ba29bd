package shadow

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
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

// A lamp is a spot or point light in one frame.
type lamp struct {
	lampShape
	brightness float64 // of a white surface half way to its reach, to the nearest power of two
	seen       uint8   // a bit for each map that the camera may see
	inset      inset
}

// A lampShape is all of a lamp that its lasting tiles depend on.
type lampShape struct {
	position, axis vec
	cosine         float64 // of its cone, or -1
	far            float64 // where its light or the scene ends
	center         vec     // of a sphere round all that it lights
	radius         float64
	cube, lasts    bool
	faces          uint8   // a bit for each map that its cone reaches
	slope          float64 // half the width of each map, at depth 1
}

// measureLamps works out the lamps, and reports whether any that has lasting tiles has changed.
func (p *Plan) measureLamps(s *scene.Scene) (changed bool) {
	lights, exposure := s.Lights(), float64(cmp.Or(s.NominalExposure, s.Exposure, 1))
	for i := range lights {
		l, now := &lights[i], lamp{}
		if l.Kind != scene.Sun {
			reach := s.Reach(l)
			if p.options.Reaches != nil {
				reach = p.options.Reaches[i]
			}
			p.measureLamp(&now.lampShape, l, float64(reach))
			light := exposure * float64(pbr.Candela(l)*max(l.Color[0], l.Color[1], l.Color[2]))
			now.brightness = ceilPow2(min(light/(math.Pi*now.far*now.far/4), 1))
		}
		old := &p.lamps[i]
		changed = changed || (old.lasts || now.lasts) && (old.lampShape != now.lampShape ||
			old.brightness != now.brightness)
		*old = now
	}
	return changed
}

func (p *Plan) measureLamp(m *lampShape, l *scene.Light, reach float64) {
	position, lo, hi := spatial.Wide(l.Transform.Position()), p.bounds.corners[0], p.bounds.corners[7]
	span := func(at, lo, hi float64) float64 { return cpu.Max(at-lo, hi-at) }
	farthest := xyz(span(position.X, lo.X, hi.X), span(position.Y, lo.Y, hi.Y), span(position.Z, lo.Z, hi.Z))
	far := min(reach, ceilPow2(farthest.Length()))
	*m = lampShape{
		position: position, cosine: -1, far: far, center: position, radius: far, cube: true, faces: 1<<6 - 1, slope: 1,
		lasts: far > 0 && p.lasts(l),
	}
	if l.Kind == scene.Point {
		return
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
		m.cube, m.faces, m.slope = false, 1, sin/cos
		return
	}
	for slot := range 6 {
		if faceDirection(slot).Dot(m.axis) < math.Cos(cone+faceCone) {
			m.faces &^= 1 << slot
		}
	}
}

func (l *lamp) slack() float64 { return slackShare * (l.position.Length() + l.far) }

func faceDirection(slot int) vec {
	var d [3]float64
	d[slot/2] = float64(1 - slot%2*2)
	return xyz(d[0], d[1], d[2])
}

// frame returns the space of one of its maps.
func (l *lamp) frame(slot int) frame {
	if !l.cube {
		return along(l.position, l.axis).rolled()
	}
	// This is what along gives, with no roots to take.
	x, z := xyz(1, 0, 0), faceDirection(slot)
	if z.Y == 0 {
		x = xyz(z.Z, 0, -z.X)
	}
	return frame{l.position, x, z.Cross(x), z}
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

// requestLamp finds which maps of a spot or point light the camera may see, and how large they should be. It is given
// any lasting tiles that the lamp has.
func (p *Plan) requestLamp(index int, source *scene.Light, lasting []request) {
	l := &p.lamps[index]
	if !(l.far > 0) || p.view.excludesSphere(l.center, l.radius) {
		return
	}
	// Blindly, the aim is a texel to a pixel where the lit sphere is nearest the camera.
	pixel := p.pixel(max(l.center.Sub(p.eye.origin).Length()-l.radius, 0))
	r := request{light: index, most: p.options.AtlasSize / 4, want: 1.5 * l.radius / pixel}
	if !l.cube {
		r.most, r.want = p.options.AtlasSize/2, 2*math.Sin(float64(source.OuterCone))*l.far/pixel
	}
	l.seen = l.facesIn(&p.view, p.facesInBounds(l), p.eye.slack, r.want > smallTile)
	p.Lights[index] = Light{
		Visible: l.seen != 0, Cube: l.cube, Center: spatial.Narrow(l.center), Radius: float32(l.radius + p.eye.slack),
	}
	first, near := len(p.requests[1]), p.options.Seen != nil && r.want > float64(r.most)
	switch r.slots = l.seen; {
	case r.slots == 0 || source.NoShadow:
	case granted(lasting):
		if near {
			p.requestLastingInset(index, l, lasting)
		}
	case near:
		p.requestBySight(r, l)
	default:
		r.want = min(r.want, float64(r.most))
		if p.options.Seen != nil {
			r.most, r.want = r.sizeAt(1), p.guess(&r).want(p.options.AtlasSize)
		}
		p.requests[1] = append(p.requests[1], r)
	}
	rankLight(p.requests[1][first:], l.brightness)
}

func granted(requests []request) bool { return len(requests) > 0 && requests[0].size > 0 }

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
	guess := p.guess(&blind)
	// the guess drowns the noise of a few cells
	ask := func(slot int, d demand) { p.ask(blind.light, slot, d.plus(guess)) }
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

func (p *Plan) ask(light, slot int, d demand) {
	// More than two texels to a pixel gain little, and are slow to fill.
	most := min(ceilPow2(max(2*d.texels/d.share, minTile)), float64(p.options.AtlasSize/2))
	p.requests[1] = append(p.requests[1], request{light: light, slots: 1 << slot, want: d.want(p.options.AtlasSize),
		most: int(most)})
}
