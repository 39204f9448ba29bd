package lod

import (
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A fan is the triangles round a place.
type fan struct {
	center  int32
	sectors []sector
	ring    []int32  // the places next to it
	ends    [2]int32 // of those, the two along an open border; or none
	shapes  []wedge  // of the sectors, once a collapse is measured
	edges   []edge   // that it may collapse along, with the best guess first
}

type sector struct {
	corner      int32
	left, right int32 // the other two places, anticlockwise
	normal      vec   // unit, or zero
}

type edge struct {
	to    int32
	guess float32
}

// gather fills in the fan round a place, and reports whether the place could move.
func (z *simplifier) gather(u int32) bool {
	f, at := &z.around, z.at[u]
	f.center, f.sectors, f.shapes, f.edges = u, f.sectors[:0], f.shapes[:0], f.edges[:0]
	for link := &z.places[u].first; *link != none; {
		corner := *link
		if z.triangles[corner/3].gone {
			*link = z.next[corner]
			continue
		} else if len(f.sectors) == mostAround {
			return false
		}
		s := sector{corner: corner, left: z.placeOf(after(corner)), right: z.placeOf(after(after(corner)))}
		s.normal = z.at[s.left].Sub(at).Cross(z.at[s.right].Sub(at)).Unit()
		f.sectors, link = append(f.sectors, s), &z.next[corner]
	}
	if !f.link() || f.ends[0] != none && !z.deforms() {
		return false
	}
	for _, v := range f.ring {
		if f.ends[0] == none || v == f.ends[0] || v == f.ends[1] {
			f.edges = append(f.edges, edge{v, z.guess(v)})
			for i := len(f.edges) - 1; i > 0 && f.edges[i].guess < f.edges[i-1].guess; i-- {
				f.edges[i], f.edges[i-1] = f.edges[i-1], f.edges[i]
			}
		}
	}
	return len(f.edges) > 0
}

// link lists the ring, and reports whether the sectors make one sheet: a whole turn, or a row with two ends.
func (f *fan) link() bool {
	if len(f.sectors) < 2 {
		return false
	}
	f.ring, f.ends = f.ring[:0], [2]int32{none, none}
	at := f.sectors[0].left
	for i := range f.sectors {
		if left := f.sectors[i].left; !slices.ContainsFunc(f.sectors, func(s sector) bool { return s.right == left }) {
			at, f.ends[0] = left, left
		}
	}
	for range f.sectors {
		i := slices.IndexFunc(f.sectors, func(s sector) bool { return s.left == at })
		if i < 0 || slices.Contains(f.ring, at) {
			return false
		}
		f.ring, at = append(f.ring, at), f.sectors[i].right
	}
	if f.ends[0] == none {
		return at == f.ring[0]
	}
	f.ends[1], f.ring = at, append(f.ring, at)
	return slices.Index(f.ring, at) == len(f.sectors)
}

// guess is usually somewhat under the true error of a collapse. On a flat sheet it prefers the shortest edge.
func (z *simplifier) guess(v int32) float32 {
	const share, tieBreak = 0.8, 1e-4
	step := z.at[v].Sub(z.at[z.around.center])
	var squares float32
	for i := range z.around.sectors {
		height := z.around.sectors[i].normal.Dot(step)
		squares += height * height
	}
	return share*cpu.Sqrt(squares/float32(len(z.around.sectors))) + tieBreak*step.Length()
}
