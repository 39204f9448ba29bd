package probes

// clearance is how far a probe is kept from surfaces, in sides of its cell.
const clearance = 0.12

// placeReach is how far from its corner a probe's placing looks, likewise.
const placeReach = 3

// A survey is what a few short rays find round a point.
type survey struct {
	backs, fronts, open  int
	nearest, nearestBack wall
}

// A wall is the plane of a hit, as a ray met it.
type wall struct {
	rayHit
	distance float64 // of the plane
	point    vec
}

const surveyRays = rayCount / 12

func (t *tracer) survey(origin vec, side float64) survey {
	s := survey{nearest: wall{rayHit: rayHit{t: farthest}}, nearestBack: wall{rayHit: rayHit{t: farthest}}}
	for i := range surveyRays {
		direction := t.rays[(12*i+i*5/2%12)%rayCount]
		h := t.nearest(origin, direction, 2*side)
		w := wall{h, -h.t * h.normal.Dot(direction), origin.Add(direction.Scale(h.t))}
		switch {
		case h.t == farthest:
			s.open++
		case h.back:
			s.backs++
		default:
			s.fronts++
		}
		if h.t < s.nearest.t {
			s.nearest = w
		}
		if h.back && h.t < s.nearestBack.t {
			s.nearestBack = w
		}
	}
	return s
}

// buried reports whether a point is inside something solid, or behind a one-sided wall with nothing there to light.
func (s *survey) buried() bool {
	return 4*s.backs > surveyRays && (10*s.open < surveyRays || s.fronts == 0)
}

// place returns where a probe's rays start. One that is buried is moved out, unless that is too far.
func (t *tracer) place(key gridKey) (origin vec, buried bool) {
	const mostMove = 0.45
	origin, side := key.corner(), key.side()
	s := t.survey(origin, side)
	if s.buried() {
		if s.nearestBack.t > mostMove*side {
			return origin, true
		}
		origin = s.nearestBack.point.Sub(s.nearestBack.normal.Scale(clearance * side))
		if s = t.survey(origin, side); s.buried() {
			return origin, true
		}
	}
	if w := &s.nearest; w.t < 2*clearance*side && w.distance < clearance*side {
		step := clearance*side - w.distance
		origin = origin.Add(w.normal.Scale(min(step, t.nearest(origin, w.normal, 2*step).t/2)))
	}
	return origin, false
}
