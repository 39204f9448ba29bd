package assets_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

const editableScene = `version = 1
exposure = 1
shadows = { quality = "low", filter = "hard" }
sky = { environment = "sky.exr", strength = 1 }
model = [{ name = "hero", file = "c.glb", position = [1, 0, 0] }, { file = "lit.gltf", lights = true }]
shape = [{ type = "box", color = 0.5 }]
light = [{ type = "point", intensity = 2, position = [0, 1, 0], attach = { model = "hero", joint = "tip" } }]
`

// litModel has a triangle, and a point light and a spot light of its own.
const litModel = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
"nodes": [{"mesh": 0, "name": "a"}, {"translation": [0, 1, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
  {"translation": [1, 1, 1], "extensions": {"KHR_lights_punctual": {"light": 1}}}],
"extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 7, "range": 9},
  {"type": "spot", "color": [1, 0.5, 0], "spot": {"innerConeAngle": 0.2}}]}},
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`

// editableLoader writes the files that editableScene names, and returns a function that loads a text beside them.
func editableLoader(t *testing.T) func(text string) *assets.Stage {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	testkit.WriteFile(t, dir, "lit.gltf", litModel)
	testkit.WriteFile(t, dir, "sky.exr", skyWithSun(t, hdrfile.EncodeEXR, 128, 3000))
	testkit.WriteFile(t, dir, "dusk.exr", skyWithSun(t, hdrfile.EncodeEXR, 128, 2000))
	return func(text string) *assets.Stage {
		return load(t, testkit.WriteFile(t, dir, "s.toml", text), assets.Options{Editable: true, Unprepared: true})
	}
}

// describeStage lists a stage's settings, surfaces and lights.
func describeStage(stage *assets.Stage) string {
	s := stage.Scene
	s.Advance(0)
	var lines []string
	for in := range s.Surfaces() {
		lines = append(lines, fmt.Sprintf("%.3f %v %v", in.Bounds(), in.NoCast, in.Mesh.Material.BaseColor))
	}
	slices.Sort(lines)
	lines = append(lines, fmt.Sprintf("%q %q %v", stage.Quality, stage.Filter, s.Exposure))
	for _, l := range s.Lights() {
		line := fmt.Sprintf("%v %.3f %.3f %.4g", l.Kind, l.Transform.Position(), l.Color,
			[]float32{l.Intensity, l.Range, l.Size})
		if l.Kind != scene.Point {
			line += fmt.Sprintf(" %.3f %.3f %.3f", l.Direction(), l.InnerCone, l.OuterCone)
		}
		lines = append(lines, line)
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "-0.000", "0.000")
}

func TestARevisionIsAsIfLoadedOrChangesNothing(t *testing.T) {
	open := editableLoader(t)
	// Each text also makes changes that can be made in place, so a revision that fails has those to take back.
	moved := strings.NewReplacer("exposure = 1", "exposure = 2", "[1, 0, 0]", "[3, 0, 0]", "intensity = 2",
		"intensity = 5").Replace(editableScene)
	needsLoad := assets.ErrNeedsLoad.Error()
	for _, c := range []struct{ old, with, failure string }{
		{"strength = 1", "strength = 2", ""},
		{"color = 0.5", "color = 0.5, hidden = true", ""},
		{"light = [", `light = [{ type = "sun" }, `, ""},
		{`"low"`, `"high"`, needsLoad},
		{`"hard"`, `"pcf"`, needsLoad},
		{"sky.exr", "dusk.exr", needsLoad},
		{"color = 0.5", "color = 0.25", needsLoad},
		{"shape = [", `shape = [{ type = "sphere" }, `, needsLoad},
		{`"tip"`, `"tail"`, "tail"},
		{"lights = true", `lights = true, hide = ["a", "wing"]`, "wing"},
		{"lights = true", "lights = true, cast_nodes = { wing = false }", "wing"},
		{`"point"`, `"spot", texture = "absent.png"`, "absent.png"},
	} {
		stage, text := open(editableScene), strings.Replace(moved, c.old, c.with, 1)
		err := stage.Document.Revise(t.Context(), []byte(text), false)
		if c.failure != "" {
			text = editableScene
		}
		if (err == nil) != (c.failure == "") || !strings.Contains(fmt.Sprint(err), c.failure) ||
			errors.Is(err, assets.ErrNeedsLoad) != (c.failure == needsLoad) {
			t.Errorf("%s gave %v, not %q", c.with, err, c.failure)
		} else if got, want := describeStage(stage), describeStage(open(text)); got != want ||
			string(stage.Document.Text()) != text {
			t.Errorf("after %s it shows\n%s\nand not\n%s\nwith\n%s", c.with, got, want, stage.Document.Text())
		}
	}
}

func TestWritingOutTheModelsLightsChangesNoLight(t *testing.T) {
	open := editableLoader(t)
	for _, text := range []string{editableScene, strings.Replace(editableScene, "strength = 1", "sun = false", 1)} {
		stage := open(text)
		want := describeStage(stage)
		stage.Scene.SunSize, stage.Scene.LampSize = 0.1, 0.2 // as flags do, which are no part of the file
		explicit, err := stage.Document.Explicit(true)
		if err != nil {
			t.Fatal(err)
		}
		if got := describeStage(open(string(explicit))); got != want ||
			strings.Count(string(explicit), "intensity") != 3 {
			t.Errorf("it shows\n%s\nand not\n%s\nwith\n%s", got, want, explicit)
		}
	}
}

func TestAHiddenModelsLightsAreWrittenOutMutedWithTheirIntensity(t *testing.T) {
	open := editableLoader(t)
	shown := strings.Replace(editableScene, "lights = true }",
		`lights = true }, { file = "lit.gltf", lights = true }`, 1)
	stage := open(strings.Replace(shown, "lights = true", "lights = true, hidden = true", 1))
	want := describeStage(stage)
	explicit, err := stage.Document.Explicit(true)
	if err != nil {
		t.Fatal(err)
	}
	if describeStage(stage) != want || describeStage(open(string(explicit))) != want {
		t.Errorf("the stage changed, or is not that of\n%s", explicit)
	}
	unhidden := strings.ReplaceAll(string(explicit), ", hidden = true", "")
	if got, want := describeStage(open(unhidden)), describeStage(open(shown)); got != want {
		t.Errorf("with nothing hidden it shows\n%s\nand not\n%s", got, want)
	}
}
