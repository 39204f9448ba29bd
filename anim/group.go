package anim

import (
	"encoding/binary"
	"math"
)

// A group is the quantised tracks that share key times, stored frame by frame.
type group struct {
	times        []float32
	keys         []byte
	rotations    []strip
	vectors      []strip // translations and scales
	quatRanges   [][4][lanes]quatRange
	vectorRanges [][3]vectorRange
	stride       int32    // bytes in a frame
	vectorsAt    int32    // where in a frame the vectors start
	rate         float32  // as for locate
	tickRate     float32  // ticks to a second
	ticks        []uint16 // the key in force at each, unless that is the tick's own number
	step         bool
	far          bool // some rotation is too far from the next for nlerp
}

// overRead is how many bytes past its last key a kernel may read.
const overRead = 32

// listTicks spares a search to keys that were baked at a steady rate, some of which have since been left out.
func (g *group) listTicks() {
	const mostTicksToAKey = 4
	g.tickRate = g.rate
	if g.rate > 0 || len(g.times) > math.MaxUint16 {
		return
	}
	span := g.times[len(g.times)-1] - g.times[0]
	gap := span
	for i := range g.times[1:] {
		gap = min(gap, g.times[i+1]-g.times[i])
	}
	if count := math.Round(float64(span / gap)); count <= float64(mostTicksToAKey*len(g.times)) {
		g.tickRate, g.ticks = float32(count)/span, make([]uint16, int(count))
	}
	for i := range g.ticks {
		key, _ := locate(g.times, 0, g.times[0]+(float32(i)+0.5)/g.tickRate)
		g.ticks[i] = uint16(key)
	}
}

// frames returns where the two frames round a time start, and how far it is towards the second.
func (g *group) frames(t float32) (a, b int, share float32) {
	// If the keys lie on ticks, this guess is nearly always right.
	key := int((t - g.times[0]) * g.tickRate)
	if uint(key) < uint(len(g.ticks)) {
		key = int(g.ticks[key])
	}
	if uint(key) < uint(len(g.times)-1) && t >= g.times[key] && t < g.times[key+1] {
		share = (t - g.times[key]) / (g.times[key+1] - g.times[key])
	} else {
		key, share = locate(g.times, g.rate, t)
	}
	a = key * int(g.stride)
	if g.step || share == 0 {
		return a, a, 0
	}
	return a, a + int(g.stride), share
}

// sample sets the lanes of dst that the group has tracks for.
func (g *group) sample(dst []block, patterns *[6561]pattern, t float32, vector bool) {
	a, b, share := g.frames(t)
	if n := len(g.rotations); n > 0 {
		var f factors
		if g.far {
			f[0], f[1], f[2], f[3], f[4] = farFactors(share)
		} else {
			f[0], f[1] = nearFactors(share)
		}
		switch {
		case !vector:
			g.sampleRotations(rows(dst), patterns, g.keys[a:], g.keys[b:], &f)
		case g.far:
			farRotationsVector(&dst[0], &patterns[0], &g.keys[a], &g.keys[b], &g.rotations[0], n, &g.quatRanges[0], &f)
		default:
			nearRotationsVector(&dst[0], &patterns[0], &g.keys[a], &g.keys[b], &g.rotations[0], n, &g.quatRanges[0], &f)
		}
	}
	a, b = a+int(g.vectorsAt), b+int(g.vectorsAt)
	if n := len(g.vectors); n > 0 && vector {
		vectorsVector(&dst[0], &patterns[0], &g.keys[a], &g.keys[b], &g.vectors[0], n, &g.vectorRanges[0], share)
	} else {
		g.sampleVectors(rows(dst), patterns, g.keys[a:], g.keys[b:], share)
	}
}

// A scalar is where one component of one track lies in a frame, and what its keys stand for.
type scalar struct {
	offset, bytes int
	step, middle  float32
}

// eachTrack visits the group's tracks, and describes each in some working memory.
func (g *group) eachTrack(components *[4]scalar, visit func(joint int, channel Channel, components []scalar)) {
	patterns, start := allPatterns(), 0
	for n := range len(g.rotations) + len(g.vectors) {
		s, channel, width := g.strip(n)
		for lane := range lanes {
			if patterns[s.absent][lane][3] == noByte {
				continue
			}
			at := start
			for i := range width {
				c := &components[i]
				c.offset, c.bytes = patterns[s.patterns[i]].find(lane)
				c.offset, at = c.offset+at, at+int(s.sizes[i])
				if channel == Rotation {
					c.step, c.middle = g.quatRanges[n][i][lane].step(), g.quatRanges[n][i][lane].middle()
				} else {
					r := &g.vectorRanges[n-len(g.rotations)][i]
					c.step, c.middle = r.steps[lane], r.middles[lane]
				}
			}
			visit(int(s.row/blockRows)*lanes+lane, channel, components[:width])
		}
		start += s.size()
	}
}

// strip returns the nth, counting the rotations first.
func (g *group) strip(n int) (s *strip, channel Channel, width int) {
	if n < len(g.rotations) {
		return &g.rotations[n], Rotation, 4
	} else if s = &g.vectors[n-len(g.rotations)]; s.row%blockRows == scaleRow {
		return s, Scale, 3
	}
	return s, Translation, 3
}

func (s *strip) size() int {
	return int(s.sizes[0]) + int(s.sizes[1]) + int(s.sizes[2]) + int(s.sizes[3])
}

// find returns where a lane's key lies within its component.
func (p *pattern) find(lane int) (offset, bytes int) {
	if from := &p[lane]; from[2] != noByte {
		return int(from[2]), 2
	} else if from[3] != noByte {
		return int(from[3]), 1
	}
	return 0, 0
}

// unpack appends the group's tracks, as they were apart from rounding.
func (g *group) unpack(tracks []Track) []Track {
	g.eachTrack(new([4]scalar), func(joint int, channel Channel, components []scalar) {
		t, unit := Track{Joint: joint, Channel: channel, Times: g.times}, float32(1)
		if g.step {
			t.Interpolation = Step
		}
		if channel == Rotation {
			unit = unitKey
		}
		for key := range g.times {
			for _, c := range components {
				var word [4]byte
				copy(word[4-c.bytes:], g.keys[key*int(g.stride)+c.offset:])
				t.Values = append(t.Values, (float32(int32(binary.LittleEndian.Uint32(word[:])))*c.step+c.middle)*unit)
			}
		}
		tracks = append(tracks, t)
	})
	return tracks
}
