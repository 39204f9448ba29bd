package assets_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

func write(t *testing.T, content string) string {
	t.Helper()
	return testkit.WriteFile(t, t.TempDir(), "m.glb", content)
}

// dracoCharacter has a skinned triangle in Draco data, with weights in bytes, and a plain morph target.
func dracoCharacter(version string) string {
	b := &testkit.Builder{}
	stream := testkit.Draco([]byte{0, 1, 2}, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0},
		[]byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0}, []byte{255, 0, 0, 0, 255, 0, 0, 0, 204, 51, 0, 0})
	testkit.View(b, "", []byte(strings.Replace(string(stream), "\x02\x02", version, 1))...)
	b.Accessor(`{"componentType":5126,"type":"VEC3","count":3}`)
	b.Accessor(`{"componentType":5121,"type":"VEC4","count":3}`)
	b.Accessor(`{"componentType":5121,"type":"VEC4","count":3,"normalized":true}`)
	b.Floats(3, 0, 0, 0, 4, 0, 0, 0, 0, 0)
	return b.GLB(`"extensionsUsed":["KHR_draco_mesh_compression"],"meshes":[{"weights":[0.5],"primitives":[{
	"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"COLOR_0":2},"targets":[{"POSITION":3}],
	"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,
	"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"COLOR_0":2}}}}]}],
	"nodes":[{},{"translation":[0,5,0]},{"mesh":0,"skin":0}],"skins":[{"joints":[0,1]}]`)
}

func TestDracoMeshesAreSkinnedAndMorphed(t *testing.T) {
	stage := load(t, write(t, dracoCharacter("\x02\x02")), assets.Options{})
	triangles, bounds, in := measure(stage.Scene, 0)
	if triangles != 1 || !sameBox(bounds, vec3{}, vec3{3, 2, 0}) || len(stage.Warnings) > 0 ||
		in.Mesh.Colors[2][0] != 0.8 {
		t.Errorf("%d triangles in %v, with colours %v; %q", triangles, bounds, in.Mesh.Colors, stage.Warnings)
	}
}

func TestVisibilityAndPointers(t *testing.T) {
	b := testkit.Triangle()
	b.Floats(1, 0, 1, 2, 3)
	b.Floats(3, 0, 0, 0, 5, 0, 0, 5, 0, 0, 5, 0, 0)
	b.Accessor(fmt.Sprintf(`{"bufferView":%d,"componentType":5121,"type":"SCALAR","count":4}`,
		testkit.View[uint8](b, "", 0, 0, 1, 0)))
	channel := func(sampler int, pointer string) string {
		return fmt.Sprintf(`{"sampler":%d,"target":{"path":"pointer",
			"extensions":{"KHR_animation_pointer":{"pointer":%q}}}}`, sampler, pointer)
	}
	const hidden = `"KHR_node_visibility":{"visible":false}`
	stage := load(t, write(t, b.GLB(oneMesh+`"extensionsRequired":["KHR_node_visibility","KHR_animation_pointer"],
	"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}},"cameras":[{"perspective":{"yfov":1}}],
	"nodes":[{"mesh":0},{"children":[2],"camera":0,"extensions":{`+hidden+`}},{"mesh":0,"translation":[0,9,0]},
	{"children":[4],"extensions":{`+hidden+`}},
	{"mesh":0,"translation":[0,0,7],"extensions":{"KHR_lights_punctual":{"light":0}}}],
	"animations":[{"samplers":[{"input":1,"output":2},{"input":1,"output":3,"interpolation":"STEP"}],"channels":[`+
		channel(0, "/nodes/0/translation")+","+channel(1, "/nodes/3/extensions/KHR_node_visibility/visible")+","+
		channel(0, "/materials/0/emissiveFactor")+","+channel(0,
		"/materials/1/emissiveFactor")+`]}]`)), assets.Options{})
	for _, c := range []struct {
		time   float64
		lo, hi vec3
		shines float32
	}{
		{1, vec3{5, 0, 0}, vec3{6, 1, 0}, 0}, {2.5, vec3{}, vec3{6, 1, 7}, 1}, {3.5, vec3{2.5, 0, 0}, vec3{3.5, 1, 0},
			0},
		{5, vec3{}, vec3{6, 1, 7}, 1},
	} {
		if _, bounds, _ := measure(stage.Scene, c.time); !sameBox(bounds, c.lo, c.hi) ||
			stage.Scene.Lights()[0].Intensity != c.shines || len(stage.Scene.Cameras()) != 1 {
			t.Errorf("at %v: %v and %v", c.time, bounds, stage.Scene.Lights())
		}
	}
	if len(stage.Warnings) != 1 || !strings.HasSuffix(stage.Warnings[0], "keep still: emissiveFactor") {
		t.Errorf("the warnings are %q", stage.Warnings)
	}
}

