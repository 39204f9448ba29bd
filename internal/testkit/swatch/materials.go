package swatch

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// texels returns a map with rows of so many texels, each four bytes.
func texels(width int, bytes ...uint8) scene.Map {
	bounds := image.Rect(0, 0, width, len(bytes)/4/width)
	return scene.Map{Image: &image.NRGBA{Pix: bytes, Stride: 4 * width, Rect: bounds}}
}

func decoded(r, g, b float64) vec3 {
	return vec3{float32(pbr.DecodeSRGB(r / 255)), float32(pbr.DecodeSRGB(g / 255)), float32(pbr.DecodeSRGB(b / 255))}
}

// chalk adds a card that fills the picture, and returns its material to be changed.
func (s *Studio) chalk() *scene.Material {
	m := Chalk()
	s.Place(Card(10, m), 0, 0, 0)
	return m
}

// whiteSky lights every surface evenly.
func (s *Studio) whiteSky(ambient float32) {
	s.Environment = scene.Environment{Zenith: grey(1), Horizon: grey(1), Ground: grey(1), Ambient: ambient}
}

// shade lights chalk from 45°, and hangs a card of a material so that it shows at 1, 0 and shades -1, 0.
func (s *Studio) shade(m *scene.Material) {
	s.Sun(45)
	s.chalk()
	s.Place(Card(1, m), 1, 0, 2)
}

func slanted() vec3 { return chalky(math.Sqrt2 / 2) }

func materials() []Swatch {
	return slices.Concat(shadingModel(), normals(), transparency())
}

func shadingModel() []Swatch {
	return []Swatch{
		{"Material.BaseColor Material.Metallic Material.Roughness", func(s *Studio) {
			s.Sun(0)
			for i, c := range [][2]float32{{0, 1}, {0, 0.5}, {1, 1}, {1, 0.7}, {0.25, 0.8}} {
				m := scene.Matte(0.4, 0.2, 0.1)
				m.Metallic, m.Roughness = c[0], c[1]
				s.Place(Card(1, m), float32(i-2), 0, 0)
				s.expect(float32(i-2), 0, headOn(vec3{0.4, 0.2, 0.1}, float64(c[0]), float64(c[1]), 0.04))
			}
		}},
		{"Material.MetallicRoughnessMap", func(s *Studio) {
			s.Sun(0)
			m := s.chalk()
			m.Metallic, m.Roughness, m.MetallicRoughnessMap = 0.5, 0.9, texels(1, 10, 204, 102, 255)
			s.expect(0, 0, headOn(grey(0.5), 0.5*0.4, 0.9*0.8, 0.04))
		}},
		{"Material.BaseColorMap Mesh.Colors Material.Unlit", func(s *Studio) {
			s.Sun(60)
			card := Card(8, Paint(vec3{1, 0.5, 1}))
			card.Material.BaseColorMap = texels(1, 250, 180, 90, 255)
			card.Colors = slices.Repeat([]mgl32.Vec4{{1, 1, 0.25, 1}}, 4)
			s.Place(card, 0, 0, 0)
			c := decoded(250, 180, 90)
			s.expect(0, 0, vec3{c[0], c[1] / 2, c[2] / 4})
		}},
		{"Material.Emissive Material.EmissiveMap", func(s *Studio) {
			s.Exposure = 3
			plain, mapped := Chalk(), Chalk()
			plain.Emissive, mapped.Emissive = vec3{0.1, 0.2, 0.3}, grey(0.5)
			mapped.EmissiveMap = texels(1, 200, 100, 0, 255)
			s.Place(Card(1, plain), -1, 0, 0)
			s.Place(Card(1, mapped), 1, 0, 0)
			s.expect(-1, 0, plain.Emissive)
			s.expect(1, 0, decoded(200, 100, 0).Mul(0.5))
		}},
		{"Material.OcclusionMap Material.OcclusionStrength", func(s *Studio) {
			s.whiteSky(0.4)
			s.Sun(60)
			m := s.chalk()
			m.OcclusionMap, m.OcclusionStrength = texels(1, 51, 255, 255, 255), 0.75
			s.expect(0, 0, chalky(0.5).Add(grey(0.4*evenChalk()*(1-0.75*0.8))))
		}},
		{"Material.Metallic", func(s *Studio) {
			// With the eye and the sun each 75° from the normal, Fresnel's term lifts 4% to a quarter.
			s.Put(s.AddLight(scene.Light{Intensity: math.Pi, Transform: turned(150)}))
			m := Chalk()
			m.BaseColor = mgl32.Vec4{0, 0, 0, 1}
			s.Put(s.Add(scene.Instance{Mesh: Card(4, m), Transform: turned(75)}))
			s.expect(0, 0, grey(float32(0.04+0.96*math.Pow(1-math.Cos(75*math.Pi/180), 5))/4))
		}},
		{"Material.DoubleSided", func(s *Studio) {
			s.Sun(0)
			both := Chalk()
			both.DoubleSided = true
			for i, m := range []*scene.Material{Chalk(), both} {
				s.Put(s.Add(scene.Instance{
					Mesh: Card(1, m), Transform: geom.Translate(float32(2*i), 0, 0).Mul(turned(180)),
				}))
			}
			s.expect(0, 0, black())
			s.expect(2, 0, chalky(1))
		}},
	}
}

