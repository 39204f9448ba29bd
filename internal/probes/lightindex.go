package probes

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// slabs is how many parts each axis is cut into, to find the lamps near a point.
const slabs = 64

// A lightIndex finds the lights that may reach a place.
type lightIndex struct {
	suns    []uint32
	reaches []sphere // by light

	// A lamp may reach a box if, along each axis, it starts before the box ends and ends after the box starts. These
	// have a bit for each light, for each slab.
	words            int
	started, unended [3][]uint64
	origin, perSlab  [3]float64
}

func (x *lightIndex) slab(axis int, at float64) int {
	return int(cpu.Min(cpu.Max((at-x.origin[axis])*x.perSlab[axis], 0), slabs-1))
}

func (x *lightIndex) build(lights []light) {
	x.words, x.suns, x.reaches = (len(lights)+63)/64, x.suns[:0], x.reaches[:0]
	for i := range lights {
		x.reaches = append(x.reaches, sphere{lights[i].position, lights[i].reach})
		if lights[i].sun {
			x.suns = append(x.suns, uint32(i))
		}
	}
	for axis := range 3 {
		lo, hi := math.Inf(1), math.Inf(-1)
		for i := range lights {
			if b := &lights[i].beam; b.on && !b.sun {
				lo, hi = min(lo, b.position.Array()[axis]-b.reach), max(hi, b.position.Array()[axis]+b.reach)
			}
		}
		x.origin[axis], x.perSlab[axis] = 0, 0
		if hi > lo {
			x.origin[axis], x.perSlab[axis] = lo, slabs/(hi-lo)
		}
		started := cpu.Extend(x.started[axis][:0], slabs*x.words)
		unended := cpu.Extend(x.unended[axis][:0], slabs*x.words)
		for i := range lights {
			if b := &lights[i].beam; b.on && !b.sun {
				at := b.position.Array()[axis]
				started[x.slab(axis, at-b.reach)*x.words+i/64] |= 1 << (i % 64)
				unended[x.slab(axis, at+b.reach)*x.words+i/64] |= 1 << (i % 64)
			}
		}
		for i := x.words; i < len(started); i++ {
			started[i] |= started[i-x.words]
			unended[len(unended)-1-i] |= unended[len(unended)-1-i+x.words]
		}
		x.started[axis], x.unended[axis] = started, unended
	}
}

// appendLamps appends those that reach a sphere and are not behind a plane, in order. A normal of zero has nothing
// behind it. It may stop once the list is longer than enough.
func (x *lightIndex) appendLamps(list []uint32, around sphere, on, normal vec, enough int) []uint32 {
	n, height := len(list), normal.Dot(around.center.Sub(on))
	list = slices.Grow(list, len(x.reaches))[:n+len(x.reaches)]
	var rows [6][]uint64
	for axis, at := range around.center.Array() {
		rows[axis] = x.started[axis][x.slab(axis, at+around.radius)*x.words:]
		rows[3+axis] = x.unended[axis][x.slab(axis, at-around.radius)*x.words:]
	}
	for w := 0; w < x.words && n <= enough; w++ {
		left := rows[0][w] & rows[1][w] & rows[2][w] & rows[3][w] & rows[4][w] & rows[5][w]
		for ; left != 0; left &= left - 1 {
			i := 64*w + bits.TrailingZeros64(left)
			offset, reach := x.reaches[i].center.Sub(around.center), x.reaches[i].radius+around.radius
			// It is kept if neither sign is negative. A branch on that would often be mispredicted.
			inFront := normal.Dot(offset) + height + math.SmallestNonzeroFloat32 // so that it is never -0
			signs := math.Float64bits(reach*reach-offset.Dot(offset)) | math.Float64bits(inFront)
			list[n] = uint32(i)
			n += int(^signs >> 63)
		}
	}
	return list[:n]
}

// near fills a list with the lights that may reach a surfel, suns first. It may stop once there are more than a few.
func (l *lightSet) near(list []uint32, s *surfel) (lights []uint32, suns int) {
	var at, normal vec // unless it is flat, no light is behind all of it
	if s.flat {
		at, normal = s.point(0)
	}
	list = list[:0]
	for _, i := range l.suns {
		if normal.Dot(l.lights[i].axis) <= 0 {
			list = append(list, i)
		}
	}
	return l.appendLamps(list, sphere{s.anchor, float64(s.radius)}, at, normal, fewLights), len(list)
}
