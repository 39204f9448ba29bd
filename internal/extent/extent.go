// Package extent finds the smallest boxes round a scene's surfaces, at a cost that follows the meshes and the
// instances, and not their product.
package extent

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	leafPoints = 8
	// A tree takes about as long to build as this many plain passes over its mesh.
	plainUses = 8
)

// A Finder is for the surfaces of one scene.
type Finder struct{ meshes map[*scene.Mesh]*tree }

// A tree is boxes round a mesh's vertices. The root is 1, and the children of i are 2i and 2i + 1.
type tree struct {
	uses   int
	points []spatial.Point
	boxes  []geom.Box
	depth  int
}

// NewFinder takes note of a scene's meshes.
func NewFinder(s *scene.Scene) *Finder {
	_, meshes := s.World(world.Only{})
	f := &Finder{map[*scene.Mesh]*tree{}}
	for _, m := range meshes {
		if m != nil && len(m.Indices) > 16*leafPoints {
			f.meshes[m] = &tree{}
		}
	}
	return f
}

// Bounds is [scene.Instance.Bounds], to within rounding.
func (f *Finder) Bounds(in *scene.Instance) geom.Box {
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

func (t *tree) build(m *scene.Mesh) {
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

func (t *tree) leaf(node int) []spatial.Point {
	run := node - 1<<t.depth
	return t.points[spatial.RunStart(run, t.depth, len(t.points)):spatial.RunStart(run+1, t.depth, len(t.points))]
}

// farthest returns the greatest dot product of a vertex with a direction. It looks into the most promising
// child first, and skips any box that cannot beat the best so far.
func (t *tree) farthest(x, y, z float32) float32 {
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
