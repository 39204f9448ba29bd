package mikktspace_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/model/internal/mikktspace"
)

// book is two quads that share their middle edge. The texture is mirrored there if the right edge's U is 0.
func book(rightU float32) (indices []uint32, positions, normals []mgl32.Vec3, uvs []mgl32.Vec2) {
	for i, u := range []float32{0, 0.5, rightU} {
		positions = append(positions, mgl32.Vec3{float32(i), 1, 0}, mgl32.Vec3{float32(i), 0, 0})
		normals = append(normals, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0, 0, 1})
		uvs = append(uvs, mgl32.Vec2{u, 0}, mgl32.Vec2{u, 1})
	}
	return []uint32{0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4}, positions, normals, uvs
}

func TestAMirroredSeamIsSplit(t *testing.T) {
	for rightU, want := range map[float32]struct {
		split int
		right mgl32.Vec4
	}{1: {0, mgl32.Vec4{1, 0, 0, 1}}, 0: {2, mgl32.Vec4{-1, 0, 0, -1}}} {
		r := mikktspace.Generate(book(rightU))
		if len(r.Split) != want.split {
			t.Errorf("with U = %v, the vertices %v are split", rightU, r.Split)
		}
		for corner, v := range r.Indices {
			if want := [2]mgl32.Vec4{{1, 0, 0, 1}, want.right}[corner/6]; r.Tangents[v] != want {
				t.Errorf("with U = %v, corner %d has %v, and should have %v", rightU, corner, r.Tangents[v], want)
			}
		}
	}
}

func TestIndexingMakesNoDifference(t *testing.T) {
	indices, positions, normals, uvs := book(1)
	positions[4], positions[3] = mgl32.Vec3{2, 2, 0}, mgl32.Vec3{1.2, -0.3, 0}
	var ownIndices []uint32
	var ownPositions []mgl32.Vec3
	var ownUVs []mgl32.Vec2
	for corner, v := range indices {
		ownIndices, ownPositions = append(ownIndices, uint32(corner)), append(ownPositions, positions[v])
		ownUVs = append(ownUVs, uvs[v])
	}
	shared, apart := mikktspace.Generate(indices, positions, normals, uvs), mikktspace.Generate(ownIndices,
		ownPositions, nil, ownUVs)
	for corner := range indices {
		if a, b := shared.Tangents[shared.Indices[corner]],
			apart.Tangents[apart.Indices[corner]]; a.Sub(b).Len() > 1e-6 {
			t.Errorf("corner %d has %v with shared vertices, and %v without", corner, a, b)
		}
	}
}
