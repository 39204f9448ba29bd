package editor_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
)

const sections = `# My yard
version = 1   # do not change

[[model]] # the hero
name = "he said \"hi\""
file = 'c.glb'
position = [ -2.0, 0,   0 ]

[[light]]
  type = "SPOT"
  position = [3, 2e0, -3] # by the gate
  target = [0, 0, 0]
  range = 10
  inner_angle = 40

[[light]]
type = 'point'
position = [0, 0.2, 0]
[light.attach]
model = 'he said "hi"'
joint = 'tip'

[[shape]]
type = "sphere" # a bulb
position = [3, 2, -3]
size = 0.2

[[shape]]
type = "box"
count = 3
motion.type = "spin"
`

const inline = `version = 1
sky.ambient = 0.5
fog = { density = 0.01, falloff = 2, height = 1 }
light = [
  { type = "sun", direction = [1, -1, 0], color = { linear = [2, 1, 1] } }, # 太陽
  { type = "rect", position = [0, 3, 0], motion = { type = "orbit", phase = 0.25 } }
]
shape = [{ type = "box" }]
model = [{ file = "lit.gltf", lights = true }]`

// lit has a triangle and two lights of its own.
const lit = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
"nodes": [{"mesh": 0, "name": "a\nb"}, {"translation": [0, 1, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
  {"translation": [1, 1, 1], "extensions": {"KHR_lights_punctual": {"light": 1}}}],
"extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 7}, {"type": "spot", "spot": {}}]}},
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`

func load(ctx context.Context, path string, text []byte) (*assets.Stage, error) {
	return assets.Load(ctx, path, assets.Options{Editable: true, Unprepared: true, Text: text})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// open writes the models, and the text if there is one, in a folder of their own.
func open(t *testing.T, name, text string) (e *editor.Editor, dir string) {
	t.Helper()
	dir = t.TempDir()
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	testkit.WriteFile(t, dir, "lit.gltf", lit)
	if text != "" {
		testkit.WriteFile(t, dir, name, text)
	}
	return editor.New(t.Context(), must(load(t.Context(), filepath.Join(dir, name), nil)), load), dir
}

// describe lists all that a picture of the scene depends on.
func describe(s *scene.Scene) string {
	s.Advance(0)
	var surfaces []string
	for in := range s.Surfaces() {
		surfaces = append(surfaces, fmt.Sprintf("%.4f %v %v\n", in.Bounds(), in.NoCast, in.Mesh.Material.BaseColor))
	}
	slices.Sort(surfaces)
	sky := s.Environment
	sky.Panorama = nil
	text := fmt.Sprintf("%.4g %v %v %v\n%v\n", s.Exposure, s.Metered, sky, s.Environment.Panorama != nil, surfaces)
	for _, l := range s.Lights() {
		text += fmt.Sprintf("%q %v %.3f %v %.4g\n", l.Name, l.Kind, l.Transform, l.NoShadow,
			[]float32{l.Color[0], l.Color[2], l.Intensity, l.Range, l.InnerCone, l.OuterCone, l.Size, l.Width,
				l.Height})
	}
	for _, c := range s.Cameras() {
		text += fmt.Sprintf("%q %.3f %.3f\n", c.Name, c.Transform, c.FOV)
	}
	return strings.ReplaceAll(text, "-0.000", "0.000")
}

func editAtRandom(e *editor.Editor, r *rand.Rand) error {
	point := func() mgl32.Vec3 { return mgl32.Vec3{r.Float32(), r.Float32(), r.Float32()}.Mul(4) }
	few, objects := e.Rows("", false, nil)
	if rows := slices.Concat(few, objects); r.IntN(2) == 0 {
		e.Choose(rows[r.IntN(len(rows))].Choice)
	}
	switch r.IntN(16) {
	case 0:
		return e.AddLamp(scene.Hit{Point: point(), Normal: mgl32.Vec3{0, 1, 0}, Distance: 5}, 1)
	case 1:
		return e.Duplicate()
	case 2:
		return e.Delete()
	case 3:
		return e.Aim(point(), point())
	case 4:
		return e.StoreCamera(scene.Camera{Transform: geom.Translate(point().Elem()), FOV: 1}, point())
	case 5, 6:
		e.Begin()
		return errors.Join(e.Move(point(), 5), e.Move(point(), 5), e.End())
	case 7:
		return e.Undo()
	case 8:
		return e.Redo()
	}
	all := e.Properties(5)
	if len(all) == 0 {
		return nil
	}
	p := all[r.IntN(len(all))]
	v := editor.Value{On: p.Form == editor.Switch && !p.On}
	for range p.Numbers {
		v.Numbers = append(v.Numbers, []float64{0, r.Float64(), 100 * r.Float64(), -1}[r.IntN(4)])
	}
	switch p.Form {
	case editor.Text:
		v.Text = []string{"it's \"x\"", "two\r\nlines\t\\", "灯 שלום", "# ] = }", "\x7f"}[r.IntN(5)]
	case editor.Pick:
		v.Text = p.Options[r.IntN(len(p.Options))]
	}
	err := p.Set(v)
	if err == nil && p.Form >= editor.Switch && p.Name != "node casts" {
		i := slices.IndexFunc(e.Properties(5), func(q editor.Property) bool { return q.Name == p.Name })
		if got := e.Properties(5)[i].Value; got.On != v.On || got.Text != v.Text {
			panic(fmt.Sprintf("%s is %+v, not %+v", p.Name, got, v))
		}
	}
	return err
}

func TestAnyEditsAreSavedAsShownAndCanBeUndone(t *testing.T) {
	files := [][2]string{
		{"a.toml", sections}, {"a.toml", "\uFEFF" + strings.ReplaceAll(sections, "\n", "\r\n")}, {"a.toml", inline},
		{"a.toml", "version = 1\n[[shape]]\ntype = 'box'"}, {"c.glb"}, {"lit.gltf"},
	}
	made, refused := 0, 0
	for seed := range uint64(3 * len(files)) {
		file, r := files[int(seed)%len(files)], rand.New(rand.NewPCG(seed, 1))
		e, _ := open(t, file[0], file[1])
		first, shown := e.Stage.Document.Text(), describe(e.Stage.Scene)
		for step := range 40 {
			before := e.Stage.Document.Text()
			if err := editAtRandom(e, r); err == nil {
				made++
			} else if refused++; !bytes.Equal(before, e.Stage.Document.Text()) {
				t.Fatalf("seed %d: %v, and yet the text changed", seed, err)
			}
			if step%4 > 0 {
				continue
			}
			check(t, e.Save(false))
			path, _ := e.Path()
			if got, want := describe(e.Stage.Scene), describe(must(load(t.Context(), path, nil)).Scene); got != want {
				t.Fatalf("seed %d, step %d: it shows\n%s\nbut saved\n%s\nas\n%s", seed, step, got, want,
					e.Stage.Document.Text())
			}
		}
		text := string(e.Stage.Document.Text())
		for _, comment := range regexp.MustCompile(`# [^\r\n]*`).FindAllString(file[1], -1) {
			if !strings.Contains(text, comment) {
				t.Errorf("seed %d: %q is gone from\n%s", seed, comment, text)
			}
		}
		if strings.Contains(file[1], "\r") && strings.Count(text, "\r\n") != strings.Count(text, "\n") {
			t.Errorf("seed %d: the line endings are mixed in %q", seed, text)
		}
		for e.Undo() == nil {
		}
		if !bytes.Equal(e.Stage.Document.Text(), first) || describe(e.Stage.Scene) != shown {
			t.Errorf("seed %d: undone, it is\n%s\n%s\nand not\n%s", seed, e.Stage.Document.Text(),
				describe(e.Stage.Scene), shown)
		}
	}
	if made < 2*refused {
		t.Errorf("%d edits were made, and %d refused", made, refused)
	}
}

