// Package swatch holds small scenes whose right pictures can be worked out by hand, one or more for
// every field that a program can set. The tests of the rasteriser and of the ray tracer both draw them.
//
// Unless a swatch says otherwise, an orthographic camera at (0, 0, 10) looks down -Z at cards that
// face it, and sees X and Y from -4 to 4 against a black sky.
package swatch

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// Size is the side of a swatch's picture. It is odd and has ten pixels to a metre, so that
// every tenth of a metre is the centre of a pixel.
const Size = 81

// A Swatch is one scene and what must be seen in it.
type Swatch struct {
	// Fields names what it proves, as in "Light.Range Light.Kind".
	Fields string
	build  func(*Studio)
}

// All returns every swatch.
func All() []Swatch {
	return slices.Concat(materials(), layers(), maps(), lights(), cameras(), things(), skies(), panoramas(), thin())
}

// A Painter draws a scene at a time through a camera, Size pixels square, with soft shadows and one sample.
type Painter func(t *testing.T, s *scene.Scene, camera scene.Camera, time float64) *image.RGBA

// Run checks a painter against every swatch.
func Run(t *testing.T, paint Painter) {
	t.Helper()
	for _, swatch := range All() {
		s := NewStudio(t)
		swatch.build(s)
		s.Put(s.AddCamera(s.Camera))
		s.Advance(s.time)
		picture := paint(t, s.Scene, s.Cameras()[0], s.time)
		if len(s.spots) == 0 {
			t.Errorf("%s: it expects nothing", swatch.Fields)
		}
		for _, spot := range s.spots {
			if got := At(picture, spot.x, spot.y); !Near(got, spot.want, spot.levels) {
				t.Errorf("%s: at %v, %v the colour is %.0f, and should be %.0f",
					swatch.Fields, spot.x, spot.y, got.Mul(255), spot.want.Mul(255))
			}
		}
	}
}

// Covered lists the fields that the swatches name.
func Covered() (fields []string) {
	for _, swatch := range All() {
		fields = append(fields, strings.Fields(swatch.Fields)...)
	}
	return fields
}

// At returns the encoded colour, from 0 to 1, where the usual camera sees a point.
func At(picture *image.RGBA, x, y float32) mgl32.Vec3 {
	c := picture.RGBAAt(Size/2+int(math.Round(10*float64(x))), Size/2-int(math.Round(10*float64(y))))
	return vec3{float32(c.R), float32(c.G), float32(c.B)}.Mul(1.0 / 255)
}

// Near reports whether no channel of two encoded colours differs by more than so many levels of 255.
func Near(a, b mgl32.Vec3, levels float32) bool {
	d := a.Sub(b)
	return 255*max(mgl32.Abs(d[0]), mgl32.Abs(d[1]), mgl32.Abs(d[2])) <= levels
}

type vec3 = mgl32.Vec3

func grey(v float32) vec3 { return vec3{v, v, v} }

// shown encodes a linear colour. Tone mapping leaves it alone up to 0.6.
func shown(linear vec3) (encoded vec3) {
	for i, v := range linear {
		encoded[i] = float32(pbr.EncodeSRGB(float64(v)))
	}
	return encoded
}

// A Studio is a scene under construction.
type Studio struct {
	*scene.Scene
	Camera scene.Camera

	tb    testing.TB
	time  float64
	spots []spot
}

type spot struct {
	x, y   float32
	want   vec3 // encoded
	levels float32
}

// NewStudio returns an empty scene and the usual camera, which has not been added to it.
func NewStudio(tb testing.TB) *Studio {
	tb.Helper()
	return &Studio{
		Scene: &scene.Scene{}, tb: tb,
		Camera: scene.Camera{Height: Size / 10.0, Transform: geom.Translate(0, 0, 10)},
	}
}

// Put takes the result of adding something to the scene.
func (s *Studio) Put(h scene.Handle, err error) scene.Handle {
	if err != nil {
		s.tb.Fatal(err)
	}
	return h
}

// Place adds a mesh at a position.
func (s *Studio) Place(mesh *scene.Mesh, x, y, z float32) scene.Handle {
	return s.Put(s.Add(scene.Instance{Mesh: mesh, Transform: geom.Translate(x, y, z)}))
}

