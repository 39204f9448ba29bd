package draco

import "github.com/shadowpass/shadowpass/internal/cpu"

// An attribute of an Edgebreaker mesh has one entry for each vertex of its table. They are stored in the order in
// which a walk over the faces meets them, so that each has neighbours before it to be predicted from.

// A walk is a way of going over a table.
type walk struct {
	table    *table
	byDegree bool
}

// An order is the result of a walk.
type order struct {
	opposites
	corners []corner // by entry: where the walk first met it
	entries []int32  // by corner
}

type walker struct {
	*table
	met       []corner
	entry     []int32 // by vertex, plus 1; 0 until it is met
	faceIsMet []bool
}

func (d *decoder) order(how walk) *order {
	if o := d.orders[how]; o != nil {
		return o
	}
	vertices, corners := int64(len(how.table.open)), int64(len(how.table.vertex))
	w := walker{how.table, allocate[corner](d, vertices)[:0], allocate[int32](d, vertices),
		allocate[bool](d, corners/3)}
	if how.byDegree {
		w.walkByDegree(allocate[bool](d, vertices))
	} else {
		w.walkDepthFirst()
	}
	o := &order{w.opposites, w.met, allocate[int32](d, corners)}
	for c, vertex := range w.vertex {
		o.entries[c] = w.entry[vertex] - 1
	}
	d.orders[how] = o
	return o
}

// meet gives a corner's vertex the next entry, and reports whether it needed one.
func (w *walker) meet(c corner) bool {
	entry := &w.entry[w.vertex[c]]
	if *entry != 0 {
		return false
	}
	w.met = append(w.met, c)
	*entry = int32(len(w.met))
	return true
}

func (w *walker) isNew(c corner) bool { return c != none && !w.faceIsMet[c.face()] }

// walkDepthFirst spirals outwards, keeping to the right.
func (w *walker) walkDepthFirst() {
	var later []corner
	for start := corner(0); int(start) < len(w.vertex); start += 3 {
		if !w.isNew(start) {
			continue
		}
		w.meet(start + 1)
		w.meet(start + 2)
		for c, ok := start, true; ok; c, ok = cpu.Pop(&later) {
			for going := w.isNew(c); going; {
				w.faceIsMet[c.face()] = true
				right, left := w.opposites[c.next()], w.opposites[c.previous()]
				switch {
				case w.meet(c) && !w.open[w.vertex[c]]:
					c = right
				case w.isNew(right):
					c = right
					if w.isNew(left) {
						later = append(later, left)
					}
				default:
					c, going = left, w.isNew(left)
				}
			}
		}
	}
}

// walkByDegree puts off each vertex for as long as it can, so that more faces are there to predict it. Faces with
// no new vertex come first, then those whose new vertex has been in sight before, and then the rest.
func (w *walker) walkByDegree(sighted []bool) {
	var later [3][]corner
	best := 0
	rank := func(c corner) int {
		switch vertex := w.vertex[c]; {
		case w.entry[vertex] != 0:
			return 0
		case sighted[vertex]:
			return 1
		default:
			sighted[vertex] = true
			return 2
		}
	}
	// offer returns the corner if it is to be taken at once, and otherwise keeps it for later.
	offer := func(c corner, free bool) corner {
		r := rank(c)
		if free && r <= best {
			return c
		}
		later[r], best = append(later[r], c), min(best, r)
		return none
	}
	for start := corner(0); int(start) < len(w.vertex); start += 3 {
		w.meet(start + 1)
		w.meet(start + 2)
		later[0] = append(later[0], start)
		for best = 0; best < len(later); {
			c, ok := cpu.Pop(&later[best])
			if !ok {
				best++
			}
			for ok && w.isNew(c) {
				w.faceIsMet[c.face()] = true
				w.meet(c)
				right, left := w.opposites[c.next()], w.opposites[c.previous()]
				c = none
				if w.isNew(left) {
					c = offer(left, !w.isNew(right))
				}
				if w.isNew(right) {
					c = offer(right, true)
				}
			}
		}
	}
}
