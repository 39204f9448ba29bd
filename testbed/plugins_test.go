//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed"
)

const allLit = "float shadowFilter(ShadowLookup s) { return 1.0; }"

func halves() shadow.SplitScheme {
	return shadow.SplitScheme{Name: "halves", Split: func(_, far float32, _ *shadow.Seen) [shadow.Cascades]float32 {
		return [...]float32{far / 8, far / 4, far / 2, far}
	}}
}

func TestPlugInsGoByTheirOwnNamesBesideTheBuiltInOnes(t *testing.T) {
	dir := t.TempDir()
	mask := func(o testbed.Options, flags string) []byte {
		path := filepath.Join(dir, "mask.png")
		runWith(t, o, 0,
			strings.Fields("render --size=256x144 --quality=low --view=shadow "+flags+" -o "+path+" "+stillLife)...)
		return read(t, path)
	}
	label := func(o testbed.Options, flags string) string {
		out, _ := runWith(t, o, 0,
			strings.Fields("bench --size=8x8 --quality=low --frames=1 --warmup=0 --json "+flags+" "+stillLife)...)
		got := decode[struct{ Filter, Splits string }](t, out)
		return got.Filter + " " + got.Splits
	}
	plain := testbed.Options{}
	named := testbed.Options{Techniques: map[string]string{"lit": allLit}, Splits: []shadow.SplitScheme{halves()}}
	lit, hard := mask(named, "--filter=lit"), mask(plain, "--filter=hard")
	folder := "--shaders=" + filepath.Dir(testkit.WriteFile(t, dir, "mine/lit.technique.glsl", "#define FILTER_HARD\n"+
		"float shadowFilter(ShadowLookup s) { return shadowTap(s, s.texel); }"))
	for what, holds := range map[string]bool{
		"a technique changes the picture":  !bytes.Equal(lit, hard),
		"hard is still hard beside it":     bytes.Equal(hard, mask(named, "--filter=hard")),
		"one in the folder wins":           bytes.Equal(hard, mask(named, "--filter=lit "+folder)),
		"a scheme changes the picture":     !bytes.Equal(hard, mask(named, "--filter=hard --splits=halves")),
		"runs are labelled by those names": label(named, "--filter=lit --splits=halves") == "lit halves",
	} {
		if !holds {
			t.Error("it is not so that ", what)
		}
	}
	for _, o := range []testbed.Options{
		{Techniques: map[string]string{"pcf": allLit}}, {Techniques: map[string]string{"a b": allLit}},
		{Splits: []shadow.SplitScheme{halves(), halves()}}, {Splits: []shadow.SplitScheme{{Name: "none"}}},
	} {
		runWith(t, o, 1, "inspect", stillLife)
	}
}

func TestBenchSaysWhatEachLightCosts(t *testing.T) {
	const yard = `version = 1
ground = {size = 40}
camera = [{position = [0, 9, 0], direction = [0, -1, 0], height = 10}]
light = [
  {type = "point", position = [900, 3, 0], range = 5},
  {name = "near", type = "point", position = [0, 3, 0], range = 5, motion = {type = "orbit", center = [0.1, 0, 0]}},
  {type = "spot", position = [0, 2, 0], range = 30, outer_angle = 45, shadow = false},
]`
	args := []string{"bench", testkit.WriteFile(t, t.TempDir(), "s.toml", yard), "--size=64x64", "--quality=low",
		"--frames=2"}
	out, _ := run(t, 0, append(args, "--warmup=0", "--json")...)
	lights := decode[struct {
		Lights []struct {
			Light         int
			MS, Triangles float64
			Reach         float64 `json:"reach_percent"`
		}
	}](t, out).Lights
	// They reach circles of radius 4 and 2, in a square of side 10.
	if len(lights) != 2 || lights[0].Light != 1 || lights[0].MS <= 0 || lights[0].Triangles == 0 ||
		lights[0].Reach < 49 || lights[0].Reach > 52 || lights[1].Reach < 12 || lights[1].Reach > 13 {
		t.Errorf("got %+v", lights)
	}
	if out, _ = run(t, 0, append(args, "--warmup=0")...); !strings.Contains(out, "point 1 near") ||
		!strings.Contains(out, "The largest cost") {
		t.Errorf("it printed %s", out)
	}
}

func TestBenchItemisesTheFramesThatItTimed(t *testing.T) {
	// The lamp comes over the floor at 2 s, which is when the frames are timed.
	const yard = `version = 1
ground = {size = 400}
camera = [{position = [0, 9, 0], direction = [0, -1, 0], height = 10}]
light = [
  {type = "point", position = [40, 3, 0], range = 9, motion = {type = "orbit", center = [20, 0, 0], period = 4}},
]`
	out, _ := run(t, 0, "bench", testkit.WriteFile(t, t.TempDir(), "s.toml", yard), "--size=16x16", "--quality=low",
		"--warmup=117", "--frames=6", "--json")
	type light struct {
		Maps  float64
		Reach float64 `json:"reach_percent"`
	}
	if got := decode[struct{ Lights []light }](t, out).Lights; len(got) != 1 || got[0].Maps < 1 || got[0].Reach < 90 {
		t.Errorf("got %+v", got)
	}
}
