package lod

// A wedge is a triangle, set up for finding the distances of points.
type wedge struct {
	a, ab, ac vec
	normal    vec // unit, or zero
	// The dot products of an offset from a with these are the shares of b and of c, in the plane.
	toB, toC vec
}

func (w *wedge) set(a, b, c vec) {
	ab, ac := b.sub(a), c.sub(a)
	cross := ab.cross(ac)
	normal := cross.unit()
	scale := 1 / normal.dot(cross)
	*w = wedge{a, ab, ac, normal, ac.cross(normal).scale(scale), normal.cross(ab).scale(scale)}
}

// square returns the square of a point's distance. If that is over a limit, it may return any number that is.
func (w *wedge) square(p vec, limit float32) float32 {
	p = p.sub(w.a)
	height, b, c := w.normal.dot(p), w.toB.dot(p), w.toC.dot(p)
	if height*height >= limit || b >= 0 && c >= 0 && b+c <= 1 {
		return height * height
	}
	// The nearest point is on a side that the point lies beyond.
	square := infinity()
	if !(c >= 0) {
		square = squareToLine(p, w.ab)
	}
	if !(b >= 0) {
		square = min(square, squareToLine(p, w.ac))
	}
	if !(b+c <= 1) {
		square = min(square, squareToLine(p.sub(w.ab), w.ac.sub(w.ab)))
	}
	return square
}

// shares returns the corners' weights at a point of the triangle that is near p.
func (w *wedge) shares(p vec) [3]float32 {
	p = p.sub(w.a)
	b, c := w.toB.dot(p), w.toC.dot(p)
	switch {
	case c < 0:
		b, c = along(p, w.ab), 0
	case b < 0:
		b, c = 0, along(p, w.ac)
	case b+c > 1:
		c = along(p.sub(w.ab), w.ac.sub(w.ab))
		b = 1 - c
	}
	return [3]float32{1 - b - c, b, c}
}

// along returns the share of the way along a line from the origin at which a point is nearest.
func along(p, line vec) float32 {
	if share := p.dot(line) / line.dot(line); share > 0 {
		return min(share, 1)
	}
	return 0
}

func squareToLine(p, line vec) float32 {
	p = p.sub(line.scale(along(p, line)))
	return p.dot(p)
}

func squareToSegment(p, a, b vec) float32 { return squareToLine(p.sub(a), b.sub(a)) }