// leaning is how bright chalk is when its normal leans by an angle in the plane of the eye and of
// a sun at 60°. The terms are those of chalky.
func leaning(radians float64) vec3 {
	return chalkAt(math.Cos(math.Pi/3-radians), math.Cos(radians))
}

func normals() []Swatch {
	// The texel is (0.6, 0, 0.8).
	bumpy := func(scale float32) *scene.Mesh {
		m := Chalk()
		m.NormalMap, m.NormalScale = texels(1, 204, 128, 230, 255), scale
		return Card(1, m)
	}
	return []Swatch{
		{"Material.NormalMap Material.NormalScale Mesh.Tangents", func(s *Studio) {
			s.Sun(60)
			for i, scale := range []float32{1, 0.5, 0} {
				s.Place(bumpy(scale), float32(i), 0, 0)
				s.expect(float32(i), 0, leaning(math.Atan2(0.6*float64(scale), 0.8)))
			}
			backwards := bumpy(0.3)
			backwards.Tangents = slices.Repeat([]mgl32.Vec4{{-1, 0, 0, 1}}, 4)
			s.Place(backwards, -2, 0, 0)
			s.expect(-2, 0, leaning(-math.Atan2(0.6*0.3, 0.8)))
		}},
		{"Material.NormalMap Mesh.Tangents", func(s *Studio) {
			// Green points up the image, which a quarter turn lays towards the sun. So does a tangent's sign.
			s.Sun(60)
			for i, sign := range []float32{0, 1, -1} {
				card := bumpy(0.5)
				card.Material.NormalMap = texels(1, 128, 204, 230, 255)
				lean := math.Atan2(0.3, 0.8)
				if sign != 0 {
					card.Tangents, lean = slices.Repeat([]mgl32.Vec4{{1, 0, 0, sign}}, 4), lean*float64(sign)
				}
				s.Put(s.Add(scene.Instance{
					Mesh: card, Transform: geom.Translate(float32(i), 0, 0).Mul(geom.Rotate(-math.Pi/2, blue())),
				}))
				s.expect(float32(i), 0, leaning(lean))
			}
		}},
		{"Mesh.Tangents", func(s *Studio) {
			// A mirror image leans the other way along its bitangent too.
			s.Sun(60)
			card := bumpy(0.3)
			card.Material.NormalMap = texels(1, 128, 204, 230, 255)
			card.Tangents = slices.Repeat([]mgl32.Vec4{{0, -1, 0, 1}}, 4)
			s.Put(s.Add(scene.Instance{Mesh: card, Transform: geom.Scale(-1, 1, 1)}))
			s.expect(0, 0, leaning(-math.Atan2(0.6*0.3, 0.8)))
		}},
		{"Mesh.Targets", func(s *Studio) {
			s.Sun(60)
			s.time = 2
			card := Card(8, Chalk())
			card.Normals = slices.Repeat([]vec3{{0, 0, 1}}, 4)
			card.Targets = []scene.MorphTarget{{Normals: slices.Repeat([]vec3{{1, 0, 0}}, 4)}}
			s.Put(s.AddActor(scene.Actor{Model: s.Puppet(card), Animation: scene.Loop(0)}))
			s.expect(0, 0, leaning(math.Atan(0.5)))
		}},
		{"Mesh.Normals", func(s *Studio) {
			s.Sun(60)
			card := Card(1, Chalk())
			card.Normals = slices.Repeat([]vec3{{0.6, 0, 0.8}}, 4)
			s.Place(card, -2, 0, 0)
			s.Put(s.Add(scene.Instance{Mesh: card, Transform: geom.Scale(2, 1, 1)}))
			s.expect(-2, 0, leaning(math.Atan2(0.6, 0.8)))
			s.expect(0, 0, leaning(math.Atan2(0.3, 0.8))) // stretching a slope flattens it
		}},
	}
}

