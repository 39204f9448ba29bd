package lod

import (
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// cacheSize is how many of the latest vertices a GPU is taken to keep. Most keep at least this many.
const cacheSize = 16

// An orderer puts triangles in an order that reuses vertices while they are in the cache. It draws all the
// triangles round one vertex, and then goes on to the oldest neighbour that will still be in the cache when its own
// triangles are done. This is Tipsify, from Sander, Nehab and Barczak (2007). It takes linear time.
type orderer struct {
	local    []int32 // by vertex of the mesh: one more than its place in vertices, or 0
	vertices []fanned
	next     []int32 // by corner: the next one at the same vertex, or -1
	from     []uint32
	done     []bool  // by triangle
	recent   []int32 // the vertices that have been drawn, to go back to from a dead end
}

type fanned struct {
	first, left int32 // a corner, and the number of triangles still to draw
	entered     int32 // the clock when it last came into the cache
}

func (o *orderer) reorder(indices []uint32, vertices int) {
	o.list(indices, vertices)
	out, clock, unvisited := indices[:0], int32(cacheSize+1), int32(0)
	for at := int32(0); len(out) < len(indices); {
		mark := len(o.recent)
		for corner := o.vertices[at].first; corner >= 0; corner = o.next[corner] {
			if o.done[corner/3] {
				continue
			}
			o.done[corner/3] = true
			for _, index := range o.from[corner/3*3:][:3] {
				v := &o.vertices[o.local[index]-1]
				if v.left--; clock-v.entered > cacheSize {
					v.entered, clock = clock, clock+1
				}
				out, o.recent = append(out, index), append(o.recent, o.local[index]-1)
			}
		}
		if at = o.choose(o.recent[mark:], clock); at < 0 {
			for unvisited < int32(len(o.vertices)-1) && o.vertices[unvisited].left == 0 {
				unvisited++
			}
			at = unvisited
		}
	}
	for _, index := range indices {
		o.local[index] = 0
	}
}

func (o *orderer) list(indices []uint32, vertices int) {
	o.local, o.from = cpu.Extend(o.local, vertices), append(o.from[:0], indices...)
	o.vertices, o.recent = o.vertices[:0], o.recent[:0]
	o.next, o.done = slices.Grow(o.next[:0], len(indices)), cpu.Extend(o.done[:0], len(indices)/3)
	for corner, index := range indices {
		if o.local[index] == 0 {
			o.vertices = append(o.vertices, fanned{first: -1})
			o.local[index] = int32(len(o.vertices))
		}
		v := &o.vertices[o.local[index]-1]
		o.next, v.first = append(o.next, v.first), int32(corner)
		v.left++
	}
}

// choose returns the next vertex to draw round, or -1 if all that have been touched are done.
func (o *orderer) choose(neighbours []int32, clock int32) int32 {
	best, oldest := int32(-1), int32(-1)
	for _, at := range neighbours {
		v := &o.vertices[at]
		age := clock - v.entered
		if age+2*v.left > cacheSize { // each triangle may bring in two more
			age = 0
		}
		if v.left > 0 && age > oldest {
			best, oldest = at, age
		}
	}
	for best < 0 && len(o.recent) > 0 {
		if at, _ := cpu.Pop(&o.recent); o.vertices[at].left > 0 {
			best = at
		}
	}
	return best
}
