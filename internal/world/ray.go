package world

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// rays is the world's BVH, and the working memory of Cast.
type rays struct {
	rowReader
	bvh     rt.BVH
	version uint64 // of the table, when the BVH last caught up
	tints   uint64 // likewise

	tracer   rt.Tracer
	ignore   func(model.Handle) bool
	normal   spatial.Vec  // of the nearest hit so far
	resolved rt.Instance  // the deferred instance that the ray is in
	deformed model.Mesh   // its mesh, if that bends
	posed    *rigInstance // that the palette is of
	palette  []geom.Affine
}

// BLAS returns the tree of a mesh's triangles.
func (w *World) BLAS(number uint32) *rt.BLAS {
	use := &w.meshUses[number]
	if use.blas == nil {
		use.blas = rt.NewBLAS(w.Meshes[number])
	}
	return use.blas
}

// BVH brings the world's BVH up to date, at a cost that follows the edits, and returns it. Characters, changing meshes,
// sleepers, lines and points are deferred: Surface resolves them.
func (w *World) BVH() *rt.BVH {
	if w.rays == nil {
		r := &rays{rowReader: rowReader{World: w}}
		w.rays, r.tracer = r, rt.Tracer{Tree: &r.bvh.Tree, Accept: r.accept, Resolve: r.resolve}
	}
	r, table := w.rays, &w.Table
	for chunk, stamp := range table.ChunkStamps {
		tinted := chunk < len(table.Tints.Stamps) && table.Tints.Stamps[chunk] > r.tints
		end := min((chunk+1)*ChunkSize, len(table.Bounds))
		for id := uint32(chunk * ChunkSize); (stamp > r.version || tinted) && int(id) < end; id++ {
			if table.Stamps[id] > r.version {
				w.refile(id)
			} else if int(id) < len(r.bvh.Instances) {
				r.bvh.Instances[id].Tint = table.Tint(id)
			}
		}
	}
	r.version, r.tints = table.Version, table.Tints.Latest
	r.bvh.Commit()
	return &r.bvh
}

func (w *World) refile(id uint32) {
	key, bounds := w.Keys[id], w.Bounds[id]
	asleep := key&Asleep != 0 && w.rows[id].used && !w.rows[id].hidden
	if asleep {
		p, _ := w.rigOf(id)
		bounds = p.actor.Envelope(p.rig)
		p.actor.Transform.Box(&bounds, &bounds)
	}
	in := rt.Instance{ID: id}
	if !bounds.Empty() {
		in.Instance, in.BLAS = w.instance(id, &w.Transforms[id]), w.BLAS(key.Mesh())
		in.Deferred = asleep || key&Posed != 0 || w.changes(id) || len(in.Mesh.Indices) == 0
		if !in.Deferred {
			in = rt.NewInstance(id, in.Instance, in.BLAS)
		}
	}
	w.rays.bvh.Set(in, bounds)
}

// Cast returns the nearest hit of a ray with a unit direction, and its normal.
func (w *World) Cast(ray rt.Ray, ignore func(model.Handle) bool) (rt.Hit, spatial.Vec) {
	w.BVH()
	r := w.rays
	r.ignore, r.rig, r.posed = ignore, nil, nil
	hit := r.tracer.Closest(ray)
	if hit.Instance != nil {
		hit.Instance = &r.bvh.Instances[hit.Name>>32]
	}
	return hit, r.normal
}

func (r *rays) ignores(in *rt.Instance) bool { return r.ignore != nil && r.ignore(r.Owner(in.ID)) }

func (r *rays) accept(h *rt.Hit) bool {
	if r.ignores(h.Instance) {
		return false
	}
	r.normal = h.Normal()
	return true
}

// resolve places and poses a deferred instance.
func (r *rays) resolve(in *rt.Instance) *rt.Instance {
	if r.ignores(in) || len(in.Mesh.Indices) == 0 {
		return nil
	} else if !in.Deferred {
		return in
	}
	transform, bounds := r.read(in.ID)
	if bounds.Empty() {
		return nil
	}
	placed, blas, key := r.instance(in.ID, transform), in.BLAS, r.Keys[in.ID]
	if r.changes(in.ID) {
		blas = nil
	} else if posing := r.Posings[in.ID]; key&Posed != 0 {
		if p := r.characters[posing.Character]; p != r.posed {
			now := r.playbackOf(p)
			r.posed, r.palette = p, cpu.Extend(r.palette, p.rig.Skin.Len())
			p.rig.Palette(r.palette[:p.rig.Skin.Len()], &now, &r.scratch)
		}
		if m := in.Mesh; key&Skinned != 0 || len(m.Targets) > 0 {
			r.deformed.Indices, r.deformed.Positions = m.Indices, cpu.Extend(r.deformed.Positions, len(m.Positions))
			r.Deform(in.ID, r.palette, r.deformed.Positions[:len(m.Positions)])
			placed.Mesh, blas = &r.deformed, nil
		} else {
			placed.Transform = placed.Transform.Mul(r.palette[posing.Offset])
		}
	}
	r.resolved = rt.NewInstance(in.ID, placed, blas)
	return &r.resolved
}