func seeThrough(color vec3, mode scene.AlphaMode, alpha float32) *scene.Material {
	m := Paint(color)
	m.Alpha, m.BaseColor[3] = mode, alpha
	return m
}

func transparency() []Swatch {
	return []Swatch{
		{"Material.Alpha", func(s *Studio) {
			// One blended mesh has an opaque red card, and then a green one behind it.
			cards := Card(2, Paint(grey(1)))
			cards.Material.Alpha, cards.UV[0] = scene.Blend, nil
			for i, p := range cards.Positions {
				cards.Positions = append(cards.Positions, p.Add(vec3{1, 0, -1}))
				cards.Colors = slices.Insert(cards.Colors, i, red().Vec4(1), green().Vec4(1))
			}
			cards.Indices = append(cards.Indices, 4, 5, 6, 4, 6, 7)
			s.Place(cards, 0, 0, 0)
			s.expect(0.5, 0, red())
			s.expect(1.5, 0, green())
		}},
		{"Material.Alpha", func(s *Studio) {
			// They are added in neither order of depth.
			s.Place(Card(4, seeThrough(green(), scene.Blend, 0.5)), 0, 0, 2)
			s.Place(Card(4, seeThrough(red(), scene.Blend, 0.5)), 0, 0, 3)
			s.Place(Card(4, seeThrough(blue(), scene.Blend, 0.5)), 0, 0, 1)
			s.Place(Card(1, seeThrough(blue(), scene.Opaque, 0.1)), 1, 0, 4)
			s.expect(0, 0, vec3{0.5, 0.25, 0.125}) // blending is of linear light
			s.expect(1, 0, blue())
		}},
		{"Material.Alpha", func(s *Studio) {
			s.shade(seeThrough(red(), scene.Blend, 0.85))
			s.Place(Card(1, seeThrough(red(), scene.Blend, 0.95)), 1, 2, 2)
			s.expect(-1, 0, slanted().Mul(0.15))
			s.expect(-1, 2, black())
		}},
		{"Material.Alpha", func(s *Studio) {
			// The slanted pane is drawn first, since its middle is farther, and must not hide the other.
			// Their one colour makes the order immaterial.
			pane := seeThrough(red().Mul(0.6), scene.Blend, 0.5)
			s.Put(s.Add(scene.Instance{Mesh: Card(8, pane), Transform: turned(45)}))
			s.Place(Card(6, pane), 0, 0, 1)
			s.expect(-2, 0, red().Mul(0.6*0.75))
		}},
		{"Material.AlphaCutoff", func(s *Studio) {
			// The top half has alpha 0.4, and the bottom half 0.2.
			m := seeThrough(red(), scene.Mask, 1)
			m.AlphaCutoff, m.BaseColorMap = 0.3, texels(1, 255, 255, 255, 102, 255, 255, 255, 51)
			m.BaseColorMap.Nearest = true
			s.shade(m)
			s.expect(1, 0.3, red())
			s.expect(1, -0.3, slanted())
			s.expect(-1, 0.3, black())
			s.expect(-1, -0.3, slanted())
		}},
	}
}

