package world

import (
	"errors"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// Part is scene.Scene.Part.
func (w *World) Part(h model.Handle, name string) (model.Handle, error) {
	a := w.actor(h)
	if a == nil {
		return model.Handle{}, ErrStale
	}
	if name == "" || !slices.ContainsFunc(a.ids, func(id uint32) bool { return w.isNamed(a, id, name) }) {
		var names []string
		for _, id := range a.ids {
			mesh := w.ownMesh(id)
			names = append(names, a.Model.Nodes[w.rows[id].node].Name, mesh.Name, mesh.Material.Name)
		}
		slices.Sort(names)
		names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
		return model.Handle{}, rig.NotNamed("part", name, names)
	}
	if !slices.Contains(a.partNames, name) {
		a.partNames = append(a.partNames, name)
	}
	return w.handle(partKind, uint32(slices.Index(a.partNames, name)), a.serial), nil
}

func (w *World) isNamed(a *actor, id uint32, name string) bool {
	mesh := w.ownMesh(id)
	return mesh.Name == name || mesh.Material.Name == name || a.Model.Under(int(w.rows[id].node), name)
}

// eachRow calls a function for the rows of an instance, an actor or a part. It returns false for any other handle.
func (w *World) eachRow(h model.Handle, visit func(id uint32)) bool {
	if w.holds(h) {
		visit(idOf(h))
		return true
	}
	a := w.actors[serialOf(h)]
	if a == nil || !w.issued(h, actorKind) && !w.issued(h, partKind) {
		return false
	}
	for _, id := range a.ids {
		if kindOf(h) == actorKind || w.isNamed(a, id, a.partNames[idOf(h)]) {
			visit(id)
		}
	}
	return true
}

func (w *World) hidePart(h model.Handle, hidden bool) error {
	a := w.actors[serialOf(h)]
	if a == nil {
		return ErrStale
	}
	w.activate(a)
	a.hidesParts = true
	a.invalidate()
	w.eachRow(h, func(id uint32) { w.rows[id].hidden = hidden })
	return nil
}

var errBadTint = errors.New("a tint is negative, NaN or infinite")

func validTint(c mgl32.Vec3) bool { return spatial.Finite(c[:]...) && min(c[0], c[1], c[2]) >= 0 }

// SetTint is scene.Scene.SetTint.
func (w *World) SetTint(h model.Handle, tint mgl32.Vec3) error {
	if !validTint(tint) {
		return errBadTint
	}
	if !w.eachRow(h, func(id uint32) { w.setTint(id, tint) }) {
		return ErrStale
	}
	return nil
}

// A materialOverride is a mesh in another material, by value.
type materialOverride struct {
	own      *model.Mesh
	material model.Material
}

// ownMesh returns a row's mesh as it was added.
func (w *World) ownMesh(id uint32) *model.Mesh {
	number := w.Keys[id].Mesh()
	if d := w.meshUses[number].override; d != nil {
		return d.own
	}
	return w.meshUses[number].source
}

// SetMaterial is scene.Scene.SetMaterial.
func (w *World) SetMaterial(h model.Handle, m *model.Material) error {
	if m != nil {
		if err := m.Check(); err != nil {
			return err
		}
	}
	if !w.eachRow(h, func(id uint32) { w.override(id, m) }) {
		return ErrStale
	}
	return nil
}

// override draws a row in a copy of a material, or in its own for nil.
func (w *World) override(id uint32, m *model.Material) {
	own := w.ownMesh(id)
	if m == nil {
		w.replaceMesh(id, own, nil)
	} else if mesh := w.overrides[materialOverride{own, *m}]; mesh != nil {
		w.replaceMesh(id, mesh, nil)
	} else {
		mesh := new(*own)
		mesh.Material = new(*m)
		w.replaceMesh(id, mesh, &materialOverride{own, *m})
	}
}

// IDs is scene.Scene.IDs.
func (w *World) IDs(h model.Handle) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		more := true
		w.eachRow(h, func(id uint32) { more = more && yield(id) })
	}
}

// replaceMesh gives a row another mesh with the same vertices. If that has just been made, d says from what.
func (w *World) replaceMesh(id uint32, mesh *model.Mesh, d *materialOverride) {
	key := &w.Keys[id]
	old := key.Mesh()
	number := w.numberMesh(mesh, w.meshUses[old].bounds)
	if number == old {
		return
	}
	if d != nil {
		if w.LODs[number] != nil && w.LODs[old] != nil {
			w.Renumber(number, w.LODs[old]) // with its gaps
		}
		if w.overrides == nil {
			w.overrides = map[materialOverride]*model.Mesh{}
		}
		w.overrides[*d], w.meshUses[number].override = mesh, d
	}
	w.meshUses[number].count++
	w.meshUses[number].revision = w.meshUses[old].revision
	reshaded := mesh.Material.Shader != w.Meshes[old].Material.Shader
	w.dropMesh(old)
	kept := *key &^ (MeshKey(old) | NoCast | Blended)
	*key = MeshKey(number) | kept | meshFlags(mesh) | shadowFlags(w.rows[id].noCast, false)
	w.Touch(id)
	w.shaders.stale = w.shaders.stale || reshaded
	if reshaded {
		w.rebound(id)
	}
}

func meshFlags(m *model.Mesh) Key {
	flags := shadowFlags(m.Material.NeverCasts() || len(m.Indices) == 0, false)
	if m.Material.Transparent() {
		flags |= Blended
	}
	if s := m.Material.Shader; s != nil && s.Animated {
		flags |= Animated
	}
	return flags
}
