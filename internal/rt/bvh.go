// Package rt casts rays. It has the scene's two-level BVH, which picking, the path tracer and the exact filter share:
//
//	TLAS   the boxes of the instances: one tree of those that have settled, and one of those edited lately
//	BLAS   the triangles of one mesh, in its own space, for all of its instances
//
// The meshes of a level are large and their boxes overlap, so a ray would enter many of them. A [BVH.Snapshot]
// therefore merges those that are used once and never edited into one tree. Trees are in float32 and only rule
// triangles out. The test that decides is in float64, so no answer depends on how the trees were built.
package rt

import (
	"slices"
	"sync"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A BLAS is the tree of one mesh's triangles. Each form is built when it is first needed, on any goroutine.
type BLAS struct {
	wide func() *Wide
	// Binary returns the form for a GPU, with up to two triangles in a leaf.
	Binary func() ([]Node, []Item)
}

// NewBLAS builds nothing yet.
func NewBLAS(m *model.Mesh) *BLAS {
	return &BLAS{
		wide: sync.OnceValue(func() *Wide {
			return NewWide(AppendTriangles(nil, m.Positions, m.Indices), func(id uint32) Triangle {
				t := Triangle{Name: uint64(id)}
				for k, vertex := range m.Indices[3*int(id):][:3] {
					t.Corners[k] = spatial.Wide(m.Positions[vertex]).Array()
				}
				return t
			})
		}),
		Binary: sync.OnceValues(func() ([]Node, []Item) {
			items := AppendTriangles(nil, m.Positions, m.Indices)
			return BuildBinary(nil, items, 2), items
		}),
	}
}

// An Instance is a mesh in one place.
type Instance struct {
	model.Instance
	Filters          bool // it tints or dims the light that it does not block
	ID               uint32
	ToWorld, ToLocal spatial.Transform
	// BLAS is nil for a mesh that is so short-lived that it is quicker to test every triangle.
	BLAS *BLAS
	// Deferred says that only its box is known. A ray that enters that asks [Tracer.Resolve] for the rest.
	Deferred bool

	bounds  geom.Box
	home    home
	inPlace bool // its transform is the identity
	edited  bool
}

// A home is the tree that holds an instance. Any other tree that still lists it is out of date.
type home uint8

const (
	absent home = iota
	settled
	recent
	merged
)

// NewInstance works out what rays need of an instance. A transform with no inverse, such as one that squashes a box
// to a sheet, is baked into a copy of the mesh.
func NewInstance(id uint32, in model.Instance, blas *BLAS) Instance {
	toWorld := spatial.WideTransform(in.Transform)
	if toWorld.Determinant() == 0 {
		m := *in.Mesh
		m.Positions, m.Normals, m.Tangents = slices.Clone(m.Positions), nil, slices.Clone(m.Tangents)
		for i, t := range m.Tangents {
			m.Tangents[i] = in.Transform.Vector(t.Vec3()).Vec4(t[3])
		}
		for i, p := range m.Positions {
			m.Positions[i] = in.Transform.Point(p)
		}
		in.Mesh, in.Transform = &m, geom.Identity()
		toWorld, blas = spatial.WideTransform(in.Transform), NewBLAS(&m)
	}
	return Instance{
		Instance: in, ID: id, ToWorld: toWorld, ToLocal: toWorld.Inverse(), BLAS: blas,
		inPlace: in.Transform == geom.Identity(),
	}
}

// A Tree is what a [Tracer] searches.
type Tree struct {
	Instances []Instance    // by id; one that is absent has no mesh
	tlas      [merged]*Wide // by home
	merged    *Wide
	center    spatial.Vec // that the merged tree is measured from
}

// A BVH is a tree that follows edits. The zero value is empty.
type BVH struct {
	Tree
	recent []uint32
	dirty  bool
	items  []Item
	// These count triangles: all that the merged tree lists, those of them that have since been edited, and all that
	// have been set since merging was last weighed.
	mergedCount, staleCount, setCount int
}

// Set adds or replaces an instance that lies within a box, or removes it if that is empty. Commit must follow.
func (b *BVH) Set(in Instance, bounds geom.Box) {
	b.Instances = cpu.Extend(b.Instances, int(in.ID)+1)
	old := &b.Instances[in.ID]
	if old.home == merged {
		b.staleCount += len(old.Mesh.Indices) / 3
	}
	if in.Mesh != nil {
		b.setCount += len(in.Mesh.Indices) / 3
	}
	in.edited = old.home != absent
	switch {
	case bounds.Empty() && old.home != recent:
		in = Instance{}
	case bounds.Empty():
		in = Instance{home: recent, bounds: bounds}
	case (old.home == settled || old.home == recent) && old.bounds.Contains(&bounds):
		in.home, in.bounds = old.home, old.bounds
	default:
		if old.home != recent {
			b.recent = append(b.recent, in.ID)
		}
		// The padding covers the box's rounding, and gives a mover room to move without a new tree.
		padding := 1e-6 * (bounds.Min.Len() + bounds.Max.Len())
		if in.edited {
			padding += bounds.Size().Len() / 8
		}
		in.home, in.bounds, b.dirty = recent, bounds.Padded(padding), true
	}
	*old = in
}

// Commit rebuilds the small tree of recent edits, or the large one if those have become many.
func (b *BVH) Commit() {
	if !b.dirty {
		return
	}
	b.dirty, b.items = false, b.items[:0]
	to := recent
	if len(b.recent) > 64+len(b.Instances)/8 {
		to, b.tlas[recent], b.recent = settled, nil, b.recent[:0]
		b.items = b.gather(b.items)
	}
	for _, id := range b.recent {
		if in := &b.Instances[id]; in.Mesh != nil {
			b.items = append(b.items, Item{in.bounds, id})
		}
	}
	b.tlas[to] = rebuildWide(b.tlas[to], b.items, nil)
}

// gather settles every instance that is not merged, and lists their boxes.
func (t *Tree) gather(items []Item) []Item {
	items = slices.Grow(items, len(t.Instances))
	for i := range t.Instances {
		if in := &t.Instances[i]; in.Mesh == nil {
			in.home = absent
		} else if in.home != merged {
			in.home, items = settled, append(items, Item{in.bounds, in.ID})
		}
	}
	return items
}
