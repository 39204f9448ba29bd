package reference_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/scene"
)

func ExampleScore() {
	ctx := context.Background()
	stage, err := assets.Load(ctx, "../examples/scenes/pillars.toml", assets.Options{Unprepared: true})
	if err != nil {
		log.Fatal(err)
	}
	// A test would put its own renderer's shadow mask here.
	o := reference.Options{View: reference.ViewShadow, Width: 160, Height: 90}
	mask, err := reference.Render(ctx, stage.Scene, o)
	if err != nil {
		log.Fatal(err)
	}
	right, _ := reference.ScoreMask(ctx, stage.Scene, o, mask.Image)
	black, _ := reference.ScoreMask(ctx, stage.Scene, o, image.NewGray(mask.Image.Rect))
	fmt.Println(right.Gross, black.Gross > 10)
	// Output: 0 true
}

// ball returns a white ball of radius 1, 5 m ahead of the camera, under an even sky.
func ball() *scene.Scene {
	s := &scene.Scene{Environment: scene.Environment{Zenith: grey(1), Horizon: grey(1), Ground: grey(1), Ambient: 1}}
	_, _ = s.Add(scene.Instance{Mesh: scene.Sphere(1, 64, scene.Matte(1, 1, 1)), Transform: geom.Translate(0, 0, -5)})
	_, _ = s.AddCamera(scene.Camera{})
	return s
}

// A white ball reflects all of the sky's light.
func ExampleOptions() {
	o := reference.Options{Width: 9, Height: 9, PathTraced: true, Bounces: 2, Samples: 256}
	picture, err := reference.Render(context.Background(), ball(), o)
	fmt.Printf("%.1f %v\n", picture.Linear.At(4, 4), err)
	// Output: [1.0 1.0 1.0] <nil>
}

func ExampleView() {
	picture, err := reference.Render(context.Background(), ball(), reference.Options{
		Width: 9, Height: 9, View: reference.ViewDepth,
	})
	fmt.Printf("%.1f m, %v\n", picture.Linear.At(4, 4)[0], err)
	// Output: 4.0 m, <nil>
}

// A picture comes both as it is shown and as linear light.
func ExamplePicture() {
	picture, err := reference.Render(context.Background(), ball(), reference.Options{Width: 9, Height: 9, Exposure: 8})
	fmt.Println(picture.Image.RGBAAt(0, 0).G > 250, picture.Linear.At(0, 0)[1], err)
	// Output: true 8 <nil>
}

type vec3 = mgl32.Vec3

func grey(v float32) vec3 { return vec3{v, v, v} }

func shoot(t *testing.T, s *swatch.Studio, side int, o reference.Options) *linear.Image {
	t.Helper()
	o.Eye, o.Width, o.Height = &s.Camera, side, side
	picture, err := reference.Render(t.Context(), s.Scene, o)
	if err != nil {
		t.Fatal(err)
	}
	return picture.Linear
}

func paths(bounces, samples int) reference.Options {
	return reference.Options{PathTraced: true, Bounces: bounces, Samples: samples}
}

func mean(pixels []vec3) (sum vec3) {
	for _, p := range pixels {
		sum = sum.Add(p)
	}
	return sum.Mul(1 / float32(len(pixels)))
}

func near(t *testing.T, what string, got, want vec3, share float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= share*want.Len()) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func lambertian(albedo float32) *scene.Material {
	m := scene.Matte(albedo, albedo, albedo)
	m.Specular, m.DoubleSided = 0, true
	return m
}

func TestWhiteThingsVanishInAFurnace(t *testing.T) {
	for name, m := range swatch.Finishes(grey(1)) {
		s := swatch.NewStudio(t)
		s.Furnace(m.Metallic == 0.5)
		s.Ball(m)
		for _, patch := range swatch.Patches(shoot(t, s, 20, reference.Options{Samples: 1})) {
			near(t, name, patch, grey(1), 0.002)
		}
		near(t, name+", path traced", mean(swatch.Patches(shoot(t, s, 20, paths(2, 64)))), grey(1), 0.015)
	}
}

func TestAWhiteCornerVanishesWithEnoughBounces(t *testing.T) {
	s := swatch.NewStudio(t)
	s.Furnace(true)
	for _, turn := range []float32{-0.9, 0.9} {
		s.Put(s.Add(scene.Instance{Mesh: swatch.Card(14, lambertian(1)), Transform: geom.Rotate(turn, vec3{0, 1, 0})}))
	}
	near(t, "with many", mean(shoot(t, s, 16, paths(50, 64)).Pix), grey(1), 0.015)
	if got := mean(shoot(t, s, 16, paths(0, 16)).Pix); got[0] > 0.8 {
		t.Errorf("with none it is %v", got)
	}
}

