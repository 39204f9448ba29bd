package scene

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// Surfaces yields everything that is not hidden, as of the last advance, as plain
// instances: a skinned or morphed mesh is deformed on the CPU into a new one. It is for
// ray tracers, exporters and measurements.
func (s *Scene) Surfaces() iter.Seq[Instance] {
	return func(yield func(Instance) bool) { withoutIDs(s.SurfacesFrom(world.Only{}, 0, len(s.rows)))(yield) }
}

func withoutIDs(surfaces iter.Seq2[uint32, Instance]) iter.Seq[Instance] {
	return func(yield func(Instance) bool) { surfaces(func(_ uint32, in Instance) bool { return yield(in) }) }
}

// SurfacesFrom is [Scene.Surfaces] for a range of ids, and with them. No other module can call it, and it is
// not promised.
func (s *Scene) SurfacesFrom(_ world.Only, first, end int) iter.Seq2[uint32, Instance] {
	return s.surfaces(func(yield func(uint32) bool) {
		for id := first; id < end; id++ {
			if !yield(uint32(id)) {
				return
			}
		}
	})
}

// SurfacesOf is [Scene.Surfaces] for one instance, actor or part. It yields nothing for any other handle.
func (s *Scene) SurfacesOf(h Handle) iter.Seq[Instance] {
	return withoutIDs(s.surfaces(func(yield func(uint32) bool) {
		more := true
		s.eachRow(h, func(id uint32) { more = more && yield(id) })
	}))
}

func (s *Scene) surfaces(ids iter.Seq[uint32]) iter.Seq2[uint32, Instance] {
	return func(yield func(uint32, Instance) bool) {
		var palette []geom.Affine
		var posed *rigInstance
		w, rows := &s.world, rowReader{Scene: s}
		for id := range ids {
			transform, bounds := rows.read(id)
			if bounds.Empty() {
				continue
			}
			key := w.Keys[id]
			in := Instance{
				s.meshes[key.Mesh()], *transform, key&world.NoCast != 0, key&world.NoReceive != 0, w.Tint(id),
			}
			if key&world.Posed != 0 {
				if p := s.characters[w.Posings[id].Character]; p != posed {
					posed, palette = p, make([]geom.Affine, p.rig.skin.Len())
					p.rig.palette(palette, new(s.playbackOf(p)), &rows.scratch)
				}
				deform(&in, key, palette, int(w.Posings[id].Offset))
			}
			if in.Transform != (geom.Affine{}) && !yield(id, in) { // a prop may be scaled to nothing
				return
			}
		}
	}
}

// Bounds returns the smallest box round the instance's triangles, lines or points. It looks at every one.
func (in *Instance) Bounds() geom.Box {
	bounds, to := geom.EmptyBox(), orIdentity(in.Transform)
	for _, i := range in.Mesh.elements() {
		bounds.AddPoint(to.Point(in.Mesh.Positions[i]))
	}
	return bounds
}

// deform is the CPU twin of the vertex shader.
func deform(in *Instance, key world.Key, palette []geom.Affine, entry int) {
	from := in.Mesh
	if key&world.Skinned == 0 {
		in.Transform = in.Transform.Mul(palette[entry])
		if len(from.Targets) == 0 {
			return
		}
	}
	m := *from
	m.Positions = slices.Clone(m.Positions)
	m.Normals = slices.Clone(m.Normals)
	m.Tangents = slices.Clone(m.Tangents)
	if m.morphsLook() {
		m.UV, m.Colors = [2][]mgl32.Vec2{slices.Clone(m.UV[0]), slices.Clone(m.UV[1])}, slices.Clone(m.Colors)
	}
	m.Influences, m.Targets, in.Mesh = nil, nil, &m
	for i := range from.Targets {
		m.morph(&from.Targets[i], morphWeight(from, palette, entry, i))
	}
	if len(from.Targets) > 0 {
		m.settleMorphs(from.morphsLook())
	}
	if key&world.Skinned == 0 {
		return
	}
	for v := range m.Positions {
		m.transformVertex(v, new(skinMatrix(from, v, palette[entry:])))
	}
	if in.Transform.Mirrors() != (key&world.Mirrored != 0) {
		m.Indices = slices.Clone(m.Indices)
		slices.Reverse(m.Indices)
	}
}

