package rt

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// Touches reports whether any triangle may pass through a box: whether its own box and its plane both meet that. The
// answer does not depend on how the trees were built.
func (t *Tree) Touches(lo, hi vec) bool {
	touches := func(in *Instance, triangle uint32) bool {
		var corners [3]vec
		for k, vertex := range in.Mesh.Indices[3*int(triangle):][:3] {
			corners[k] = in.ToWorld.Point(spatial.Wide(in.Mesh.Positions[vertex]))
		}
		return triangleTouches(&corners, lo, hi)
	}
	if t.merged.anyWithin(lo.Sub(t.center), hi.Sub(t.center), func(name uint64) bool {
		in := &t.Instances[name>>32]
		return in.home == merged && touches(in, uint32(name))
	}) {
		return true
	}
	for place := settled; place <= recent; place++ {
		if t.tlas[place].anyWithin(lo, hi, func(id uint64) bool {
			in := &t.Instances[id]
			if in.home != place || in.Mesh == nil {
				return false
			}
			center, half := in.ToLocal.Point(lo.Mix(hi, 0.5)), hi.Sub(lo).Scale(0.5)
			half = xyz(abs(in.ToLocal.X).Dot(half), abs(in.ToLocal.Y).Dot(half), abs(in.ToLocal.Z).Dot(half))
			return in.BLAS.wide().anyWithin(center.Sub(half), center.Add(half),
				func(triangle uint64) bool { return touches(in, uint32(triangle)) })
		}) {
			return true
		}
	}
	return false
}

func abs(v vec) vec { return xyz(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

func triangleTouches(corners *[3]vec, lo, hi vec) bool {
	a, b, c := corners[0], corners[1], corners[2]
	if min(a.X, b.X, c.X) > hi.X || min(a.Y, b.Y, c.Y) > hi.Y || min(a.Z, b.Z, c.Z) > hi.Z ||
		max(a.X, b.X, c.X) < lo.X || max(a.Y, b.Y, c.Y) < lo.Y || max(a.Z, b.Z, c.Z) < lo.Z {
		return false
	}
	normal := b.Sub(a).Cross(c.Sub(a))
	return math.Abs(normal.Dot(lo.Mix(hi, 0.5).Sub(a))) <= abs(normal).Dot(hi.Sub(lo))/2
}

// anyWithin reports whether a test passes for any of the items, or the triangles, that may lie in a box.
func (w *Wide) anyWithin(lo, hi vec, test func(name uint64) bool) bool {
	box := geom.Box{Min: spatial.Narrow(lo), Max: spatial.Narrow(hi)}
	box = box.Padded(slack * (box.Min.Len() + box.Max.Len()))
	return w != nil && w.anyUnder(w.root, &box, test)
}

func (w *Wide) anyUnder(at link, box *geom.Box, test func(name uint64) bool) bool {
	switch at & 3 {
	case toItem:
		return test(uint64(at >> 2))
	case toLeaf:
		l := &w.leaves[at>>2]
		for i := 0; i < width && l.size[i] >= 0; i++ {
			if test(l.names[i]) {
				return true
			}
		}
	case toNode:
		n := &w.nodes[at>>2]
		for i, child := range n.children {
			meets := true
			for axis := range 3 {
				meets = meets && n.bounds[axis][i] <= box.Max[axis] && n.bounds[3+axis][i] >= box.Min[axis]
			}
			if meets && w.anyUnder(child, box, test) {
				return true
			}
		}
	}
	return false
}
