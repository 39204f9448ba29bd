package exact

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/world"
)

// Budget is how many triangles of characters are posed for rays in one frame.
const Budget = 1 << 18

// A figure is a caster whose triangles are laid out afresh in every frame: the parts of a character, a mesh that
// changes, or an instance that is squashed flat, so that no ray can be taken into its own space.
type figure struct {
	ids      []uint32
	distance float32
}

// figures chooses and poses them.
type figures struct {
	ids      []uint32 // of all their parts
	traced   []figure
	untraced int
	roots    []int32 // by id: where a part's tree lies, or -1 if it is past the budget

	scratches []rig.Scratch // by worker
	palettes  jobs.Arena[geom.Affine]
	positions jobs.Arena[mgl32.Vec3]
}

// What each worker keeps in its own cache.
const ownMatrices, ownPositions = 256, 4096

// choose keeps the figures nearest the eye that fit the budget.
func (f *figures) choose(from *source) {
	t := &from.world.Table
	character := func(id uint32) int64 {
		if t.Keys[id]&world.Posed == 0 {
			return -1 - int64(id)
		}
		return int64(t.Posings[id].Character)
	}
	slices.SortFunc(f.ids, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(character(a), character(b)),
			int(a)-int(b))
	})
	f.traced = room(f.traced, len(f.ids))[:0]
	for first, end := 0, 0; first < len(f.ids); first = end {
		for end < len(f.ids) && character(f.ids[end]) == character(f.ids[first]) {
			end++
		}
		f.traced = append(f.traced, figure{f.ids[first:end], t.Bounds[f.ids[first]].Center().Sub(from.eye).LenSqr()})
	}
	slices.SortFunc(f.traced, func(a, b figure) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), int(a.ids[0])-int(b.ids[0]))
	})
	all, left := f.traced, Budget
	f.traced = f.traced[:0]
	for _, candidate := range all {
		triangles := 0
		for _, id := range candidate.ids {
			mesh := from.meshes[t.Keys[id].Mesh()]
			triangles += len(mesh.Indices) / 3
			if mesh.Material.Shader != nil { // rays cannot run it
				triangles = Budget + 1
			}
			f.roots[id] = -1
		}
		if triangles <= left {
			f.traced, left = append(f.traced, candidate), left-triangles
		}
	}
	f.untraced = len(all) - len(f.traced)
}

// place finds room for their trees from a texel on, and returns where that ends.
func (f *figures) place(from *source, store *meshStore, at int) int {
	for _, traced := range f.traced {
		for _, id := range traced.ids {
			f.roots[id], at = int32(at), at+store.byNumber[from.world.Keys[id].Mesh()].size()
		}
	}
	return at
}

func (f *figures) reset(workers int, portable bool) {
	if len(f.scratches) == 0 || f.scratches[0].Pose.Portable != portable {
		f.scratches = rig.NewScratches(workers, portable)
	}
	f.palettes.Reset(workers, ownMatrices)
	f.positions.Reset(workers, ownPositions)
}

// write poses a figure, and lays out its parts relative to the eye.
func (f *figures) write(job, worker int, from *source, store *meshStore, texels []Texel) {
	w, ids := from.world, f.traced[job].ids
	var palette []geom.Affine
	if w.Keys[ids[0]]&world.Posed != 0 {
		character := w.Posings[ids[0]].Character
		f.palettes.Rewind(worker)
		palette = f.palettes.Take(worker, w.PaletteSizeOf(character))
		w.Pose(character, palette, &f.scratches[worker])
	}
	for _, id := range ids {
		tree, toWorld := store.byNumber[w.Keys[id].Mesh()], from.relative(id)
		f.positions.Rewind(worker)
		positions := f.positions.Take(worker, len(tree.mesh.Positions))
		w.Deform(id, palette, positions)
		for i := range positions {
			positions[i] = toWorld.Point(positions[i])
		}
		tree.writeMesh(texels[f.roots[id]:][:tree.size()], tree.mesh, positions)
	}
}
