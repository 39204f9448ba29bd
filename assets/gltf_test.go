package assets_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"log"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

func Example() {
	stage, err := assets.Load(context.Background(), "../examples/scenes/still-life.toml", assets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(stage.Scene.Lights()), "lights, filter", stage.Filter)
	// Output: 3 lights, filter pcss
}

type vec3 = mgl32.Vec3

const oneMesh = `"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],`

func load(t *testing.T, path string, o assets.Options) *assets.Stage {
	t.Helper()
	o.Bare = true
	stage, err := assets.Load(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	return stage
}

func measure(s *scene.Scene, time float64) (triangles int, bounds geom.Box, last scene.Instance) {
	s.Advance(time)
	bounds = geom.EmptyBox()
	for last = range s.Surfaces() {
		box := last.Bounds()
		bounds.Add(&box)
		triangles += len(last.Mesh.Indices) / 3
	}
	return triangles, bounds, last
}

func sameBox(b geom.Box, lo, hi vec3) bool { return b.Min.Sub(lo).Len()+b.Max.Sub(hi).Len() < 2e-3 }

// shapes returns files whose bounds all run from the origin to (1, 1, 0).
func shapes() map[string]string {
	one := oneMesh + `"nodes":[{"mesh":0}]`
	sparse := &testkit.Builder{}
	strided := &testkit.Builder{}
	quad := &testkit.Builder{}
	copies := testkit.Triangle()
	sparse.Accessor(fmt.Sprintf(`{"componentType":5126,"type":"VEC3","count":3.0,"sparse":{"count":2,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}}`,
		testkit.View[uint8](sparse, "", 1, 2), testkit.View[float32](sparse, "", 1, 0, 0, 0, 1, 0)))
	strided.Accessor(fmt.Sprintf(`{"bufferView":%d,"byteOffset":2,"componentType":5122,"normalized":true,"type":"VEC3","count":3}`,
		testkit.View[int16](strided, `,"byteStride":8`, 7, 0, 0, 0, 7, 32767, 0, 0, 7, 0, 32767, 0)))
	quad.Floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)
	copies.Floats(3, 0, 0, 0, 1, 1, 0)
	mode := func(m int) string {
		return quad.GLB(strings.Replace(one, `0}}`,
			fmt.Sprintf(`0},"mode":%d},{"attributes":{"POSITION":0},"mode":1}`, m), 1))
	}
	return map[string]string{
		"1 plain.GLB": testkit.Triangle().GLB(one), "1 marked.gltf": "\xef\xbb\xbf" + testkit.Triangle().GLTF(one),
		"1 sparse.glb": sparse.GLB(one), "1 strided.glb": strided.GLB(one), "2 strip.glb": mode(5),
		"2 fan.glb": mode(6),
		"1 mirrored.glb": testkit.Triangle().
			GLB(oneMesh + `"nodes":[{"mesh":0,"matrix":[-1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1]}]`),
		"1 scenes.glb": testkit.Triangle().GLB(oneMesh +
			`"scene":1,"scenes":[{"nodes":[0]},{"nodes":[1]}],"nodes":[{"mesh":0,"scale":[9,9,9]},{"mesh":0}]`),
		"2 copies.glb": copies.GLB(oneMesh + `"nodes":[{"mesh":0,"scale":[0.5,0.5,1],
			"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}]`),
	}
}

func TestGeometryInEveryForm(t *testing.T) {
	for name, content := range shapes() {
		triangles, bounds, _ := measure(load(t, testkit.WriteFile(t, t.TempDir(), name, content),
			assets.Options{}).Scene,
			0)
		if triangles != int(name[0]-'0') || !sameBox(bounds, vec3{}, vec3{1, 1, 0}) {
			t.Errorf("%s: %d triangles in %v", name, triangles, bounds)
		}
	}
}

