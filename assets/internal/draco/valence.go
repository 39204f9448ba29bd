package draco

import "github.com/shadowpass/shadowpass/internal/cpu"

// The number of edges at a vertex is its valence. Most have six, so the count so far at the gate tells much about
// the next symbol. The stream has a list of symbols for each count in this range.
const leastValence, mostValence = 2, 7

// A valenceCoder counts edges as the mesh grows, and so knows which list the next symbol is in.
type valenceCoder struct {
	lists   [mostValence - leastValence + 1][]int32
	current *[]int32

	vertex []int32 // by corner
	// edges holds each vertex's valence so far. When an S makes two vertices one, the first
	// holds the complement of the second's number instead.
	edges []int32
}

func (d *decoder) readValenceCoder(symbols int64) *valenceCoder {
	v := &valenceCoder{vertex: allocate[int32](d, 3*symbols)}
	for i := range v.lists {
		count := d.count()
		check(count <= symbols)
		v.lists[i] = d.symbols(count, 1)
	}
	return v
}

func (v *valenceCoder) symbol() symbol {
	if v.current == nil {
		return symbolE
	}
	next, ok := cpu.Pop(v.current)
	check(ok && uint32(next) <= uint32(symbolE))
	return symbol(next)
}

// at returns the vertex of a corner, through any merges.
func (v *valenceCoder) at(c corner) int32 {
	last := v.vertex[c]
	for v.edges[last] < 0 {
		last = ^v.edges[last]
	}
	for vertex := v.vertex[c]; vertex != last; {
		vertex, v.edges[vertex] = ^v.edges[vertex], ^last
	}
	return last
}

// follow takes note of the triangle that has just been joined, whose first corner is c.
func (v *valenceCoder) follow(c corner, how symbol, o opposites) {
	own := [3]int32{-1, -1, -1}
	if across := o[c+1]; across != none {
		own[0], own[2] = v.at(across.next()), v.at(across.previous())
	}
	if across := o[c+2]; across != none {
		tip := v.at(across.previous())
		if own[0] >= 0 && own[0] != tip {
			v.edges[tip], v.edges[own[0]] = v.edges[tip]+v.edges[own[0]], ^tip
		}
		own[0], own[1] = tip, v.at(across.next())
	}
	added := [...][3]int32{
		symbolC: {0, 1, 1}, symbolS: {0, 1, 1}, symbolL: {1, 2, 1}, symbolR: {1, 1, 2}, symbolE: {2, 2, 2},
	}[how]
	for i, vertex := range own {
		if vertex < 0 {
			vertex, v.edges = int32(len(v.edges)), append(v.edges, 0)
		}
		v.vertex[c+corner(i)] = vertex
		v.edges[v.at(c+corner(i))] += added[i]
	}
	v.current = &v.lists[min(max(v.edges[v.at(c+1)], leastValence), mostValence)-leastValence]
}
