package assets_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/scene"
)

// These tests are of the first picture that a file gives, with no settings.

func furnished(t *testing.T, path, sky string) *scene.Scene {
	t.Helper()
	stage, err := assets.Load(t.Context(), path, assets.Options{Environment: sky})
	if err != nil {
		t.Fatal(err)
	}
	return stage.Scene
}

func TestAStrayTriangleDoesNotSpoilTheFraming(t *testing.T) {
	for _, away := range []float32{20, 300, 1e6} {
		ball := scene.Sphere(1, 16, scene.Matte(1, 1, 1))
		ball.Indices = append(ball.Indices, uint32(len(ball.Positions)), uint32(len(ball.Positions)+1),
			uint32(len(ball.Positions)+2))
		ball.Positions = append(ball.Positions, vec3{away, -away, 0}, vec3{away + 0.1, -away, 0},
			vec3{away, -away, 0.1})
		s := furnished(t, write(t, shellFile(ball, false, "")), "")
		if distance := s.Cameras()[0].Transform.Position().Len(); distance > 10 || s.Bounds().Max[0] < away {
			t.Errorf("with a speck %v away, the camera is %v from the ball", away, distance)
		}
	}
}

func TestABareModelUnderAPanoramaStandsOnAGround(t *testing.T) {
	dir := t.TempDir()
	sky := testkit.WriteFile(t, dir, "sky.pfm", "PF\n2 1\n-1.0\n"+strings.Repeat("\x00\x00\x80\x3f", 6))
	model := testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	file := testkit.WriteFile(t, dir, "s.toml", "version = 1\n[[model]]\nfile = 'c.glb'\n")
	for path, want := range map[string]int{model: 4, file: 2} {
		s := furnished(t, path, sky)
		if triangles, _, _ := measure(s, 0); triangles != want || len(s.Lights()) > 0 {
			t.Errorf("%s has %d triangles and %d lights", path, triangles, len(s.Lights()))
		}
	}
}

func TestLinesAndPointsAreRead(t *testing.T) {
	for mode, want := range []struct{ points, lines []uint32 }{
		{points: []uint32{0, 1, 2}}, {lines: []uint32{0, 1}}, {lines: []uint32{0, 1, 1, 2, 2, 0}},
		{lines: []uint32{0, 1, 1, 2}},
	} {
		file := testkit.Triangle().GLB(fmt.Sprintf(`"extensionsUsed":["FB_ngon_encoding"],"nodes":[{"mesh":0}],
		"meshes":[{"primitives":[{"mode":%d,"attributes":{"POSITION":0}}]}]`, mode))
		stage := load(t, write(t, file), assets.Options{Bare: true})
		_, _, last := measure(stage.Scene, 0)
		if m := last.Mesh; !slices.Equal(m.Points, want.points) || !slices.Equal(m.Lines, want.lines) ||
			len(stage.Warnings) > 0 {
			t.Errorf("mode %d has the points %v, the lines %v and the warnings %q", mode, m.Points, m.Lines,
				stage.Warnings)
		}
		if m := last.Mesh.Material; m.BaseColor.Vec3() != (vec3{1, 1, 1}) || m.Metallic != 1 || m.Roughness != 1 {
			t.Errorf("the default material is %+v", m)
		}
	}
}

func TestMorphsOfColoursAndTextureCoordinatesAreRead(t *testing.T) {
	b := testkit.Triangle()
	b.Floats(2, 0, 0, 1, 0, 0, 1)
	b.Floats(2, 0, 0, 0, 0, 2, 4)
	file := b.GLB(`"nodes":[{"mesh":0,"weights":[0.5]}],"textures":[{"source":0}],"images":[{"uri":"none.png"}],
	"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":1}}}],
	"meshes":[{"primitives":[{"material":0,
	"attributes":{"POSITION":0,"COLOR_0":0,"TEXCOORD_1":1},"targets":[{"COLOR_0":0,"TEXCOORD_1":2}]}]}]`)
	_, _, last := measure(load(t, write(t, file), assets.Options{Bare: true}).Scene, 0)
	if uv, color := last.Mesh.UV[0][2], last.Mesh.Colors[1]; uv[0] != 1 || uv[1] != 3 ||
		color.Vec3() != (vec3{1, 0, 0}) {
		t.Errorf("the morphed UV is %v, and the colour %v", uv, color)
	}
}