func TestADragIsOneStepAndChangesOneNumber(t *testing.T) {
	e, _ := open(t, "a.toml", sections)
	e.Choose(editor.Choice{Kind: editor.Light})
	e.Begin()
	check(t, e.Move(mgl32.Vec3{0.5}, 5), e.Move(mgl32.Vec3{0.75}, 5), e.End())
	if got := string(e.Stage.Document.Text()); got != strings.Replace(sections, "[3, 2e0", "[4.25, 2e0", 1) ||
		!e.Unsaved() {
		t.Errorf("it is\n%s", got)
	}
	if check(t, e.Undo()); e.Unsaved() || e.Undo() == nil {
		t.Error("one undo did not take it all back")
	}
}

func TestALampThatAnOrbitTurnsFollowsTheMouse(t *testing.T) {
	e, _ := open(t, "a.toml", inline)
	e.Choose(editor.Choice{Kind: editor.Light, Number: 1})
	check(t, e.Move(mgl32.Vec3{1, 0, 0}, 5))
	if got, _ := e.Pivot(); got.Sub(mgl32.Vec3{1, 3, 0}).Len() > 1e-3 {
		t.Errorf("it is at %v", got)
	}
}

func TestAModelsLightsAreWrittenOutAndNoOtherFileIsTouched(t *testing.T) {
	e, dir := open(t, "lit.gltf", "")
	testkit.WriteFile(t, dir, "lit.toml", "someone's")
	before := e.Stage.Scene.Lights()[1]
	e.Choose(editor.Choice{Kind: editor.Light})
	check(t, e.Move(mgl32.Vec3{0, 1, 0}, 5), e.Save(false))
	path, _ := e.Path()
	lights := must(load(t.Context(), path, nil)).Scene.Lights()
	if filepath.Base(path) != "lit-2.toml" ||
		string(must(os.ReadFile(filepath.Join(dir, "lit.toml")))) != "someone's" ||
		string(must(os.ReadFile(filepath.Join(dir, "lit.gltf")))) != lit {
		t.Errorf("it saved to %s", path)
	}
	if len(lights) != 2 || lights[0].Transform.Position() != (mgl32.Vec3{0, 2, 1}) || lights[0].Intensity != 7 ||
		lights[1].Direction().Sub(before.Direction()).Len() > 1e-6 ||
		mgl32.Abs(lights[1].OuterCone-before.OuterCone) > 1e-6 {
		t.Errorf("the lights are %+v", lights)
	}
}