func TestSkinsMorphsAndProps(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "character.glb", testkit.Character())
	for clip, hi := range map[string]vec3{"none": {2, 1, 0}, "lift": {2, 1.5, 0}, "1": {3, 1, 0}, "": {3, 1.5, 0}} {
		s := load(t, path, assets.Options{Clip: clip}).Scene
		_, bounds, _ := measure(s, 5) // one second into the third loop
		if room := s.Bounds(); !sameBox(bounds, vec3{-1, 0, 0}, hi) || !room.Contains(&bounds) {
			t.Errorf("clip %q: bounds %v in %v", clip, bounds, room)
		}
	}
	skeleton, clips, err := assets.LoadAnimation(t.Context(), path)
	if err != nil || len(clips) != 2 || skeleton.Joint(1).Name != "tip" {
		t.Errorf("got %d clips and %v", len(clips), err)
	}
}

func TestMeshoptFromGltfpack(t *testing.T) {
	testkit.NeedProgram(t, "gltfpack")
	b, sphere := &testkit.Builder{}, scene.Sphere(1, 40, nil)
	var corners []float32
	for _, i := range sphere.Indices {
		corners = append(corners, sphere.Positions[i][:]...)
	}
	b.Floats(3, corners...)
	b.Floats(1, 0, 2)
	b.Floats(4, 0, 0, 0, 1, 0, 0, 0.7071, 0.7071)
	plain := testkit.WriteFile(t, t.TempDir(), "in.glb",
		b.GLB(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0}}]}],"scenes":[{"nodes":[0]}],
		"nodes":[{"children":[1]},{"mesh":0,"translation":[2,0,0]}],
		"animations":[{"samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"rotation"}}]}]`))
	packed := filepath.Join(t.TempDir(), "out.glb")
	out, err := exec.CommandContext(t.Context(), "gltfpack", "-cc", "-i", plain, "-o", packed).
		CombinedOutput()
	if err != nil {
		t.Fatal(err, string(out))
	}
	triangles, bounds, in := measure(load(t, packed, assets.Options{}).Scene, 1)
	center := vec3{math.Sqrt2, math.Sqrt2, 0}
	if triangles != len(sphere.Indices)/3 || bounds.Center().Sub(center).Len() > 0.01 {
		t.Fatalf("%d triangles in %v", triangles, bounds)
	}
	for i := 0; i < len(in.Mesh.Indices); i += 3 {
		v, p := in.Mesh.Indices[i:], in.Mesh.Positions
		face := p[v[1]].Sub(p[v[0]]).Cross(p[v[2]].Sub(p[v[0]])).Normalize()
		if face.Dot(in.Mesh.Normals[v[0]]) < 0.98 {
			t.Fatalf("triangle %d does not match its normals", i/3)
		}
	}
}

func TestImagesAreFoundSharedAndForgiven(t *testing.T) {
	dir, b := t.TempDir(), testkit.Triangle()
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 32))); err != nil {
		t.Fatal(err)
	}
	testkit.WriteFile(t, dir, "Art/Old Wood.png", picture.String())
	testkit.WriteFile(t, dir, "Art/cut.png", picture.String()[:40])
	testkit.WriteFile(t, dir, "model/data.bin", string(b.Data))
	for uri, warning := range map[string]string{
		`..\\art\\OLD%20wood.PNG`: "", "../Art/Old Wood.png": "", "../Art/cut.png": "broken",
		"gone.png": "no such file", "https://example.invalid/a.png": "nothing is fetched", "../Art": "folder",
	} {
		path := testkit.WriteFile(t, dir, "model/m.gltf", b.JSON("data.bin",
			`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],"nodes":[{"mesh":0}],
			"materials":[{"emissiveTexture":{"index":0},"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],"images":[{"uri":"`+
				uri+`"}]`))
		stage := load(t, path, assets.Options{})
		_, _, in := measure(stage.Scene, 0)
		m := in.Mesh.Material
		if (m.BaseColorMap.Image == nil) != (warning != "") || m.EmissiveMap.Image != m.BaseColorMap.Image ||
			len(stage.Warnings) != min(len(warning), 1) ||
			!strings.Contains(strings.Join(stage.Warnings, ""), warning) {
			t.Errorf("%s: warnings %q", uri, stage.Warnings)
		}
		if warning == "" {
			stage = load(t, path, assets.Options{ImageBudget: 600})
			_, _, in = measure(stage.Scene, 0)
			if in.Mesh.Material.BaseColorMap.Image.Rect.Dx() != 16 || len(stage.Warnings) != 1 {
				t.Errorf("the budget gave %v and %q", in.Mesh.Material.BaseColorMap.Image.Rect, stage.Warnings)
			}
		}
	}
}