// Sun adds a sun of π lux, under which a white Lambertian card that faces it is white. It
// shines from the camera's side, turned by an angle towards +X.
func (s *Studio) Sun(degrees float32) scene.Handle {
	return s.Put(s.AddLight(scene.Light{Intensity: math.Pi, Transform: turned(degrees)}))
}

func turned(degrees float32) geom.Affine { return geom.Rotate(mgl32.DegToRad(degrees), vec3{0, 1, 0}) }

// expect notes the linear colour that must be seen at a point, give or take rounding.
func (s *Studio) expect(x, y float32, linear vec3) {
	s.spots = append(s.spots, spot{x, y, shown(linear), 1.5})
}

// Card returns a square that faces +Z. U runs from 0 to 1 towards +X, and V towards -Y.
func Card(side float32, m *scene.Material) *scene.Mesh {
	h := side / 2
	return &scene.Mesh{
		Material:  m,
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Positions: []vec3{{-h, -h, 0}, {h, -h, 0}, {h, h, 0}, {-h, h, 0}},
		UV:        [2][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
	}
}

// Chalk returns a wholly rough material of half reflectance.
func Chalk() *scene.Material {
	m := scene.Matte(0.5, 0.5, 0.5)
	m.Roughness = 1
	return m
}

// Paint returns an unlit material.
func Paint(color mgl32.Vec3) *scene.Material {
	m := scene.Matte(color.Elem())
	m.Unlit = true
	return m
}

// At roughness 1 GGX is uniform, and Smith's term leaves 1 / (2 (N·L + N·V)) of it. roughAlbedo integrates that.
func roughAlbedo(nv float64) float64 { return 1 - nv*math.Log(1+1/nv) }

// restored is a reflectance with the light given back that a lobe of some albedo misses.
func restored(reflectance, albedo float64) float64 {
	return reflectance + reflectance*reflectance*(1-albedo)/albedo
}

// chalkAt is how bright chalk looks in π lux, given its normal's cosines to the light and to the eye. A
// non-metal mirrors 4%, and scatters what its gloss leaves.
func chalkAt(nl, nv float64) vec3 {
	gloss := restored(0.04, roughAlbedo(nv))
	return grey(float32((0.5*(1-gloss*roughAlbedo(nv)) + gloss/(2*(nl+nv))) * nl))
}

// chalky is chalkAt from straight on.
func chalky(cosine float64) vec3 { return chalkAt(cosine, 1) }

// evenChalk is how bright chalk looks from straight on, under an even white sky.
func evenChalk() float32 { return float32(0.5 + 0.5*restored(0.04, roughAlbedo(1))*roughAlbedo(1)) }

// headOnAlbedo integrates the gloss lobe for an eye along the normal, over the light's cosine.
func headOnAlbedo(roughness float64) (sum float64) {
	const steps = 20000
	a2 := math.Pow(roughness, 4)
	for i := range steps {
		nl := (float64(i) + 0.5) / steps
		lobe := (1+nl)/2*(a2-1) + 1
		sum += a2 / (lobe * lobe) * nl / (nl + math.Sqrt(a2+(1-a2)*nl*nl)) / steps
	}
	return sum
}

// headOn is the colour of a material when π lux and the eye both lie along its normal, where GGX
// and Smith's term together come to 1 / (4 roughness⁴). As a non-metal, it mirrors a share.
func headOn(color vec3, metallic, roughness, share float64) (lit vec3) {
	peak, albedo := 1/(4*math.Pow(roughness, 4)), headOnAlbedo(roughness)
	for k, c := range color {
		dielectric := float64(c)*(1-restored(share, albedo)*albedo) + restored(share, albedo)*peak
		lit[k] = float32(dielectric*(1-metallic) + restored(float64(c), albedo)*peak*metallic)
	}
	return lit
}

func red() vec3   { return vec3{1, 0, 0} }
func green() vec3 { return vec3{0, 1, 0} }
func blue() vec3  { return vec3{0, 0, 1} }
func black() vec3 { return vec3{} }
