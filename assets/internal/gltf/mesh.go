package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// The primitive modes. Those before triangles are points and lines.
const triangles, strip, fan = 4, 5, 6

func (r *reader) mesh(index whole) ([]*scene.Mesh, error) {
	if parts, ok := r.meshes[index]; ok {
		return parts, nil
	}
	m := &r.Meshes[index]
	var parts []*scene.Mesh
	for i := range m.Primitives {
		p := &m.Primitives[i]
		if p.Extensions.Draco != nil && (slices.Contains(r.ExtensionsRequired, draco) || !r.hasPlainPositions(p)) {
			return nil, fmt.Errorf("%s is Draco-compressed (%s), which is not supported; decompress it with: %s",
				label("mesh", index, m.Name), draco, r.conversion())
		}
		part, err := r.primitive(p)
		if err != nil {
			return nil, fmt.Errorf("%s, primitive %d: %w", label("mesh", index, m.Name), i, err)
		}
		if part != nil {
			part.Name, parts = m.Name, append(parts, part)
		}
	}
	r.meshes[index] = parts
	return parts, nil
}

// hasPlainPositions reports whether a compressed primitive can be read without its extension. Some exporters
// give it no plain copy, and still do not list the extension as required.
func (r *reader) hasPlainPositions(p *primitive) bool {
	position, ok := p.Attributes["POSITION"]
	a, err := item(r.Accessors, position, "accessor")
	return ok && err == nil && a.BufferView.present()
}

// primitive returns nil for one that has no triangle.
func (r *reader) primitive(p *primitive) (*scene.Mesh, error) {
	mode := whole(triangles)
	if p.Mode.present() {
		mode = p.Mode.get()
	}
	position, ok := p.Attributes["POSITION"]
	switch {
	case mode > fan:
		return nil, fmt.Errorf("mode %d does not exist", mode)
	case mode < triangles:
		r.warn("points and lines are not drawn")
		return nil, nil
	case !ok:
		return nil, nil
	}
	positions, err := vectors[mgl32.Vec3](r, position, false)
	if err != nil {
		return nil, fmt.Errorf("POSITION: %w", err)
	}
	indices, err := r.indices(p.Indices, len(positions), mode)
	if err != nil || len(indices) == 0 {
		return nil, err
	}
	material, err := r.material(p.Material)
	if err != nil {
		return nil, err
	}
	v := vertexReader{reader: r, count: len(positions)}
	v.used = r.renumber(indices, v.count)
	m := &scene.Mesh{Material: &material.Material, Indices: indices}
	v.fill(m, p, material.uvSets)
	return m, v.err
}

func (r *reader) indices(accessor ref, vertices int, mode whole) (list []uint32, err error) {
	if accessor.present() {
		if list, err = decode[uint32](r, reading{accessor: accessor.get(), width: 1}); err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
	} else if err = r.charge(4 * int64(vertices)); err == nil {
		list = make([]uint32, vertices)
		for i := range list {
			list[i] = uint32(i)
		}
	}
	if i := slices.IndexFunc(list, func(index uint32) bool { return int64(index) >= int64(vertices) }); i >= 0 {
		return nil, fmt.Errorf("index %d is out of range of its %d vertices", list[i], vertices)
	}
	if mode == triangles || err != nil {
		return list[:len(list)/3*3], err
	}
	if err := r.charge(12 * int64(len(list))); err != nil {
		return nil, err
	}
	out := make([]uint32, 0, 3*len(list))
	for i := range len(list) - 2 {
		if mode == strip {
			out = append(out, list[i], list[i+1+i%2], list[i+2-i%2])
		} else {
			out = append(out, list[i+1], list[i+2], list[0])
		}
	}
	return out, nil
}

// renumber returns nil if the indices use most of the vertices. Otherwise, as when many
// primitives share one accessor, it returns those in use and rewrites the indices to match.
func (r *reader) renumber(indices []uint32, vertices int) (used []uint32) {
	if len(r.renumbering) < vertices {
		r.renumbering = make([]uint32, vertices)
	}
	for _, index := range indices {
		if r.renumbering[index] == 0 {
			used = append(used, index)
			r.renumbering[index] = uint32(len(used))
		}
	}
	sparse := len(used) < vertices*3/4
	for i := 0; sparse && i < len(indices); i++ {
		indices[i] = r.renumbering[indices[i]] - 1
	}
	for _, index := range used {
		r.renumbering[index] = 0
	}
	if !sparse {
		return nil
	}
	return used
}