// badFiles returns files by what their error must say.
func badFiles() map[string]string {
	b, nan := testkit.Triangle(), &testkit.Builder{}
	nan.Floats(3, 0, 0, 0, float32(math.NaN()), 0, 0, 0, 1, 0)
	b.Floats(1, 0, 1, 7)
	one := oneMesh + `"nodes":[{"mesh":0}]`
	good := b.GLB(one)
	changed := func(from, to string) string { return strings.Replace(b.GLTF(one), from, to, 1) }
	return map[string]string{
		"empty": "", "truncated: it has": good[:len(good)-5], "ends early": b.GLTF(one)[:90],
		"git lfs pull": "version https://git-lfs.github.com/spec/v1\n", "FBX": "Kaydara FBX Binary",
		"OBJ":      "# cube\nv 0 0 0\n",
		"glTF 1.0": `{"asset":{"version":"1.0"},"nodes":{}}`, "NaN": nan.GLB(one),
		"cycle":           b.GLB(`"nodes":[{"children":[1]},{"children":[0]}]`),
		"index 7":         changed(`"POSITION":0}`, `"POSITION":0},"indices":1`),
		"out of range":    changed(`"count":3`, `"count":3,"byteOffset":4`),
		"limit":           changed(`"count":3`, `"count":4000000000`),
		"mesh 4 does not": changed(`"mesh":0`, `"mesh":4`),
		"nodes.scale":     changed(`"mesh":0`, `"mesh":0,"scale":[1]`),
		"ACME_bend":       b.GLB(`"extensionsRequired":["ACME_bend"]`),

		"version 2.1 of the Draco format": dracoCharacter("\x02\x01"),
	}
}

func TestBadFilesNameTheFileAndTheCause(t *testing.T) {
	for want, content := range badFiles() {
		path := testkit.WriteFile(t, t.TempDir(), "bad.glb", content)
		_, err := assets.Load(t.Context(), path, assets.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAModelWithNoCameraOrLightIsFurnished(t *testing.T) {
	stage, err := assets.Load(t.Context(), testkit.WriteFile(t, t.TempDir(), "c.glb", testkit.Character()),
		assets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	camera := stage.Scene.Cameras()[0]
	planes := geom.Frustum(camera.Projection(4.0 / 3).Mul4(camera.Transform.Mat4().Inv()))
	corner := geom.Box{Min: vec3{4, 0, 0}, Max: vec3{4, 0, 0}}
	if corner.Outside(planes[:]) || len(stage.Scene.Lights()) != 1 || len(stage.Notes) != 2 {
		t.Errorf("camera %v, notes %q", camera, stage.Notes)
	}
}

// fuzzLoad checks that a file either fails by name or gives a scene whose bounds are finite.
func fuzzLoad(f *testing.F, name string) {
	f.Helper()
	dir := f.TempDir()
	testkit.WriteFile(f, dir, "c.glb", testkit.Character())
	f.Fuzz(func(t *testing.T, content string) {
		path := testkit.WriteFile(t, dir, name, content)
		stage, err := assets.Load(t.Context(), path, assets.Options{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		stage.Scene.Advance(0.7)
		if b := stage.Scene.Bounds(); !b.Empty() && math.IsInf(float64(b.Size()[0]), 0) {
			t.Errorf("the bounds are %v", b)
		}
	})
}

func FuzzGLTF(f *testing.F) {
	f.Add(testkit.Character())
	f.Add(dracoCharacter("\x02\x02"))
	f.Add(choices())
	for _, files := range []map[string]string{shapes(), badFiles()} {
		for _, content := range files {
			f.Add(content)
		}
	}
	fuzzLoad(f, "f.glb")
}