func TestNeitherVersionIsLostWhenTheFileChanges(t *testing.T) {
	e, dir := open(t, "a.toml", sections)
	change := func(old, with string) *assets.Stage {
		return must(load(t.Context(), testkit.WriteFile(t, dir, "a.toml", strings.Replace(sections, old, with, 1)),
			nil))
	}
	has := func(texts ...string) {
		t.Helper()
		for _, text := range texts {
			if !bytes.Contains(e.Stage.Document.Text(), []byte(text)) {
				t.Errorf("%q is not in\n%s", text, e.Stage.Document.Text())
			}
		}
	}
	e.Choose(editor.Choice{Kind: editor.Light})
	check(t, e.Move(mgl32.Vec3{1}, 5))
	stage := change("size = 0.2", "size = 0.3")
	if err := e.Save(false); !errors.Is(err, editor.ErrChanged) {
		t.Fatalf("saving gave %v", err)
	}
	check(t, e.Rebase(stage, editor.Neither))
	has("size = 0.3", "[4, 2e0")
	stage = change("[3, 2e0, -3] # by the gate", "[9, 2e0, -3]\nsize = 1")
	if err := e.Rebase(stage, editor.Neither); err == nil || !strings.Contains(err.Error(), "light 0 position") {
		t.Fatalf("a conflict gave %v", err)
	}
	if has("size = 0.3", "[4, 2e0"); e.Follow() {
		t.Error("it followed a file that conflicts")
	}
	check(t, e.Rebase(stage, editor.Mine))
	has("size = 0.2", "size = 1", "[4, 2e0")
	testkit.WriteFile(t, dir, "a.toml", strings.Replace(sections, "[3, 2e0, -3] # by the gate", "[9, 2e0, -3]", 1))
	if !e.Follow() || e.Stage != stage || stage.Scene.Lights()[0].Size != 0 {
		t.Error("it did not follow the file in place")
	}
	has("[4, 2e0")
	check(t, os.RemoveAll(dir))
	testkit.WriteFile(t, filepath.Dir(dir), filepath.Base(dir), "a file in place of the folder")
	if err := e.Save(false); err == nil || !e.Unsaved() {
		t.Errorf("a save that cannot be made gave %v", err)
	}
}

