package world

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/model"
)

// shaders follows the users' shaders that the rows have, so that a shadow is drawn again when one changes its shape.
type shaders struct {
	meshes int  // how many have one
	stale  bool // a row has got or lost one since uses was listed
	uses   []shaderUse
	seed   maphash.Seed
}

type shaderUse struct {
	shader *model.Shader
	shapes bool   // it may change a shadow
	digest uint64 // of its inputs, at the last advance
	ids    []uint32
}

func (w *World) shaderOf(id uint32) *model.Shader { return w.Meshes[w.Keys[id].Mesh()].Material.Shader }

// Shaders returns the names of those that the scene's materials have, each once.
func (w *World) Shaders() (names []string) {
	for _, m := range w.Meshes {
		if m != nil && m.Material.Shader != nil {
			names = append(names, m.Material.Shader.Code().Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// pad leaves room round a row's box for what its shader moves.
func (w *World) pad(id uint32, box *geom.Box) {
	if s := w.shaderOf(id); s != nil && !box.Empty() {
		*box = box.Padded(s.Displacement)
	}
}

// displaces reports whether a shader moves any of a rig's parts, beyond the envelope that its clips give.
func (w *World) displaces(p *rigInstance) bool {
	return w.shaders.meshes > 0 && slices.ContainsFunc(p.ids(), func(id uint32) bool {
		return w.shaderOf(id) != nil && w.shaderOf(id).Displacement > 0
	})
}

// followShaders touches the rows whose shaders have new inputs.
func (w *World) followShaders() {
	s := &w.shaders
	if s.stale {
		w.listShaders()
	}
	for i := range s.uses {
		use := &s.uses[i]
		if digest := s.digest(use.shader, w.time); digest != use.digest && use.shapes {
			use.digest = digest
			for _, id := range use.ids {
				w.Touch(id)
			}
		}
	}
}

func (w *World) listShaders() {
	s := &w.shaders
	if s.seed == (maphash.Seed{}) {
		s.seed = maphash.MakeSeed()
	}
	known := map[*model.Shader]shaderUse{}
	for _, use := range s.uses {
		use.ids = use.ids[:0]
		known[use.shader] = use
	}
	for id := range uint32(len(w.rows)) {
		if !w.rows[id].used || w.shaderOf(id) == nil {
			continue
		}
		shader := w.shaderOf(id)
		use, ok := known[shader]
		if !ok {
			use = shaderUse{shader: shader, shapes: shader.Displacement > 0 || shader.Cuts()}
		}
		use.shapes, use.ids = use.shapes || w.Keys[id]&Blended != 0, append(use.ids, id)
		known[shader] = use
	}
	s.stale = false
	s.uses = slices.DeleteFunc(slices.Collect(maps.Values(known)),
		func(use shaderUse) bool { return len(use.ids) == 0 })
}

// digest is a sum, so that the order of a map does not matter.
func (s *shaders) digest(shader *model.Shader, time float64) (sum uint64) {
	if shader.Animated {
		sum = lod.Mix(math.Float64bits(time))
	}
	for name, values := range shader.Params {
		hash := maphash.String(s.seed, name)
		for _, v := range values {
			hash = lod.Mix(hash + uint64(math.Float32bits(v)) + 1)
		}
		sum += hash
	}
	for name, picture := range shader.Textures {
		sum += lod.Mix(maphash.String(s.seed, name) + maphash.Comparable(s.seed, picture))
	}
	return sum
}

// SetShader is scene.Scene.SetShader.
func (w *World) SetShader(h model.Handle, shader *model.Shader) error {
	if err := (&model.Material{Shader: shader}).Check(); err != nil {
		return err
	}
	if !w.eachRow(h, func(id uint32) {
		m := *w.Meshes[w.Keys[id].Mesh()].Material
		if m.Shader = shader; m == *w.ownMesh(id).Material {
			w.override(id, nil)
		} else {
			w.override(id, &m)
		}
	}) {
		return ErrStale
	}
	return nil
}

// rebound works out a row's box again, once its shader or its vertices have changed.
func (w *World) rebound(id uint32) {
	if a := w.actors[w.rows[id].actor]; a != nil {
		w.activate(a)
		a.invalidate()
	} else if !w.rows[id].hidden {
		w.place(id, &w.Transforms[id], &w.meshUses[w.Keys[id].Mesh()].bounds, 0)
	}
}
