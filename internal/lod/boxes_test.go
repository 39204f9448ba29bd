package lod

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

func TestAQueryAgreesWithTestingEachBoxAndWithItsKernel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	vector := func(size float32) mgl32.Vec3 {
		return mgl32.Vec3{r.Float32() - 0.5, r.Float32() - 0.5, r.Float32() - 0.5}.Mul(size)
	}
	for range 500 {
		origin, radius, at := spatial.Wide(vector(4)).Array(), 1+6*r.Float32(), vector(4)
		toWorld := geom.Translate(at.Elem()).Mul(geom.Rotate(r.Float32(), vector(1).Normalize())).Mul(geom.Scale(1, -2,
			0.5))
		regions, planes := 1+r.IntN(MaxRegions), make([]geom.Plane, 4*MaxRegions+r.IntN(14))
		for i := range planes {
			planes[i] = geom.Plane{Normal: vector(1).Normalize(), D: 5 * r.Float32()}
		}
		var boxes Boxes
		var own [Lanes]geom.Box
		boxes.Reset(3 + Lanes)
		for lane := range own {
			center := vector(9)
			own[lane] = geom.Box{Min: center, Max: center}.Padded(r.Float32())
			boxes.Set(3+lane, &own[lane])
		}
		var found [2]Classes
		for i := range found {
			var q Query
			q.Reset(radius, i == 0)
			for region := range regions {
				q.AddRegion(planes[4*region:][:4], &origin)
			}
			q.AddShared(planes[4*MaxRegions:], &origin)
			q.Place(&toWorld, &origin)
			q.Classify(&boxes, 3, &found[i])
		}
		if found[0].Touched != found[1].Touched || found[0].Gap != found[1].Gap || found[0].Square != found[1].Square {
			t.Fatalf("plain Go gives %v, and the kernel %v", found[0], found[1])
		}
		for i := range Lanes * MaxRegions {
			lane, region := i%Lanes, i/Lanes
			var box geom.Box
			var square float64
			toWorld.Box(&box, &own[lane])
			for k, o := range origin {
				gap := max(float64(box.Min[k])-o, o-float64(box.Max[k]), 0)
				square += gap * gap
			}
			want := region < regions && square < float64(radius*radius) && !box.Outside(planes[4*region:][:4]) &&
				!box.Outside(planes[4*MaxRegions:])
			if got := found[1].Regions(lane)>>(8*region)&1 != 0; got != want {
				t.Fatalf("box %d touches region %d: %v", lane, region, got)
			}
		}
	}
}