func TestTheListIsSearchedAndSorted(t *testing.T) {
	e, _ := open(t, "a.toml", sections)
	names := func(search string, byCost bool) (all []string) {
		few, objects := e.Rows(search, byCost, []float64{1, 2})
		for _, row := range slices.Concat(few, objects) {
			all = append(all, e.Name(row.Choice))
		}
		return all
	}
	if got := names("BOX", false); len(got) != 4 {
		t.Errorf("the boxes are %q", got)
	}
	if got := names("", true); !slices.Equal(got[:2], []string{"point 1", "spot 0"}) {
		t.Errorf("by cost they are %q", got)
	}
	e.Choose(editor.Choice{Kind: editor.Light, Number: 1})
	e.SetSolo(true)
	exposure := e.Stage.Scene.Exposure
	check(t, e.SetTop("bloom", "0.1"))
	if s := e.Stage.Scene; s.Lights()[0].Intensity != 0 || s.Lights()[1].Intensity == 0 || s.Exposure != exposure {
		t.Errorf("a solo gave %+v and an exposure of %v", s.Lights(), s.Exposure)
	}
}

// BenchmarkList types a search in a scene of 200,000 objects.
func BenchmarkList(b *testing.B) {
	text := []byte("version = 1\n[[shape]]\nname = 'crate'\ntype = 'box'\ncount = 200000")
	e := editor.New(b.Context(), must(load(b.Context(), "many.toml", text)), load)
	for i := 0; b.Loop(); i++ {
		e.Rows("crate"[:i%6], i%2 == 0, nil)
	}
}

func TestAColourSurvivesBeingSplit(t *testing.T) {
	for hue, c := range [][]float64{{2, 0.5, 0.5}, {1, 1, 0}, {0, 0.3, 0}, {0.1, 1, 1}, {0, 0, 1}, {1, 0.2, 1}} {
		hsv := editor.SplitColor(c)
		if got := editor.JoinColor(hsv); fmt.Sprintf("%.6f", got) != fmt.Sprintf("%.6f", c) ||
			math.Abs(6*hsv[0]-float64(hue)) > 1e-6 {
			t.Errorf("%v became %v and then %v", c, hsv, got)
		}
	}
}

func TestChangesThatAreWrongOnlyTogetherLoseNeitherSide(t *testing.T) {
	const spot = "version = 1\n[[light]]\ntype = 'spot'\nposition = [0, 1, 0]\n"
	for _, winner := range []editor.Side{editor.Mine, editor.Theirs} {
		e, dir := open(t, "a.toml", spot)
		e.Choose(editor.Choice{Kind: editor.Light})
		all := e.Properties(5)
		cone := all[slices.IndexFunc(all, func(p editor.Property) bool { return p.Name == "cone" })]
		check(t, cone.Set(editor.Value{Numbers: []float64{20}}))
		stage := must(load(t.Context(), testkit.WriteFile(t, dir, "a.toml", spot+"inner_angle = 40\n"), nil))
		if conflict, ok := errors.AsType[*editor.ConflictError](e.Rebase(stage, editor.Neither)); !ok ||
			!conflict.Whole {
			t.Fatalf("it gave %v", conflict)
		}
		if check(t, e.Rebase(stage, winner)); winner == editor.Theirs {
			check(t, e.Redo())
		} else if err := e.Save(false); !errors.Is(err, editor.ErrChanged) {
			t.Errorf("saving over the file's change gave %v", err)
		}
		if text := string(e.Stage.Document.Text()); text != spot+"outer_angle = 20\n" {
			t.Errorf("it is\n%s", text)
		}
	}
}

