//go:build cgo

package store

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/scene"
)

const extrasWidth = 4096

func (s *Shape) furtherSets() int { return max(len(s.source.Influences)-1, 0) }

// offsets yields each vertex that a target moves, with the three texels that say how.
func offsets(m *scene.Mesh) func(yield func(vertex int, texels [3]mgl32.Vec4) bool) {
	return func(yield func(int, [3]mgl32.Vec4) bool) {
		for number, t := range m.Targets {
			if len(m.Normals) == 0 {
				t.Normals = nil
			}
			if len(m.Tangents) == 0 {
				t.Tangents = nil
			}
			for k := range max(len(t.Positions), len(t.Normals), len(t.Tangents)) {
				var texels [3]mgl32.Vec4
				for i, list := range [3][]mgl32.Vec3{t.Positions, t.Normals, t.Tangents} {
					if len(list) > 0 {
						texels[i] = list[k].Vec4(0)
					}
				}
				if texels == ([3]mgl32.Vec4{}) {
					continue
				}
				vertex := k
				if texels[0][3] = float32(number); len(t.Vertices) > 0 {
					vertex = int(t.Vertices[k])
				}
				if !yield(vertex, texels) {
					return
				}
			}
		}
	}
}

// uploadExtras makes the texture that deform.glsl describes.
func (s *Shape) uploadExtras() error {
	source := s.source
	counts, next := make([]int, len(source.Positions)), make([]int, len(source.Positions))
	for vertex := range offsets(source) {
		counts[vertex]++
	}
	size := len(counts)
	for v, count := range counts {
		next[v], size = size, size+3*count+2*s.furtherSets()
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
	for vertex, three := range offsets(source) {
		next[vertex] += copy(texels[next[vertex]:], three[:])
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
	s.extras = gpu.NewTable(glstate.ExtrasUnit)
	gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA32F, int32(width), int32(len(texels)/width), 0, gl.RGBA, gl.FLOAT,
		unsafe.Pointer(&texels[0]))
	return nil
}
