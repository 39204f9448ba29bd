package anim

import (
	"cmp"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// nearDot is the cosine of half of 16°, the turn at which nlerp is 0.005° from slerp.
const nearDot = 0.99027

// An allowance returns by how much storage may change a component of a track whose values run from lo to hi.
type allowance func(t *Track, lo, hi float32) float32

// newGroup quantises tracks that all have the given times. Each component is reduced to its own range, and gets 0, 8
// or 16 bits: the fewest that keep it within its allowance.
func newGroup(times []float32, tracks []Track, allowed allowance) group {
	g := group{times: slices.Clone(times), rate: evenRate(times), step: tracks[0].Interpolation == Step}
	g.listTicks()
	tracks = slices.SortedFunc(slices.Values(tracks), func(a, b Track) int {
		return cmp.Compare(a.frameOrder(),
			b.frameOrder())
	})
	byPlace := map[int]*Track{}
	for i := range tracks {
		t := &tracks[i]
		if t.Channel == Rotation {
			g.align(t)
		}
		byPlace[t.Joint*4+int(t.Channel)] = t
		g.add(t, i == 0 || t.row() != tracks[i-1].row(), allowed)
	}
	for n := range len(g.rotations) + len(g.vectors) {
		s, channel, _ := g.strip(n)
		for i := range s.sizes {
			s.sizes[i] += s.sizes[i] % 2
		}
		if g.stride += int32(s.size()); channel == Rotation {
			g.vectorsAt = g.stride
		}
	}
	g.rotations, g.vectors = exactly(g.rotations), exactly(g.vectors)
	g.quatRanges, g.vectorRanges = exactly(g.quatRanges), exactly(g.vectorRanges)
	g.keys = make([]byte, len(times)*int(g.stride)+overRead)
	g.eachTrack(new([4]scalar), func(joint int, channel Channel, components []scalar) {
		g.pack(byPlace[joint*4+int(channel)], components)
	})
	return g
}

// exactly returns a copy with no spare capacity.
func exactly[E any](s []E) []E { return append(make([]E, 0, len(s)), s...) }

func (t *Track) row() int { return t.Joint/lanes*blockRows + t.Channel.firstRow() }

// frameOrder sorts rotations first, then by strip, then by lane.
func (t *Track) frameOrder() int64 {
	order := int64(t.row())*lanes + int64(t.Joint%lanes)
	if t.Channel != Rotation {
		order += 1 << 40
	}
	return order
}

// align gives a track of rotations its own keys, of unit length and each with the sign that is nearer the one before,
// so that sampling need not test for it.
func (g *group) align(t *Track) {
	t.Values = slices.Clone(t.Values)
	for key := range t.Times {
		q := t.value(key, 4)
		if normalize(q); key == 0 {
			continue
		}
		cos := dot4(q, t.value(key-1, 4))
		g.far = g.far || !g.step && math.Abs(cos) < nearDot
		for i := 0; i < 4 && cos < 0; i++ {
			q[i] = -q[i]
		}
	}
}

// add gives a track a lane of the last strip, or of a new one.
func (g *group) add(t *Track, newStrip bool, allowed allowance) {
	list, lane := &g.vectors, t.Joint%lanes
	if t.Channel == Rotation {
		list = &g.rotations
	}
	if newStrip {
		*list = append(*list, strip{row: uint32(t.row())})
		g.quatRanges, g.vectorRanges = cpu.Extend(g.quatRanges, len(g.rotations)), cpu.Extend(g.vectorRanges,
			len(g.vectors))
	}
	n := len(*list) - 1
	s := &(*list)[n]
	s.absent += patternDigit(lane, 2)
	for i := range t.width() {
		lo, hi := t.extent(i)
		middle, half, bytes := float64(lo)/2+float64(hi)/2, float64(hi)/2-float64(lo)/2, 2
		if most := float64(allowed(t, lo, hi)); half <= most {
			bytes = 0
		} else if half/254 <= most {
			bytes = 1
		}
		s.patterns[i], s.sizes[i] = s.patterns[i]+patternDigit(lane, bytes), s.sizes[i]+uint8(bytes)
		longest := [...]float64{math.Inf(1), 127 << 24, 32767 << 16}[bytes]
		if t.Channel != Rotation {
			r := &g.vectorRanges[n][i]
			r.middles[lane] = float32(middle)
			r.steps[lane] = float32((half + math.Abs(middle-float64(r.middles[lane]))) / longest)
			continue
		}
		// The step is rounded up, and leaves room for what packing it beside the middle does to that.
		step := (math.Float32bits(float32((half/unitKey+(1<<17))/longest)) + 0xffff) >> 16
		g.quatRanges[n][i][lane] = quatRange(int32(math.Round(middle/unitKey/(1<<16)))<<16 | int32(step))
	}
}

func (g *group) pack(t *Track, components []scalar) {
	unit := 1.0
	if t.Channel == Rotation {
		unit = unitKey
	}
	for i, c := range components {
		if c.bytes == 0 || c.step == 0 {
			continue
		}
		shift := 32 - 8*c.bytes
		most := float64(int(1)<<(31-shift) - 1)
		for key := range t.Times {
			steps := (float64(t.Values[key*len(components)+i])/unit - float64(c.middle)) / float64(c.step)
			value := int32(min(max(math.Round(steps/float64(int(1)<<shift)), -most), most))
			for b := range c.bytes {
				g.keys[key*int(g.stride)+c.offset+b] = byte(value >> (8 * b))
			}
		}
	}
}
