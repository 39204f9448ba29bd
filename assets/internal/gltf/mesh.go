package gltf

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/scene"
)

// The primitive modes.
const (
	points whole = iota
	lines
	lineLoop
	lineStrip
	triangles
	strip
	fan
)

func (r *reader) mesh(index whole) ([]*scene.Mesh, error) {
	if parts, ok := r.meshes[index]; ok {
		return parts, nil
	}
	m := &r.Meshes[index]
	var parts []*scene.Mesh
	for i := range m.Primitives {
		part, err := r.primitive(&m.Primitives[i])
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

// primitive returns nil for one that has nothing to draw.
func (r *reader) primitive(p *primitive) (*scene.Mesh, error) {
	mode := triangles
	if p.Mode.present() {
		mode = p.Mode.get()
	}
	_, ok := p.Attributes["POSITION"]
	switch {
	case mode > fan:
		return nil, fmt.Errorf("mode %d does not exist", mode)
	case !ok:
		return nil, nil
	}
	v, indices, err := r.elements(p, mode)
	if err != nil || len(indices) == 0 {
		return nil, err
	}
	material, err := r.material(r.materialOf(p))
	if err != nil {
		return nil, err
	}
	v.used = r.renumber(indices, v.count)
	m := &scene.Mesh{Material: &material.Material}
	switch {
	case mode >= triangles || v.unpacked != nil:
		m.Indices = indices
	case mode == points:
		m.Points = indices
	default:
		m.Lines = indices
	}
	v.fill(m, p, material.uvSets)
	return m, v.err
}

// elements returns a primitive's indices, and the means to read its vertices.
func (r *reader) elements(p *primitive, mode whole) (v *vertexReader, indices []uint32, err error) {
	v = &vertexReader{reader: r}
	if v.unpacked, err = r.unpacked(p); err != nil {
		return nil, nil, err
	} else if v.unpacked != nil {
		v.count, v.ids = v.unpacked.Points, p.Extensions.Draco.Attributes
		// Other primitives may share the indices, so these are a copy. The points are counted for renumber.
		if err := r.charge(4 * int64(len(v.unpacked.Indices)+v.count)); err != nil {
			return nil, nil, err
		}
		return v, slices.Clone(v.unpacked.Indices), nil
	}
	positions, err := r.floats(reading{accessor: p.Attributes["POSITION"], width: 3})
	if err != nil {
		return nil, nil, fmt.Errorf("POSITION: %w", err)
	}
	v.count = len(positions) / 3
	indices, err = r.indices(p.Indices, v.count, mode)
	return v, indices, err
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
	if each := map[whole]int{points: 1, lines: 2, triangles: 3}[mode]; each > 0 {
		return list[:len(list)/each*each], err
	} else if err != nil || len(list) < 2 {
		return nil, err
	}
	if err := r.charge(12 * int64(len(list))); err != nil {
		return nil, err
	}
	return unchain(list, mode), nil
}

// unchain turns a strip, a loop or a fan into separate lines or triangles.
func unchain(list []uint32, mode whole) []uint32 {
	out := make([]uint32, 0, 3*len(list))
	if mode < triangles {
		for i := range len(list) - 1 {
			out = append(out, list[i], list[i+1])
		}
		if mode == lineLoop {
			out = append(out, list[len(list)-1], list[0])
		}
		return out
	}
	for i := range len(list) - 2 {
		if mode == strip {
			out = append(out, list[i], list[i+1+i%2], list[i+2-i%2])
		} else {
			out = append(out, list[i+1], list[i+2], list[0])
		}
	}
	return out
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
