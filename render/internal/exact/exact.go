// Package exact lays out a frame's casters so that a shader can trace rays against them, for the pixels
// at the edges of shadows. It makes no OpenGL call.
//
// Everything goes in one array of texels:
//
//	│ each mesh's tree, and alphas │ a texel for each light │ posed characters │ each light's tree │
//	  kept                           written in every frame
//
// A light's tree holds only the casters that were culled for it. So it is small, and cheap enough to build
// in every frame, and edits to the scene need no care. All positions are relative to the eye.
package exact

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	// Width is the number of texels in a row of the texture.
	Width = 4096
	// maxTexels fills the tallest texture that OpenGL 4.1 guarantees. It holds about 16 million triangles.
	maxTexels = Width * 16384
)

// Trees holds the texels. In each frame call Begin, Add for each light, and then Build.
type Trees struct {
	Texels    []Texel // a whole number of rows
	Changed   int     // the first texel that differs from the frame before
	Directory int     // the texel of light 0, which gives the first and the end of its tree

	from    source
	meshes  meshStore
	figures figures
	lights  []lightTree
	items   []rt.Item // of all the lights
	nodes   []rt.Node
	marks   []mark // by id
	serial  uint64 // counts the calls of Add
	begun   uint64 // its value at Begin

	shaping, writing, gathering jobs.Task
}

// A mark is what is known of an instance since it was last added.
type mark struct {
	serial uint64
	figure bool
}

type source struct {
	world  *world.World
	meshes []*scene.Mesh
	eye    mgl32.Vec3
}

// relative returns an instance's transform, less the eye.
func (s *source) relative(id uint32) geom.Affine {
	t := s.world.Transforms[id]
	t[3], t[7], t[11] = t[3]-s.eye[0], t[7]-s.eye[1], t[11]-s.eye[2]
	return t
}

type lightTree struct {
	light        int
	first, count int // of its items
	root         int
}

// room returns a slice of n elements. When it must allocate, it leaves room for the frames to come.
func room[E any](s []E, n int) []E {
	if n > cap(s) {
		s = slices.Grow(s, 2*n+256-len(s))
	}
	return s[:n]
}

// Begin starts on a scene that has been advanced.
func (t *Trees) Begin(s *scene.Scene, eye mgl32.Vec3) {
	t.from.world = s.World()
	t.from.meshes = t.from.world.Meshes
	t.from.eye, t.begun = eye, t.serial
	t.meshes.follow(t.from.world, t.from.meshes)
	t.marks = cpu.Extend(t.marks, len(t.from.world.Keys))
	t.figures.roots = cpu.Extend(t.figures.roots, len(t.marks))
	t.lights, t.items, t.figures.ids = room(t.lights, len(s.Lights()))[:0], t.items[:0], t.figures.ids[:0]
}

// CutOuts reports whether the scene has a mesh whose alpha a ray must look at.
func (t *Trees) CutOuts() bool { return t.meshes.cutOuts }

// Untraced returns how many characters were past the budget.
func (t *Trees) Untraced() int { return t.figures.untraced }

// Add takes the casters of a light. Its views may share some.
func (t *Trees) Add(light int, views []cull.Found) {
	t.serial++
	first := len(t.items)
	for _, found := range views {
		for _, ids := range [2][]uint32{found.Still, found.Moving} {
			for _, id := range ids {
				t.add(id)
			}
		}
	}
	t.lights = append(t.lights, lightTree{light: light, first: first, count: len(t.items) - first})
}

func (t *Trees) add(id uint32) {
	w, m := t.from.world, &t.marks[id]
	if m.serial == t.serial {
		return
	}
	if m.serial <= t.begun { // no other light has it
		_, invertible := invert(&w.Transforms[id])
		number := w.Keys[id].Mesh()
		m.figure = w.Keys[id]&world.Posed != 0 || !invertible || w.Revision(number) > 0 ||
			w.Meshes[number].Material.Shader != nil
		if m.figure {
			t.figures.ids = room(t.figures.ids, len(t.figures.ids)+1)
			t.figures.ids[len(t.figures.ids)-1] = id
		}
		t.meshes.need(w, number)
	}
	m.serial = t.serial
	t.items = room(t.items, len(t.items)+1)
	t.items[len(t.items)-1].ID = id
}

