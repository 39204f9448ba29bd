package lod

import (
	"math/bits"
	"slices"
)

// pairEdges matches each edge with at most one that runs the other way. It returns, by corner, the corner whose edge
// is the reverse of its own, or none. A triangle with two corners in one place has none.
//
// The edges that still lack a partner wait in a hash table with chaining. Their entries in the result are not yet in
// use, so those hold the links of the chains.
func pairEdges(indices []uint32, place []int32) []int32 {
	const mostProbes = 64 // keeps the time linear in a pile of equal edges
	ends := func(corner int32) (from, to int32) { return place[indices[corner]], place[indices[after(corner)]] }
	across := slices.Repeat([]int32{none}, len(indices))
	buckets := slices.Repeat([]int32{none}, 1<<bits.Len(uint(len(indices)/6)))
	for corner := range int32(len(indices)) {
		from, to := ends(corner)
		if third := place[indices[after(after(corner))]]; from == to || to == third || third == from {
			continue
		}
		bucket := &buckets[Mix(uint64(min(from, to))<<32|uint64(max(from, to)))&uint64(len(buckets)-1)]
		link, found := bucket, false
		for probe := 0; *link != none && probe < mostProbes && !found; probe++ {
			a, b := ends(*link)
			found = a == to && b == from
			if !found {
				link = &across[*link]
			}
		}
		if other := *link; found {
			*link = across[other]
			across[corner], across[other] = other, corner
		} else {
			across[corner], *bucket = *bucket, corner
		}
	}
	for _, corner := range buckets {
		for corner != none {
			next := across[corner]
			across[corner], corner = none, next
		}
	}
	return across
}
