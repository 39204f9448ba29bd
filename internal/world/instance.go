package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

type row struct {
	actor        uint64 // the serial number of the one that it is a part of, or 0
	node, part   int32  // of that actor's model
	generation   uint32 // counts releases
	used, hidden bool
	noCast       bool // whatever its material
	linked       bool // it is an instance that is attached
}

type meshUse struct {
	source   *model.Mesh // as it was added, perhaps without the tangents that it is drawn with
	count    int
	bounds   geom.Box
	override *materialOverride // if SetMaterial made the mesh
	revision uint64
	blas     *rt.BLAS // made when it is first needed
}

// Add is scene.Scene.Add.
func (w *World) Add(in model.Instance) (model.Handle, error) {
	if !spatial.Finite(in.Transform[:]...) {
		return model.Handle{}, errNotFinite
	}
	if !validTint(in.Tint) {
		return model.Handle{}, errBadTint
	}
	if len(w.rows)-len(w.free) >= rig.MaxParts {
		return model.Handle{}, rig.ErrTooMany
	}
	number, ok := w.meshNumbers[in.Mesh]
	if !ok {
		bounds, err := in.Mesh.Check()
		if err != nil {
			return model.Handle{}, err
		}
		number = w.numberMesh(in.Mesh, bounds)
	}
	w.identify()
	id := w.claim(number, shadowFlags(in.NoCast, in.NoReceive))
	if in.Movable {
		w.Keys[id] |= Animated
	}
	w.setTint(id, in.Tint)
	transform := spatial.OrIdentity(in.Transform)
	w.moveInstance(id, &transform)
	return w.instanceHandle(id), nil
}

func shadowFlags(noCast, noReceive bool) (flags Key) {
	if noCast {
		flags |= NoCast
	}
	if noReceive {
		flags |= NoReceive
	}
	return flags
}

func (w *World) instanceHandle(id uint32) model.Handle {
	return w.handle(instanceKind, id, uint64(w.rows[id].generation))
}

func (w *World) holds(h model.Handle) bool {
	return w.issued(h, instanceKind) && h == w.instanceHandle(idOf(h))
}

// reserve makes room for n more rows.
func (w *World) reserve(n int) {
	n = max(n-len(w.free), 0)
	w.rows = slices.Grow(w.rows, n)
	w.Transforms = slices.Grow(w.Transforms, n)
	w.Bounds = slices.Grow(w.Bounds, n)
	w.Keys = slices.Grow(w.Keys, n)
	w.Posings = slices.Grow(w.Posings, n)
	w.Stamps = slices.Grow(w.Stamps, n)
}

// numberMesh returns the number of a mesh, giving it one if it has none.
func (w *World) numberMesh(mesh *model.Mesh, bounds geom.Box) uint32 {
	if number, ok := w.meshNumbers[mesh]; ok {
		return number
	}
	number, ok := cpu.Pop(&w.freeMeshes)
	if !ok {
		number = uint32(len(w.meshUses))
		w.meshUses, w.Meshes = append(w.meshUses, meshUse{}), append(w.Meshes, nil)
	}
	if w.meshNumbers == nil {
		w.meshNumbers = map[*model.Mesh]uint32{}
	}
	w.meshNumbers[mesh] = number
	w.meshUses[number] = meshUse{source: mesh, bounds: bounds}
	w.Meshes[number] = mesh.WithTangents()
	if mesh.Material.Shader != nil {
		w.shaders.meshes++
	}
	w.Renumber(number, w.Meshes[number].LOD())
	return number
}

