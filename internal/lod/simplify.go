package lod

import (
	"context"
	"math"
	"slices"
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
	*whole
	at, normals []vec    // by vertex; the normals are unit
	corners     []uint32 // three for each triangle; each is the first of its class of same
	next        []int32  // by corner: the next at the same place, or none
	places      []place  // by the first vertex of a class of place
	triangles   []triangle

	group   *group
	queue   queue
	careful bool
	around  fan // of the place that is being looked at
	others  []int32
	trial   trial
}

type place struct {
	first   int32 // of its corners, or none. The list may hold corners of triangles that are gone.
	leaves  span  // that it touches. It can move only in a group that has them all.
	queued  bool  // it has an offer in the queue
	changed bool  // its triangles have, since the offer was made
}

type triangle struct {
	// witnesses are places of the source that are gone, and that this triangle is nearest to; or none.
	witnesses [3]int32
	drift     float32 // about how far it lies from the source, at most
	slid      float32 // and how far its attributes have slid
	gone      bool
}

// newSimplifier starts on the triangles of some groups, which keep what is known of them from earlier collapses.
func newSimplifier(s *Source, triangles []triangle, groups []group, w *whole) *simplifier {
	z := &simplifier{
		Source: s, vertices: weld(s), whole: w, triangles: triangles,
		corners: make([]uint32, len(s.Indices)), next: make([]int32, len(s.Indices)),
		places: slices.Repeat([]place{{first: none, leaves: span{math.MaxInt32, none}}}, len(s.Positions)),
	}
	z.at, z.normals = make([]vec, len(s.Positions)), make([]vec, len(s.Normals))
	for i := range z.at {
		z.at[i] = vecOf(&s.Positions[i])
	}
	for i := range z.normals {
		z.normals[i] = vecOf(&s.Normals[i]).Unit()
	}
	z.trial.facets = make([]facet, 0, mostAround)
	for i, index := range s.Indices {
		z.corners[i] = uint32(z.same[index])
	}
	for _, g := range groups {
		for _, t := range g.triangles {
			a, b, c := z.placeOf(3*t), z.placeOf(3*t+1), z.placeOf(3*t+2)
			z.triangles[t].gone = a == b || b == c || c == a
			for corner := 3 * t; corner < 3*t+3 && !z.triangles[t].gone; corner++ {
				p := &z.places[z.placeOf(corner)]
				z.next[corner], p.first = p.first, corner
				p.leaves = span{min(p.leaves.first, g.leaves.first), g.leaves.last}
			}
		}
	}
	return z
}

// untouched returns the state of so many triangles before any collapse.
func untouched(count int) []triangle {
	return slices.Repeat([]triangle{{witnesses: [3]int32{none, none, none}}}, count)
}

// share marks a vertex's place as having triangles that the simplifier was not given. It can then never move.
func (z *simplifier) share(vertex int) { z.places[z.place[vertex]].leaves.first = none }

func (z *simplifier) isShared(u int32) bool { return z.places[u].leaves.first == none }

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
				z.places[u].queued = false
				z.rate(u)
			}
		}
	}
	for left := len(g.triangles); left > target && len(z.queue) > 0 && ctx.Err() == nil; {
		const batch = 1024 // tries between looks at the context
		before := left
		for tries := 0; tries < batch && left > target && len(z.queue) > 0; tries++ {
			left -= z.try(z.queue.pop())
		}
		z.report(before - left)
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

// rate queues a place, if it can move, by a guess at its best collapse. One that is in the queue already
// waits for its turn, since it may change several more times before that.
func (z *simplifier) rate(u int32) {
	switch p := &z.places[u]; {
	case p.leaves.first < z.group.leaves.first || p.leaves.last > z.group.leaves.last:
	case p.queued:
		p.changed = true
	case z.gather(u):
		z.offer(z.firstOffer(u))
	}
}

// firstOffer is for the place that was gathered last. If care is due, it is one that will soon be measured.
func (z *simplifier) firstOffer(u int32) offer {
	const carefulShare = 0.25
	if z.careful {
		return offer{carefulShare * z.around.edges[0].guess, u, none}
	}
	return offer{z.around.edges[0].guess, u, none}
}

func (z *simplifier) offer(o offer) {
	z.places[o.from].queued, z.places[o.from].changed = true, false
	z.queue.push(o)
}

// canWait reports whether a collapse of some cost would add to the error, while another looks well cheaper.
func (z *simplifier) canWait(cost float32) bool {
	const patience = 1.1
	return len(z.queue) > 0 && cost > patience*z.queue[0].cost && cost > z.group.error.Shape
}

// try makes a collapse if it still looks best once it is measured, and returns how many triangles went.
func (z *simplifier) try(o offer) int {
	p := &z.places[o.from]
	p.queued = false
	if !z.gather(o.from) {
		return 0
	}
	if p.changed {
		o = z.firstOffer(o.from)
		if len(z.queue) > 0 && o.cost > z.queue[0].cost {
			z.offer(o)
			return 0
		}
	}
	measured, current := o.to != none, int32(none)
	for i := 0; !measured && i < len(z.around.edges) && (z.careful || o.to == none); i++ {
		current = z.around.edges[i].to
		if z.measure(current) && (o.to == none || z.trial.Look < o.cost) {
			o.to, o.cost = current, z.trial.Look
		}
	}
	switch {
	case o.to == none || !(o.cost < z.size/4): // past that it would be too small to see
		return 0
	case !measured && z.canWait(o.cost):
		z.offer(o)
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
		z.corners[f.corner], z.triangles[f.corner/3] = f.vertices[0], triangle{f.witnesses, f.drift, t.slid, false}
		z.next[f.corner], to.first = to.first, f.corner
	}
	to.leaves = span{min(to.leaves.first, from.leaves.first), max(to.leaves.last, from.leaves.last)}
	from.first = none
	z.others = append(z.others[:0], z.around.ring...)
	for _, u := range z.others {
		z.rate(u)
	}
	return gone
}
