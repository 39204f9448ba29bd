package assets_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

// everyKey is a version 1 file. It must keep loading to the same scene in every later release.
const everyKey = `version = 1
exposure = 2
shadows = { quality = "medium", filter = "hard" }
sky = { zenith = "#000000", horizon = [1, 1, 1], ground = 0.5, ambient = 1, glow = 0, haze = 0 }
[[camera]]
name = "top"
position = [0, 9, 0]
direction = [0, -1, 0]
height = 4
near = 1
far = 20
[[camera]]
position = [0, 0, 5]
target = [0, 0, 0]
fov = 30
[camera.motion]
type = "orbit"
period = 4
[[light]]
name = "lamp"
type = "spot"
position = [1, 2, 3]
color = [1, 0, 0]
intensity = 1_000
range = 10
inner_angle = 10
outer_angle = 20
size = 0.1
shadow = false
motion = { type = "swing", axis = [1, 0, 0], angle = 90, period = 4, phase = 0, center = [1, 2, 3] }
[[model]]
name = "pair"
file = 'c.glb'
position = [10, 0, 0]
rotation = [0, 0, 0]
scale = [1, 2, 1]
count = 2
spacing = 8
speed = 1
phase = 0
period = 4
cast = false
receive = false
lights = true
cameras = true
cue = [{ clip = "lift", start = 0, speed = 1, once = true }, { clip = 1, at = 2, fade = 1 }]
[[shape]]
type = "box"
size = 2
color = "#ffffff"
metallic = 1
roughness = 0
emissive = 0
motion = { type = "path", period = 2, points = [[0, 0, 0], [0, 0, -6]], face = false }
`

func TestEveryKeyOfVersion1(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	stage := load(t, testkit.WriteFile(t, dir, "s.TOML", "\xef\xbb\xbf"+strings.ReplaceAll(everyKey, "\n", "\r\n")),
		assets.Options{})
	s := stage.Scene
	triangles, bounds, _ := measure(s, 1)
	// The first copy is half way through "lift". The second is 0.618 of a period ahead, 1.472 s into "swell".
	if triangles != 16 || !sameBox(bounds, vec3{-1, -1, -7}, vec3{14 + 1 + 4*1.472/2, 3, 0}) {
		t.Errorf("%d triangles in %v", triangles, bounds)
	}
	light, camera := s.Lights()[0], s.Cameras()[1]
	if s.Exposure != 2 || stage.Quality != "medium" || light.Intensity != 1000 || !light.NoShadow ||
		light.Direction().Sub(vec3{0, 0, -1}).Len() > 1e-5 ||
		camera.Transform.Position().Sub(vec3{5, 0, 0}).Len() > 1e-5 || s.Cameras()[0].Height != 4 ||
		len(stage.Files) != 2 {
		t.Errorf("got %+v and %+v", light, camera)
	}
}

