//go:build cgo

package store

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/scene"
)

const extrasWidth = 4096

func (s *Shape) furtherSets() int { return max(len(s.source.Influences)-1, 0) }

// offsetTexels returns how many texels say how a target moves a vertex: its position, normal and tangent, and then, if
// any target of the mesh changes those, its texture coordinates and colour.
func offsetTexels(m *scene.Mesh) int {
	if m.MorphsSurface() {
		return 5
	}
	return 3
}

// offsetOf returns a target's kth offset of an attribute, or zero if either it or the mesh lacks that.
func offsetOf[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](offsets []V, k, vertices int) (offset V) {
	if len(offsets) > 0 && vertices > 0 {
		return offsets[k]
	}
	return offset
}

// offsets yields each vertex that a target moves, with the texels that say how.
func offsets(m *scene.Mesh) func(yield func(vertex int, texels [5]mgl32.Vec4) bool) {
	return func(yield func(int, [5]mgl32.Vec4) bool) {
		for number, t := range m.Targets {
			for k := range max(len(t.Positions), len(t.Normals), len(t.Tangents), len(t.UV[0]), len(t.UV[1]),
				len(t.Colors)) {
				first, second := offsetOf(t.UV[0], k, len(m.UV[0])), offsetOf(t.UV[1], k, len(m.UV[1]))
				texels := [5]mgl32.Vec4{
					offsetOf(t.Positions, k, len(m.Positions)).Vec4(0), offsetOf(t.Normals, k, len(m.Normals)).Vec4(0),
					offsetOf(t.Tangents, k, len(m.Tangents)).Vec4(0), first.Vec4(second.Elem()),
					offsetOf(t.Colors, k, len(m.Colors)),
				}
				if texels == ([5]mgl32.Vec4{}) {
					continue
				}
				texels[0][3] = float32(number)
				if !yield(t.Vertex(k), texels) {
					return
				}
			}
		}
	}
}

// uploadExtras makes the texture that deform.glsl describes.
func (s *Shape) uploadExtras() error {
	source := s.source
	s.offsetTexels = offsetTexels(source)
	counts, next := make([]int, len(source.Positions)), make([]int, len(source.Positions))
	for vertex := range offsets(source) {
		counts[vertex]++
	}
	size := len(counts)
	for v, count := range counts {
		next[v], size = size, size+s.offsetTexels*count+2*s.furtherSets()
	}
	if size > extrasWidth*gpu.MaxSize {
		return fmt.Errorf("its morph targets take %d texels, which is more than the limit of %d",
			size, extrasWidth*gpu.MaxSize)
	}
	width := min(size, extrasWidth)
	texels := make([]mgl32.Vec4, (size+width-1)/width*width)
	for v, start := range next { // a float could not hold the start as one number
		texels[v] = mgl32.Vec4{float32(start % extrasWidth), float32(start / extrasWidth), float32(counts[v])}
	}
	for vertex, offset := range offsets(source) {
		next[vertex] += copy(texels[next[vertex]:], offset[:s.offsetTexels])
	}
	for v, start := range next {
		for set := range s.furtherSets() {
			in := &source.Influences[1+set][v]
			for k, joint := range in.Joints {
				texels[start+2*set][k] = float32(joint)
			}
			texels[start+2*set+1] = in.Weights
		}
	}
	s.extras = gpu.NewTable(0)
	gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA32F, int32(width), int32(len(texels)/width), 0, gl.RGBA, gl.FLOAT,
		unsafe.Pointer(&texels[0]))
	return nil
}
