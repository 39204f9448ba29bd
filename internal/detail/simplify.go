package detail

import (
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

const (
	none = -1
	// A place with more triangles round it stays, so that no collapse takes long.
	mostAround = 32
	// A group this small has every collapse measured, and not only those that look best.
	carefulTriangles = 400
)

// A simplifier takes triangles out of a mesh by collapsing edges, the least harmful first. One end of the edge
// moves onto the other, so no vertex is new, and each keeps its normal, coordinates and weights.
//
//	 ╲ │ ╱             ╲
//	── u ── v ──   ▶   ──╲ v ──       the two triangles along the edge go
//	 ╱ │ ╱ ╲           ╱╱  ╲
//
// An edge is first rated by how far v lies from the planes round u, as in Garland and Heckbert (1997). That is cheap,
// but it is not a distance between surfaces. So a collapse is measured before it is made: see measure.go.
//
// The topology stays, so that no hole closes and no thin part vanishes. A seam can only get shorter along itself.
// The open border of a still mesh stays as it is, since another mesh may meet it there.
type simplifier struct {
	*Source
	*vertices
	corners   []uint32 // three for each triangle; each is the first of its class of same
	next      []int32  // by corner: the next at the same place, or none
	places    []place  // by the first vertex of a class of place
	triangles []triangle
	size      float32 // of the mesh
	allLeaves span

	group   *group
	queue   queue
	careful bool
	around  fan // of the place that is being looked at
	others  []int32
	trial   trial
}

type place struct {
	first  int32 // of its corners, or none. The list may hold corners of triangles that are gone.
	leaves span  // that it touches. It can move only in a group that has them all.
	stamp  uint32
}

type triangle struct {
	// witnesses are places of the source that are gone, and that this triangle is nearest to; or none.
	witnesses [3]int32
	gone      bool
}

func newSimplifier(s *Source, v *vertices, leaves []group) *simplifier {
	z := &simplifier{
		Source: s, vertices: v, corners: make([]uint32, len(s.Indices)), next: make([]int32, len(s.Indices)),
		places:    slices.Repeat([]place{{first: none, leaves: span{int32(len(leaves)), none}}}, len(s.Positions)),
		triangles: slices.Repeat([]triangle{{witnesses: [3]int32{none, none, none}}}, len(s.Indices)/3),
	}
	bounds := geom.EmptyBox()
	for i, index := range s.Indices {
		z.corners[i] = uint32(v.same[index])
		bounds.AddPoint(s.Positions[index])
	}
	z.size, z.allLeaves = length(bounds.Size()), span{0, int32(len(leaves) - 1)}
	for leaf, g := range leaves {
		for _, t := range g.triangles {
			a, b, c := z.placeOf(3*t), z.placeOf(3*t+1), z.placeOf(3*t+2)
			if z.triangles[t].gone = a == b || b == c || c == a; z.triangles[t].gone {
				continue
			}
			for corner := 3 * t; corner < 3*t+3; corner++ {
				p := &z.places[z.placeOf(corner)]
				z.next[corner], p.first = p.first, corner
				p.leaves = span{min(p.leaves.first, int32(leaf)), int32(leaf)}
			}
		}
	}
	return z
}

func (z *simplifier) placeOf(corner int32) int32 { return z.place[z.corners[corner]] }

// after returns the next corner of the same triangle.
func after(corner int32) int32 { return corner - corner%3 + (corner+1)%3 }

// reduce collapses edges in a group until it has so many triangles, or no more can go.
func (z *simplifier) reduce(ctx context.Context, g *group, target int) {
	isGone := func(t int32) bool { return z.triangles[t].gone }
	g.triangles = slices.DeleteFunc(g.triangles, isGone)
	z.group, z.queue = g, z.queue[:0]
	z.careful = len(g.triangles) <= carefulTriangles && g.leaves == z.allLeaves
	for _, t := range g.triangles {
		for corner := 3 * t; corner < 3*t+3; corner++ {
			if u := z.placeOf(corner); z.firstCorner(u) == corner {
				z.rate(u)
			}
		}
	}
	for left, tries := len(g.triangles), 0; left > target && len(z.queue) > 0; tries++ {
		if tries%1024 == 0 && ctx.Err() != nil {
			break
		}
		left -= z.try(z.queue.pop())
	}
	g.triangles = slices.DeleteFunc(g.triangles, isGone)
}

// firstCorner returns a place's first corner, having dropped any before it that are gone.
func (z *simplifier) firstCorner(u int32) int32 {
	p := &z.places[u]
	for p.first != none && z.triangles[p.first/3].gone {
		p.first = z.next[p.first]
	}
	return p.first
}

// rate queues a place, if it can move, by a guess at its best collapse.
func (z *simplifier) rate(u int32) {
	p := &z.places[u]
	p.stamp++
	if p.leaves.first >= z.group.leaves.first && p.leaves.last <= z.group.leaves.last && z.gather(u) {
		z.queue.push(offer{cost: z.around.edges[0].guess, from: u, to: none, stamp: p.stamp})
	}
}

// try makes a collapse if it still looks best once it is measured, and returns how many triangles went.
func (z *simplifier) try(o offer) int {
	const patience = 1.2 // a collapse may be this much worse than the next one looks
	if o.stamp != z.places[o.from].stamp || !z.gather(o.from) {
		return 0
	}
	measured, current := o.to != none, int32(none)
	for i := 0; !measured && i < len(z.around.edges) && (z.careful || o.to == none); i++ {
		if current = z.around.edges[i].to; z.measure(current) && (o.to == none || z.trial.Look < o.cost) {
			o.to, o.cost = current, z.trial.Look
		}
	}
	switch {
	case o.to == none || !(o.cost < z.size/4): // past that it would be too small to see
		return 0
	case !measured && len(z.queue) > 0 && o.cost > max(patience*z.queue[0].cost, z.group.error.Shape):
		z.queue.push(o)
		return 0
	case current != o.to && !z.measure(o.to):
		return 0
	}
	return z.collapse()
}

// collapse makes the trial that was measured last.
func (z *simplifier) collapse() (gone int) {
	t := &z.trial
	z.group.error = z.group.error.atLeast(t.Error)
	for _, s := range z.around.sectors {
		if s.left == t.to || s.right == t.to {
			z.triangles[s.corner/3].gone = true
			gone++
		}
	}
	from, to := &z.places[z.around.center], &z.places[t.to]
	for i := range t.facets {
		f := &t.facets[i]
		z.corners[f.corner], z.triangles[f.corner/3].witnesses = f.vertices[0], f.witnesses
		z.next[f.corner], to.first = to.first, f.corner
	}
	to.leaves = span{min(to.leaves.first, from.leaves.first), max(to.leaves.last, from.leaves.last)}
	from.first = none
	from.stamp++
	z.others = append(z.others[:0], z.around.ring...)
	for _, u := range z.others {
		z.rate(u)
	}
	return gone
}

// A fan is the triangles round a place.
type fan struct {
	center  int32
	sectors []sector
	ring    []int32  // the places next to it
	ends    [2]int32 // of those, the two along an open border; or none
	edges   []edge   // that it may collapse along, with the best guess first
}

type sector struct {
	corner      int32
	left, right int32      // the other two places, anticlockwise
	normal      mgl32.Vec3 // unit, or zero
}

type edge struct {
	to    int32
	guess float32
}

// gather fills in the fan round a place, and reports whether the place could move.
func (z *simplifier) gather(u int32) bool {
	f, at := &z.around, z.Positions[u]
	f.center, f.sectors, f.edges = u, f.sectors[:0], f.edges[:0]
	for link := &z.places[u].first; *link != none; {
		corner := *link
		if z.triangles[corner/3].gone {
			*link = z.next[corner]
			continue
		} else if len(f.sectors) == mostAround {
			return false
		}
		s := sector{corner: corner, left: z.placeOf(after(corner)), right: z.placeOf(after(after(corner)))}
		s.normal = unit(z.Positions[s.left].Sub(at).Cross(z.Positions[s.right].Sub(at)))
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
	const share, tieBreak = 0.3, 1e-4
	step := z.Positions[v].Sub(z.Positions[z.around.center])
	var farthest float32
	for i := range z.around.sectors {
		if d := mgl32.Abs(z.around.sectors[i].normal.Dot(step)); d > farthest {
			farthest = d
		}
	}
	return share*farthest + tieBreak*length(step)
}

// An offer is a place that could move. Its cost is a guess until it says where to.
type offer struct {
	cost     float32
	from, to int32
	stamp    uint32 // the offer is void once the place's differs
}

// A queue is a binary heap, with the cheapest first. With container/heap, each push would allocate.
type queue []offer

func (q *queue) push(o offer) {
	heap := append(*q, o) //nolint:gocritic // it is stored below
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].cost > o.cost; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *q = o, heap
}

func (q *queue) pop() offer {
	top, last, heap := (*q)[0], (*q)[len(*q)-1], (*q)[:len(*q)-1]
	*q = heap
	for i := 0; len(heap) > 0; {
		child := 2*i + 1
		if child+1 < len(heap) && heap[child+1].cost < heap[child].cost {
			child++
		}
		if child >= len(heap) || heap[child].cost >= last.cost {
			heap[i] = last
			break
		}
		heap[i], i = heap[child], child
	}
	return top
}