func TestInsideAGlowingSphere(t *testing.T) {
	const albedo = 0.7
	s, m := swatch.NewStudio(t), lambertian(albedo)
	s.Furnace(false) // which must not get in
	m.Emissive, s.Camera = vec3{0.3, 0.2, 0.1}, scene.Camera{Transform: geom.Translate(10_001, 0, 0)}
	s.Place(scene.Sphere(3, 12, m), 10_000, 0, 0)
	for _, bounces := range []int{0, 1, 60} {
		sum := (1 - math.Pow(albedo, float64(bounces+2))) / (1 - albedo)
		near(t, fmt.Sprint(bounces), mean(shoot(t, s, 12, paths(bounces, 128)).Pix), m.Emissive.Mul(float32(sum)), 0.01)
	}
}

func TestSmallSourcesLightAFloorWithLittleNoise(t *testing.T) {
	// A ball of radiance L and radius r shines as a lamp of π r² L candela. One lamp is to the left and one to the
	// right. The ball is stretched from a smaller mesh, and is in turn a caster or not.
	for _, noCast := range []bool{false, true} {
		s, glow := swatch.NewStudio(t), lambertian(0)
		glow.Emissive, glow.DoubleSided = grey(100), false
		s.Camera.Height = 0.1
		s.Place(swatch.Card(20, lambertian(0.5)), 0, 0, 0)
		s.Put(s.Add(scene.Instance{
			Mesh: scene.Sphere(0.1, 48, glow), NoCast: noCast, Transform: geom.Translate(0, 3,
				4).Mul(geom.Scale(2, 2, 2)),
		}))
		for i, color := range []vec3{{1, 0, 0}, {0, 4, 0}} {
			s.Put(s.AddLight(scene.Light{
				Kind: scene.Point, Color: color, Intensity: 5, Transform: geom.Translate(float32(6*i-3), 0, 4),
			}))
		}
		want := grey(math.Pi * 0.04 * 100).Add(vec3{5, 20, 0}).Mul(0.5 / math.Pi * 0.8 / 25)
		for _, pixel := range shoot(t, s, 3, paths(0, 256)).Pix {
			near(t, "the floor", pixel, want, 0.04)
		}
	}
}

func TestASkysSunIsCountedOnceAndCastsShadows(t *testing.T) {
	s := swatch.NewStudio(t)
	s.Place(swatch.Card(20, lambertian(0.5)), 0, 0, 0)
	s.Evening(0)
	if _, found := s.SkySun(); found {
		t.Error("a sky with no sun has one")
	}
	sunless := mean(shoot(t, s, 8, paths(0, 64)).Pix)
	s.Evening(3)
	near(t, "without the sun as a light", mean(shoot(t, s, 8, paths(0, 64)).Pix), sunless, 0.02)
	s.Exposure, s.Environment.Rotation = 7, -math.Pi/2 // which brings the sun to (-1, 1, 1)
	sunless = mean(shoot(t, s, 8, paths(0, 64)).Pix)
	sun, _ := s.SkySun()
	s.Put(s.AddLight(sun))
	near(t, "its direction", sun.Direction(), vec3{1, -1, -1}.Normalize(), 0.02)
	added := mean(shoot(t, s, 8, paths(0, 64)).Pix).Sub(sunless)
	lux := swatch.EveningSun(3)
	near(t, "its light", added, grey(0.5/math.Pi*lux/float32(math.Sqrt(3))), 0.03)
}

func TestThePathTracerAgreesWithTheBlurredSky(t *testing.T) {
	for name, m := range swatch.Finishes(vec3{0.9, 0.6, 0.3}) {
		if m.Transmits() || m.Metallic == 0.5 && m.Clearcoat == 0 {
			continue
		}
		s := swatch.NewStudio(t)
		s.Evening(0)
		s.Ball(m)
		want, off := swatch.Patches(shoot(t, s, 20, paths(0, 64))), float32(0)
		for i, got := range swatch.Patches(shoot(t, s, 20, reference.Options{})) {
			off += got.Sub(want[i]).Len() / mean(want).Len() / float32(len(want))
		}
		if t.Logf("%s: %.1f%%", name, 100*off); !(off < 0.07) {
			t.Errorf("%s: it is %.1f%% off", name, 100*off)
		}
	}
}

