package draco

import (
	"math"
	"math/bits"
)

// An octahedron stores a direction as two integers. The direction is projected on an octahedron, which is unfolded
// into a square: the half with positive X is the diamond in the middle, and the other half fills the corners.
type octahedron struct {
	middle int32 // coordinates run from 0 to twice this
}

// newOctahedron takes the largest number that a coordinate's bits can hold.
func newOctahedron(steps int32) octahedron { return octahedron{steps / 2} }

func (d *decoder) readOctahedron() octahedron {
	size := bits.Len32(d.unsigned(4))
	d.int32() // the middle, which follows from that
	check(size >= 2 && size <= 30)
	return newOctahedron(1<<size - 1)
}

func abs[T int32 | int64 | float32](v T) T {
	if v < 0 {
		return -v
	}
	return v
}

func (o octahedron) direction(s, t int32) [3]float32 {
	scale := 1 / float32(max(o.middle, 1))
	y, z := float32(s)*scale-1, float32(t)*scale-1
	x := 1 - abs(y) - abs(z)
	if x < 0 { // fold the corner back
		y += float32(math.Copysign(1, float64(y))) * x
		z += float32(math.Copysign(1, float64(z))) * x
	}
	scale = 1 / float32(math.Sqrt(float64(x*x+y*y+z*z)))
	return [3]float32{x * scale, y * scale, z * scale}
}

// coordinates returns where a vector of any length lies in the square.
func (o octahedron) coordinates(v vector, flipped bool) (s, t int32) {
	const largest = 1 << 29
	if excess := (abs(v.x) + abs(v.y) + abs(v.z)) / largest; excess > 1 {
		v = vector{v.x / excess, v.y / excess, v.z / excess}
	}
	x, y, z := o.middle, int32(0), int32(0)
	if sum := abs(v.x) + abs(v.y) + abs(v.z); sum != 0 {
		x, y = int32(v.x*int64(o.middle)/sum), int32(v.y*int64(o.middle)/sum)
		z = o.middle - abs(x) - abs(y)
		if v.z < 0 {
			z = -z
		}
	}
	if flipped {
		x, y, z = -x, -y, -z
	}
	side := 2 * o.middle
	s, t = y+o.middle, z+o.middle
	if x < 0 {
		s = abs(z)
		if y >= 0 {
			s = side - s
		}
		t = abs(y)
		if z >= 0 {
			t = side - t
		}
	}
	// Points on the square's edge come in equal pairs, and its corners are all one. Each has one spelling.
	switch {
	case s == 0 && (t == 0 || t == side) || s == side && t == 0:
		return side, side
	case s == 0 && t > o.middle || s == side && t < o.middle:
		return s, side - t
	case t == 0 && s > o.middle || t == side && s < o.middle:
		return side - s, t
	}
	return s, t
}

// invert swaps the diamond with the corners, by reflection in its nearest edge. The middle is at 0.
func (o octahedron) invert(s, t int32) (int32, int32) {
	switch {
	case s >= 0 && t >= 0:
		return o.middle - t, o.middle - s
	case s <= 0 && t <= 0:
		return -o.middle - t, -o.middle - s
	case s > 0:
		return t + o.middle, s - o.middle
	default:
		return t - o.middle, s + o.middle
	}
}

// correct adds a correction. It was taken with the prediction brought into the diamond and turned to its bottom
// left quarter, so that near directions differ little wherever they are.
func (o octahedron) correct(entry, predicted []int32) {
	s, t := predicted[0]-o.middle, predicted[1]-o.middle
	inverted := abs(s)+abs(t) > o.middle
	if inverted {
		s, t = o.invert(s, t)
	}
	wrap := func(v int32) int32 {
		if v > o.middle {
			return v - (2*o.middle + 1)
		} else if v < -o.middle {
			return v + (2*o.middle + 1)
		}
		return v
	}
	switch a, b := entry[0], entry[1]; {
	case s < 0 && t <= 0 || s == 0 && t == 0:
		s, t = wrap(s+a), wrap(t+b)
	case t < 0:
		s, t = wrap(s-b), wrap(t+a)
	case s > 0:
		s, t = wrap(s-a), wrap(t-b)
	default:
		s, t = wrap(s+b), wrap(t-a)
	}
	if inverted {
		s, t = o.invert(s, t)
	}
	entry[0], entry[1] = s+o.middle, t+o.middle
}

// predictNormals expects each normal to be the mean of its faces' normals, by area, or else the reverse of that.
func (e *entries) predictNormals(positions *attribute, o octahedron, flipped flagReader) {
	for i, start := range e.corners {
		var sum vector
		center := positions.position(start)
		for c := range e.fan(start) {
			a, b := positions.position(c.next()).sub(center), positions.position(c.previous()).sub(center)
			sum = vector{sum.x + a.y*b.z - a.z*b.y, sum.y + a.z*b.x - a.x*b.z, sum.z + a.x*b.y - a.y*b.x}
		}
		s, t := o.coordinates(sum, flipped.flag())
		o.correct(e.at(int32(i)), []int32{s, t})
	}
}
