//go:build cgo && linux

package testbed_test

import (
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

type noiseFigures struct {
	Light  float64 `json:"light_error"`
	Noise  float64 `json:"truth_noise"`
	Within bool    `json:"within_noise"`
}

func TestTracesAreMergedStoredAndReused(t *testing.T) {
	dir := t.TempDir()
	scene := testkit.WriteFile(t, dir, "scene.toml", string(read(t, "../examples/scenes/pillars.toml")))
	do := func(status int, line string) (stdout, stderr string) {
		t.Helper()
		line = strings.NewReplacer("@", dir+"/", "TRACE", "render "+scene+" --reference --bounces 1 --size 48x27",
			"COMPARE", "compare "+scene+" --bounces 1 --json").Replace(line)
		return run(t, status, strings.Fields(line)...)
	}
	expect := func(status int, line, want string) {
		t.Helper()
		if _, said := do(status, line); !strings.Contains(said, want) {
			t.Errorf("%s: it said %q, which lacks %q", line, said, want)
		}
	}
	expect(0, "TRACE --samples 4 --checkpoint @a.trace -o @a.exr", "4 samples, noise")
	expect(0, "TRACE --samples 2 --checkpoint @a.trace -o @a.exr", "has 4 samples already")
	expect(0, "TRACE --samples 8 --noise 0.01 --seed 1 -o @b.exr", "stopped before the noise")
	expect(0, "TRACE --samples 8 --seed 2 --denoise -o @smooth.exr", "before denoising")
	expect(0, "TRACE --samples 12 --seed 3 -o @c.exr", "12 samples")
	expect(0, "TRACE --samples 8 --seed 4 --exposure 2 -o @bright.exr", "8 samples")
	expect(0, "merge @a.exr @b.exr -o @ab.exr", "12 samples")
	expect(1, "merge @ab.exr @b.exr -o @x.exr", "seed 1 would count twice")
	expect(1, "merge @a.exr @smooth.exr -o @x.exr", "denoised")
	expect(1, "merge @a.exr @bright.exr -o @x.exr", "another scene")
	expect(2, "merge @a.exr @b.exr -o @a.exr", "a.exr")
	expect(2, "TRACE --checkpoint @scene.toml -o @x.exr", "scene.toml")
	expect(2, "render --denoise -o @x.png", "--denoise needs --reference")
	expect(2, "render "+scene+" --reference --ambient flat --seed 1 -o @x.png", "give --bounces")
	expect(2, "TRACE --time-limit 5 -o @x.png", "with its unit")
	for image, want := range map[string]bool{"c": true, "bright": false} {
		out, said := do(0, "COMPARE --truth @ab.exr --image @"+image+".exr")
		if got := decode[noiseFigures](t, out); got.Within != want || got.Noise == 0 ||
			strings.Contains(said, "samples") {
			t.Errorf("%s: %+v, and it said %q", image, got, said)
		}
	}
	first, _ := do(0, "COMPARE --size 48x27 --ambient flat --samples 2 --truth @new.exr")
	if again, said := do(0, "COMPARE --size 48x27 --ambient flat --truth @new.exr"); strings.Contains(said,
		"samples") ||
		decode[noiseFigures](t, again).Light != decode[noiseFigures](t, first).Light {
		t.Errorf("traced, it is %s; stored, it is %s %s", first, again, said)
	}
	expect(0, "COMPARE --size 48x27 --ambient flat --truth @ab.exr", "")
	expect(1, "COMPARE --size 48x27 --ambient flat --truth @ab.exr --light-size 3", "another scene")
	expect(1, "COMPARE --size 48x48 --ambient flat --truth @ab.exr", "shape")
}