func morphWeight(m *Mesh, palette []geom.Affine, entry, target int) float32 {
	return palette[entry-weightEntries(m)+target/world.WeightsPerMatrix][target%world.WeightsPerMatrix]
}

// skinMatrix mixes the joints of a vertex.
func skinMatrix(m *Mesh, v int, joints []geom.Affine) (sum geom.Affine) {
	for _, set := range m.Influences {
		for i, weight := range &set[v].Weights {
			if weight == 0 {
				continue
			}
			for k, element := range &joints[set[v].Joints[i]] {
				sum[k] += weight * element
			}
		}
	}
	return sum
}

// Deform is deform for positions alone, without allocating.
func (s stepper) Deform(id uint32, palette []geom.Affine, dst []mgl32.Vec3) {
	key, entry := s.world.Keys[id], int(s.world.Posings[id].Offset)
	m := s.meshes[key.Mesh()]
	if copy(dst, m.Positions); key&world.Posed == 0 {
		return
	}
	for i := range m.Targets {
		if weight := morphWeight(m, palette, entry, i); weight != 0 {
			(&Mesh{Positions: dst}).morph(&m.Targets[i], weight)
		}
	}
	for v := range dst {
		if key&world.Skinned != 0 {
			dst[v] = skinMatrix(m, v, palette[entry:]).Point(dst[v])
		} else {
			dst[v] = palette[entry].Point(dst[v])
		}
	}
}

func (m *Mesh) morph(t *MorphTarget, weight float32) {
	for k, offset := range t.Positions {
		p := &m.Positions[t.vertex(k)]
		*p = p.Add(offset.Mul(weight))
	}
	for k := range min(len(t.Normals), len(m.Normals)) {
		n := &m.Normals[t.vertex(k)]
		*n = n.Add(t.Normals[k].Mul(weight))
	}
	for k := range min(len(t.Tangents), len(m.Tangents)) {
		tangent := &m.Tangents[t.vertex(k)]
		*tangent = tangent.Add(t.Tangents[k].Mul(weight).Vec4(0))
	}
	for set, uvs := range m.UV {
		for k := range min(len(t.UV[set]), len(uvs)) {
			uvs[t.vertex(k)] = uvs[t.vertex(k)].Add(t.UV[set][k].Mul(weight))
		}
	}
	for k := range min(len(t.Colors), len(m.Colors)) {
		m.Colors[t.vertex(k)] = m.Colors[t.vertex(k)].Add(t.Colors[k].Mul(weight))
	}
}

// settleMorphs puts morphed tangents at right angles to their normals again, and morphed colours within 0 to 1.
func (m *Mesh) settleMorphs(colors bool) {
	for v := range min(len(m.Tangents), len(m.Normals)) {
		n := unit(m.Normals[v])
		m.Tangents[v] = m.Tangents[v].Sub(n.Mul(n.Dot(m.Tangents[v].Vec3())).Vec4(0))
	}
	for v := 0; colors && v < len(m.Colors); v++ {
		for k, c := range m.Colors[v] {
			m.Colors[v][k] = mgl32.Clamp(c, 0, 1)
		}
	}
}

func (m *Mesh) transformVertex(v int, a *geom.Affine) {
	m.Positions[v] = a.Point(m.Positions[v])
	if len(m.Normals) > 0 {
		m.Normals[v] = unit(a.Normal(m.Normals[v]))
	}
	if len(m.Tangents) > 0 {
		m.Tangents[v] = unit(a.Vector(m.Tangents[v].Vec3())).Vec4(m.Tangents[v][3])
		if a.Mirrors() {
			m.Tangents[v][3] *= -1
		}
	}
}

// Bones yields the world positions of each joint of every character and of its parent,
// as of the last advance, to draw skeletons.
func (s *Scene) Bones() iter.Seq2[mgl32.Vec3, mgl32.Vec3] {
	return func(yield func(joint, parent mgl32.Vec3) bool) {
		var scratch world.Scratch
		for _, p := range s.characters {
			if p == nil || !p.current || p.actor.unseen() {
				continue
			}
			joints := p.rig.matrices(new(s.playbackOf(p)), &p.root, &scratch)
			for i := range joints {
				parent := p.rig.skeleton.Joint(i).Parent
				if parent != anim.NoParent && !yield(joints[i].Position(), joints[parent].Position()) {
					return
				}
			}
		}
	}
}
