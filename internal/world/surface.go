package world

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/model"
)

// Surfaces is scene.Scene.Surfaces.
func (w *World) Surfaces() iter.Seq[model.Instance] {
	return w.surfaces(func(yield func(uint32) bool) {
		for id := range uint32(len(w.rows)) {
			if !yield(id) {
				return
			}
		}
	})
}

// Surface returns one instance as Surfaces would, or no mesh if it is hidden. Calls may run at once.
func (w *World) Surface(id uint32) model.Instance {
	if int(id) >= len(w.rows) {
		return model.Instance{}
	}
	for in := range w.surfaces(slices.Values([]uint32{id})) {
		return in
	}
	return model.Instance{}
}

// SurfacesOf is scene.Scene.SurfacesOf.
func (w *World) SurfacesOf(h model.Handle) iter.Seq[model.Instance] { return w.surfaces(w.IDs(h)) }

func (w *World) surfaces(ids iter.Seq[uint32]) iter.Seq[model.Instance] {
	return func(yield func(model.Instance) bool) {
		var palette []geom.Affine
		var posed *rigInstance
		rows := rowReader{World: w}
		for id := range ids {
			transform, bounds := rows.read(id)
			if bounds.Empty() {
				continue
			}
			key, in := w.Keys[id], w.instance(id, transform)
			if w.changes(id) {
				in.Mesh = frozen(in.Mesh)
			} else if key&Posed != 0 {
				if p := w.characters[w.Posings[id].Character]; p != posed {
					posed, palette = p, make([]geom.Affine, p.rig.Skin.Len())
					p.rig.Palette(palette, new(w.playbackOf(p)), &rows.scratch)
				}
				rig.Deform(&in, partFlags(key), palette, int(w.Posings[id].Offset))
			}
			if in.Transform != (geom.Affine{}) && !yield(in) { // a prop may be scaled to nothing
				return
			}
		}
	}
}

// Bones yields the world positions of each joint of every character and of its parent, as of the last advance.
func (w *World) Bones() iter.Seq2[mgl32.Vec3, mgl32.Vec3] {
	return func(yield func(joint, parent mgl32.Vec3) bool) {
		var scratch rig.Scratch
		for _, p := range w.characters {
			if p == nil || !p.current || p.actor.unseen() {
				continue
			}
			joints := p.rig.Matrices(new(w.playbackOf(p)), &p.root, &scratch)
			for i := range joints {
				parent := p.rig.Skeleton.Joint(i).Parent
				if parent != anim.NoParent && !yield(joints[i].Position(), joints[parent].Position()) {
					return
				}
			}
		}
	}
}

// Deform writes where an instance's vertices are before its transform, given its character's palette.
func (w *World) Deform(id uint32, palette []geom.Affine, dst []mgl32.Vec3) {
	key := w.Keys[id]
	rig.DeformPositions(w.Meshes[key.Mesh()], partFlags(key), palette, int(w.Posings[id].Offset), dst)
}

// instance returns a row as it is before any pose.
func (w *World) instance(id uint32, transform *geom.Affine) model.Instance {
	key := w.Keys[id]
	return model.Instance{
		Mesh: w.Meshes[key.Mesh()], Transform: *transform, Tint: w.Tint(id),
		NoCast: key&NoCast != 0, NoReceive: key&NoReceive != 0,
	}
}

// Filters reports whether an instance may tint or dim the light that passes through it.
func (w *World) Filters(id uint32) bool {
	if key := w.Keys[id]; key&Blended != 0 && !w.rows[id].noCast && !w.Bounds[id].Empty() {
		mesh := w.Meshes[key.Mesh()]
		return len(mesh.Indices) > 0 && (pbr.Filters(mesh) || mesh.Material.Shader != nil || w.Tint(id) != mgl32.Vec3{})
	}
	return false
}
