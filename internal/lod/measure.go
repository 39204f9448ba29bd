package lod

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

const (
	// margin covers what measuring at a few points misses. A test holds it against many more.
	margin = 1.35
	// inherited is the share of an old triangle's error that adds to a new one's. Errors seldom line up in full.
	inherited = 0.6
	// leastTurn is the cosine of the most that a collapse may turn a triangle.
	leastTurn = 0.2
	// exact is the share of a mesh's size under which an error is only rounding.
	exact = 1e-6
	// shadingShare turns a change of normal, over a distance, into an error. On a ball, a chord that is this
	// far from the surface has normals that are that far out.
	shadingShare = 0.25
)

// A trial is a collapse of the fan's centre onto a neighbour, and what would come of it.
type trial struct {
	to     int32
	facets []facet
	slid   float32
	Error
}

// A facet is a triangle that would be left. Its first corner is the one that moves.
type facet struct {
	corner   int32
	was      uint32 // the vertex at that corner
	vertices [3]uint32
	shape    wedge
	drift    float32

	witnesses [3]int32
	distances [3]float32 // their squares, the greatest first
}

// measure tries a collapse, and reports whether it is allowed.
//
// Its error of shape is the farthest that any of these points would be from the new triangles: the centre, the
// middles of the edges that go, and the witnesses. Those are vertices of the source, so errors are not summed from
// level to level. Each triangle keeps only its farthest few, which keeps the time linear. The new
// triangles are measured against the old too, or they could reach across a hollow.
func (z *simplifier) measure(v int32) bool {
	t, f := &z.trial, &z.around
	t.to, t.facets, t.slid, t.Error = v, t.facets[:0], 0, Error{}
	for i := range f.sectors {
		if s := &f.sectors[i]; s.left != v && s.right != v && !z.addFacet(s) {
			return false
		}
	}
	if len(t.facets) == 0 || !z.keepsTopology(v) {
		return false
	}
	center := z.at[f.center]
	square := z.witness(f.center)
	for i := range f.sectors {
		s := &f.sectors[i]
		for _, w := range z.triangles[s.corner/3].witnesses {
			if w != none {
				square = max(square, z.witness(w))
			}
		}
		_, d := t.nearest(center.Add(z.at[s.left]).Scale(0.5), square)
		square = max(square, d)
	}
	if f.ends[0] != none { // a border that bulges out is as wrong as one that gives way
		square = max(square, squareToSegment(center, z.at[f.ends[0]], z.at[f.ends[1]]))
	}
	t.Shape = max(cpu.Sqrt(square), z.measureDrift())
	z.measureCharts()
	var before float32
	for i := range f.sectors {
		before = max(before, z.triangles[f.sectors[i].corner/3].slid)
	}
	t.slid += inherited * before
	t.Look = max(t.Look, t.slid)
	if z.CutOut {
		t.Shape = max(t.Shape, t.Look)
	}
	t.Shape, t.Look = z.rounded(t.Shape), z.rounded(max(t.Shape, t.Look))
	return t.Look < infinity() // and not NaN
}

// measureDrift returns how far the middles of the new edges and triangles are from the source, by way of the old.
func (z *simplifier) measureDrift() (most float32) {
	f := &z.around
	for _, s := range f.sectors[len(f.shapes):] {
		f.shapes = append(f.shapes, wedge{})
		f.shapes[len(f.shapes)-1].set(z.at[f.center], z.at[s.left], z.at[s.right])
	}
	for i := range z.trial.facets {
		facet := &z.trial.facets[i]
		w := &facet.shape
		facet.drift = 0
		for _, p := range [2]vec{w.a.Add(w.ab.Scale(0.5)), w.a.Add(w.ab.Add(w.ac).Scale(1.0 / 3))} {
			nearest, square := 0, infinity()
			for k := range f.shapes {
				if d := f.shapes[k].square(p, square); d < square {
					nearest, square = k, d
				}
			}
			facet.drift = max(facet.drift, cpu.Sqrt(square)+inherited*z.triangles[f.sectors[nearest].corner/3].drift)
		}
		most = max(most, facet.drift)
	}
	return most
}

