package probes

import "math"

// clearance is how far a probe is kept from surfaces, in sides of its cell.
const clearance = 0.12

// placeReach is how far from its corner a probe's placing looks, likewise.
const placeReach = 3

// A survey is what a few short rays find round a point.
type survey struct {
	backs, fronts, open  int // the rays that hit a side that is not drawn, one that is, and nothing
	insides              int // those that hit a back, even of something double-sided
	onNearest            int // those that hit the plane of the nearest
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
	var walls [surveyRays]wall
	for i := range surveyRays {
		direction := t.rays[(12*i+i*5/2%12)%rayCount]
		h := t.nearest(origin, direction, 2*side)
		w := wall{h, -h.t * h.normal.Dot(direction), origin.Add(direction.Scale(h.t))}
		walls[i] = w
		if h.inside {
			s.insides++
		}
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
		if h.inside && h.t < s.nearestBack.t {
			s.nearestBack = w
		}
	}
	for i := range walls {
		if walls[i].normal.Dot(s.nearest.normal) > 0.99 && math.Abs(walls[i].distance-s.nearest.distance) < 0.02*side {
			s.onNearest++
		}
	}
	return s
}

// buried reports whether a point is inside something solid, or behind a one-sided wall with nothing there to light.
func (s *survey) buried() bool {
	return 4*s.backs > surveyRays && (10*s.open < surveyRays || s.fronts == 0) ||
		4*s.insides > 3*surveyRays && 20*s.open < surveyRays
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
	// A broad flat surface draws it near, where the light is more like the surface's own. A table's leg does not:
	// beside that it would be too dark for the floor.
	const near, broad = 0.2, surveyRays / 9
	if w := &s.nearest; w.distance > near*side && w.t < 1.1*side && s.onNearest >= broad &&
		math.Abs(t.nearest(origin, w.normal.Scale(-1), 2*side).t-w.distance) < 0.02*side {
		origin = origin.Sub(w.normal.Scale(w.distance - near*side))
	}
	return origin, false
}
