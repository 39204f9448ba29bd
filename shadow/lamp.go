package shadow

import (
	"math"

	"github.com/shadowpass/shadowpass/scene"
)

const (
	// widestCone is the half angle at which one map has coarser texels than cube faces have.
	widestCone = 60 * math.Pi / 180
	// depthRatio is far over near for a 90° map. Float32 depth then resolves a fraction of a
	// texel. A narrower map has finer texels, so its near plane is farther out. Casters
	// nearer than that are flattened onto it, where they still cast.
	depthRatio = 4096
)

func faceDirection(slot int) vec {
	var d [3]float64
	d[slot/2] = float64(1 - slot%2*2)
	return vec{d[0], d[1], d[2]}
}

// requestLamp finds which maps of a spot or point light the camera may see, and how large they should be.
func (p *Plan) requestLamp(index int, l *scene.Light, reach float64) {
	position := wide(l.Transform.Position())
	axis := wide(l.Direction()).unit()
	cone := float64(l.OuterCone)
	var farthest float64
	for _, corner := range &p.bounds.corners {
		d := corner.sub(position)
		farthest = max(farthest, d.dot(d))
	}
	r := request{light: index, far: min(reach, ceilPow2(math.Sqrt(farthest)))}
	center, radius, sin, cos := position, r.far, math.Sin(cone), math.Cos(cone)
	if l.Kind == scene.Spot && cone < math.Pi/4 {
		radius = r.far / (2 * cos)
		center = position.add(axis.scale(radius))
	} else if l.Kind == scene.Spot {
		center, radius = position.add(axis.scale(r.far*cos)), r.far*sin
	}
	if !(r.far > 0) || p.seen.excludesSphere(center, radius) || p.bounds.excludesSphere(center, radius) {
		return
	}

	light := &p.Lights[index]
	light.Center = center.narrow()
	light.Radius = float32(radius + p.eye.slack)
	light.Cube = l.Kind == scene.Point || cone > widestCone
	// The aim is a texel to a pixel where the lit sphere is nearest the camera.
	gap := max(center.sub(p.eye.origin).length()-radius, 0)
	pixel := 2 * (p.eye.base[1] + gap*p.eye.slope[1]) / float64(p.options.Height)
	if light.Cube {
		r.slope, r.most, r.want = 1, p.options.AtlasSize/4, 1.5*radius/pixel
		const faceCone = 0.9554 // from the middle of a face to its corner
		for slot := range 6 {
			d := faceDirection(slot)
			if (l.Kind == scene.Point || d.dot(axis) >= math.Cos(cone+faceCone)) && p.sees(along(position, d), &r) {
				r.slots |= 1 << slot
			}
		}
	} else {
		r.slope, r.most, r.want = sin/cos, p.options.AtlasSize/2, 2*sin*r.far/pixel
		if p.sees(along(position, axis).rolled(), &r) {
			r.slots = 1
		}
	}
	light.Visible = r.slots != 0
	if light.Visible && !l.NoShadow {
		r.want = min(r.want, float64(r.most))
		p.requests[1] = append(p.requests[1], r)
	}
}

// sees reports whether the camera may see something in a pyramid of a lamp.
func (p *Plan) sees(f frame, r *request) bool {
	var pyramid hexahedron
	pyramid.frustum(&f, [2]float64{p.eye.slack, p.eye.slack}, [2]float64{r.slope, r.slope}, 0, r.far)
	return !p.seen.separates(&pyramid) && !pyramid.separates(&p.seen) &&
		!p.bounds.separates(&pyramid) && !pyramid.separates(&p.bounds)
}

func (p *Plan) addLampViews(r *request, l *scene.Light) {
	if r.size == 0 {
		return
	}
	position := wide(l.Transform.Position())
	var casters hull
	casters.wrap(&p.seen, position, 1)
	casters.keepCutting(position, r.far)
	// A map is wider than its cone or face by the border, so the filter never leaves it and faces have no seams.
	border := float64(p.options.border(r.size)) / float64(r.size)
	slope, slack := r.slope/(1-2*border), slackShare*(position.length()+r.far)
	side, corner := 1/math.Sqrt(1+slope*slope), 1/math.Sqrt(1+slope*slope/2)
	for slot := range 6 {
		if r.slots>>slot&1 == 0 {
			continue
		}
		f, first := along(position, faceDirection(slot)), len(p.planes)
		if !p.Lights[r.light].Cube {
			f = along(position, wide(l.Direction()).unit()).rolled()
		}
		p.planes = append(p.planes, f.plane(0, 0, -1, r.far).rounded(slack))
		for _, s := range [4][2]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			// Beside each side goes a plane that touches the light's sphere, to cut off a far corner.
			x, y := (s[0]-s[1])*slope/2*corner, (s[0]+s[1])*slope/2*corner
			p.planes = append(p.planes, f.plane(s[0]*side, s[1]*side, slope*side, 0).rounded(slack),
				f.plane(x, y, -corner, r.far).rounded(slack))
		}
		p.addView(View{Light: r.light, Slot: slot, Projection: Projection{
			Tile:        r.tile(slot),
			Origin:      position.array(),
			Axes:        f.axes(),
			HalfSize:    [2]float64{slope, slope},
			Near:        r.far / max(depthRatio*min(slope, 1), 16),
			Far:         r.far,
			Perspective: true,
		}}, first, &casters, slack+math.Sqrt2*2*border*slope*r.far)
	}
}