func TestAnUnlitThingShowsInAMirrorEvenIfItCastsNoShadow(t *testing.T) {
	s, mirror, faint := swatch.NewStudio(t), scene.Matte(1, 1, 1), swatch.Paint(grey(1))
	mirror.Metallic, mirror.Roughness = 1, 0
	faint.Alpha, faint.BaseColor[3], faint.DoubleSided = scene.Blend, 0.6, true
	s.Place(swatch.Card(20, mirror), 0, 0, 0)
	s.Place(swatch.Card(200, faint), 0, 0, 11) // behind the camera
	near(t, "the mirror", mean(shoot(t, s, 4, paths(1, 16)).Pix), grey(0.6), 0.02)
}

func TestGlassAbsorbsOverItsTrueDepthAndBends(t *testing.T) {
	s, glass := swatch.NewStudio(t), swatch.Finishes(grey(1))["marble"]
	glass.Specular, glass.AttenuationColor, glass.AttenuationDistance = 0, vec3{1, 0.5, 1}, 1
	s.Camera.Height = 0.1
	// At 45°, a ray crosses a 2 m slab in 2.27 m, and leaves it 0.66 m to the side.
	s.Put(s.Add(scene.Instance{Mesh: scene.Box(vec3{9, 9, 2}, glass),
		Transform: geom.Rotate(math.Pi/4, vec3{0, 1, 0})}))
	s.Place(swatch.Card(0.4, swatch.Paint(vec3{1, 1, 0})), -0.66, 0, -6)
	near(t, "the card", mean(shoot(t, s, 4, paths(0, 64)).Pix), vec3{1, float32(math.Pow(0.5, 2.268)), 0}, 0.02)
}

func TestTheResultIsTheSameOnAnyCoresAndStopsWhenTold(t *testing.T) {
	s := swatch.NewStudio(t)
	s.Evening(2)
	for i := range 40 { // enough to be built at once
		s.Place(scene.Sphere(1, 32, swatch.Chalk()), float32(i%7-3), float32(i/7-3), 0)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := shoot(t, s, 16, paths(3, 4))
	if runtime.GOMAXPROCS(7); !slices.Equal(shoot(t, s, 16, paths(3, 4)).Pix, want.Pix) {
		t.Error("it differs")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := paths(3, 1<<30) // a single pixel would take hours
	o.Eye, o.Progress = &s.Camera, func(string, int, int) { go cancel() }
	if _, err := reference.Render(ctx, s.Scene, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	eye := &scene.Camera{}
	for want, o := range map[string]reference.Options{
		"0 cameras": {}, "no view": {View: "x"}, "negative": {Samples: -1}, "PathTraced": {Bounces: 1},
		"cannot be": {Width: -1}, "0 lights": {Eye: eye, View: reference.ViewShadow},
	} {
		if _, err := reference.Render(t.Context(), &scene.Scene{}, o); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWrongLightIsRefusedBeforeAnyWork(t *testing.T) {
	var s scene.Scene
	if _, err := s.Add(scene.Instance{Mesh: scene.Plane(1, 1, scene.Matte(1, 1, 1))}); err != nil {
		t.Fatal(err)
	}
	o := reference.Options{Eye: &scene.Camera{}, Light: 2}
	o.Progress = func(stage string, _, _ int) { t.Error("it began", stage) }
	_, scoring := reference.ScoreMask(t.Context(), &s, o, image.NewGray(image.Rect(0, 0, 4, 4)))
	o.View = reference.ViewShadow
	_, drawing := reference.Render(t.Context(), &s, o)
	for _, err := range []error{scoring, drawing} {
		if err == nil || !strings.Contains(err.Error(), "none is number 2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheSoftErrorCountsAFaintLeak(t *testing.T) {
	s := ball()
	_, _ = s.AddLight(scene.Light{Intensity: 1}) // from behind the camera, so all that shows is lit
	mask := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := range mask.Pix {
		mask.Pix[i] = 204
	}
	got, err := reference.ScoreMask(t.Context(), s, reference.Options{}, mask)
	if err != nil || got.Wrong != 0 || math.Abs(got.Soft-0.2) > 1e-6 {
		t.Errorf("got %v%% wrong, a soft error of %v, and %v", got.Wrong, got.Soft, err)
	}
}
