//go:build cgo

package testbed_test

import (
	"bytes"
	"image/color"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

func TestShadersAndPassesFromFiles(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "paint.glsl",
		"uniform vec3 ink; void setSurface(inout MaterialSurface s) { s.color = ink; s.unlit = true; }")
	path := testkit.WriteFile(t, dir, "s.toml", `version = 1
[[shape]]
type = "sphere"
shader = { file = "paint.glsl", params = { ink = "#ff8000" } }
`)
	passes, out := t.TempDir(), filepath.Join(dir, "out.png")
	testkit.WriteFile(t, passes, "swap.pass.glsl",
		"#pragma after tonemap\nvec4 shadePixel(vec2 p) { return vec4(colorAt(p).bgr, 1.0); }")
	flags := []string{path, "--size=64x36", "--quality=low", "--shaders", passes}
	run(t, 0, append([]string{"render", "-o", out}, flags...)...)
	picture, err := png.Decode(bytes.NewReader(read(t, out)))
	if err != nil || color.RGBAModel.Convert(picture.At(32, 18)) != (color.RGBA{0, 128, 255, 255}) {
		t.Errorf("the ball is %v: %v", picture.At(32, 18), err)
	}
	if stdout, _ := run(t, 0, append([]string{"bench", "--frames=2", "--warmup=0"},
		flags...)...); !strings.Contains(stdout, "swap") {
		t.Errorf("bench does not list the pass: %s", stdout)
	}
	if _, stderr := run(t, 0, append([]string{"compare"}, flags...)...); !strings.Contains(stderr, "paint.glsl, swap") {
		t.Errorf("compare does not warn: %s", stderr)
	}
}
