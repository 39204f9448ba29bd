package raytrace

import "github.com/shadowpass/shadowpass/internal/bvh"

const leafSize = 4

// A tree is a hierarchy of boxes.
type tree struct {
	nodes []bvh.Node
	items []uint32
}

func newTree(items []bvh.Item) *tree {
	t := &tree{nodes: bvh.Build(nil, items, leafSize), items: make([]uint32, len(items))}
	for i := range items {
		t.items[i] = items[i].ID
	}
	return t
}

// A ray is the points origin + t × direction for t from near to far.
type ray struct {
	origin, direction vec
	near, far         float64
}

// walk visits the items that a ray may hit, nearer ones first, until visit returns false. visit may shorten the ray.
func (b *tree) walk(r *ray, visit func(item uint32) bool) bool {
	if len(b.nodes) == 0 {
		return true
	}
	origin := r.origin.array()
	inverse := [3]float64{1 / r.direction.x, 1 / r.direction.y, 1 / r.direction.z}
	var stack [bvh.MaxDepth]uint32
	for top := 1; top > 0; {
		top--
		index := stack[top]
		n := &b.nodes[index]
		near, far := r.near, r.far
		for k := range 3 {
			enter := (float64(n.Bounds.Min[k]) - origin[k]) * inverse[k]
			leave := (float64(n.Bounds.Max[k]) - origin[k]) * inverse[k]
			if inverse[k] < 0 {
				enter, leave = leave, enter
			}
			if enter > near { // a NaN, from a ray that lies in a face, changes nothing
				near = enter
			}
			if leave < far {
				far = leave
			}
		}
		switch {
		case near > far*(1+1e-12):
		case n.Count > 0:
			for _, item := range b.items[n.First:][:n.Count] {
				if !visit(item) {
					return false
				}
			}
		case inverse[n.Axis] < 0:
			stack[top], stack[top+1], top = index+1, n.First, top+2
		default:
			stack[top], stack[top+1], top = n.First, index+1, top+2
		}
	}
	return true
}