func choices() string {
	return testkit.Triangle().GLB(`"extensionsUsed":["KHR_materials_variants"],
	"extensions":{"KHR_materials_variants":{"variants":[{"name":"red"},{"name":"blue"}]}},
	"materials":[{"name":"plain"},{"name":"blue"}],"nodes":[{"mesh":0}],"scenes":[{},{"name":"full","nodes":[0]}],
	"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0,
	"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}}}]}]`)
}

func TestScenesAndVariants(t *testing.T) {
	dir := t.TempDir()
	model := testkit.WriteFile(t, dir, "m.glb", choices())
	file := func(keys string) string {
		return testkit.WriteFile(t, dir, fmt.Sprint(len(keys), ".toml"),
			"version = 1\n[[model]]\nfile = 'm.glb'\n"+keys)
	}
	for _, c := range []struct{ path, scene, variant, want string }{
		{model, "1", "", "plain"}, {model, "full", "blue", "blue"}, {model, "1", "0", "plain"},
		{model, "2", "", "there is no scene 2"}, {model, "1", "blu", `did you mean "blue"`},
		{file("scene = 1"), "", "blue", "blue"}, {file("scene = 'full'\nvariant = 'blue'"), "", "", "blue"},
		{file("scene = 1\nvariant = 'green'"), "", "", `toml:3: ` + model + `: there is no variant "green"`},
		{file("scene = 1"), "1", "", "only a glTF file has scenes"}, {"demo", "", "blue", "there is no variant"},
		{file("scene = 1\nvariant = 0"), "", "blue", "is not used"},
	} {
		stage, err := assets.Load(t.Context(), c.path, assets.Options{Scene: c.scene, Variant: c.variant, Bare: true})
		got := fmt.Sprint(err)
		if err == nil {
			_, _, in := measure(stage.Scene, 0)
			got = in.Mesh.Material.Name + strings.Join(stage.Warnings, "")
		}
		if got != c.want && (err == nil || len(c.want) < 6 || !strings.Contains(got, c.want)) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnEmptyPictureSaysWhy(t *testing.T) {
	b := testkit.Triangle()
	seen := func(camera, node string) string {
		return b.GLB(oneMesh + `"cameras":[{"perspective":{"yfov":1,"znear":0.1,"zfar":10}}],
		"nodes":[{"mesh":0` + node + `},{"camera":0,"translation":` + camera + `}]`)
	}
	for want, content := range map[string]string{
		"--scene 1": choices(), "no mesh": b.GLB(`"nodes":[{}]`), "no node": b.GLB(oneMesh + `"nodes":[{}]`),
		"looks away": seen("[0,0,-5]", ""), "near and far": seen("[0,0,50]", ""), "": seen("[0,0,5]", ""),
		"scaled to nothing": seen("[0,0,5]", `,"scale":[0,0,0]`),
		"not hidden":        seen("[0,0,5]", `,"extensions":{"KHR_node_visibility":{"visible":false}}`),
	} {
		stage, err := assets.Load(t.Context(), write(t, content), assets.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := stage.WhyEmpty(stage.Scene.Cameras()[0], 1); !strings.Contains(got, want) ||
			want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyExtensionsThatShowGetAWarningAndItIsOneLine(t *testing.T) {
	for name, want := range map[string]string{
		"KHR_xmp_json_ld": "", "KHR_texture_basisu": "", "KHR_materials_iridescence": "materials are drawn without",
		"EXT_lights_image_based": "picture lacks", `ACME_two\nlines`: `ACME_two\nlines`,
	} {
		got := load(t, write(t, testkit.Triangle().GLB(`"extensionsUsed":["`+name+`"]`)), assets.Options{}).Warnings
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func allocatedBy(do func()) (megabytes uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

func TestSparseTargetsStaySparse(t *testing.T) {
	const vertices, targets = 30_000, 2000
	b, positions := &testkit.Builder{}, make([]float32, 3*vertices)
	for i := range vertices {
		positions[3*i], positions[3*i+1] = float32(i/3)/vertices, float32(i%3)/2
	}
	b.Floats(3, positions...)
	var list []string
	for i := range targets {
		b.Accessor(fmt.Sprintf(`{"componentType":5126,"type":"VEC3","count":%d,"sparse":{"count":2,
			"indices":{"bufferView":%d,"componentType":5123},"values":{"bufferView":%d}}}`, vertices,
			testkit.View(b, "", 7, uint16(10+i)), testkit.View[float32](b, "", 0, 0, 0.002, 0, 0, -1)))
		list = append(list, fmt.Sprintf(`{"POSITION":%d}`, i+1))
	}
	// The second primitive uses few of the vertices, and in another order.
	b.Floats(1, 12, 7, 0)
	shared := `"attributes":{"POSITION":0},"targets":[` + strings.Join(list, ",") + "]"
	path := write(t, b.GLB(fmt.Sprintf(`"nodes":[{"mesh":0}],"meshes":[{"weights":[0.5%s],
		"primitives":[{%s},{%[2]s,"indices":%d}]}]`, strings.Repeat(",0.5", targets-1), shared, targets+1)))
	if size := allocatedBy(func() {
		s := load(t, path, assets.Options{Unprepared: true}).Scene
		_, bounds, last := measure(s, 0)
		p, room := last.Mesh.Positions, s.Bounds()
		if !sameBox(bounds, vec3{0, 0, -0.5}, vec3{1. / 3, 1, 2}) || !room.Contains(&bounds) ||
			p[0][2] != -0.5 || math.Abs(float64(p[1][2])-2) > 1e-3 || p[2][2] != 0 {
			t.Errorf("the bounds are %v in %v, and the last triangle is %v", bounds, room, p)
		}
	}); size > 60 {
		t.Errorf("it took %d MB", size)
	}
}

func TestRigsUnderALongChainDoNotEachCopyIt(t *testing.T) {
	const depth, leaves = 1000, 500
	b := testkit.Triangle()
	var nodes, children []string
	for i := range depth { // turns and stretches, which together shear
		s := []string{"1.01,1,0.99", "1,0.99,1.01", "-0.99,1.01,1"}[i%3]
		nodes = append(nodes, fmt.Sprintf(
			`{"children":[%d],"translation":[0.01,0,0],"rotation":[0.02,0.04,0,0.999],"scale":[%s]}`, i+1, s))
	}
	for i := range leaves {
		children = append(children, fmt.Sprint(depth+1+i))
	}
	nodes = append(nodes, `{"children":[`+strings.Join(children, ",")+`]}`)
	nodes = append(nodes, slices.Repeat([]string{`{"mesh":0}`}, leaves)...)
	file := func(targets string) string {
		return write(t, b.GLB(`"meshes":[{"primitives":[{"attributes":{"POSITION":0}`+targets+`}]}],"nodes":[`+
			strings.Join(nodes, ",")+`]`))
	}
	_, want, _ := measure(load(t, file(""), assets.Options{}).Scene, 0)
	if size := allocatedBy(func() {
		_, got, _ := measure(load(t, file(`,"targets":[{"POSITION":0}]`), assets.Options{}).Scene, 0)
		if !sameBox(got, want.Min, want.Max) {
			t.Errorf("the bounds are %v, and should be %v", got, want)
		}
	}); size > 40 {
		t.Errorf("it took %d MB", size)
	}
}

func TestMaterialLayersAreReadFromBothKindsOfFile(t *testing.T) {
	want := *scene.Matte(1, 1, 1)
	want.IOR, want.Specular, want.SheenColor, want.SheenRoughness = 2, 0.25, vec3{0, 0, 1}, 0.75
	want.Clearcoat, want.ClearcoatRoughness, want.Transmission, want.Thickness = 0.5, 0.125, 1, 3
	layered := func(extensions string) string {
		return write(t, testkit.Triangle().GLB(`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
		"nodes":[{"mesh":0}],"materials":[{"extensions":{`+extensions+`}}]`))
	}
	check := func(path string, want scene.Material) *scene.Material {
		t.Helper()
		stage := load(t, path, assets.Options{})
		_, _, in := measure(stage.Scene, 0)
		got := *in.Mesh.Material
		want.BaseColor, want.Metallic, want.Roughness = got.BaseColor, got.Metallic, got.Roughness
		want.NormalScale, want.OcclusionStrength = got.NormalScale, got.OcclusionStrength
		if got != want || len(stage.Warnings) > 0 {
			t.Errorf("%s: got %+v; %q", path, got, stage.Warnings)
		}
		return in.Mesh.Material
	}
	check(testkit.WriteFile(t, t.TempDir(), "s.toml", `version = 1
	shape = [{ type = "box", ior = 2, specular = 0.25, sheen = [0, 0, 1], sheen_roughness = 0.75, `+
		`clearcoat = 0.5, clearcoat_roughness = 0.125, transmission = 1, thickness = 3 }]
	light = [{ type = "sun" }]`), want)
	want.SpecularColor, want.AttenuationColor, want.AttenuationDistance = vec3{1, 2, 3}, vec3{1, 0, 0}, 4
	check(layered(`"KHR_materials_ior":{"ior":2},
	"KHR_materials_specular":{"specularFactor":0.25,"specularColorFactor":[1,2,3]},
	"KHR_materials_sheen":{"sheenColorFactor":[0,0,1],"sheenRoughnessFactor":0.75},
	"KHR_materials_clearcoat":{"clearcoatFactor":0.5,"clearcoatRoughnessFactor":0.125},
	"KHR_materials_transmission":{"transmissionFactor":1},
	"KHR_materials_volume":{"thicknessFactor":3,"attenuationColor":[1,0,0],"attenuationDistance":4}`), want)
	want = *scene.Matte(1, 1, 1)
	want.IOR, want.SpecularColor = 0, vec3{1, 0.75, 0.25}
	gold := check(layered(`"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0,0,0,1],
	"specularFactor":[1,0.75,0.25],"glossinessFactor":0.75}`), want)
	if gold.Roughness != 0.25 || gold.Metallic != 0 || gold.BaseColor.Vec3() != (vec3{}) {
		t.Errorf("gold is %+v", gold)
	}
}
