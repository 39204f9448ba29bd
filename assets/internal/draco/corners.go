package draco

// A corner is one of a triangle's three: face f has 3f, 3f+1 and 3f+2, anticlockwise.
type corner int32

const none corner = -1

func (c corner) face() uint32 { return uint32(c) / 3 }

func (c corner) next() corner {
	if uint32(c)%3 == 2 {
		return c - 2
	}
	return c + 1
}

func (c corner) previous() corner {
	if uint32(c)%3 == 0 {
		return c + 2
	}
	return c - 1
}

// opposites holds, for each corner, the one that faces it across its far edge, or none at a border or a seam.
//
//	   o
//	 /   \          o is opposite c.
//	p ─── n         n is next after c, and p is previous.
//	 \   /          Turning left or right about c crosses the edge c-p or c-n.
//	   c
//
// Corners are only ever joined in pairs. So turning about a vertex either comes back to its start or meets a
// border, whatever the stream says.
type opposites []corner

func (o opposites) turnLeft(c corner) corner {
	if c = o[c.next()]; c == none {
		return none
	}
	return c.next()
}

func (o opposites) turnRight(c corner) corner {
	if c = o[c.previous()]; c == none {
		return none
	}
	return c.previous()
}

// fan yields the corners that meet at c's vertex: c, then those to its left, and then any beyond a border there.
func (o opposites) fan(start corner) func(yield func(corner) bool) {
	return func(yield func(corner) bool) {
		for c, leftwards := start, true; c != none && yield(c); {
			if !leftwards {
				c = o.turnRight(c)
			} else if c = o.turnLeft(c); c == start {
				return
			} else if c == none {
				c, leftwards = o.turnRight(start), false
			}
		}
	}
}

// A table is a mesh as one attribute sees it, cut open along that attribute's seams.
type table struct {
	opposites
	vertex []int32 // by corner
	open   []bool  // by vertex: it lies on a border or a seam
}

// newTable finds the vertices: each is a fan of corners.
func (d *decoder) newTable(o opposites) *table {
	t := &table{opposites: o, vertex: allocate[int32](d, int64(len(o)))}
	for c := range t.vertex {
		t.vertex[c] = -1
	}
	for start := range corner(len(o)) {
		if t.vertex[start] >= 0 {
			continue
		}
		vertex, c := int32(len(t.open)), start
		for ; c != none && t.vertex[c] < 0; c = o.turnLeft(c) {
			t.vertex[c] = vertex
		}
		t.open = append(t.open, c == none)
		if c == none {
			for c = o.turnRight(start); c != none; c = o.turnRight(c) {
				t.vertex[c] = vertex
			}
		}
	}
	return t
}

// readSeams returns the table of an attribute. The stream has a flag for each inner edge.
func (d *decoder) readSeams(whole *table, seams flagReader) *table {
	var cut opposites
	for c, o := range whole.opposites {
		if o <= corner(c) || !seams.flag() {
			continue
		}
		if cut == nil {
			cut = allocate[corner](d, int64(len(whole.opposites)))
			copy(cut, whole.opposites)
		}
		cut[c], cut[o] = none, none
	}
	if cut == nil {
		return whole
	}
	return d.newTable(cut)
}

// numberPoints makes the indices. Neighbouring corners share a point if they share a vertex in every table.
func (d *decoder) numberPoints() {
	whole := d.tables[0]
	indices, done := allocate[uint32](d, int64(len(whole.vertex))), allocate[bool](d, int64(len(whole.open)))
	var cuts []*table
	for _, t := range d.tables {
		if t != whole {
			cuts = append(cuts, t)
		}
	}
	differ := func(a, b corner) bool {
		for _, t := range cuts {
			if t.vertex[a] != t.vertex[b] {
				return true
			}
		}
		return false
	}
	for start, vertex := range whole.vertex {
		if done[vertex] {
			continue
		}
		done[vertex] = true
		// Begin at the border, or else just past a seam, so that no point's corners are met in two runs.
		first := corner(start)
		for len(cuts) > 0 || whole.open[vertex] {
			left := whole.turnLeft(first)
			if left == none || left == corner(start) && !differ(first, left) ||
				!whole.open[vertex] && differ(first, left) {
				break
			}
			first = left
		}
		for c, before := first, none; c != none && (c != first || before == none); c, before = whole.turnRight(c), c {
			if before == none || differ(c, before) {
				d.pointCorners = append(d.pointCorners, c)
			}
			indices[c] = uint32(len(d.pointCorners) - 1)
		}
	}
	d.mesh.Indices, d.mesh.Points = indices, len(d.pointCorners)
}
