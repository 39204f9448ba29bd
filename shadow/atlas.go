package shadow

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// minTile is the smallest map. Lights lose their shadows only when all are this small.
const minTile = 32

// A request is a claim on a half of the atlas, for maps of one light that are all one size.
type request struct {
	light int
	slots uint8   // a bit for each map
	want  float64 // the side of each, in texels
	most  int

	size   int          // as granted, or 0
	places [Slots]int32 // by slot: the Morton index of its tile, in tiles of its own size
	left   int          // of its half
}

func (r *request) area(size int) int { return bits.OnesCount8(r.slots) * size * size }

func (r *request) sizeAt(scale float64) int {
	return min(int(ceilPow2(max(r.want*scale, minTile))), r.most)
}

// fit sizes the tiles to share a square. It shrinks them all in proportion, then gives
// what room is left to the earliest lights. If even the smallest do not fit, some lights get none.
func fit(requests []request, side int) {
	room := side * side
	for scale := 1.0; ; scale /= math.Sqrt2 {
		total, smallest := 0, true
		for i := range requests {
			r := &requests[i]
			r.size = r.sizeAt(scale)
			total, smallest = total+r.area(r.size), smallest && r.size == minTile
		}
		if total > room && !smallest {
			continue
		}
		if total > room {
			drop(requests, total-room)
			return
		}
		for i := range requests {
			r := &requests[i]
			if extra := 3 * r.area(r.size); scale < 1 && total+extra <= room && r.size < r.sizeAt(scale*math.Sqrt2) {
				total, r.size = total+extra, 2*r.size
			}
		}
		return
	}
}

// drop frees an area by taking every map from the lights that want least, and of equals the latest.
func drop(requests []request, area int) {
	for first := 0; first < len(requests); {
		own, most := ofLight(requests[first:], requests[first].light), 0.0
		for i := range own {
			most = max(most, own[i].want)
		}
		for i := range own {
			own[i].want = most
		}
		first += len(own)
	}
	slices.SortFunc(requests, func(a, b request) int { return cmp.Or(cmp.Compare(a.want, b.want), b.light-a.light) })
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
// taken has a bit for each of the smallest tiles in a square of some side, along the Morton curve.
func scatter(requests []request, left, side int, taken []uint64) {
	clear(taken)
	for size := side / 2; size >= minTile; size /= 2 {
		count, cells := (side/size)*(side/size), (size/minTile)*(size/minTile)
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