// claim returns a row for a mesh. It has no bounds until it is placed.
func (w *World) claim(number uint32, flags Key) uint32 {
	id, ok := cpu.Pop(&w.free)
	if !ok {
		id = uint32(len(w.rows))
		w.rows = append(w.rows, row{})
		w.Transforms = append(w.Transforms, geom.Affine{})
		w.Bounds = append(w.Bounds, geom.EmptyBox())
		w.Keys = append(w.Keys, 0)
		w.Posings = append(w.Posings, Posing{})
		w.Stamps = append(w.Stamps, 0)
		if id%ChunkSize == 0 {
			w.ChunkStamps = append(w.ChunkStamps, 0)
		}
	}
	w.Keys[id] = MeshKey(number) | flags | meshFlags(w.Meshes[number]) | ^w.Keys[id]&Odd
	w.setTint(id, mgl32.Vec3{})
	w.meshUses[number].count++
	w.shaders.stale = w.shaders.stale || w.Meshes[number].Material.Shader != nil
	w.rows[id].used, w.rows[id].noCast = true, flags&NoCast != 0
	return id
}

// dropMesh counts one user less, and frees the number of a mesh that has none.
func (w *World) dropMesh(number uint32) {
	use := &w.meshUses[number]
	shaded := w.Meshes[number].Material.Shader != nil
	w.shaders.stale = w.shaders.stale || shaded
	if use.count--; use.count > 0 {
		return
	}
	if shaded {
		w.shaders.meshes--
	}
	if use.override != nil {
		delete(w.overrides, *use.override)
	}
	delete(w.meshNumbers, use.source)
	w.Meshes[number], *use = nil, meshUse{}
	w.freeMeshes = append(w.freeMeshes, number)
	w.Renumber(number, nil)
}

func (w *World) release(id uint32) {
	if w.changes(id) {
		w.Changing = slices.DeleteFunc(w.Changing, func(other uint32) bool { return other == id })
	}
	w.dropMesh(w.Keys[id].Mesh())
	w.rows[id] = row{generation: w.rows[id].generation + 1}
	w.free = append(w.free, id)
	w.erase(id)
}

// expectMotion marks a row as one that moves, for good.
func (w *World) expectMotion(id uint32) {
	if w.Keys[id]&Animated == 0 {
		w.Keys[id] |= Animated
		w.Touch(id)
	}
}

func (w *World) erase(id uint32) {
	w.Bounds[id] = geom.EmptyBox()
	w.Touch(id)
}

func (w *World) moveInstance(id uint32, to *geom.Affine) {
	if w.rows[id].hidden {
		w.Transforms[id] = *to
	} else if w.Transforms[id] != *to || w.Bounds[id].Empty() {
		w.place(id, to, &w.meshUses[w.Keys[id].Mesh()].bounds, 0)
	}
}

func (w *World) hideInstance(id uint32, hidden bool) {
	if w.rows[id].hidden == hidden {
		return
	}
	w.rows[id].hidden = hidden
	if hidden {
		w.erase(id)
	} else {
		w.moveInstance(id, &w.Transforms[id])
	}
}

// place puts a row somewhere. flip is world.Mirrored if the mesh is mirrored before the transform.
func (w *World) place(id uint32, to *geom.Affine, local *geom.Box, flip Key) {
	w.Transforms[id] = *to
	placeBox(&w.Bounds[id], to, local)
	if w.shaders.meshes > 0 {
		w.pad(id, &w.Bounds[id])
	}
	if to.Mirrors() {
		flip ^= Mirrored
	}
	if w.Keys[id]&Mirrored != flip { // writing it every time would take the line from the other cores
		w.Keys[id] ^= Mirrored
	}
	w.Touch(id)
}

func placeBox(bounds *geom.Box, to *geom.Affine, local *geom.Box) {
	to.Box(bounds, local)
	size := bounds.Max[0] - bounds.Min[0] + bounds.Max[1] - bounds.Min[1] + bounds.Max[2] - bounds.Min[2]
	if !(size > 0 && size < spatial.MaxMagnitude) {
		*bounds = geom.EmptyBox() // scaled to nothing, or out of all proportion
	}
}

// partKey and partFlags convert the flags that a key shares with a rig's part.
func partKey(flags rig.PartFlags) Key { return Key(flags) * Mirrored }
func partFlags(key Key) rig.PartFlags { return rig.PartFlags(key / Mirrored & 7) }