// quarters fills X and Y from -2 to 2 with four texels: red and green above blue and black.
func (s *Studio) quarters() (*scene.Mesh, *scene.Map) {
	card := Card(4, Paint(grey(1)))
	m := &card.Material.BaseColorMap
	*m = texels(2, 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255)
	m.Nearest = true
	s.Place(card, 0, 0, 0)
	return card, m
}

func maps() []Swatch {
	list := []Swatch{
		{"Map.Image Map.Nearest Mesh.UV", func(s *Studio) {
			s.quarters()
			s.expect(-0.1, 1, red())
			s.expect(0.1, 1, green())
			s.expect(-1, -1, blue())
		}},
		{"Map.Nearest", func(s *Studio) {
			_, m := s.quarters()
			m.Nearest = false
			s.expect(-0.5, 1, vec3{0.75, 0.25, 0})
		}},
		{"Map.UVSet", func(s *Studio) {
			card, m := s.quarters()
			card.UV[1], m.UVSet = slices.Repeat([]mgl32.Vec2{{0.25, 0.75}}, 4), 1
			s.expect(1, 1, blue())
		}},
		{"Map.Transform", func(s *Studio) {
			// U becomes V + 0.5, and V becomes U.
			_, m := s.quarters()
			m.Transform = mgl32.Mat3FromRows(vec3{0, 1, 0.5}, vec3{1, 0, 0}, vec3{0, 0, 1})
			s.expect(-1, 1, green())
			s.expect(-1, -1, red())
			s.expect(1, -1, blue())
		}},
		{"Map.UVSet Map.Transform", func(s *Studio) {
			// Each map follows its own set and transform.
			m := Chalk()
			m.Emissive, m.EmissiveMap = grey(0.5), texels(2, 255, 0, 0, 255, 0, 255, 0, 255)
			m.EmissiveMap.UVSet, m.EmissiveMap.Nearest, m.EmissiveMap.Transform = 1, true, mgl32.Translate2D(0.5, 0)
			card := Card(4, m)
			card.UV[1] = slices.Repeat([]mgl32.Vec2{{0.25, 0.5}}, 4)
			s.Place(card, 0, 0, 0)
			s.expect(1, 0, green().Mul(0.5))
		}},
	}
	// Moved on by 1, the first and second texels repeat, are both the second, or swap.
	for mode, second := range [][2]bool{scene.Repeat: {false, true}, scene.Clamp: {true, true}, scene.Mirror: {true}} {
		pick := func(isSecond bool, color vec3) vec3 {
			if isSecond {
				return color
			}
			return red()
		}
		list = append(list, Swatch{"Map.WrapU", func(s *Studio) {
			_, m := s.quarters()
			m.WrapU, m.Transform = scene.Wrap(mode), mgl32.Translate2D(1, 1)
			s.expect(-1, 1, pick(second[0], green()))
			s.expect(1, 1, pick(second[1], green()))
		}}, Swatch{"Map.WrapV", func(s *Studio) {
			_, m := s.quarters()
			m.WrapV, m.Transform = scene.Wrap(mode), mgl32.Translate2D(1, 1)
			s.expect(-1, 1, pick(second[0], blue()))
			s.expect(-1, -1, pick(second[1], blue()))
		}})
	}
	return list
}
