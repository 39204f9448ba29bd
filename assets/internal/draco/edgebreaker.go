package draco

import (
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// An Edgebreaker encoder peels a mesh one triangle at a time, and notes how each was joined to what was left. The
// decoder plays that backwards: each symbol adds a triangle to a growing patch, at its gate, which is the edge
// opposite the corner on top of a stack.
type symbol uint8

const (
	symbolC symbol = iota // it joins the gate and the border edge beside it, and so closes their vertex
	symbolS               // it joins the gates of two patches
	symbolL               // it joins the gate by its right edge, and has one new vertex
	symbolR               // likewise by its left edge
	symbolE               // it begins a patch
)

// A split says that an edge of one triangle is a gate for a later S, as where a handle closes.
type split struct {
	source, target int64 // faces, in the decoder's order
	right          bool
}

// A stitcher rebuilds the connectivity.
type stitcher struct {
	opposites
	gates []corner
}

func (d *decoder) readEdgebreaker() {
	const standard, valence = 0, 2
	kind := d.byte()
	d.count() // the vertices, which follow from the faces
	faces, attributes, symbols := d.count(), d.byte(), d.count()
	d.count() // the S symbols
	check(faces <= maxFaces && symbols <= faces)
	splits := d.readSplits(symbols)

	var plain bitReader
	if kind == standard {
		plain.data = d.take(d.count())
	} else if kind != valence {
		unsupported("traversal", int(kind))
	}
	closed, seams := d.readFlags(), make([]flagReader, attributes)
	for i := range seams {
		seams[i] = d.readFlags()
	}
	var valences *valenceCoder
	if kind == valence {
		valences = d.readValenceCoder(symbols)
	}

	s := stitcher{opposites: allocate[corner](d, 3*faces)}
	for c := range s.opposites {
		s.opposites[c] = none
	}
	waiting := map[int64]corner{}
	for face := range symbols {
		c, next := corner(3*face), symbolC
		if valences != nil {
			next = valences.symbol()
		} else if plain.bits(1) != 0 {
			next = symbolS + symbol(plain.bits(2))
		}
		if next == symbolS {
			if gate, ok := waiting[face]; ok {
				s.gates = slices.Insert(s.gates, max(len(s.gates)-1, 0), gate)
			}
		}
		s.add(c, next)
		if valences != nil {
			valences.follow(c, next, s.opposites)
		}
		for len(splits) > 0 && splits[len(splits)-1].source == face {
			split, _ := cpu.Pop(&splits)
			waiting[split.target] = c.previous()
			if split.right {
				waiting[split.target] = c.next()
			}
		}
	}
	s.closePatches(corner(3*symbols), closed)

	d.tables = []*table{d.newTable(s.opposites)}
	for _, flags := range seams {
		d.tables = append(d.tables, d.readSeams(d.tables[0], flags))
	}
}

// readSplits returns the splits, with the first that is needed last.
func (d *decoder) readSplits(symbols int64) []split {
	count := d.count()
	check(count <= int64(len(d.data)))
	splits, source := make([]split, count), symbols-1
	for i := range splits {
		source -= d.count()
		splits[i] = split{source: source, target: source + d.count()}
	}
	sides := bitReader{data: d.take((count + 7) / 8)}
	for i := range splits {
		splits[i].right = sides.bits(1) != 0
	}
	return splits
}

func (s *stitcher) pop() corner {
	gate, ok := cpu.Pop(&s.gates)
	check(ok && s.opposites[gate] == none)
	return gate
}

func (s *stitcher) join(a, b corner) {
	check(s.opposites[a] == none && s.opposites[b] == none)
	s.opposites[a], s.opposites[b] = b, a
}

// beside returns the corner that faces the next edge along the border from a gate. With step as previous, that
// edge shares the gate's next vertex, and the other way round.
func (s *stitcher) beside(gate corner, step func(corner) corner) corner {
	c := step(gate)
	for s.opposites[c] != none {
		c = step(s.opposites[c])
	}
	return c
}

// add joins the triangle whose first corner is c, and makes that the gate.
func (s *stitcher) add(c corner, how symbol) {
	switch how {
	case symbolC:
		gate := s.pop()
		s.join(s.beside(gate, corner.previous), c+2)
		s.join(gate, c+1)
	case symbolS:
		s.join(s.pop(), c+1)
		s.join(s.pop(), c+2)
	case symbolL:
		s.join(s.pop(), c+1)
	case symbolR:
		s.join(s.pop(), c+2)
	}
	s.gates = append(s.gates, c)
}

// closePatches adds the triangle at which the encoder began on each closed surface. The first has the corner c.
func (s *stitcher) closePatches(c corner, closed flagReader) {
	for len(s.gates) > 0 {
		gate, _ := cpu.Pop(&s.gates)
		if !closed.flag() {
			continue
		}
		check(int(c) < len(s.opposites) && s.opposites[gate] == none)
		second, third := s.beside(gate, corner.previous), s.beside(gate, corner.next)
		s.join(gate, c)
		s.join(second, c+1)
		s.join(third, c+2)
		c += 3
	}
	check(int(c) == len(s.opposites))
}
