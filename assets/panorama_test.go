package assets_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// skyWithSun is 0.3 all over, but for one pixel at 45° from the top, a NaN and a negative value.
func skyWithSun(t *testing.T, encode func(io.Writer, *linear.Image) error, width int, sun float32) string {
	t.Helper()
	picture := linear.New(width, width/2)
	for i := range picture.Pix {
		picture.Pix[i] = mgl32.Vec3{0.3, 0.3, 0.3}
	}
	picture.Row(width / 8)[width*3/4] = mgl32.Vec3{sun, sun, sun}
	picture.Row(width / 3)[5] = mgl32.Vec3{float32(math.NaN()), -1e6, float32(math.Inf(-1))}
	var file bytes.Buffer
	if err := encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func loadUnderSky(t *testing.T, o assets.Options) *scene.Scene {
	t.Helper()
	return load(t, testkit.WriteFile(t, t.TempDir(), "s.toml", "version = 1\n[[shape]]\ntype = 'sphere'\n"), o).Scene
}

func TestASunThatOverflowedStillLightsTheScene(t *testing.T) {
	for _, encode := range []func(io.Writer, *linear.Image) error{hdrfile.EncodeEXR, hdrfile.EncodePFM} {
		for width, sun := range map[int]float32{128: float32(math.Inf(1)), 200: math.MaxFloat32, 256: 65504} {
			rows := 0
			s := loadUnderSky(t, assets.Options{
				Environment: testkit.WriteFile(t, t.TempDir(), "sky", skyWithSun(t, encode, width, sun)),
				Progress:    func(done, _ int) { rows = done }, // the sky is read last
			})
			side := 2 * math.Pi / float64(width)
			lux := 65504 * side * side * math.Sin(math.Pi/4+side/2)
			sky := s.Environment.Panorama.Sky()
			if len(s.Lights()) != 1 || math.Abs(float64(sky.Sun.Light[1])/lux-1) > 0.001 {
				t.Errorf("%g: the sun has %v lux, want %g", sun, sky.Sun.Light, lux)
			}
			if below := sky.Irradiance(mgl32.Vec3{0, -1, 0}); !(below.Sub(mgl32.Vec3{0.3, 0.3, 0.3}).Len() < 0.001) {
				t.Errorf("%g: the light from below is %v", sun, below)
			}
			if rows != width/2 {
				t.Errorf("the progress reached %d of %d rows", rows, width/2)
			}
		}
	}
}

func TestAPackedSkyGivesThePlainOnesLight(t *testing.T) {
	irradiance := func(name string) [9]mgl32.Vec3 {
		s := loadUnderSky(t, assets.Options{Environment: "../internal/hdrfile/exr/testdata/" + name})
		return [9]mgl32.Vec3(s.Environment.Panorama.Sky().Diffuse.Values[500:])
	}
	want := irradiance("wide.exr")
	for _, name := range []string{"wide.piz.exr", "wide.pizfloat.exr", "wide.piztiled.exr"} {
		if got := irradiance(name); got != want || got[0][2] < 3 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestProgressIsCountedUnderTheNameOfEachTask(t *testing.T) {
	task, left := "", map[string]int{}
	loadUnderSky(t, assets.Options{
		Environment: "../internal/hdrfile/exr/testdata/wide.exr",
		StartTask:   func(name string) { task = name },
		Progress:    func(done, total int) { left[task] = total - done },
	})
	if want := map[string]int{"preparing meshes": 0, "reading the sky": 0}; !maps.Equal(left, want) {
		t.Errorf("got %v, want %v", left, want)
	}
}

func TestACubeMapIsNotTakenForAPanorama(t *testing.T) {
	// This attribute takes the place of one of the same length, so that the offsets in the file stay right.
	file := strings.Replace(skyWithSun(t, hdrfile.EncodeEXR, 16, 1), "lineOrder\x00lineOrder\x00\x01\x00\x00\x00\x00",
		"envmap\x00envmap______\x00\x01\x00\x00\x00\x01", 1)
	_, err := assets.LoadPanorama(t.Context(), testkit.WriteFile(t, t.TempDir(), "cube.exr", file))
	if !strings.Contains(fmt.Sprint(err), "cube.exr: it is a cube map") {
		t.Errorf("got %v", err)
	}
}
