package pbr

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/linear"
)

func greys(values ...float64) (row []mgl32.Vec3) {
	for _, v := range values {
		row = append(row, mgl32.Vec3{float32(v), float32(v), float32(v)})
	}
	return row
}

func TestValuesThatNoLightCanHaveAreRepaired(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range [][2][]mgl32.Vec3{
		{greys(1, inf, -inf, -3), greys(1, 65504, 0, 0)},
		{greys(2e5, inf, math.MaxFloat32), greys(2e5, 2e5, 2e5)},
		{greys(inf, nan, inf, nan, nan, 2), greys(65504, 65504, 65504, 2, 2, 2)},
		{greys(nan, 3, 9, 5, nan), greys(3, 3, 9, 5, 3)},
		{greys(nan, nan), greys(0, 0)},
		{{{1, 2, 3}, {4, float32(nan), -1}}, {{1, 2, 3}, {4, 2, 0}}},
	} {
		given := &linear.Image{Width: len(c[0]), Height: 1, Pix: c[0]}
		s, err := NewSky(given)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(s.Shown.Pix, c[1]) {
			t.Errorf("%v became %v", c[0], s.Shown.Pix)
		}
		if sound(given.Pix) {
			t.Errorf("the caller's picture was changed to %v", given.Pix)
		}
	}
}

func TestAReducedPanoramaKeepsItsLightWhereItWas(t *testing.T) {
	const most = 128
	testkit.CheckProperty(t, func(t *rapid.T) {
		width, height := rapid.IntRange(12, 70).Draw(t, "width"), rapid.IntRange(12, 40).Draw(t, "height")
		sunX, sunY := rapid.IntRange(0, width-1).Draw(t, "x"), rapid.IntRange(0, height-1).Draw(t, "y")
		b := newBuilder(width, height, most)
		for y := height - 1; y >= 0; y-- {
			row := slices.Repeat([]mgl32.Vec3{{0, 0.3, 0}}, width)
			if y == sunY {
				row[sunX][0] = float32(math.Inf(1))
			}
			b.AddRow(y, row)
		}
		got := b.Image()
		if pixels := got.Width * got.Height; pixels > most || pixels < most*2/3 {
			t.Fatalf("it is %dx%d", got.Width, got.Height)
		}
		var sun float64
		for y := range got.Height {
			for x, p := range got.Row(y) {
				sun += float64(p[0]) * float64(width*height) / float64(got.Width*got.Height)
				away := max(math.Abs(float64(x-sunX*got.Width/width)), math.Abs(float64(y-sunY*got.Height/height)))
				if math.Abs(float64(p[1])-0.3) > 1e-6 || p[0] > 0 && away > 1 {
					t.Fatalf("pixel %d, %d is %v", x, y, p)
				}
			}
		}
		if math.Abs(sun/65504-1) > 1e-6 {
			t.Errorf("the sun has %g", sun)
		}
	})
}

func TestLargePanoramasAreKeptAt8K(t *testing.T) {
	for _, width := range []int{8192, 16384, 20000, 24576, 32768} {
		if got := NewPanoramaBuilder(width, width/2).Image(); got.Width != 8192 || got.Height != 4096 {
			t.Errorf("one of %d columns is kept at %dx%d", width, got.Width, got.Height)
		}
	}
}

func TestIrradianceDoesNotRingOppositeABrightWindow(t *testing.T) {
	const dim = 0.04
	panorama := linear.New(128, 64)
	for i := range panorama.Pix {
		panorama.Pix[i] = mgl32.Vec3{dim, dim, dim}
		if x, y := i%128-64, i/128-32; x*x+y*y < 100 {
			panorama.Pix[i] = mgl32.Vec3{3, 3, 3}
		}
	}
	s, err := NewSky(panorama)
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range []mgl32.Vec3{{-1, 0, 0}, {-0.6, 0.8, 0}, {-0.8, 0, 0.6}} {
		if got := s.Irradiance(n)[0]; mgl32.Abs(got/dim-1) > 0.01 {
			t.Errorf("facing %v it is %v", n, got)
		}
	}
}
