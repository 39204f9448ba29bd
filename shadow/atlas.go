package shadow

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// minTile is the smallest map.
const minTile = 32

// A request is a claim on a part of the atlas, for maps of one light that are all one size.
type request struct {
	light int
	slots uint8   // a bit for each map
	want  float64 // the side of each, in texels
	most  int
	rank  float64 // the want of its light, or less for a faint one

	size   int          // as granted, or 0
	places [Slots]int32 // by slot: the Morton index of its tile, in tiles of its own size
	left   int          // of its part
}

func (r *request) area(size int) int { return bits.OnesCount8(r.slots) * size * size }

func (r *request) sizeAt(scale float64) int {
	return min(int(ceilPow2(max(r.want*scale, minTile))), r.most)
}

// fit sizes the tiles to share an area. It shrinks them all in proportion, by a ratio at a time, and returns by how
// much. Lights that would then be far under the smallest size give way, rather than take the texels of the foreground.
func fit(requests []request, room int, ratio float64) (scale float64) {
	const negligible = minTile / 4
	for scale = 1; ; scale /= ratio {
		total, foreground, spare := 0, 0, 0
		for i := range requests {
			r := &requests[i]
			r.size = r.sizeAt(scale)
			total += r.area(r.size)
			if r.size > minTile {
				foreground += r.area(r.size)
			}
			if r.rank*scale < negligible {
				spare += r.area(r.size)
			}
		}
		switch {
		case total <= room:
			return scale
		case foreground == 0 || foreground <= room/2 && total-spare <= room:
			drop(requests, total-room)
			return scale
		}
	}
}

// fill fits tiles to a square, and then gives what room is left to the earliest lights.
func fill(requests []request, side int) {
	scale, left := fit(requests, side*side, math.Sqrt2), side*side
	for i := range requests {
		left -= requests[i].area(requests[i].size)
	}
	for i := 0; i < len(requests) && scale < 1; i++ {
		r := &requests[i]
		if extra := 3 * r.area(r.size); extra <= left && r.size < r.sizeAt(scale*math.Sqrt2) {
			left, r.size = left-extra, 2*r.size
		}
	}
}

// rankLight gives the requests of one light their rank. Its brightness is that of a white surface half way to its
// reach.
func rankLight(own []request, brightness float64) {
	const faint = 0.02
	most := 0.0
	for i := range own {
		most = max(most, own[i].want)
	}
	for i := range own {
		own[i].rank = most * min(math.Sqrt(brightness/faint), 1)
	}
}

// drop frees an area by taking every map from the lights of least rank, and of equals the latest.
func drop(requests []request, area int) {
	slices.SortFunc(requests, func(a, b request) int { return cmp.Or(cmp.Compare(a.rank, b.rank), b.light-a.light) })
	for i := 0; i < len(requests) && (area > 0 || requests[i].light == requests[i-1].light); i++ {
		area, requests[i].size = area-requests[i].area(requests[i].size), 0
	}
	slices.SortFunc(requests, func(a, b request) int { return cmp.Or(a.light-b.light, cmp.Compare(a.slots, b.slots)) })
}

// ofLight returns the first requests of a list, as far as they are for a light.
func ofLight(requests []request, light int) []request {
	n := 0
	for n < len(requests) && requests[n].light == light {
		n++
	}
	return requests[:n]
}

// pack lays the tiles along a Morton curve, largest first. Every side is a power of two, so the area used
// so far is always a whole number of the next tile, and there are no gaps.
func pack(requests []request, left int) {
	largest, used := 0, 0
	for i := range requests {
		largest = max(largest, requests[i].size)
	}
	for size := largest; size >= minTile; size /= 2 {
		for i := range requests {
			if r := &requests[i]; r.size == size {
				r.left = left
				for slots := r.slots; slots != 0; slots &= slots - 1 {
					r.places[bits.TrailingZeros8(slots)], used = int32(used/(size*size)), used+size*size
				}
			}
		}
	}
}

// scatter is pack for tiles whose sizes follow the picture, and so change often. Packed in a row, one change
// would move all the tiles after it, and they would be drawn again. So each tile has a place of its own, by a hash
// of its light and slot, and takes the first free one from there on. Largest first, they still all fit.
// They share one or two squares of some side, which start at a column.
func (p *Plan) scatter(requests []request, left, squares int) {
	side := p.options.AtlasSize
	words := squares*(side/minTile)*(side/minTile)/64 + 1
	p.taken = slices.Grow(p.taken[:0], words)[:words]
	taken := p.taken
	clear(taken)
	for size := side / 2; size >= minTile; size /= 2 {
		count, cells := squares*(side/size)*(side/size), (size/minTile)*(size/minTile)
		for i := range requests {
			r := &requests[i]
			for slots := r.slots; slots != 0 && r.size == size; slots &= slots - 1 {
				const golden = 0x9e3779b9 // 2³² over the golden ratio spreads a row of numbers evenly
				slot := bits.TrailingZeros8(slots)
				home, _ := bits.Mul32(uint32(len(r.places)*r.light+slot)*golden, uint32(count))
				place := int(home)
				for taken[place*cells/64]>>(place*cells%64)&1 != 0 {
					if taken[place*cells/64] == math.MaxUint64 && cells < 64 { // the rest of that word is taken too
						place |= 64/cells - 1
					}
					place = (place + 1) & (count - 1)
				}
				for cell := place * cells; cell < (place+1)*cells; cell += 64 {
					taken[cell/64] |= (1<<min(cells, 64) - 1) << (cell % 64)
				}
				r.left, r.places[slot] = left, int32(place)
			}
		}
	}
}

func (r *request) tile(slot int) Tile {
	t := Tile{X: r.left, Size: r.size}
	index := int(r.places[slot])
	for step := r.size; index != 0; step, index = 2*step, index>>2 {
		t.X, t.Y = t.X+index&1*step, t.Y+index>>1&1*step
	}
	return t
}
