package scene

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/world"
)

// Part returns a handle for those meshes of an actor that have a name: their own, their material's, or that of a node
// that carries them. It serves [Scene.SetHidden], [Scene.SetTint] and [Scene.SetMaterial].
func (s *Scene) Part(h Handle, name string) (Handle, error) {
	a := s.actor(h)
	if a == nil {
		return Handle{}, ErrStale
	}
	if name == "" || !slices.ContainsFunc(a.ids, func(id uint32) bool { return s.isNamed(a, id, name) }) {
		var names []string
		for _, id := range a.ids {
			mesh := s.ownMesh(id)
			names = append(names, a.Model.nodes[s.rows[id].node].Name, mesh.Name, mesh.Material.Name)
		}
		slices.Sort(names)
		names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
		return Handle{}, notNamed("part", name, names)
	}
	if !slices.Contains(a.partNames, name) {
		a.partNames = append(a.partNames, name)
	}
	return Handle{s, partKind, uint32(slices.Index(a.partNames, name)), a.serial}, nil
}

func (s *Scene) isNamed(a *actor, id uint32, name string) bool {
	mesh := s.ownMesh(id)
	return mesh.Name == name || mesh.Material.Name == name || a.Model.under(int(s.rows[id].node), name)
}

// eachRow calls a function for the rows of an instance, an actor or a part. It returns false for any other handle.
func (s *Scene) eachRow(h Handle, visit func(id uint32)) bool {
	if s.holds(h) {
		visit(h.id)
		return true
	}
	a := s.actors[h.serial]
	if a == nil || !s.issued(h, actorKind) && !s.issued(h, partKind) {
		return false
	}
	for _, id := range a.ids {
		if h.kind == actorKind || s.isNamed(a, id, a.partNames[h.id]) {
			visit(id)
		}
	}
	return true
}

func (s *Scene) hidePart(h Handle, hidden bool) error {
	a := s.actors[h.serial]
	if a == nil {
		return ErrStale
	}
	s.activate(a)
	a.hidesParts = true
	a.invalidate()
	s.eachRow(h, func(id uint32) { s.rows[id].hidden = hidden })
	return nil
}

var errBadTint = errors.New("a tint is negative, NaN or infinite")

func validTint(c mgl32.Vec3) bool { return finite(c[:]...) && min(c[0], c[1], c[2]) >= 0 }

// SetTint multiplies the base colour of an instance, an actor or a part by a linear colour. Zero means white,
// which is no tint. Things of any tints are still drawn together, and no shadow is drawn again, so it may be
// done in every frame.
func (s *Scene) SetTint(h Handle, tint mgl32.Vec3) error {
	if !validTint(tint) {
		return errBadTint
	}
	if !s.eachRow(h, func(id uint32) { s.world.SetTint(id, tint) }) {
		return ErrStale
	}
	return nil
}

// A materialOverride is a mesh in another material, by value.
type materialOverride struct {
	own      *Mesh
	material Material
}

// ownMesh returns a row's mesh as it was added.
func (t *instances) ownMesh(id uint32) *Mesh {
	number := t.world.Keys[id].Mesh()
	if d := t.meshUses[number].override; d != nil {
		return d.own
	}
	return t.meshUses[number].source
}

// SetMaterial draws an instance, an actor or a part in another material, or in its own again for nil. The material is
// copied, so it may be changed and set again; its images are not, and must not change. Meshes that get equal materials
// are still drawn together. It may cost as much as adding the mesh, so use a tint for a colour that keeps changing.
func (s *Scene) SetMaterial(h Handle, m *Material) error {
	var d materialOverride
	if m != nil {
		if err := m.check(); err != nil {
			return err
		}
		d.material = *m
	}
	if !s.eachRow(h, func(id uint32) {
		if d.own = s.ownMesh(id); m == nil {
			s.replaceMesh(id, d.own, nil)
		} else if mesh := s.overrides[d]; mesh != nil {
			s.replaceMesh(id, mesh, nil)
		} else {
			mesh := new(*d.own)
			mesh.Material = new(*m)
			s.replaceMesh(id, mesh, new(d))
		}
	}) {
		return ErrStale
	}
	return nil
}

// replaceMesh gives a row another mesh with the same vertices. If that has just been made, d says from what.
func (t *instances) replaceMesh(id uint32, mesh *Mesh, d *materialOverride) {
	key := &t.world.Keys[id]
	old := key.Mesh()
	number := t.numberMesh(mesh, t.meshUses[old].bounds)
	if number == old {
		return
	}
	if d != nil {
		if t.overrides == nil {
			t.overrides = map[materialOverride]*Mesh{}
		}
		t.overrides[*d], t.meshUses[number].override = mesh, d
	}
	t.meshUses[number].count++
	t.dropMesh(old)
	kept := *key &^ (world.MeshKey(old) | world.NoCast | world.Blended)
	*key = world.MeshKey(number) | kept | meshFlags(mesh) | shadowFlags(t.rows[id].noCast, false)
	t.world.Touch(id)
}

func meshFlags(m *Mesh) world.Key {
	flags := shadowFlags(m.Material.NeverCasts() || len(m.Indices) == 0, false)
	if m.Material.seeThrough() {
		flags |= world.Blended
	}
	return flags
}
