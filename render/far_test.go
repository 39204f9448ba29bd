//go:build cgo

package render_test

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// These tests are of things that are far or small: under a pixel, or nearly.

// painted returns a map with a colour for each texel.
func painted(side int, texel func(x, y int) color.NRGBA) scene.Map {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetNRGBA(i%side, i/side, texel(i%side, i/side))
	}
	return scene.Map{Image: picture}
}

func normalTexel(n vec3) color.NRGBA {
	n = n.Normalize().Mul(127.5).Add(vec3{128, 128, 128})
	return color.NRGBA{uint8(n[0]), uint8(n[1]), uint8(n[2]), 255}
}

// light returns a frame's linear picture.
func (r rig) light(s *scene.Scene, f render.Frame) *linear.Image {
	r.t.Helper()
	f.Linear = true
	r.draw(s, f)
	return must(r.LinearImage())
}

func meanOf(picture *linear.Image) (mean vec3) {
	for _, p := range picture.Pix {
		mean = mean.Add(p.Mul(1 / float32(len(picture.Pix))))
	}
	return mean
}

func TestAnInnerLayerNeverShowsThroughAnOuterOne(t *testing.T) {
	r := newRig(t, render.Options{})
	ball := func(radius float32, sides int, color vec3) *scene.Mesh {
		return must(scene.Sphere(radius, sides, swatch.Paint(color)).Prepared(t.Context()))
	}
	body, cloth := ball(0.25, 40, vec3{1, 0, 0}), ball(0.253, 56, vec3{0, 0, 1})
	both := scene.Sphere(0.25, 40, swatch.Paint(white()))
	both.Colors = slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, len(both.Positions))
	for _, index := range cloth.Indices {
		both.Indices = append(both.Indices, index+uint32(len(body.Positions)))
	}
	both.Positions, both.Normals, both.UV[0] = append(both.Positions, cloth.Positions...), nil, nil
	both.Colors = append(both.Colors, slices.Repeat([]mgl32.Vec4{{0, 0, 1, 1}}, len(cloth.Positions))...)

	for name, models := range map[string][][]*scene.Mesh{
		"one model": {{body, cloth}}, "one mesh": {{must(both.Prepared(t.Context()))}}, "two models": {{body}, {cloth}},
	} {
		for _, size := range []float32{0.01, -1, 50} {
			s := swatch.NewStudio(t)
			for _, meshes := range models {
				m := s.Model(scene.ModelSpec{Nodes: []scene.Node{{Joint: anim.Joint{Parent: anim.NoParent},
					Meshes: meshes}}})
				for _, i := range []float32{-3, -2, -1, 0, 1, 2, 3} {
					at := geom.Scale(size, size, size).Mul(geom.Translate(0.6*i, 0, 0)).Mul(geom.Rotate(i,
						vec3{1, 2, 0.5}))
					s.Put(s.AddActor(scene.Actor{Model: m, Transform: at}))
				}
			}
			s.Advance(0)
			s.World().KeepGaps()
			for _, pixels := range []int{40, 100, 250} {
				s.Camera = scene.Camera{Height: 4.5 * mgl32.Abs(size), Transform: geom.Translate(0, 0,
					5*mgl32.Abs(size))}
				mean := meanOf(r.light(s.Scene, render.Frame{Eye: &s.Camera, Width: pixels, Height: pixels,
					Samples: 1}))
				if mean[0] > 0 || mean[2] < 0.05 {
					t.Errorf("in %s, at size %v and %d pixels, the mean is %v", name, size, pixels, mean)
				}
			}
		}
	}
}

