package scene

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/world"
)

var errTooMany = fmt.Errorf("more than the limit of %d mesh instances", world.MaxInstances)

// An Instance is a mesh in one place. Its influences and morph targets are ignored.
type Instance struct {
	Mesh      *Mesh
	Transform geom.Affine // zero means the identity
	NoCast    bool        // it casts no shadow
	NoReceive bool        // no shadow falls on it
	Tint      mgl32.Vec3  // see [Scene.SetTint]
}

// instances hands out the rows of the world's table, and numbers the meshes in use.
type instances struct {
	world world.World
	rows  []row
	free  []uint32

	meshes      []*Mesh // by number; nil where one is free
	meshNumbers map[*Mesh]uint32
	meshUses    []meshUse
	freeMeshes  []uint32
	overrides   map[materialOverride]*Mesh
}

type row struct {
	actor        uint64 // the serial number of the one that it is a part of, or 0
	node, part   int32  // of that actor's model
	generation   uint32 // counts releases
	used, hidden bool
	noCast       bool // whatever its material
	linked       bool // it is an instance that is attached
}

type meshUse struct {
	source   *Mesh // as it was added, perhaps without the tangents that it is drawn with
	count    int
	bounds   geom.Box
	override *materialOverride // if SetMaterial made the mesh
	tree     *rt.Wide          // made by the first ray
}

// Add adds an instance. One that a program moves is kept apart from the still ones
// automatically, so that their shadows can be cached.
func (s *Scene) Add(in Instance) (Handle, error) {
	if !finite(in.Transform[:]...) {
		return Handle{}, errNotFinite
	}
	if !validTint(in.Tint) {
		return Handle{}, errBadTint
	}
	if len(s.rows)-len(s.free) >= world.MaxInstances {
		return Handle{}, errTooMany
	}
	number, ok := s.meshNumbers[in.Mesh]
	if !ok {
		bounds, err := in.Mesh.check()
		if err != nil {
			return Handle{}, err
		}
		number = s.numberMesh(in.Mesh, bounds)
	}
	id := s.claim(number, shadowFlags(in.NoCast, in.NoReceive))
	s.world.SetTint(id, in.Tint)
	transform := orIdentity(in.Transform)
	s.moveInstance(id, &transform)
	return s.instanceHandle(id), nil
}

func shadowFlags(noCast, noReceive bool) (flags world.Key) {
	if noCast {
		flags |= world.NoCast
	}
	if noReceive {
		flags |= world.NoReceive
	}
	return flags
}

func (s *Scene) instanceHandle(id uint32) Handle {
	return Handle{s, instanceKind, id, uint64(s.rows[id].generation)}
}

func (s *Scene) holds(h Handle) bool { return s.issued(h, instanceKind) && h == s.instanceHandle(h.id) }

// reserve makes room for n more rows.
func (t *instances) reserve(n int) {
	w, n := &t.world, max(n-len(t.free), 0)
	t.rows = slices.Grow(t.rows, n)
	w.Transforms = slices.Grow(w.Transforms, n)
	w.Bounds = slices.Grow(w.Bounds, n)
	w.Keys = slices.Grow(w.Keys, n)
	w.Posings = slices.Grow(w.Posings, n)
	w.Stamps = slices.Grow(w.Stamps, n)
}

// numberMesh returns the number of a mesh, giving it one if it has none.
func (t *instances) numberMesh(mesh *Mesh, bounds geom.Box) uint32 {
	if number, ok := t.meshNumbers[mesh]; ok {
		return number
	}
	number, ok := cpu.Pop(&t.freeMeshes)
	if !ok {
		number = uint32(len(t.meshUses))
		t.meshUses, t.meshes = append(t.meshUses, meshUse{}), append(t.meshes, nil)
	}
	if t.meshNumbers == nil {
		t.meshNumbers = map[*Mesh]uint32{}
	}
	t.meshNumbers[mesh] = number
	t.meshUses[number] = meshUse{source: mesh, bounds: bounds}
	t.meshes[number] = mesh.withTangents()
	t.world.Renumber(number, t.meshes[number].LOD())
	return number
}

// claim returns a row for a mesh. It has no bounds until it is placed.
func (t *instances) claim(number uint32, flags world.Key) uint32 {
	w := &t.world
	id, ok := cpu.Pop(&t.free)
	if !ok {
		id = uint32(len(t.rows))
		t.rows = append(t.rows, row{})
		w.Transforms = append(w.Transforms, geom.Affine{})
		w.Bounds = append(w.Bounds, geom.EmptyBox())
		w.Keys = append(w.Keys, 0)
		w.Posings = append(w.Posings, world.Posing{})
		w.Stamps = append(w.Stamps, 0)
		if id%world.ChunkSize == 0 {
			w.ChunkStamps = append(w.ChunkStamps, 0)
		}
	}
	w.Keys[id] = world.MeshKey(number) | flags | meshFlags(t.meshes[number]) | ^w.Keys[id]&world.Odd
	w.SetTint(id, mgl32.Vec3{})
	t.meshUses[number].count++
	t.rows[id].used, t.rows[id].noCast = true, flags&world.NoCast != 0
	return id
}

// dropMesh counts one user less, and frees the number of a mesh that has none.
func (t *instances) dropMesh(number uint32) {
	use := &t.meshUses[number]
	if use.count--; use.count > 0 {
		return
	}
	if use.override != nil {
		delete(t.overrides, *use.override)
	}
	delete(t.meshNumbers, use.source)
	t.meshes[number], *use = nil, meshUse{}
	t.freeMeshes = append(t.freeMeshes, number)
	t.world.Renumber(number, nil)
}

func (t *instances) release(id uint32) {
	t.dropMesh(t.world.Keys[id].Mesh())
	t.rows[id] = row{generation: t.rows[id].generation + 1}
	t.free = append(t.free, id)
	t.erase(id)
}

func (t *instances) erase(id uint32) {
	t.world.Bounds[id] = geom.EmptyBox()
	t.world.Touch(id)
}

func (t *instances) moveInstance(id uint32, to *geom.Affine) {
	if t.rows[id].hidden {
		t.world.Transforms[id] = *to
	} else if t.world.Transforms[id] != *to || t.world.Bounds[id].Empty() {
		t.place(id, to, &t.meshUses[t.world.Keys[id].Mesh()].bounds, 0)
	}
}

func (t *instances) hideInstance(id uint32, hidden bool) {
	if t.rows[id].hidden == hidden {
		return
	}
	t.rows[id].hidden = hidden
	if hidden {
		t.erase(id)
	} else {
		t.moveInstance(id, &t.world.Transforms[id])
	}
}

// place puts a row somewhere. flip is world.Mirrored if the mesh is mirrored before the transform.
func (t *instances) place(id uint32, to *geom.Affine, local *geom.Box, flip world.Key) {
	w := &t.world
	w.Transforms[id] = *to
	placeBox(&w.Bounds[id], to, local)
	if to.Mirrors() {
		flip ^= world.Mirrored
	}
	if w.Keys[id]&world.Mirrored != flip { // writing it every time would take the line from the other cores
		w.Keys[id] ^= world.Mirrored
	}
	w.Touch(id)
}

func placeBox(bounds *geom.Box, to *geom.Affine, local *geom.Box) {
	to.Box(bounds, local)
	size := bounds.Max[0] - bounds.Min[0] + bounds.Max[1] - bounds.Min[1] + bounds.Max[2] - bounds.Min[2]
	if !(size > 0 && size < maxMagnitude) {
		*bounds = geom.EmptyBox() // scaled to nothing, or out of all proportion
	}
}
