package gltf

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// A change is the offset of one vertex.
type change struct {
	vertex uint32
	offset mgl32.Vec3
}

// target reads a morph target. One that moves few vertices, as most of a face's do, lists only those.
func (v *vertexReader) target(attributes map[string]whole, vertices int) (t scene.MorphTarget) {
	var lists [3][]change
	var moved []uint32
	for i, name := range [3]string{"POSITION", "NORMAL", "TANGENT"} {
		lists[i] = v.changes(attributes, name)
		for _, c := range lists[i] {
			moved = append(moved, c.vertex)
		}
	}
	slices.Sort(moved)
	moved = slices.Compact(moved)
	const gpuBytes = 48 // for each vertex that a target moves
	if v.err == nil {
		v.err = v.charge(gpuBytes * int64(len(moved)))
	}
	if len(moved) < vertices/2 {
		t.Vertices, vertices = slices.Clone(moved), len(moved)
	}
	for i, to := range [3]*[]mgl32.Vec3{&t.Positions, &t.Normals, &t.Tangents} {
		if len(lists[i]) == 0 || v.err != nil {
			continue
		}
		*to = make([]mgl32.Vec3, vertices)
		for _, c := range lists[i] {
			place := int(c.vertex)
			if t.Vertices != nil {
				place, _ = slices.BinarySearch(t.Vertices, c.vertex)
			}
			(*to)[place] = c.offset
		}
	}
	return t
}

// changes returns the offsets of one attribute of a target, but for those that are zero.
func (v *vertexReader) changes(attributes map[string]whole, name string) (list []change) {
	index, ok := attributes[name]
	if !ok || v.err != nil {
		return nil
	}
	a, err := item(v.Accessors, index, "accessor")
	if err != nil || a.BufferView.present() || typeWidth(a.Type) != 3 || int(a.Count) < v.count {
		for vertex, offset := range plainAttribute[mgl32.Vec3](v, attributes, name) {
			if offset != (mgl32.Vec3{}) {
				list = append(list, change{uint32(vertex), offset})
			}
		}
		return list
	}
	// With no buffer view, all is zero but the sparse values.
	places, values, err := sparse[float32](v.reader, a, a.layout(reading{index, 3, name != "POSITION"}))
	if err != nil {
		v.fail(name, accessorError(index, err))
	}
	for i, place := range places {
		if vertex, used := v.renumbered(place); used {
			list = append(list, change{vertex, mgl32.Vec3(values[3*i:])})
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
