package lod

// A wedge is a triangle, set up for finding the distances of points.
type wedge struct {
	a, ab, ac vec
	normal    vec // unit, or zero
	// The dot products of an offset from a with these are the shares of b and of c, in the plane.
	toB, toC vec
}

func (w *wedge) set(a, b, c vec) {
	ab, ac := b.Sub(a), c.Sub(a)
	cross := ab.Cross(ac)
	normal := cross.Unit()
	scale := 1 / normal.Dot(cross)
	*w = wedge{a, ab, ac, normal, ac.Cross(normal).Scale(scale), normal.Cross(ab).Scale(scale)}
}

// square returns the square of a point's distance. If that is over a limit, it may return any number that is.
func (w *wedge) square(p vec, limit float32) float32 {
	p = p.Sub(w.a)
	height, b, c := w.normal.Dot(p), w.toB.Dot(p), w.toC.Dot(p)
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
		square = min(square, squareToLine(p.Sub(w.ab), w.ac.Sub(w.ab)))
	}
	return square
}

// shares returns the corners' weights at a point of the triangle that is near p.
func (w *wedge) shares(p vec) [3]float32 {
	p = p.Sub(w.a)
	b, c := w.toB.Dot(p), w.toC.Dot(p)
	switch {
	case c < 0:
		b, c = along(p, w.ab), 0
	case b < 0:
		b, c = 0, along(p, w.ac)
	case b+c > 1:
		c = along(p.Sub(w.ab), w.ac.Sub(w.ab))
		b = 1 - c
	}
	return [3]float32{1 - b - c, b, c}
}

// along returns the share of the way along a line from the origin at which a point is nearest.
func along(p, line vec) float32 {
	if share := p.Dot(line) / line.Dot(line); share > 0 {
		return min(share, 1)
	}
	return 0
}

func squareToLine(p, line vec) float32 {
	p = p.Sub(line.Scale(along(p, line)))
	return p.Dot(p)
}

func squareToSegment(p, a, b vec) float32 { return squareToLine(p.Sub(a), b.Sub(a)) }
