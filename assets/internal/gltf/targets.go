package gltf

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// A change is the offset of one vertex. An attribute of fewer than four numbers leaves the rest zero.
type change struct {
	vertex uint32
	offset mgl32.Vec4
}

// target reads a morph target of a mesh. One that moves few vertices, as most of a face's do, lists only those.
func (v *vertexReader) target(attributes map[string]whole, m *scene.Mesh, uvSets []whole) (t scene.MorphTarget) {
	positions, normals := changes[mgl32.Vec3](v, attributes, "POSITION"), changes[mgl32.Vec3](v, attributes, "NORMAL")
	tangents := changes[mgl32.Vec3](v, attributes, "TANGENT")
	var uvs [2][]change
	for i, set := range uvSets {
		uvs[i] = changes[mgl32.Vec2](v, attributes, "TEXCOORD_"+strconv.Itoa(int(set)))
	}
	var colors []change
	if v.isOpaqueColor(attributes) {
		colors = changes[mgl32.Vec3](v, attributes, "COLOR_0")
	} else {
		colors = changes[mgl32.Vec4](v, attributes, "COLOR_0")
	}

	var moved []uint32
	for _, c := range slices.Concat(positions, normals, tangents, uvs[0], uvs[1], colors) {
		moved = append(moved, c.vertex)
	}
	slices.Sort(moved)
	moved = slices.Compact(moved)
	const gpuBytes = 80 // at most, for each vertex that a target moves
	if v.err == nil {
		v.err = v.charge(gpuBytes * int64(len(moved)))
	}
	if v.err != nil {
		return t
	}
	count := len(m.Positions)
	if len(moved) < count/2 {
		t.Vertices, count = slices.Clone(moved), len(moved)
	}
	t.Positions, t.Normals = offsets[mgl32.Vec3](positions, &t, count), offsets[mgl32.Vec3](normals, &t, count)
	t.Tangents, t.Colors = offsets[mgl32.Vec3](tangents, &t, count), offsets[mgl32.Vec4](colors, &t, count)
	t.UV = [2][]mgl32.Vec2{offsets[mgl32.Vec2](uvs[0], &t, count), offsets[mgl32.Vec2](uvs[1], &t, count)}
	return t
}

// offsets lays out one attribute of a target that has so many vertices. It is nil if nothing changes.
func offsets[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](list []change, t *scene.MorphTarget, count int) []V {
	if len(list) == 0 {
		return nil
	}
	values := make([]V, count)
	for _, c := range list {
		place := int(c.vertex)
		if t.Vertices != nil {
			place, _ = slices.BinarySearch(t.Vertices, c.vertex)
		}
		for k := range len(values[place]) {
			values[place][k] = c.offset[k]
		}
	}
	return values
}

// changes returns the offsets of one attribute of a target, but for those that are zero.
func changes[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](
	v *vertexReader, attributes map[string]whole, name string,
) []change {
	index, ok := attributes[name]
	if !ok || v.err != nil {
		return nil
	}
	var list []change
	add := func(vertex uint32, offset V) {
		c := change{vertex: vertex}
		for k := range len(offset) {
			c.offset[k] = offset[k]
		}
		if c.offset != (mgl32.Vec4{}) {
			list = append(list, c)
		}
	}
	want := wanted[V](index, name)
	a, err := item(v.Accessors, index, "accessor")
	if err != nil || a.BufferView.present() || typeWidth(a.Type) != want.width || int(a.Count) < v.count {
		for vertex, offset := range plainAttribute[V](v, attributes, name) {
			add(uint32(vertex), offset)
		}
		return list
	}
	// With no buffer view, all is zero but the sparse values.
	places, values, err := sparse[float32](v.reader, a, a.layout(want))
	if err != nil {
		v.fail(name, accessorError(index, err))
	}
	for i, offset := range asVectors[V](values) {
		if vertex, used := v.renumbered(places[i]); used {
			add(vertex, offset)
		}
	}
	return list
}

// renumbered returns the number that a vertex of the accessors has in the mesh, if it has one.
func (v *vertexReader) renumbered(vertex uint32) (uint32, bool) {
	if v.used == nil {
		return vertex, int(vertex) < v.count
	}
	if v.byNumber == nil {
		for i := range v.used {
			v.byNumber = append(v.byNumber, uint32(i))
		}
		slices.SortFunc(v.byNumber, func(a, b uint32) int { return cmp.Compare(v.used[a], v.used[b]) })
	}
	i, found := slices.BinarySearchFunc(v.byNumber, vertex, func(a, b uint32) int { return cmp.Compare(v.used[a], b) })
	if !found {
		return 0, false
	}
	return v.byNumber[i], true
}
