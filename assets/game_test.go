package assets_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

const gameKeys = `version = 1
[[camera]]
position = [0, 0, 1]
attach = { model = "pair", joint = "tip" }
[[light]]
type = "point"
attach = { model = "pair", joint = "tip" }
[[shape]]
type = "box"
position = [0, 5, 0]
tint = [0, 1, 0]
attach = { model = "pair", joint = "tip" }
[[model]]
name = "pair"
file = "c.glb"
count = 2
spacing = 8
hide = ["tip"]
tint = [1, 0, 0]
clip_files = ["stride.glb"]
clip = "stride"
root_motion = "applied"
root_joint = "root"
`

func writeGame(t *testing.T, text string) string {
	t.Helper()
	dir, b := t.TempDir(), &testkit.Builder{}
	b.Floats(1, 0, 2)
	b.Floats(3, 0, 0, 0, 0, 0, 6)
	const clip = `"animations":[{"name":"mixamo.com","samplers":[{"input":0,"output":1}],
	"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}]`
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	testkit.WriteFile(t, dir, "stride.glb", b.GLB(`"nodes":[{"name":"mixamorig:Root"}],`+clip))
	testkit.WriteFile(t, dir, "bird.glb", b.GLB(`"nodes":[{"name":"wing"}],`+clip))
	return testkit.WriteFile(t, dir, "s.toml", text)
}

func TestASceneFileAttachesHidesTintsAndBorrows(t *testing.T) {
	stage := load(t, writeGame(t, gameKeys), assets.Options{})
	stage.Scene.Advance(5)
	var got []string
	for in := range stage.Scene.Surfaces() {
		got = append(got, fmt.Sprintf("%.1f %v", in.Transform.Position(), in.Tint))
	}
	for _, l := range stage.Scene.Lights() {
		got = append(got, fmt.Sprintf("%.1f", l.Transform.Position()))
	}
	got = append(got, fmt.Sprintf("%.1f", stage.Scene.Cameras()[0].Transform.Position()))
	if want := []string{ // the second copy is 0.618 of a stride ahead
		"[-4.0 0.0 15.0] [1 0 0]", "[4.0 0.0 18.7] [1 0 0]", "[-4.0 5.0 15.0] [0 1 0]", "[4.0 5.0 18.7] [0 1 0]",
		"[-4.0 0.0 15.0]", "[4.0 0.0 18.7]", "[-4.0 0.0 16.0]",
	}; !slices.Equal(got, want) || len(stage.Warnings) > 0 {
		t.Errorf("got %q; %q", got, stage.Warnings)
	}
}

func TestAChainOfAttachmentsHasTheFirstOnesCount(t *testing.T) {
	for _, count := range []int{0, 3} {
		stage := load(t, writeGame(t, fmt.Sprintf(`version = 1
		light = [{ type = "sun" }, { type = "point", attach = { model = "b", joint = "tip" } }]
		model = [{ name = "b", file = "c.glb", attach = { model = "a", joint = "tip" } },
			{ name = "a", file = "c.glb", count = %d }]`, count)), assets.Options{})
		if got := len(stage.Scene.Lights()); got != 1+count {
			t.Errorf("%d copies have %d lights", count, got)
		}
	}
}

func TestMistakesInThoseKeysAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{`joint = "tip"`, `joint = "top"`, `c.glb, there is no joint "top"; did you mean "tip"?`},
		{`model = "pair"`, `model = "pear"`, `s.toml:4: camera.attach.model cannot be "pear"`},
		{`["tip"]`, `["sword"]`, `there is no part "sword"`},
		{`["tip"]`, `[1]`, `hide must be a list of names`},
		{"stride.glb", "bird.glb", `it is for another rig`},
		{`root_joint = "root"`, `root_joint = "boot"`, `there is no joint "boot"`},
		{`type = "box"`, "type = 'box'\ncount = 3", `count does not apply to what is attached`},
		{`type = "box"`, "type = 'box'\nthickness = 3", `thickness does not apply without transmission`},
		{"count = 2\nspacing = 8", "attach = { model = 'pair', joint = 'tip' }", `cannot be attached to itself`},
	} {
		_, err := assets.Load(t.Context(), writeGame(t, strings.Replace(gameKeys, c[0], c[1], 1)), assets.Options{})
		if !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func TestSkyKeysThatDoNothingAreNamed(t *testing.T) {
	stage := load(t, writeGame(t, gameKeys+"[sky]\nzenith = 1\nrotation = 90\n"), assets.Options{})
	if !strings.Contains(fmt.Sprint(stage.Warnings), "sky.rotation does nothing") {
		t.Errorf("got %q", stage.Warnings)
	}
}

func TestLoadingAPanoramaStopsWhenTold(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "sky.pfm", "Pf\n2 1\n-1\n\x00\x00\x80\x3f\x00\x00\x80\x3f")
	ctx, cancel := context.WithCancel(t.Context())
	_, before := assets.LoadPanorama(ctx, path)
	cancel()
	if _, after := assets.LoadPanorama(ctx, path); before != nil || !errors.Is(after, context.Canceled) {
		t.Errorf("got %v, and then %v", before, after)
	}
}
