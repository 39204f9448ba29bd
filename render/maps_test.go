//go:build cgo

package render_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// TestMissingTangentsAreMikkTSpaces bends the square of a map into a fan of two quads, whose directions of U differ by
// 60°. MikkTSpace gives their shared edge the mean of the two, so a map that leans along U has no crease there.
func TestMissingTangentsAreMikkTSpaces(t *testing.T) {
	r, s, m := newRig(t, render.Options{}), swatch.NewStudio(t), swatch.Chalk()
	m.NormalMap = painted(1, func(int, int) color.NRGBA { return normalTexel(vec3{1, 0, 1}) })
	fan := &scene.Mesh{Material: m, Indices: []uint32{0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4}}
	for i := range 3 {
		sin, cos := math.Sincos(float64(i-1) * math.Pi / 3)
		way, u := vec3{float32(sin), float32(cos), 0}, float32(i)/2
		fan.Positions = append(fan.Positions, way.Mul(3), way)
		fan.Normals, fan.UV[0] = append(fan.Normals, vec3{0, 0, 1}, vec3{0, 0, 1}), append(fan.UV[0], mgl32.Vec2{u, 0},
			mgl32.Vec2{u, 1})
	}
	s.Place(fan, 0, 0, 0)
	f := render.Frame{Eye: &s.Camera, Width: swatch.Size, Height: swatch.Size, View: render.ViewNormal}
	for _, normals := range []*linear.Image{r.light(s.Scene, f), trace(s.Scene, f).Linear} {
		row := normals.Row(swatch.Size/2 - 20)
		left, right := row[swatch.Size/2-1], row[swatch.Size/2+1]
		if want := (vec3{1, 0, 1}).Normalize(); left.Sub(want).Len() > 0.06 || right.Sub(want).Len() > 0.06 {
			t.Errorf("beside the shared edge the normals are %v and %v, and should be %v", left, right, want)
		}
	}
}

// TestAMaterialKeepsAllItsMaps has all fifteen, which is more than OpenGL 4.1 leaves units for. Whitening any one
// must change the picture as it does the ray tracer's.
func TestAMaterialKeepsAllItsMaps(t *testing.T) {
	r := newRig(t, render.Options{})
	for whitened := -1; whitened < pbr.MapCount; whitened++ {
		s, m := swatch.NewStudio(t), scene.Matte(0.9, 0.8, 0.7)
		m.Metallic, m.Roughness, m.Emissive = 0.4, 0.6, vec3{0.1, 0, 0.1}
		l := m
		l.SheenColor, l.SheenRoughness, l.Clearcoat, l.ClearcoatRoughness, l.Transmission = white(), 1, 1, 0.7, 0.09
		for slot, texture := range m.Maps() {
			*texture = painted(2+slot%3, func(x, y int) color.NRGBA {
				if slot == whitened {
					return color.NRGBA{255, 255, 255, 255}
				}
				return color.NRGBA{uint8(90 + 20*x), uint8(150 - 20*y), 200, uint8(100 + 30*x)}
			})
			texture.WrapU, texture.WrapV = scene.Wrap(slot%3), scene.Wrap(slot/3%3)
			texture.Transform = mgl32.Scale2D(1.7, 1.4)
		}
		s.Place(swatch.Card(9, m), 0, 0, 0)
		s.Furnace(false)
		s.Environment.Ambient = 0.2
		s.Sun(20)
		f := render.Frame{Eye: &s.Camera, Width: 40, Height: 40, Samples: 1}
		if got, _ := r.draw(s.Scene, f); differing(got, trace(s.Scene, f).Image, 3) > 0.02 {
			t.Errorf("with map %d white, %.0f%% of the pixels differ from the ray tracer's", whitened,
				100*differing(got, trace(s.Scene, f).Image, 3))
		}
	}
}