// A vertexReader reads the attributes of a primitive, and keeps the first error.
type vertexReader struct {
	*reader
	count int
	used  []uint32
	err   error
}

func attribute[V vector](v *vertexReader, attributes map[string]whole, name string) []V {
	accessor, ok := attributes[name]
	if !ok || v.err != nil {
		return nil
	}
	shapesMesh := !slices.ContainsFunc([]string{"NORMAL", "TANGENT", "TEXCOORD", "COLOR"}, func(look string) bool {
		return strings.HasPrefix(name, look)
	})
	values, err := vectors[V](v.reader, accessor, !shapesMesh)
	if err == nil && len(values) < v.count {
		err = fmt.Errorf("accessor %d has %d elements for %d vertices", accessor, len(values), v.count)
	}
	size := v.count
	if v.used != nil {
		size = len(v.used)
	}
	if err == nil { // even shared values are copied for the GPU
		var one V
		err = v.charge(4 * int64(size) * int64(len(one)))
	}
	if err != nil {
		v.err = fmt.Errorf("%s: %w", name, err)
		return nil
	}
	if v.used == nil {
		return values[:size]
	}
	picked := make([]V, size)
	for i, index := range v.used {
		picked[i] = values[index]
	}
	return picked
}

func (v *vertexReader) fill(m *scene.Mesh, p *primitive, uvSets []whole) {
	m.Positions = attribute[mgl32.Vec3](v, p.Attributes, "POSITION")
	m.Normals = attribute[mgl32.Vec3](v, p.Attributes, "NORMAL")
	if m.Normals != nil && len(uvSets) > 0 {
		m.Tangents = attribute[mgl32.Vec4](v, p.Attributes, "TANGENT")
	}
	for i, set := range uvSets {
		m.UV[i] = attribute[mgl32.Vec2](v, p.Attributes, "TEXCOORD_"+strconv.Itoa(int(set)))
	}
	if a, err := item(v.Accessors, p.Attributes["COLOR_0"], "accessor"); err == nil && a.Type == "VEC3" {
		for _, color := range attribute[mgl32.Vec3](v, p.Attributes, "COLOR_0") {
			m.Colors = append(m.Colors, color.Vec4(1))
		}
	} else {
		m.Colors = attribute[mgl32.Vec4](v, p.Attributes, "COLOR_0")
	}
	for _, target := range p.Targets {
		m.Targets = append(m.Targets, scene.MorphTarget{
			Positions: attribute[mgl32.Vec3](v, target, "POSITION"),
			Normals:   attribute[mgl32.Vec3](v, target, "NORMAL"),
			Tangents:  attribute[mgl32.Vec3](v, target, "TANGENT"),
		})
	}
	if v.err == nil {
		v.err = v.charge(12 * int64(len(m.Targets)) * int64(len(m.Positions)))
	}
	for set := 0; ; set++ {
		joints := attribute[mgl32.Vec4](v, p.Attributes, "JOINTS_"+strconv.Itoa(set))
		weights := attribute[mgl32.Vec4](v, p.Attributes, "WEIGHTS_"+strconv.Itoa(set))
		if joints == nil || weights == nil {
			break
		}
		m.Influences = append(m.Influences, v.influences(joints, weights))
	}
	normalizeWeights(m.Influences)
}

func (v *vertexReader) influences(joints, weights []mgl32.Vec4) []scene.Influence {
	set := make([]scene.Influence, len(joints))
	for i := range set {
		for k, weight := range weights[i] {
			if weight <= 0 { // exporters leave any joint beside a zero weight
				continue
			}
			if joint := joints[i][k]; joint < 0 || joint > math.MaxUint16 {
				v.err = errors.New("a joint index is out of range")
			}
			set[i].Joints[k], set[i].Weights[k] = uint16(joints[i][k]), weight
		}
	}
	return set
}

// normalizeWeights makes each vertex's weights sum to 1. One with none follows the first joint.
func normalizeWeights(sets [][]scene.Influence) {
	if len(sets) == 0 {
		return
	}
	for i := range sets[0] {
		var sum float64
		for _, set := range sets {
			for _, weight := range set[i].Weights {
				sum += float64(weight)
			}
		}
		if sum == 0 {
			sets[0][i].Weights[0], sum = 1, 1
		}
		for _, set := range sets {
			for k, weight := range set[i].Weights {
				set[i].Weights[k] = float32(float64(weight) / sum)
			}
		}
	}
}