func (z *simplifier) rounded(distance float32) float32 {
	if distance < exact*z.size {
		return 0
	}
	return margin * distance
}

// keepsTopology reports whether the only neighbours that v shares with the centre are those beside their edge.
func (z *simplifier) keepsTopology(v int32) bool {
	f, steps := &z.around, 0
	at := slices.Index(f.ring, v)
	if at < 0 {
		return false
	}
	before, next := f.ring[(at+len(f.ring)-1)%len(f.ring)], f.ring[(at+1)%len(f.ring)]
	switch v {
	case f.ends[0]:
		before = none
	case f.ends[1]:
		next = none
	}
	// Two shared places may be joined by an edge that is out of sight, so no new edge may join them.
	if z.isShared(v) && slices.ContainsFunc(f.ring, func(w int32) bool {
		return w != v && w != before && w != next && z.isShared(w)
	}) {
		return false
	}
	for corner := z.firstCorner(v); corner != none; corner = z.next[corner] {
		if steps++; steps > 8*mostAround {
			return false
		}
		if z.triangles[corner/3].gone {
			continue
		}
		left, right := z.placeOf(after(corner)), z.placeOf(after(after(corner)))
		for _, w := range [2]int32{left, right} {
			if w != before && w != next && slices.Contains(f.ring, w) {
				return false
			}
		}
		if left == before && right == next || left == next && right == before { // a tetrahedron would fold flat
			return false
		}
	}
	return true
}

// addFacet moves a sector's corner. It fails if that would turn the triangle over, or take it across a seam.
func (z *simplifier) addFacet(s *sector) bool {
	t := &z.trial
	t.facets = t.facets[:len(t.facets)+1]
	f := &t.facets[len(t.facets)-1]
	f.corner, f.was, f.witnesses = s.corner, z.corners[s.corner], [3]int32{none, none, none}
	f.shape.set(z.at[t.to], z.at[s.left], z.at[s.right])
	if !(f.shape.normal.Dot(s.normal) > leastTurn) && (s.normal != vec{} || f.shape.normal == vec{}) {
		return false
	}
	to, ok := uint32(0), len(t.facets) > 1 && t.facets[len(t.facets)-2].was == f.was
	if ok {
		to = t.facets[len(t.facets)-2].vertices[0]
	} else {
		to, ok = z.counterpart(f.was)
	}
	f.vertices = [3]uint32{to, z.corners[after(s.corner)], z.corners[after(after(s.corner))]}
	return ok
}

// counterpart returns the vertex at the far end of the edge that takes the place of one at the centre. The two
// triangles along the edge pair them up. Across a crease, it is the one whose normal is most alike.
func (z *simplifier) counterpart(was uint32) (vertex uint32, ok bool) {
	t := &z.trial
	for i := range z.around.sectors {
		s := &z.around.sectors[i]
		here, there := z.corners[s.corner], after(s.corner)
		if s.right == t.to {
			there = after(there)
		} else if s.left != t.to {
			continue
		}
		switch {
		case z.chart[here] != z.chart[was]:
		case ok && z.chart[vertex] != z.chart[z.corners[there]]:
			return 0, false // a seam ends here, and would be dragged
		case !ok || here == was:
			vertex, ok = z.corners[there], true
		}
	}
	if !ok || z.twin[was] == int32(was) && z.twin[vertex] == int32(vertex) {
		return vertex, ok
	}
	normal := z.normals[was]
	best := z.normals[vertex].Dot(normal)
	for first, w, n := vertex, uint32(z.twin[vertex]), 0; w != first && n < mostAround; w, n = uint32(z.twin[w]), n+1 {
		if like := z.normals[w].Dot(normal); like > best {
			vertex, best = w, like
		}
	}
	if z.twin[was] != int32(was) { // a flat face takes on another's normal
		reach := z.at[t.to].Sub(z.at[was]).Length()
		t.Look = max(t.Look, shadingShare*reach*cpu.Sqrt(max(2-2*best, 0)))
	}
	return vertex, true
}