func wantText(t *testing.T, e *editor.Editor, want string) {
	t.Helper()
	if got := string(e.Stage.Document.Text()); got != want {
		t.Fatalf("it is\n%s\nand not\n%s", got, want)
	}
}

// spotAt returns the text of sections with its spot light moved along x.
func spotAt(x string) string { return strings.Replace(sections, "[3, 2e0", "["+x+", 2e0", 1) }

func TestACopyReplacesNoFile(t *testing.T) {
	e, dir := open(t, "a.toml", sections)
	e.Choose(editor.Choice{Kind: editor.Light})
	for range 3 {
		check(t, e.Move(mgl32.Vec3{1}, 5))
		must(e.SaveCopy())
	}
	for name, want := range map[string]string{
		"a.toml": sections, "a-unsaved.toml": spotAt("4"), "a-unsaved-2.toml": spotAt("5"),
		"a-unsaved-3.toml": spotAt("6"),
	} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s is %q; %v", name, got, err)
		}
	}
	if path, _ := e.Path(); filepath.Base(path) != "a.toml" || !e.Unsaved() {
		t.Errorf("a copy was taken for a save to %s", path)
	}
}

func TestACommandInTheMiddleOfADragEndsItFirst(t *testing.T) {
	for name, command := range map[string]func(e *editor.Editor, path string) error{
		"undo and redo": func(e *editor.Editor, _ string) error { return errors.Join(e.Undo(), e.Redo()) },
		"save":          func(e *editor.Editor, _ string) error { return e.Save(false) },
		"rebase": func(e *editor.Editor, path string) error {
			return e.Rebase(must(load(t.Context(), path, nil)), editor.Neither)
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, dir := open(t, "a.toml", sections)
			e.Choose(editor.Choice{Kind: editor.Light})
			check(t, e.Move(mgl32.Vec3{1}, 5))
			e.Begin()
			if check(t, e.Move(mgl32.Vec3{0.25}, 5), command(e, filepath.Join(dir, "a.toml"))); e.Dragging() {
				t.Fatal("the drag goes on")
			}
			for _, x := range []string{"4.25", "4"} {
				wantText(t, e, spotAt(x))
				check(t, e.Undo())
			}
			wantText(t, e, sections)
		})
	}
}

func TestAfterTheFileChangesUndoGoesBackToItAndNoFurther(t *testing.T) {
	const heading = "# This line moves all the others.\n"
	for _, inPlace := range []bool{true, false} {
		e, dir := open(t, "a.toml", sections)
		e.Choose(editor.Choice{Kind: editor.Light})
		check(t, e.Move(mgl32.Vec3{1}, 5), e.Move(mgl32.Vec3{1}, 5), e.Move(mgl32.Vec3{1}, 5), e.Undo())
		path := testkit.WriteFile(t, dir, "a.toml", heading+sections)
		if !inPlace {
			check(t, e.Rebase(must(load(t.Context(), path, nil)), editor.Neither))
		} else if !e.Follow() {
			t.Fatal("it did not follow the file")
		}
		wantText(t, e, heading+spotAt("5"))
		check(t, e.Undo())
		if err := e.Undo(); err == nil || err.Error() != "there is nothing to undo" || e.Unsaved() {
			t.Errorf("a second undo gave %v", err)
		}
		wantText(t, e, heading+sections)
		check(t, e.Redo())
		wantText(t, e, heading+spotAt("5"))
	}
}

func TestAnUndoOrARedoThatFailsCanBeTriedAgain(t *testing.T) {
	e, dir := open(t, "a.toml", sections)
	check(t, e.SetTop("shadows.quality", `"low"`)) // so that each step loads the model again
	edited, model := string(e.Stage.Document.Text()), filepath.Join(dir, "c.glb")
	for _, c := range []struct {
		step     func() error
		from, to string
	}{{e.Undo, edited, sections}, {e.Redo, sections, edited}} {
		if check(t, os.Rename(model, model+".away")); c.step() == nil {
			t.Fatal("it loaded without the model")
		}
		wantText(t, e, c.from)
		check(t, os.Rename(model+".away", model), c.step())
		wantText(t, e, c.to)
	}
}
