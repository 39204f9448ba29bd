package assets_test

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

// In these files every value differs from its default and from its neighbours.

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is\n%+v, and should be\n%+v", what, got, want)
	}
}

func TestEveryValueOfAGLTFFileArrives(t *testing.T) {
	dir, picture := t.TempDir(), &bytes.Buffer{}
	if err := png.Encode(picture, image.NewNRGBA(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	testkit.WriteFile(t, dir, "i.png", picture.String())
	b := testkit.Triangle()
	b.Floats(2, 0, 0, 1, 0, 0, 1)
	s := load(t, testkit.WriteFile(t, dir, "m.glb", b.GLB(`
	"meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":1}}]}],
	"images":[{"uri":"i.png"}],"textures":[{"source":0,"sampler":0},{"source":0}],
	"samplers":[{"wrapS":33071,"wrapT":33648,"magFilter":9728,"minFilter":9729}],
	"materials":[{"name":"m","alphaMode":"MASK","alphaCutoff":0.3,"doubleSided":true,"emissiveFactor":[1,0.5,0],
		"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}},
		"normalTexture":{"index":1,"scale":2,"texCoord":1},"occlusionTexture":{"index":1,"strength":0.6},
		"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.4,0.8],"metallicFactor":0.7,"roughnessFactor":0.9,
		"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
			{"offset":[5,7],"scale":[2,3],"rotation":1.5707963}}}}}],
	"cameras":[{"type":"orthographic","orthographic":{"xmag":1,"ymag":3,"znear":2,"zfar":9}},
		{"type":"perspective","perspective":{"yfov":0.6,"znear":0.3,"zfar":70}}],
	"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","color":[1,0.5,0.25],"intensity":7,"range":11,
		"spot":{"innerConeAngle":0.2,"outerConeAngle":0.5}}]}},
	"nodes":[{"mesh":0},{"name":"flat","camera":0},{"camera":1},
		{"name":"lamp","translation":[1,2,3],"extensions":{"KHR_lights_punctual":{"light":0}}}]`)),
		assets.Options{}).Scene

	_, _, in := measure(s, 0)
	got := *in.Mesh.Material
	// glTF turns the coordinates anticlockwise in an image whose V runs down: (1, 1), scaled, becomes (3, -2).
	if uv := got.BaseColorMap.Transform.Mul3x1(vec3{1, 1, 1}); uv.Sub(vec3{8, 5, 1}).Len() > 1e-5 {
		t.Errorf("the coordinates (1, 1) become %v", uv)
	}
	texels := got.BaseColorMap.Image
	same(t, "the material", got, scene.Material{
		IOR: 1.5, Specular: 1, SpecularColor: vec3{1, 1, 1}, ClearcoatNormalScale: 1, AttenuationColor: vec3{1, 1, 1},
		Name: "m", BaseColor: mgl32.Vec4{0.1, 0.2, 0.4, 0.8}, Metallic: 0.7, Roughness: 0.9, Emissive: vec3{4, 2, 0},
		BaseColorMap: scene.Map{
			Image: texels, Transform: got.BaseColorMap.Transform,
			WrapU: scene.Clamp, WrapV: scene.Mirror, Nearest: true, NoMipmaps: true,
		},
		NormalMap: scene.Map{Image: texels, UVSet: 1}, OcclusionMap: scene.Map{Image: texels},
		NormalScale: 2, OcclusionStrength: 0.6, Alpha: scene.Mask, AlphaCutoff: 0.3, DoubleSided: true,
	})
	same(t, "the cameras", s.Cameras(), []scene.Camera{
		{Name: "flat", Transform: geom.Identity(), FOV: mgl32.DegToRad(50), Height: 6, Near: 2, Far: 9},
		{Transform: geom.Identity(), FOV: 0.6, Near: 0.3, Far: 70},
	})
	same(t, "the light", s.Lights()[0], scene.Light{
		Name: "lamp", Kind: scene.Spot, Transform: geom.Translate(1, 2, 3), Color: vec3{1, 0.5, 0.25},
		Intensity: 7, Range: 11, InnerCone: 0.2, OuterCone: 0.5,
	})
}

func TestEveryValueOfASceneFileArrives(t *testing.T) {
	s := load(t, testkit.WriteFile(t, t.TempDir(), "s.toml", `version = 1
sky = { zenith = 0.1, horizon = 0.2, ground = 0.3, ambient = 0.4, glow = 0.5, haze = 0.6 }
camera = [{ name = "c", position = [1, 2, 3], fov = 90, near = 2, far = 7 }]
[[light]]
type = "spot"
position = [4, 5, 6]
direction = [0, 0, -1]
color = [1, 0.5, 0]
intensity = 8
range = 9
inner_angle = 45
outer_angle = 90
size = 0.25
[[shape]]
type = "box"
position = [7, 8, 9]
rotation = [90, 180, 90]
size = [2, 3, 4]
color = [0.1, 0.2, 0.3]
metallic = 0.4
roughness = 0.5
emissive = 0.6
receive = false
[[shape]]
type = "plane"
cast = false
`), assets.Options{}).Scene
	grey := func(v float32) vec3 { return vec3{v, v, v} }
	same(t, "the sky", s.Environment, scene.Environment{
		Zenith: grey(0.1), Horizon: grey(0.2), Ground: grey(0.3), Ambient: 0.4, Glow: 0.5, Haze: 0.6,
	})
	same(t, "the camera", s.Cameras()[0],
		scene.Camera{Name: "c", Transform: geom.Translate(1, 2, 3), FOV: math.Pi / 2, Near: 2, Far: 7})
	same(t, "the light", s.Lights()[0], scene.Light{
		Kind: scene.Spot, Transform: geom.Translate(4, 5, 6), Color: vec3{1, 0.5, 0}, Intensity: 8, Range: 9,
		InnerCone: math.Pi / 4, OuterCone: math.Pi / 2, Size: 0.25,
	})
	shapes := slices.Collect(s.Surfaces())
	box, plane, want := shapes[0], shapes[1], scene.Matte(0.1, 0.2, 0.3)
	want.Metallic, want.Roughness, want.Emissive = 0.4, 0.5, grey(0.6)
	same(t, "the material", box.Mesh.Material, want)
	same(t, "the flags", [4]bool{box.NoCast, box.NoReceive, plane.NoCast, plane.NoReceive}, [4]bool{1: true, 2: true})
	// (2, 3, 4) turns about Z to (-3, 2, 4), about X to (-3, -4, 2), and about Y to (3, -4, -2).
	if corner := box.Transform.Point(grey(1)); corner.Sub(vec3{10, 4, 7}).Len() > 1e-5 {
		t.Errorf("the box puts (1, 1, 1) at %v", corner)
	}
}
