//go:build cgo

package store

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/scene"
)

// A vertex is what only the main pass and cut-outs read. Positions have a buffer to
// themselves, so that shadow passes fetch 12 bytes a vertex.
type vertex struct {
	normal, tangent [4]int16
	uv              [2]mgl32.Vec2
	color           [4]uint16
}

// packVertices fills a list with those of a mesh, from a first one on.
func packVertices(vertices []vertex, m *scene.Mesh, first int) {
	signed := func(v mgl32.Vec3, w float32) (out [4]int16) {
		for i, c := range v.Mul(1 / cmp.Or(v.Len(), 1)).Vec4(w) {
			out[i] = int16(math.Round(float64(mgl32.Clamp(c, -1, 1)) * math.MaxInt16))
		}
		return out
	}
	white := [4]uint16{math.MaxUint16, math.MaxUint16, math.MaxUint16, math.MaxUint16}
	for i := range vertices {
		vertices[i] = vertex{color: white}
	}
	run := extent{first, len(vertices)}
	for i, n := range within(m.Normals, run) {
		vertices[i].normal = signed(n, 0)
	}
	for i, t := range within(m.Tangents, run) {
		vertices[i].tangent = signed(t.Vec3(), t[3])
	}
	for set, uvs := range m.UV {
		for i, uv := range within(uvs, run) {
			vertices[i].uv[set] = uv
		}
	}
	for i, color := range within(m.Colors, run) {
		for k, c := range color {
			vertices[i].color[k] = uint16(mgl32.Clamp(c, 0, 1)*math.MaxUint16 + 0.5)
		}
	}
}

// within returns a run of an attribute, or nil if that is absent.
func within[V any](attribute []V, run extent) []V {
	if len(attribute) == 0 {
		return nil
	}
	return attribute[run.first:][:run.count]
}

// A Geometry is the buffers that many meshes share, so that one call can draw them all.
// There is one for meshes with joints and one for the rest.
type Geometry struct {
	vertices, indices heap
	array             uint32
}

func newGeometry(joints bool) Geometry {
	strides := []int{int(unsafe.Sizeof(mgl32.Vec3{})), int(unsafe.Sizeof(vertex{}))}
	if joints {
		strides = append(strides, int(unsafe.Sizeof(scene.Influence{})))
	}
	return Geometry{vertices: newHeap(0, strides...), indices: newHeap(gpu.FirstOffset/4, 4)}
}

// add uploads a mesh with some indices, and returns where its vertices and those lie.
func (g *Geometry) add(m *scene.Mesh, list []uint32) (vertices, indices extent) {
	vertices, indices = g.vertices.take(len(m.Positions)), g.indices.take(len(list))
	// Drivers disagree on whether gl_VertexID counts a base vertex, so the indices include it.
	fillInChunks(&g.indices, 0, indices, func(dst []uint32, first int) {
		for i := range dst {
			dst[i] = list[first+i] + uint32(vertices.first)
		}
	})
	fill(&g.vertices, 0, vertices, m.Positions)
	fillInChunks(&g.vertices, 1, vertices, func(dst []vertex, first int) { packVertices(dst, m, first) })
	if len(m.Influences) > 0 {
		fill(&g.vertices, 2, vertices, m.Influences[0])
	}
	return vertices, indices
}

// describe points the vertex array at the buffers, with the locations of deform.glsl.
func (g *Geometry) describe() {
	if g.vertices.capacity == 0 {
		return
	}
	if g.array == 0 {
		g.array = gpu.New(gl.GenVertexArrays)
	}
	gl.BindVertexArray(g.array)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, g.indices.buffers[0])
	gl.EnableVertexAttribArray(0)
	gl.VertexAttribDivisor(0, 1)
	var v vertex
	for i, a := range []struct {
		buffer int
		size   int32
		kind   uint32
		offset uintptr
	}{
		{0, 3, gl.FLOAT, 0},
		{1, 3, gl.SHORT, unsafe.Offsetof(v.normal)}, {1, 4, gl.SHORT, unsafe.Offsetof(v.tangent)},
		{1, 4, gl.FLOAT, unsafe.Offsetof(v.uv)}, {1, 4, gl.UNSIGNED_SHORT, unsafe.Offsetof(v.color)},
		{2, 4, gl.UNSIGNED_SHORT, 0}, {2, 4, gl.FLOAT, unsafe.Offsetof(scene.Influence{}.Weights)},
	} {
		if a.buffer >= len(g.vertices.buffers) {
			break
		}
		location, stride := uint32(i+1), int32(g.vertices.strides[a.buffer])
		gl.BindBuffer(gl.ARRAY_BUFFER, g.vertices.buffers[a.buffer])
		gl.EnableVertexAttribArray(location)
		if joints := a.buffer == 2 && a.kind != gl.FLOAT; joints {
			gl.VertexAttribIPointerWithOffset(location, a.size, a.kind, stride, a.offset)
		} else {
			// The shader scales the signed ones, because the rule of OpenGL 4.1 cannot give
			// the 0 that marks a missing normal.
			gl.VertexAttribPointerWithOffset(location, a.size, a.kind, a.kind == gl.UNSIGNED_SHORT, stride, a.offset)
		}
	}
}

// Bind binds the vertex array. Its attribute 0 is left for the instances.
func (g *Geometry) Bind() { gl.BindVertexArray(g.array) }

func (g *Geometry) free() {
	g.vertices.free()
	g.indices.free()
	gpu.Free(gl.DeleteVertexArrays, &g.array)
}
