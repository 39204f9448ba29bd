package pathtracer

import (
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A forest is a scene's triangles, in trees.
//
// The meshes of a level are large, and their boxes overlap, so a ray would enter many trees. Those that are
// used once share one tree instead. A mesh with copies, or a part of a character, has its own, and a further tree
// holds those objects. The two trees that span the world are measured from the camera, where precision matters most.
type forest struct {
	objects        []object
	center         vec
	merged, placed *rt.Wide
}

type object struct {
	scene.Instance
	id               uint32   // in the scene
	triangles        *rt.Wide // nil if they are in the merged tree
	toWorld, toLocal transform
	inPlace          bool // its transform is the identity
	unshaded         bool // it is lines or points with no normals
}

func newObject(id uint32, in scene.Instance) object {
	o := object{Instance: in, id: id, toWorld: widen(in.Transform)}
	if o.toWorld.determinant() == 0 {
		o.flatten()
	}
	o.toLocal, o.inPlace = o.toWorld.inverse(), o.Transform == geom.Identity()
	return o
}

// flatten bakes in a transform that has no inverse, such as one that squashes a box to a sheet.
func (o *object) flatten() {
	m := *o.Mesh
	m.Positions, m.Normals, m.Tangents = slices.Clone(m.Positions), nil, slices.Clone(m.Tangents)
	for i, t := range m.Tangents {
		m.Tangents[i] = o.Transform.Vector(t.Vec3()).Vec4(t[3])
	}
	for i, p := range m.Positions {
		m.Positions[i] = o.Transform.Point(p)
	}
	o.Mesh, o.Transform, o.toWorld = &m, geom.Identity(), widen(geom.Identity())
}

// plant fills the forest. thicken turns lines and points into triangles.
func (f *forest) plant(
	ctx context.Context, s *scene.Scene, thicken func(scene.Instance) scene.Instance,
	progress func(done, total int),
) error {
	const run = 64 // of instances to a job
	w, _ := s.World(world.Only{})
	runs := make([][]object, (len(w.Keys)+run-1)/run)
	if err := share(ctx, len(runs), nil, func() func(int) {
		return func(job int) {
			for id, in := range s.SurfacesFrom(world.Only{}, run*job, min(run*(job+1), len(w.Keys))) {
				thin := len(in.Mesh.Indices) == 0
				if thin {
					in = thicken(in)
				}
				if o := newObject(id, in); len(o.Mesh.Indices) > 0 {
					o.unshaded = thin && len(o.Mesh.Normals) == 0
					runs[job] = append(runs[job], o)
				}
			}
		}
	}); err != nil {
		return err
	}
	f.objects = slices.Concat(runs...)

	users, triangles := map[*scene.Mesh][]uint32{}, 0
	var meshes, apart []*scene.Mesh
	for i := range f.objects {
		m := f.objects[i].Mesh
		if users[m] == nil {
			meshes = append(meshes, m)
		}
		users[m], triangles = append(users[m], uint32(i)), triangles+len(m.Indices)/3
	}
	const few = 1 << 18 // triangles, up to which copies are merged too
	var merged []uint32
	for _, m := range meshes {
		if list := users[m]; triangles <= few || len(list) == 1 && w.Keys[f.objects[list[0]].id]&world.Posed == 0 {
			merged = append(merged, list...)
		} else {
			apart = append(apart, m)
		}
	}

	boxes, done := make([][]rt.Item, len(apart)), 0
	err := share(ctx, 1+len(apart), func() {
		if done++; progress != nil {
			progress(done, 1+len(apart))
		}
	}, func() func(int) {
		return func(job int) {
			if job == 0 {
				f.merged = f.merge(merged)
			} else {
				boxes[job-1] = f.place(users[apart[job-1]])
			}
		}
	})
	f.placed = rt.NewWide(slices.Concat(boxes...), nil)
	return err
}

// A triangle's name is its object's number, if that is not implied, and then its own.
func nameOf(object uint32, triangle int) uint64 { return uint64(object)<<32 | uint64(triangle) }

// merge builds one tree of the triangles of some objects.
func (f *forest) merge(objects []uint32) *rt.Wide {
	count := 0
	for _, number := range objects {
		count += len(f.objects[number].Mesh.Indices) / 3
	}
	items, names := make([]rt.Item, 0, count), make([]uint64, 0, count)
	var points []mgl32.Vec3
	for _, number := range objects {
		o := &f.objects[number]
		points = points[:0]
		for _, p := range o.Mesh.Positions {
			points = append(points, narrow(o.toWorld.point(wide(p)).sub(f.center)))
		}
		first := len(items)
		items = rt.AppendTriangles(items, points, o.Mesh.Indices)
		for triangle := range len(items) - first {
			names = append(names, nameOf(number, triangle))
		}
	}
	return rt.NewWide(items, func(id uint32) (t rt.Triangle) {
		o := &f.objects[names[id]>>32]
		for k, vertex := range o.Mesh.Indices[3*int(uint32(names[id])):][:3] {
			t.Corners[k] = o.toWorld.point(wide(o.Mesh.Positions[vertex])).sub(f.center).array()
		}
		t.Name = names[id]
		return t
	})
}

// place builds the tree that some objects share, and returns their boxes.
func (f *forest) place(objects []uint32) []rt.Item {
	m := f.objects[objects[0]].Mesh
	items, bounds := rt.AppendTriangles(nil, m.Positions, m.Indices), geom.EmptyBox()
	for i := range items {
		bounds.Add(&items[i].Bounds)
	}
	tree := rt.NewWide(items, func(id uint32) (t rt.Triangle) {
		for k, vertex := range m.Indices[3*int(id):][:3] {
			t.Corners[k] = wide(m.Positions[vertex]).array()
		}
		t.Name = nameOf(0, int(id))
		return t
	})
	boxes := make([]rt.Item, len(objects))
	for i, number := range objects {
		o := &f.objects[number]
		o.triangles, boxes[i] = tree, rt.Item{Bounds: geom.EmptyBox(), ID: number}
		for corner := range 8 {
			boxes[i].Bounds.AddPoint(narrow(o.toWorld.point(wide(bounds.Corner(corner))).sub(f.center)))
		}
	}
	return boxes
}
