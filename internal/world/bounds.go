package world

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

const (
	leafPoints = 8
	// A pointTree takes about as long to build as this many plain passes over its mesh.
	plainUses = 8
)

// A BoundsFinder is for the surfaces of one scene.
type BoundsFinder struct{ meshes map[*model.Mesh]*pointTree }

// A pointTree is boxes round a mesh's vertices. The root is 1, and the children of i are 2i and 2i + 1.
type pointTree struct {
	uses   int
	points []spatial.Point
	boxes  []geom.Box
	depth  int
}

// NewBoundsFinder takes note of a scene's meshes.
func (w *World) NewBoundsFinder() *BoundsFinder {
	f := &BoundsFinder{map[*model.Mesh]*pointTree{}}
	for _, m := range w.Meshes {
		if m != nil && len(m.Indices) > 16*leafPoints {
			f.meshes[m] = &pointTree{}
		}
	}
	return f
}

// Bounds is [model.Instance.Bounds], to within rounding.
func (f *BoundsFinder) Bounds(in *model.Instance) geom.Box {
	t := f.meshes[in.Mesh]
	if t == nil {
		return in.Bounds()
	}
	if t.uses++; t.uses <= plainUses {
		return in.Bounds()
	} else if t.boxes == nil {
		t.build(in.Mesh)
	}
	var bounds geom.Box
	for axis := range 3 {
		x, y, z, shift := in.Transform[4*axis], in.Transform[4*axis+1], in.Transform[4*axis+2], in.Transform[4*axis+3]
		bounds.Min[axis], bounds.Max[axis] = shift-t.farthest(-x, -y, -z), shift+t.farthest(x, y, z)
	}
	return bounds
}

func (t *pointTree) build(m *model.Mesh) {
	used := make([]bool, len(m.Positions))
	for _, index := range m.Indices {
		if !used[index] {
			used[index], t.points = true, append(t.points, spatial.Point{At: m.Positions[index]})
		}
	}
	t.depth = spatial.SplitDepth(len(t.points), leafPoints)
	spatial.MedianSplit(t.points, t.depth)
	t.boxes = make([]geom.Box, 2<<t.depth)
	for node := len(t.boxes) - 1; node > 0; node-- {
		box := geom.EmptyBox()
		if 2*node < len(t.boxes) {
			box.Add(&t.boxes[2*node])
			box.Add(&t.boxes[2*node+1])
		} else {
			for _, p := range t.leaf(node) {
				box.AddPoint(p.At)
			}
		}
		t.boxes[node] = box
	}
}

func (t *pointTree) leaf(node int) []spatial.Point {
	run := node - 1<<t.depth
	return t.points[spatial.RunStart(run, t.depth, len(t.points)):spatial.RunStart(run+1, t.depth, len(t.points))]
}

// farthest returns the greatest dot product of a vertex with a direction. It looks into the most promising
// child first, and skips any box that cannot beat the best so far.
func (t *pointTree) farthest(x, y, z float32) float32 {
	promise := func(node int) float32 {
		b := &t.boxes[node]
		return max(x*b.Min[0], x*b.Max[0]) + max(y*b.Min[1], y*b.Max[1]) + max(z*b.Min[2], z*b.Max[2])
	}
	best := x*t.points[0].At[0] + y*t.points[0].At[1] + z*t.points[0].At[2]
	var search func(node int, most float32)
	search = func(node int, most float32) {
		switch {
		case !(most > best):
		case 2*node >= len(t.boxes):
			for _, p := range t.leaf(node) {
				best = max(best, x*p.At[0]+y*p.At[1]+z*p.At[2])
			}
		default:
			first, a, b := 2*node, promise(2*node), promise(2*node+1)
			if b > a {
				first, a, b = first+1, b, a
			}
			search(first, a)
			search(first^1, b)
		}
	}
	search(1, promise(1))
	return best
}