func TestHiddenColoursDoNotBleedIntoCutOuts(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, mode := range []scene.AlphaMode{scene.Mask, scene.Blend} {
		for _, tiles := range []float32{0.3, 3, 40} {
			s, leaves := swatch.NewStudio(t), swatch.Paint(white())
			leaves.Alpha, leaves.BaseColorMap = mode, painted(45, func(x, y int) color.NRGBA {
				if (x/3+y/5)%3 == 0 {
					return color.NRGBA{255, 255, 0, 255}
				}
				return color.NRGBA{0, 0, 255, 0}
			})
			leaves.BaseColorMap.Transform = mgl32.Scale2D(tiles, tiles)
			s.Place(swatch.Card(9, leaves), 0, 0, 0)
			s.Place(swatch.Card(9, swatch.Paint(vec3{1, 1, 0})), 0, 0, -1)
			f := render.Frame{Eye: &s.Camera, Width: 64, Height: 64}
			for _, mean := range []vec3{meanOf(r.light(s.Scene, f)), meanOf(trace(s.Scene, f).Linear)} {
				if mean.Sub(vec3{1, 1, 0}).Len() > 0.005 {
					t.Errorf("in mode %d with %v tiles, yellow leaves on yellow come to %v", mode, tiles, mean)
				}
			}
		}
	}
}

func TestFarBumpsBecomeRoughness(t *testing.T) {
	r, random := newRig(t, render.Options{}), rand.New(rand.NewPCG(1, 2))
	for _, scale := range []float32{0.6, 1} {
		s, steel := swatch.NewStudio(t), scene.Matte(0.9, 0.9, 0.9)
		var cells [16][16]color.NRGBA
		for i := range 256 {
			cells[i/16][i%16] = normalTexel(vec3{0.25 * float32(random.NormFloat64()),
				0.25 * float32(random.NormFloat64()), 1})
		}
		steel.Metallic, steel.Roughness, steel.NormalScale = 1, 0.2, scale
		steel.NormalMap = painted(128, func(x, y int) color.NRGBA { return cells[y/8][x/8] })
		steel.NormalMap.Transform = mgl32.Scale2D(61, 61)
		s.Place(swatch.Card(9, steel), 0, 0, 0)
		s.Sun(24)
		f := render.Frame{Eye: &s.Camera, Width: 64, Height: 64, Samples: 16}
		// The bumps' slopes are Gaussian. This far from its peak, a GGX lobe as wide has 0.68 of their density.
		ours, right := meanOf(r.light(s.Scene, f))[0], meanOf(trace(s.Scene, f).Linear)[0]
		if ours < 0.6*right || ours > 1.3*right {
			t.Errorf("at scale %v the plate has %v of light, and should have %v", scale, ours, right)
		}
	}
}

func TestASmallHighlightDoesNotFlicker(t *testing.T) {
	r := newRig(t, render.Options{})
	for _, coated := range []bool{false, true} {
		s, m := swatch.NewStudio(t), scene.Matte(0.9, 0.9, 0.9)
		if m.Metallic, m.Roughness = 1, 0.08; coated {
			m = scene.Matte(0, 0, 0)
			m.Specular, m.Clearcoat = 0, 1
		}
		ball := s.Place(scene.Sphere(0.6, 48, m), 0, 0, 0)
		s.Sun(30)
		var sums []float32
		for i := range 8 {
			check(s.Move(ball, geom.Translate(0.1*float32(i)/8, 0.06*float32(i)/8, 0)))
			sums = append(sums, meanOf(r.light(s.Scene, render.Frame{Eye: &s.Camera, Width: 81, Height: 81}))[0])
		}
		if slices.Max(sums) > 1.3*slices.Min(sums) {
			t.Errorf("with coated %v, the glint's light over one pixel of motion is %v", coated, sums)
		}
	}
}

func TestSamplesAreThoseThatTheDriverGave(t *testing.T) {
	r, y := newRig(t, render.Options{}), newYard(t)
	veil := scene.Matte(1, 0, 0)
	veil.Alpha, veil.BaseColor[3] = scene.Blend, 0.5
	must(y.Add(scene.Instance{Mesh: scene.Sphere(1, 16, veil), Transform: geom.Translate(2, 1, 2)}))
	f := small()
	f.Samples = 4
	want, _ := r.draw(y.Scene, f)
	f.Samples = 3
	if got, _ := r.draw(y.Scene, f); differing(got, want, 0) > 0 {
		t.Errorf("%.2f%% of the pixels differ between 3 samples and 4", 100*differing(got, want, 0))
	}
}