// Build writes the texels, on all the workers, for a scene of so many lights.
func (t *Trees) Build(ctx context.Context, loan jobs.Loan, lights int) error {
	if t.shaping.Run == nil {
		t.shaping.Run, t.writing.Run, t.gathering.Run = t.shape, t.write, t.gather
	}
	t.figures.choose(&t.from)
	t.figures.reset(loan.Pool.Size(), loan.Portable)
	if err := loan.Pool.Run(ctx, &t.shaping, len(t.meshes.unbuilt)); err != nil {
		return err
	}
	if err := t.place(lights); err != nil {
		return err
	}
	count := len(t.figures.traced) + len(t.meshes.unbuilt) + len(t.meshes.newImages)
	if err := loan.Pool.Run(ctx, &t.writing, count); err != nil {
		return err
	}
	return loan.Pool.Run(ctx, &t.gathering, len(t.lights))
}

func (t *Trees) shape(job int, _ *jobs.Worker) {
	tree := t.meshes.unbuilt[job]
	tree.shape = newShape(tree.mesh, tree.blas)
}

// place gives everything its texels.
func (t *Trees) place(lights int) error {
	t.Changed = t.meshes.end
	t.meshes.place()
	t.Directory = t.meshes.end
	end := t.figures.place(&t.from, &t.meshes, t.Directory+lights)
	for i := range t.lights {
		l := &t.lights[i]
		l.root, end = end, end+l.size()
	}
	if end > maxTexels {
		return fmt.Errorf("the casters take %d texels, which is more than the exact filter's limit of %d; "+
			"use another filter", end, maxTexels)
	}
	if end = (end/Width + 1) * Width; end > cap(t.Texels) {
		t.Texels = slices.Grow(t.Texels, 2*end-t.Directory-len(t.Texels))
	}
	t.Texels, t.nodes = t.Texels[:end], room(t.nodes, 2*len(t.items))
	directory := t.Texels[t.Directory:][:lights]
	clear(directory)
	for _, l := range t.lights {
		directory[l.light] = Texel{uint32(l.root), uint32(l.root + l.size())}
	}
	return nil
}

// size counts on a leaf for each instance.
func (l *lightTree) size() int { return max(2*l.count, 1) + instanceTexels*l.count }

func (t *Trees) write(job int, w *jobs.Worker) {
	if job < len(t.figures.traced) {
		t.figures.write(job, w.Index, &t.from, &t.meshes, t.Texels)
	} else {
		t.meshes.write(job-len(t.figures.traced), t.Texels)
	}
}

// bounds returns an instance's box, relative to the eye.
func (t *Trees) bounds(id uint32) geom.Box {
	if root := t.figures.roots[id]; t.marks[id].figure && root >= 0 {
		// The scene's box has room for a whole clip, and the posed one is far smaller.
		return treeBounds(t.Texels[root:])
	}
	// World bounds are rounded by the size of their coordinates, which may be far larger than the box.
	box := t.from.world.Bounds[id]
	rounding := 4e-7 * (box.Min.Len() + box.Max.Len())
	return geom.Box{Min: box.Min.Sub(t.from.eye), Max: box.Max.Sub(t.from.eye)}.Padded(rounding)
}

// gather builds the tree of a light.
func (t *Trees) gather(job int, _ *jobs.Worker) {
	w, l := t.from.world, &t.lights[job]
	tree := shape{items: t.items[l.first:][:l.count], each: instanceTexels}
	all := geom.EmptyBox()
	for i := range tree.items {
		tree.items[i].Bounds = t.bounds(tree.items[i].ID)
		all.Add(&tree.items[i].Bounds)
	}
	tree.nodes = rt.BuildBinary(t.nodes[2*l.first:][:0:2*l.count], tree.items, 1)
	tree.write(t.Texels[l.root:][:l.size()], all, func(item *rt.Item, dst []Texel) (geom.Box, uint32) {
		mesh := t.meshes.byNumber[w.Keys[item.ID].Mesh()]
		toWorld, root := t.from.relative(item.ID), mesh.root
		if t.marks[item.ID].figure {
			toWorld, root = geom.Identity(), int(t.figures.roots[item.ID])
		}
		if root < 0 {
			return item.Bounds, untraced
		}
		writeInstance(dst, &toWorld, mesh, root)
		return item.Bounds, 1
	})
}