func TestSceneFileMistakesGiveTheLine(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	for body, want := range map[string]string{
		"[[camera]]\nposision = [0, 0, 0]":             `:3: unknown key "camera.posision"; did you mean "position"?`,
		"[[light]]\n\ntype = \"spott\"":                `:4: light.type cannot be "spott"; did you mean "spot"?`,
		"[[model]]\nfile = 'c.glb'\nclip = 'Lift'":     `there is no clip "Lift"; did you mean "lift"?`,
		"[[model]]\nfile = 'gone.glb'":                 ":3: " + filepath.Join(dir, "gone.glb"),
		"[[model]]\nfile = 'c.glb'\ncount = 3000000":   "limit",
		"[[shape]]\ntype = 'box'\nposition = [1, 2]":   ":4: shape.position must be three numbers",
		"[[shape]]\ntype = 'box'\nroughness = nan":     ":4: shape.roughness must be from 0 to 1",
		"[[light]]\ntype = 'sun'\ndirection = [0,0,0]": ":4: light.direction must not be zero",
		"[[model]]\nfile = 'c.glb'\nscale = 0":         ":4: model.scale must not be 0",
		"[[light]]\ntype = 'sun'\nposition = [1,1,1]":  ":4: light.position does not apply",
		"[light]\ntype = 'sun'":                        ":2: light must be a list of tables, as in [[light]]",
		"exposure = 1\nexposure = 2":                   `:3: "exposure" is set twice`,
		"\nexposure = ":                                ":3: this is not valid TOML",
	} {
		path := testkit.WriteFile(t, dir, "s.toml", "version = 1\n"+body)
		_, err := assets.Load(t.Context(), path, assets.Options{})
		if !strings.HasPrefix(fmt.Sprint(err), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, err := assets.Load(t.Context(), testkit.WriteFile(t, dir, "s.toml", "version = 2\nnovelty = 1"),
		assets.Options{})
	if !strings.Contains(fmt.Sprint(err), "newer") {
		t.Errorf("got %v", err)
	}
}

func TestAPathNeedsNoPositionAndANewClipKeepsThePhase(t *testing.T) {
	const path = "motion = { type = 'path', points = [[0, 1, 5], [5, 1, 0]] }\n"
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	s := load(t, testkit.WriteFile(t, dir, "s.toml",
		"version = 1\n[[camera]]\ntarget = [0, 0, 0]\n"+path+"[[light]]\ntype = 'point'\n"+path+
			"[[model]]\nfile = 'c.glb'\nclip = 'none'\nphase = 0.5\n"), assets.Options{Clip: "swell"}).Scene
	_, bounds, _ := measure(s, 0)
	if !sameBox(bounds, vec3{-1, 0, 0}, vec3{3, 1, 0}) ||
		s.Lights()[0].Transform.Position() != (vec3{0, 1, 5}) {
		t.Errorf("got %v and %v", bounds, s.Lights())
	}
}

func TestFacingAlongAPathTurnsAShapeWhereItIs(t *testing.T) {
	text := "version = 1\n[[shape]]\ntype = 'box'\nsize = [1, 1, 4]\n" +
		"motion = { type = 'path', face = true, points = [[0, 0, 5], [5, 0, 0], [0, 0, -5], [-5, 0, 0]] }"
	s := load(t, testkit.WriteFile(t, t.TempDir(), "s.toml", text), assets.Options{Bare: true}).Scene
	if _, bounds, in := measure(s, 0); !sameBox(bounds, vec3{-2, -0.5, 4.5}, vec3{2, 0.5, 5.5}) ||
		in.Transform[2] <= 0 {
		t.Errorf("it lies in %v, and faces %v", bounds, in.Transform.Axis(2))
	}
}

func TestWhatEachSpellingOfAColourMeans(t *testing.T) {
	orange, dark := pbr.HexColor(0xff8040), pbr.HexColor(0x0c0804)
	for _, c := range []struct {
		keys, typed string
		want        vec3
		warning     string
	}{
		{"color sheen tint emissive light zenith", "'#ff8040'", orange, ""},
		{"color sheen tint emissive light zenith", "0xff8040", orange, ""},
		{"color sheen tint emissive light zenith", "0x0000ff", vec3{0, 0, 1}, ""},
		{"color sheen tint emissive light zenith", "[1, 1, 0]", vec3{1, 1, 0}, ""},
		{"color sheen tint emissive light zenith", "[1.5, 1, 0]", vec3{1.5, 1, 0}, ""},
		{"color sheen tint emissive light zenith", "{ linear = [255, 128, 64] }", vec3{255, 128, 64}, ""},
		{"color sheen tint emissive light zenith", "{ linear = 2 }", vec3{2, 2, 2}, ""},
		{"color sheen tint", "[255, 128, 64]", orange, ""},
		{"color sheen tint", "[255.0, 128.0, 64.0]", orange, ""},
		{"color sheen tint", "128", pbr.HexColor(0x808080), ""},
		{"color sheen tint", "[300, 1, 1]", vec3{300, 1, 1}, "is above 255"},
		{"color sheen", "[12, 8, 4]", dark, ""},
		{"tint emissive light zenith", "[12, 8, 4]", vec3{12, 8, 4}, ""},
		{"emissive light zenith", "128", vec3{128, 128, 128}, ""},
		{"emissive light zenith", "[255, 128, 64]", vec3{255, 128, 64}, `write "#ff8040"`},
	} {
		for key := range strings.FieldsSeq(c.keys) {
			line := map[string]string{"light": "[[light]]\ntype = 'sun'\ncolor", "zenith": "[sky]\nzenith"}[key]
			text := "version = 1\n[[shape]]\ntype = 'box'\n" + cmp.Or(line, key) + " = " + c.typed
			stage := load(t, testkit.WriteFile(t, t.TempDir(), "s.toml", text), assets.Options{Bare: true})
			_, _, box := measure(stage.Scene, 0)
			m := box.Mesh.Material
			got := map[string]func() vec3{
				"color":    m.BaseColor.Vec3,
				"sheen":    func() vec3 { return m.SheenColor },
				"tint":     func() vec3 { return box.Tint },
				"emissive": func() vec3 { return m.Emissive },
				"light":    func() vec3 { return stage.Scene.Lights()[0].Color },
				"zenith":   func() vec3 { return stage.Scene.Environment.Zenith },
			}[key]()
			warning := strings.Join(stage.Warnings, "")
			if got != c.want || !strings.Contains(warning, c.warning) || c.warning == "" && warning != "" {
				t.Errorf("%s = %s gives %v and %q", key, c.typed, got, warning)
			}
		}
	}
}

func TestChoicesTakeAnyLetterCase(t *testing.T) {
	const text = `version = 1
shadows = { quality = "Medium", filter = "PCSS" }
light = [{ type = "Sun" }, { type = "POINT", motion = { type = "Path", points = [[0, 1, 0], [5, 1, 0]] } }]
camera = [{ position = [0, 0, 5], target = [0, 0, 0], motion = { type = "Spin" } }]
shape = [{ type = "Plane" }]
model = [{ file = "c.glb", root_motion = "Applied" }]`
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	describe := func(text string) string {
		stage := load(t, testkit.WriteFile(t, dir, "s.toml", text), assets.Options{})
		triangles, bounds, _ := measure(stage.Scene, 1)
		return fmt.Sprint(stage.Quality, stage.Filter, triangles, bounds, stage.Scene.Lights(), stage.Scene.Cameras())
	}
	same(t, "the scene", describe(text), describe(strings.ToLower(text)))
}

func TestEqualShapesAreOneMeshAndAllArePrepared(t *testing.T) {
	const ball = "[[shape]]\ntype = 'sphere'\n"
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	text := "version = 1\n" + ball + ball + ball + "color = 0.1\n[[model]]\nfile = 'c.glb'"
	for _, unprepared := range []bool{false, true} {
		s := load(t, testkit.WriteFile(t, dir, "s.toml", text), assets.Options{Bare: true,
			Unprepared: unprepared}).Scene
		w := s.World()
		meshes := w.Meshes
		var balls []*scene.Mesh
		for number, m := range meshes {
			if m.Name == "sphere" {
				balls = append(balls, m)
			}
			if (w.LODs[number] == nil) != unprepared {
				t.Errorf("mesh %q should have unprepared %v", m.Name, unprepared)
			}
		}
		if len(balls) != 2 || &balls[0].Positions[0] != &balls[1].Positions[0] {
			t.Errorf("three balls in two colours have %d meshes, or do not share their vertices", len(balls))
		}
	}
}

func TestBuiltinsAndExamplesLoad(t *testing.T) {
	examples, _ := filepath.Glob("../examples/scenes/*.toml")
	for _, name := range append(examples, assets.Builtins()...) {
		s := load(t, name, assets.Options{}).Scene
		if len(s.Lights()) == 0 || len(s.Cameras()) == 0 || s.Bounds().Empty() {
			t.Errorf("%s is incomplete", name)
		}
	}
}

func FuzzSceneFile(f *testing.F) {
	f.Add(gameKeys)
	example, err := os.ReadFile("../examples/scenes/still-life.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(everyKey)
	f.Add(string(example))
	fuzzLoad(f, "f.toml")
}
