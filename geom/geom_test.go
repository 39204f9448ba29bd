package geom_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

func Example() {
	camera := mgl32.Perspective(mgl32.DegToRad(60), 16.0/9, 0.1, 100) // at the origin, looking along -Z
	planes := geom.Frustum(camera)
	ahead := geom.Box{Min: mgl32.Vec3{-1, -1, -6}, Max: mgl32.Vec3{1, 1, -4}}
	behind := geom.Box{Min: mgl32.Vec3{-1, -1, 4}, Max: mgl32.Vec3{1, 1, 6}}
	fmt.Println(ahead.Outside(planes[:]), behind.Outside(planes[:]))
	// Output: false true
}

func vec(t *rapid.T) mgl32.Vec3 {
	f := rapid.Float32Range(-10, 10)
	return mgl32.Vec3{f.Draw(t, "x"), f.Draw(t, "y"), f.Draw(t, "z")}
}

func affine(t *rapid.T) (geom.Affine, mgl32.Mat4) {
	p, s, r := vec(t), vec(t), vec(t)
	q := mgl32.AnglesToQuat(r[0], r[1], r[2], mgl32.XYZ)
	return geom.Compose(p, q, s), mgl32.Translate3D(p.Elem()).Mul4(q.Mat4()).Mul4(mgl32.Scale3D(s.Elem()))
}

func TestAffineMatchesMat4(t *testing.T) {
	testkit.CheckProperty(t, func(t *rapid.T) {
		a, ma := affine(t)
		b, mb := affine(t)
		got, want := a.Mul(b).Mat4(), ma.Mul4(mb)
		for i := range got {
			if math.Abs(float64(got[i]-want[i])) > 1e-3 {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
		if det := ma.Det(); math.Abs(float64(det)) > 1e-2 && a.Mirrors() != (det < 0) {
			t.Fatalf("Mirrors is %v with determinant %v", a.Mirrors(), det)
		}
	})
}

func TestTransformedBoxIsTheBoundsOfItsCorners(t *testing.T) {
	testkit.CheckProperty(t, func(t *rapid.T) {
		a, _ := affine(t)
		box, want := geom.EmptyBox(), geom.EmptyBox()
		box.AddPoint(vec(t))
		box.AddPoint(vec(t))
		for i := range 8 {
			want.AddPoint(a.Point(box.Corner(i)))
		}
		a.Box(&box, &box)
		if box.Min.Sub(want.Min).Len()+box.Max.Sub(want.Max).Len() > 1e-3 {
			t.Fatalf("got %v, want %v", box, want)
		}
	})
}

func TestLookAtAlongTheVertical(t *testing.T) {
	for _, y := range []float32{-1, 1} {
		a := geom.LookAt(mgl32.Vec3{}, mgl32.Vec3{0, y, 0})
		if a.Axis(2) != (mgl32.Vec3{0, -y, 0}) || a.Mat4().Det() != 1 {
			t.Errorf("looking along y=%v gave %v", y, a)
		}
	}
}

func TestEmptyBoxesStayEmpty(t *testing.T) {
	nan := float32(math.NaN())
	a := geom.Scale(0, 0, 0)
	for _, box := range []geom.Box{geom.EmptyBox(), {Min: mgl32.Vec3{nan, 0, 0}}} {
		a.Box(&box, &box)
		if !box.Empty() {
			t.Errorf("got %v", box)
		}
	}
}
