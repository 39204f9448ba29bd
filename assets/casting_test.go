package assets_test

import (
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

// shellFile returns a glTF file in which node "Shell", under "Rig", has a mesh. Node "Prop" has a triangle.
func shellFile(m *scene.Mesh, inwards bool, material string) string {
	b := testkit.Triangle()
	var corners []float32
	for i := range m.Indices {
		if inwards {
			i = len(m.Indices) - 1 - i
		}
		corners = append(corners, m.Positions[m.Indices[i]][:]...)
	}
	b.Floats(3, corners...)
	b.Floats(2, make([]float32, 2*len(m.Indices))...)
	return b.GLB(`"materials":[{` + material + `}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]},
	{"primitives":[{"material":0,"attributes":{"POSITION":1,"TEXCOORD_0":2}}]}],
	"images":[{"uri":"1.png"},{"uri":"2.png"}],"textures":[{"source":0},{"source":1}],
	"nodes":[{"name":"Rig","children":[1]},{"name":"Shell","mesh":1},
	{"name":"Prop","mesh":0,"translation":[0.6,-1,0]}]`)
}

// writeShell saves a shellFile as m.glb, with its images.
func writeShell(t *testing.T, dir, file string) {
	t.Helper()
	testkit.WriteFile(t, dir, "m.glb", file)
	for side := 1; side <= 2; side++ {
		var data strings.Builder
		picture := image.NewGray(image.Rect(0, 0, side, side))
		picture.Pix[0] = 255 // the first is white, and the second has one white corner
		if err := png.Encode(&data, picture); err != nil {
			t.Fatal(err)
		}
		testkit.WriteFile(t, dir, fmt.Sprint(side, ".png"), data.String())
	}
}

func TestSkiesAndBulbsDoNotCast(t *testing.T) {
	const (
		plain, glowing, unlit = "", `"emissiveFactor":[1,1,1]`, `"extensions":{"KHR_materials_unlit":{}}`
		sun                   = "[[light]]\ntype = 'sun'\n"
		lamp                  = "[[light]]\ntype = 'point'\nposition = [0, 0, 0]\n"
		inside, outside       = "[[camera]]\nposition = [0, 0, 1]\n", "[[camera]]\nposition = [0, 0, 400]\n"
		tower                 = "[[shape]]\ntype = 'box'\nposition = [300, 0, 0]\n"
		onFloor               = "[[shape]]\ntype = 'box'\nposition = [0, -49.5, 0]\n"
		ground                = "[ground]\nheight = -1.5\nsize = 900\n"

		passing = "[[light]]\ntype = 'point'\nposition = [0, 0, 5]\nmotion = { type = 'orbit', period = 8 }\n"
		painted = `"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`
		pierced = painted + `,"alphaMode":"MASK"`
		screen  = painted + `,"emissiveTexture":{"index":1},` + glowing
	)
	ball := func(radius float32) *scene.Mesh { return scene.Sphere(radius, 16, nil) }
	cube := func(side float32) *scene.Mesh { return scene.Box(vec3{side, side, side}, nil) }
	open := ball(0.2)
	open.Indices = open.Indices[len(open.Indices)/6/3*3:]
	walls := ball(50)
	for _, p := range walls.Positions {
		walls.Positions = append(walls.Positions, p.Mul(0.5))
	}
	for _, i := range walls.Indices {
		walls.Indices = append(walls.Indices, i+uint32(len(walls.Positions)/2))
	}
	for name, c := range map[string]struct {
		file, keys, rest string
		takenFor         string
	}{
		"an unlit dome":            {shellFile(ball(9), false, unlit), "", sun + inside + ground, "sky"},
		"a glowing sky box":        {shellFile(cube(100), true, glowing), "", sun + inside + ground, "sky"},
		"a plain, named sky box":   {shellFile(cube(9), true, `"name":"M_Sky_Box.001"`), "", sun + inside, "sky"},
		"a dome seen from without": {shellFile(ball(50), true, plain), "", sun + outside + ground, "sky"},
		"a glowing bulb":           {shellFile(ball(0.5), false, glowing), "", lamp + inside + ground, "bulb"},
		"a plain, named bulb":      {shellFile(ball(0.05), false, `"name":"Light bulb"`), "", lamp + inside, "bulb"},

		"a lamp in a small box":   {shellFile(cube(0.1), false, plain), "", lamp + inside + ground, ""},
		"a lamp in a small ball":  {shellFile(ball(0.05), false, plain), "", lamp + inside + ground, ""},
		"a tall hall":             {shellFile(cube(100), true, plain), "", sun + inside, ""},
		"a box sunk in a ground":  {shellFile(cube(100), true, plain), "", sun + inside + ground, ""},
		"a sky lounge":            {shellFile(cube(9), true, `"name":"Sky lounge"`), "", sun + inside, ""},
		"a room of glowing walls": {shellFile(cube(100), true, glowing), "", sun + inside + onFloor, ""},
		"a room of unlit walls":   {shellFile(cube(100), true, unlit), "", sun + inside + onFloor, ""},
		"a faintly glowing dome":  {shellFile(ball(9), false, `"emissiveFactor":[0.3,0.3,0.3]`), "", sun + inside, ""},

		"a sealed room in the sun":  {shellFile(cube(6), true, plain), "", sun + inside, ""},
		"a sealed room with a lamp": {shellFile(cube(6), false, plain), "", lamp + outside + ground, ""},
		"an unlit room with a lamp": {shellFile(cube(6), true, unlit), "", lamp + outside + ground, ""},
		"a glowing lampshade":       {shellFile(open, false, glowing), "", lamp + inside, ""},
		"a large building":          {shellFile(cube(100), false, plain), "", sun + outside + ground, ""},
		"a hall among others":       {shellFile(cube(100), true, plain), "", sun + inside + tower, ""},
		"a closed level":            {shellFile(walls, true, plain), "", sun + inside, ""},
		"a hall that is stood in":   {shellFile(cube(100), true, plain), "", sun + inside + onFloor, ""},
		"a room that glows faintly": {shellFile(cube(6), true, `"emissiveFactor":[0.01,0.01,0.01]`), "", sun + inside,
			""},
		"a room with a screen":      {shellFile(cube(6), true, screen), "", sun + inside, ""},
		"a pierced lantern":         {shellFile(ball(0.2), false, pierced+","+glowing), "", lamp + inside, ""},
		"a ball that a lamp leaves": {shellFile(ball(0.2), false, unlit), "position = [0, 0, 5]", passing + inside, ""},

		"a dome that is named":   {shellFile(ball(9), true, unlit), "cast_nodes = { Shell = true }", sun + inside, ""},
		"a bulb's named parent":  {shellFile(ball(0.1), false, glowing), "cast_nodes.Rig = true", lamp + inside, ""},
		"a model that must cast": {shellFile(ball(9), true, unlit), "cast = true", sun + inside, ""},
		"a room that must not":   {shellFile(cube(6), true, plain), "cast_nodes = { 1 = false }", sun + inside, "-"},
	} {
		dir := t.TempDir()
		writeShell(t, dir, c.file)
		text := "version = 1\n" + c.rest + "[[model]]\nfile = 'm.glb'\n" + c.keys
		stage, excused := load(t, testkit.WriteFile(t, dir, "s.toml", text), assets.Options{}), 0
		for in := range stage.Scene.Surfaces() {
			if in.NoCast {
				excused++
			}
		}
		notes := strings.Join(stage.Notes, "\n")
		said := strings.Contains(notes, `node "Shell"`) && strings.Contains(notes, "taken for a "+c.takenFor)
		if excused != min(len(c.takenFor), 1) || said != (len(c.takenFor) > 1) {
			t.Errorf("%s: %d meshes cast nothing, and the notes are %q", name, excused, notes)
		}
	}
}

// hullFile returns a glTF file with a figure and, as a second primitive, a copy of a mesh that is inside out.
func hullFile(figure, hull *scene.Mesh, material string, morphs bool) string {
	b := &testkit.Builder{}
	for _, m := range []*scene.Mesh{figure, hull} {
		var corners []float32
		for i := range m.Indices {
			if m == hull {
				i = len(m.Indices) - 1 - i
			}
			corners = append(corners, m.Positions[m.Indices[i]][:]...)
		}
		b.Floats(3, corners...)
	}
	targets := [2]string{}
	if morphs { // which makes it a character
		targets = [2]string{`,"targets":[{"POSITION":0}]`, `,"targets":[{"POSITION":1}]`}
	}
	return b.GLB(`"materials":[{` + material + `}],"nodes":[{"name":"Toon","mesh":0}],"meshes":[{"primitives":[
	{"attributes":{"POSITION":0}` + targets[0] + `},{"material":0,"attributes":{"POSITION":1}` + targets[1] + `}]}]`)
}

func TestOutlinesDoNotCast(t *testing.T) {
	ball := func(radius float32) *scene.Mesh { return scene.Sphere(radius, 16, nil) }
	box := func(x, y, z float32) *scene.Mesh { return scene.Box(vec3{x, y, z}, nil) }
	for name, c := range map[string]struct {
		file, keys string
		outlines   int
	}{
		"a ball":       {hullFile(ball(1), ball(1.02), "", false), "", 1},
		"a thick line": {hullFile(ball(1), ball(1.2), "", false), "", 1},
		"a character":  {hullFile(ball(1), ball(1.02), "", true), "", 1},
		"a large, turned box": {hullFile(box(1, 2, 3), box(1.1, 2.1, 3.1), "", false),
			"scale = 90\nrotation = [9, 30, 0]", 1},
		"a mirrored crowd": {hullFile(ball(1), ball(1.02), "", false), "scale = [-1, 1, 1]\ncount = 4\nspacing = 3",
			4},

		"one that must cast":          {hullFile(ball(1), ball(1.02), "", false), "cast = true", 0},
		"a two-sided shell":           {hullFile(ball(1), ball(1.02), `"doubleSided":true`, false), "", 0},
		"a room and its outer walls":  {hullFile(box(5.2, 3.2, 5.2), box(5, 3, 5), "", false), "", 0},
		"a room and a ball that fits": {hullFile(ball(1.45), box(3, 3, 3), "", false), "", 0},
		"a room and a partition":      {hullFile(box(4.9, 2.9, 0.2), box(5, 3, 5), "", false), "", 0},
	} {
		dir := t.TempDir()
		testkit.WriteFile(t, dir, "m.glb", c.file)
		path := testkit.WriteFile(t, dir, "s.toml", "version = 1\n[[model]]\nfile = 'm.glb'\n"+c.keys)
		stage, excused := load(t, path, assets.Options{}), 0
		for in := range stage.Scene.Surfaces() {
			if in.NoCast {
				excused++
			}
		}
		said := strings.Contains(strings.Join(stage.Notes, "\n"), "taken for an outline")
		if excused != c.outlines || said != (c.outlines > 0) {
			t.Errorf("%s: %d meshes cast nothing, and the notes are %q", name, excused, stage.Notes)
		}
	}
}

func TestAMisspeltNodeIsAnError(t *testing.T) {
	dir := t.TempDir()
	writeShell(t, dir, shellFile(scene.Sphere(1, 8, nil), false, ""))
	path := testkit.WriteFile(t, dir, "s.toml", "version = 1\n[[model]]\nfile = 'm.glb'\ncast_nodes = { Shel = false }")
	_, err := assets.Load(t.Context(), path, assets.Options{})
	if text := fmt.Sprint(err); !strings.HasPrefix(text, path+":4") || !strings.Contains(text, `did you mean "Shell"`) {
		t.Errorf("got %v", err)
	}
}
