package rt

import (
	"math"
	"unsafe"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// These are the plain twin of walkVector.

// aim works out the rest of a ray from its origin and its direction.
func (s *state) aim() {
	const flattest = 1.0 / (1 << 40) // keeps the inverse of a direction finite
	s.remote = cpu.Abs(s.origin[0]) + cpu.Abs(s.origin[1]) + cpu.Abs(s.origin[2])
	s.speed = cpu.Abs(s.direction[0]) + cpu.Abs(s.direction[1]) + cpu.Abs(s.direction[2])
	for axis, d := range s.direction {
		inverse := 1 / max(cpu.Abs(d), flattest*s.speed)
		doubt := s.remote * slack * inverse
		s.faces[axis] = uint32(axis) * uint32(unsafe.Sizeof(row{}))
		if math.Signbit(float64(d)) {
			inverse, s.faces[axis] = -inverse, s.faces[axis]+3*uint32(unsafe.Sizeof(row{}))
		}
		offset := s.origin[axis] * inverse
		s.inverse[axis], s.enter[axis], s.leave[axis] = inverse, offset+doubt, offset-doubt
	}
}

// walk goes on until it has an item, or a leaf with triangles that the ray may hit, or else nowhere.
func (s *state) walk() {
	s.aim()
	for s.top > 0 {
		s.top--
		entry := s.stack[s.top]
		s.found = link(entry)
		if math.Float32frombits(uint32(entry>>32)) > s.far {
			continue
		}
		switch s.found & 3 {
		case toNode:
			s.open((*wideNode)(unsafe.Add(unsafe.Pointer(s.nodes), uintptr(s.found>>2)*unsafe.Sizeof(wideNode{}))))
		case toLeaf:
			if s.mask = s.candidates(s.leaf()); s.mask != 0 {
				return
			}
		case toItem:
			return
		}
	}
	s.found = nowhere
}

// open pushes the children that the ray enters, with the nearest on top.
func (s *state) open(n *wideNode) {
	base := s.top
	for i, child := range n.children {
		near, far := s.near, s.far
		for axis, inverse := range s.inverse {
			entered := int(s.faces[axis] / uint32(unsafe.Sizeof(row{})))
			near = cpu.Max(near, n.bounds[entered][i]*inverse-s.enter[axis])
			far = cpu.Min(far, n.bounds[2*axis+3-entered][i]*inverse-s.leave[axis])
		}
		if near > far {
			continue
		}
		entry, place := uint64(math.Float32bits(near))<<32|uint64(child), s.top
		for ; place > base && s.stack[place-1] < entry; place-- {
			s.stack[place] = s.stack[place-1]
		}
		s.stack[place], s.top = entry, s.top+1
	}
}

// candidates is Möller and Trumbore's test, without its division. Each of u, v and t is a triple product, whose
// error is bounded by the product of its factors' sizes. A triangle is ruled out only by more than that.
func (s *state) candidates(l *leaf) (mask uint32) {
	cross, dot := spatial.Vec32.Cross, spatial.Vec32.Dot
	d := spatial.XYZ(s.direction[0], s.direction[1], s.direction[2])
	for i := 0; i < width && l.size[i] >= 0; i++ {
		first, second := spatial.XYZ(l.first[0][i], l.first[1][i], l.first[2][i]), spatial.XYZ(l.second[0][i],
			l.second[1][i],
			l.second[2][i])
		from := spatial.XYZ(s.origin[0]-l.corner[0][i], s.origin[1]-l.corner[1][i], s.origin[2]-l.corner[2][i])
		p, q := cross(d, second), cross(from, first)
		whole, u, v, t := dot(first, p), dot(from, p), dot(d, q), dot(second, q)
		if whole < 0 {
			whole, u, v, t = -whole, -u, -v, -t
		}
		doubt := (cpu.Abs(from.X) + cpu.Abs(from.Y) + cpu.Abs(from.Z) + s.remote +
			l.size[i]) * l.size[i] * slack
		across, along := doubt*s.speed, doubt*l.size[i]
		if !(u < -across || v < -across || whole-u-v < -across || t-s.near*whole < -along || s.far*whole-t < -along) {
			mask |= 1 << i
		}
	}
	return mask
}
