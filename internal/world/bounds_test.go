package world_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func TestBoundsEqualALoop(t *testing.T) {
	r, m := rand.New(rand.NewPCG(1, 2)), scene.Sphere(1, 30, scene.Matte(1, 1, 1))
	random := func() mgl32.Vec3 { return mgl32.Vec3{r.Float32() - 0.5, r.Float32() - 0.5, r.Float32() - 0.5}.Mul(4) }
	for i := range m.Positions {
		m.Positions[i] = m.Positions[i].Add(random().Mul(0.1))
	}
	m.Positions[0] = mgl32.Vec3{99, 0, 0}
	m.Indices = m.Indices[300:] // which leaves that unused
	var s scene.Scene
	if _, err := s.Add(scene.Instance{Mesh: m}); err != nil {
		t.Fatal(err)
	}
	f := (&s).World().NewBoundsFinder()
	for range 200 {
		in := scene.Instance{Mesh: m, Transform: geom.Compose(random(),
			mgl32.QuatRotate(9*r.Float32(), random().Normalize()), random())}
		if got, want := f.Bounds(&in), in.Bounds(); got.Min.Sub(want.Min).Len()+got.Max.Sub(want.Max).Len() > 1e-5 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
