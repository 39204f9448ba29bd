package lod

import (
	"math"
	"math/bits"
	"slices"
)

// vertices sorts a mesh's vertices into classes, each within the one before. A class goes by its first vertex.
type vertices struct {
	place []int32 // they are in one place in every pose
	// chart ones also have the same texture coordinates and colour. A seam runs between two charts.
	chart []int32
	same  []int32 // they also have the same normal. A crease runs between two of these.
	twin  []int32 // leads round the first vertices of one chart's classes of same
}

func weld(s *Source) *vertices {
	n := len(s.Positions)
	v := &vertices{twin: make([]int32, n)}
	v.place = weldPlaces(s)
	v.chart = classify(n, func(i int) uint64 {
		hash := uint64(v.place[i])
		for _, uv := range s.UV {
			if len(uv) > 0 {
				hash = hashOf(hash, uv[i][:])
			}
		}
		if len(s.Colors) > 0 {
			hash = hashOf(hash, s.Colors[i][:])
		}
		return hashOf(hash, []float32{0})
	}, func(i, j int) bool {
		return v.place[i] == v.place[j] && agree(s.UV[0], i, j) && agree(s.UV[1], i, j) && agree(s.Colors, i, j) &&
			(len(s.Tangents) == 0 || s.Tangents[i][3] == s.Tangents[j][3])
	})
	v.same = v.chart
	if len(s.Normals) > 0 {
		v.same = classify(n, func(i int) uint64 { return hashOf(uint64(v.chart[i]), s.Normals[i][:]) },
			func(i, j int) bool { return v.chart[i] == v.chart[j] && s.Normals[i] == s.Normals[j] })
	}
	for i := range int32(n) {
		v.twin[i] = i
		if v.same[i] == i && v.chart[i] != i {
			v.twin[i], v.twin[v.chart[i]] = v.twin[v.chart[i]], i
		}
	}
	return v
}

func weldPlaces(s *Source) []int32 {
	return classify(len(s.Positions), func(i int) uint64 { return hashOf(0, s.Positions[i][:]) }, s.samePlace)
}

func (s *Source) samePlace(i, j int) bool {
	return s.Positions[i] == s.Positions[j] && (len(s.Weights) == 0 || slices.Equal(s.Weights[i], s.Weights[j])) &&
		(len(s.Morphs) == 0 || slices.Equal(s.Morphs[i], s.Morphs[j]))
}

func agree[V comparable](attribute []V, i, j int) bool {
	return len(attribute) == 0 || attribute[i] == attribute[j]
}

func hashOf(hash uint64, values []float32) uint64 {
	for _, v := range values {
		hash = Mix(hash<<21 ^ hash>>43 ^ uint64(math.Float32bits(v+0))) // adding 0 makes -0 the same as 0
	}
	return hash
}

// Mix is SplitMix64's finaliser: each bit of the result depends on every bit of x.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// classify returns, for each of n things, the first that equals it. Equal things must have equal hashes.
// In a pile of things with one hash it may miss some, which keeps the time linear.
func classify(n int, hash func(int) uint64, equal func(i, j int) bool) []int32 {
	const mostProbes = 64
	first, table := make([]int32, n), make([]int32, 2<<bits.Len(uint(n))) // the table holds one more than each
	for i := range n {
		first[i] = int32(i)
		for probe, at := 0, hash(i); probe < mostProbes; probe, at = probe+1, at+1 {
			slot := &table[at&uint64(len(table)-1)]
			if *slot == 0 {
				*slot = int32(i + 1)
				break
			} else if equal(i, int(*slot-1)) {
				first[i] = *slot - 1
				break
			}
		}
	}
	return first
}
