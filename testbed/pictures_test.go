//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/linear"
)

// writeSky writes one that is 0.5 all over, but for one pixel.
func writeSky(t *testing.T, dir string, pixel float32) string {
	t.Helper()
	sky := linear.New(128, 64)
	for i := range sky.Pix {
		sky.Pix[i] = mgl32.Vec3{0.5, 0.5, 0.5}
	}
	sky.Row(16)[100] = mgl32.Vec3{pixel, pixel, pixel}
	var file bytes.Buffer
	if err := hdrfile.EncodeEXR(&file, sky); err != nil {
		t.Fatal(err)
	}
	return testkit.WriteFile(t, dir, "sky.exr", file.String())
}

const whiteBall = "version = 1\n[[shape]]\ntype = 'sphere'\ncolor = 1\nclearcoat = 1\nsheen = 1\n"

func TestLinearPicturesAreWrittenAndScored(t *testing.T) {
	dir := t.TempDir()
	ball, sky := testkit.WriteFile(t, dir, "ball.toml", whiteBall), "--environment="+writeSky(t, dir, 0.5)
	for _, line := range []string{"a.exr", "b.PFM --reference", "c.pfm --reference --bounces=1 --samples=256"} {
		flags := strings.Fields(line)
		out := filepath.Join(dir, flags[0])
		run(t, 0, append([]string{"render", ball, sky, "--size=16x12", "--exposure=6", "-o", out}, flags[1:]...)...)
		if p, err := hdrfile.Read(out); err != nil || math.Abs(float64(p.At(8, 6)[1])-3) > 0.1 || p.At(0, 0)[0] != 3 {
			t.Fatalf("%s: got %v and %v", line, p, err)
		}
	}
	type scored struct {
		Mean  float64 `json:"mean_error"`
		Worst float64 `json:"worst_error"`
		Units string
	}
	theirs, sheet := "--image="+filepath.Join(dir, "a.exr"), filepath.Join(dir, "map.png")
	out, _ := run(t, 0, "compare", ball, sky, theirs, "--exposure=4", "--json", "--max-error=1.1", "-o", sheet)
	if got := decode[scored](t, out); math.Abs(got.Mean-1) > 0.02 || got.Worst > 1.1 || got.Units != "linear" {
		t.Errorf("got %+v", got)
	}
	run(t, 1, "compare", ball, sky, theirs, "--exposure=4", "--max-error=0.9")
	run(t, 1, "compare", ball, sky, theirs, "--exposure=4", "--max-worst=0.9")
	run(t, 0, "render", ball, "--view=normal", "--size=64x48", "-o", sheet)
	out, _ = run(t, 0, "compare", ball, "--view=normal", "--image", sheet, "--json")
	if got := decode[scored](t, out); got.Mean > 0.002 || got.Units != "levels" {
		t.Errorf("got %+v", got)
	}
}

func TestASkysSunBecomesALight(t *testing.T) {
	dir := t.TempDir()
	writeSky(t, dir, 3000)
	for keys, want := range map[string]int{"": 1, "sun = false": 0} {
		path := testkit.WriteFile(t, dir, "s.toml", whiteBall+"[sky]\nenvironment = 'sky.exr'\nstrength = 2\n"+keys)
		out, _ := run(t, 0, "inspect", path, "--json")
		lights := decode[struct{ Lights []struct{ Intensity float64 } }](t, out).Lights
		// The pixel spans 2π/128 by π/64, at 46° from the top.
		if lux := 2 * 3000 * math.Pi * math.Pi / 4096 * 0.7242; len(lights) != want ||
			want == 1 && math.Abs(lights[0].Intensity/lux-1) > 0.01 {
			t.Errorf("with %q the lights are %v", keys, lights)
		}
	}
	skyOnly := testkit.WriteFile(t, dir, "s.toml", whiteBall+"[sky]\nenvironment = 'sky.exr'\nsun = false")
	run(t, 1, "compare", skyOnly, "--size=32x18", "--max-gross=0") // there is no shadow to hold to that
	run(t, 2, "render", skyOnly, "--reference", "--view=depth", "--bounces=1", "-o", filepath.Join(dir, "d.png"))
	bad := writeSky(t, dir, float32(math.NaN()))
	run(t, 0, "inspect", skyOnly)
	testkit.WriteFile(t, dir, "sky.exr", string(read(t, bad)[:400]))
	if _, said := run(t, 1, "inspect", filepath.Join(dir, "s.toml")); !strings.Contains(said,
		"s.toml:8: "+bad+": the file is truncated") {
		t.Errorf("it said %q", said)
	}
}

func TestAmbientShadowsAreOnButAtLowQuality(t *testing.T) {
	for flags, on := range map[string]bool{
		"--quality=medium": true, "--quality=low": false, "--quality=low --ambient=occluded": true,
		"--ambient=flat": false,
	} {
		out, _ := run(t, 0, strings.Fields("compare --size=96x54 --filter=hard --json "+flags+" "+stillLife)...)
		got := decode[struct{ Ambient map[string]float64 }](t, out).Ambient
		if got["flat_error"] == 0 || got["mean_error"] < 0.8*got["flat_error"] != on {
			t.Errorf("%s: got %v", flags, got)
		}
	}
}

func TestLinearFilesHoldRadianceInTheLightsOwnUnits(t *testing.T) {
	const matte = "version = 1\n[[camera]]\nposition = [0, 2, 2]\ntarget = [0, 0, 0]\n" +
		"[[shape]]\ncolor = 1\nspecular = 0\ntype = 'plane'\nsize = 20\n"
	const dark = "[sky]\nambient = 0\n"
	for keys, want := range map[string]float64{
		dark + "[[light]]\ntype = 'sun'\nintensity = 300":                                          300 / math.Pi,
		dark + "[[light]]\ntype = 'point'\nposition = [0, 10, 0]\nintensity = 0.2":                 0.002 / math.Pi,
		"[sky]\nzenith = 0.8\nhorizon = 0.8\nground = 0.8\n[[light]]\ntype = 'sun'\nintensity = 0": 0.8,
	} {
		dir := t.TempDir()
		path, out := testkit.WriteFile(t, dir, "s.toml", matte+keys), filepath.Join(dir, "out.pfm")
		for _, flags := range [][]string{{"--quality=low"}, {"--reference"}, {"--reference", "--bounces=1"}} {
			run(t, 0, append([]string{"render", path, "--size=9x9", "-o", out}, flags...)...)
			if p, err := hdrfile.Read(out); err != nil || math.Abs(float64(p.At(4, 4)[1])/want-1) > 0.01 {
				t.Errorf("%v with %q: got %v and %v, want %v", flags, keys, p.At(4, 4), err, want)
			}
		}
	}
}
