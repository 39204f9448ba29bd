package rt

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

func TestTheLayoutIsAsTheKernelsExpect(t *testing.T) {
	var s state
	got := [...]uintptr{
		unsafe.Offsetof(s.inverse), unsafe.Offsetof(s.faces), unsafe.Offsetof(s.near), unsafe.Offsetof(s.found),
		unsafe.Offsetof(s.nodes), unsafe.Offsetof(s.top), unsafe.Offsetof(s.stack), unsafe.Sizeof(wideNode{}),
		unsafe.Sizeof(leaf{}),
	}
	if want := [...]uintptr{24, 60, 72, 88, 96, 112, 152, 224, 384}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A ray that is aimed at a corner or an edge of a triangle, and ends there, is as near to missing as can be.
func TestAWalkOffersEveryTriangleThatARayTouchesAndFewOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spread := func(reach float32) mgl32.Vec3 {
		return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Mul(reach)
	}
	for _, c := range []struct{ offset, scale float32 }{{0, 1}, {10_000, 1}, {0, 1e-6}, {1e9, 1e7}} {
		const triangles, rays = 40_000, 2000
		var points []mgl32.Vec3
		var indices []uint32
		for middle := spread(0); len(points) < 3*triangles; indices = append(indices, uint32(len(indices))) {
			if len(points)%3 == 0 {
				middle = spread(100).Add(mgl32.Vec3{c.offset / c.scale})
			}
			corner := middle.Add(spread(1))
			if len(points)/3%2 == 0 { // every other one is level
				corner[1] = middle[1]
			}
			points = append(points, corner.Mul(c.scale))
		}
		tree := NewWide(AppendTriangles(nil, points, indices), func(id uint32) (t Triangle) {
			for k := range 9 {
				t.Corners[k/3][k%3], t.Name = float64(points[3*int(id)+k/3][k%3]), uint64(id)
			}
			return t
		})
		for _, w := range []*Traversal{{}, {Portable: true}} {
			offered := 0
			for i := range rays {
				target, way := random.IntN(triangles), spread(80*c.scale)
				if i%3 == 0 {
					way[0], way[2] = 0, 0
				}
				var from [3]float64
				for k := range from {
					from[k] = (float64(points[3*target+1][k])+float64(points[3*target+1+i%2][k]))/2 - float64(way[k])
				}
				w.Start(tree, spatial.Vec{X: from[0], Y: from[1], Z: from[2]}, spatial.Wide(way),
					float64(i%5/4), 1)
				found := false
				for name, ok := w.Next(); ok; name, ok = w.Next() {
					found, offered = found || name == uint64(target), offered+1
				}
				if !found {
					t.Fatalf("%+v, portable %v: ray %d missed", c, w.Portable, i)
				}
			}
			if offered > 3*rays {
				t.Errorf("%+v, portable %v: %d rays were offered %d triangles", c, w.Portable, rays, offered)
			}
		}
	}
}