// nearest returns the facet nearest to a point, and the square of the distance. It may settle for one within a square.
func (t *trial) nearest(p vec, enough float32) (nearest *facet, square float32) {
	nearest, square = &t.facets[0], infinity()
	for i := 0; i < len(t.facets) && square > enough; i++ {
		if d := t.facets[i].shape.square(p, square); d < square {
			nearest, square = &t.facets[i], d
		}
	}
	return nearest, square
}

// witness hands a place to the facet nearest to it, and returns the square of its distance in the worst pose.
func (z *simplifier) witness(w int32) float32 {
	f, square := z.trial.nearest(z.at[w], 0)
	if z.deforms() {
		shares := f.shape.shares(z.at[w])
		posed := max(cpu.Sqrt(square)+z.morphing(f, shares, uint32(w)), z.bending(f, shares, uint32(w)))
		square = posed * posed
	}
	for i, d := 0, square; i < len(f.witnesses) && w != none; i++ {
		if f.witnesses[i] == none || d > f.distances[i] {
			f.witnesses[i], f.distances[i], w, d = w, d, f.witnesses[i], f.distances[i]
		}
	}
	return square
}

// measureCharts compares each of the centre's vertices with what the new triangles of its chart have there.
func (z *simplifier) measureCharts() {
	t, center := &z.trial, z.at[z.around.center]
	for _, s := range z.around.sectors {
		was := z.corners[s.corner]
		if first := slices.IndexFunc(z.around.sectors, func(o sector) bool {
			return z.chart[z.corners[o.corner]] == z.chart[was]
		}); z.around.sectors[first].corner != s.corner {
			continue
		}
		var nearest *facet
		square := infinity()
		for i := range t.facets {
			if f := &t.facets[i]; z.chart[f.was] == z.chart[was] {
				if d := f.shape.square(center, square); d < square {
					nearest, square = f, d
				}
			}
		}
		if nearest == nil { // its one triangle goes, and the seam moves to that triangle's far side
			t.Look = max(t.Look, cpu.Sqrt(squareToSegment(center, z.at[s.left], z.at[s.right])))
			continue
		}
		t.Look, t.slid = max(t.Look, cpu.Sqrt(square)), max(t.slid, z.slide(nearest, nearest.shape.shares(center)))
	}
}

// slide returns how far the attributes of a facet's old vertex have moved, if it now lies at some shares of the
// corners.
func (z *simplifier) slide(f *facet, shares [3]float32) (distance float32) {
	reach := infinity() // over which the difference is spread
	var normal vec
	var color mgl32.Vec4
	for k, v := range f.vertices {
		reach = min(reach, z.at[v].Sub(z.at[f.was]).Length())
		if len(z.Normals) > 0 {
			normal = normal.Add(z.normals[v].Scale(shares[k]))
		}
		if len(z.Colors) > 0 {
			color = color.Add(z.Colors[v].Mul(shares[k]))
		}
	}
	if len(z.Normals) > 0 {
		distance = shadingShare * reach * normal.Unit().Sub(z.normals[f.was]).Length()
	}
	for k := 0; k < len(color) && len(z.Colors) > 0; k++ {
		distance = max(distance, 2*reach*cpu.Abs(color[k]-z.Colors[f.was][k]))
	}
	for _, uv := range z.UV {
		if len(uv) == 0 {
			continue
		}
		a, b := uv[f.vertices[1]].Sub(uv[f.vertices[0]]), uv[f.vertices[2]].Sub(uv[f.vertices[0]])
		off := uv[f.vertices[0]].Add(a.Mul(shares[1])).Add(b.Mul(shares[2])).Sub(uv[f.was]).Len()
		// The texture's scale is taken from the facet's sides. With one colour all over, it may be no scale at all.
		if off > 1e-6 {
			distance = max(distance, off*(f.shape.ab.Length()+f.shape.ac.Length())/(a.Len()+b.Len()+off))
		}
	}
	return distance
}
