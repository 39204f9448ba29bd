package swatch

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// lamp hangs a light 2 m in front of chalk, bright enough to put π lux on the middle of it.
func (s *Studio) lamp(l scene.Light) {
	s.chalk()
	l.Intensity, l.Transform = 4*math.Pi, geom.Translate(0, 0, 2)
	s.Put(s.AddLight(l))
}

// underLamp is the colour at a distance from the middle, by the laws of the cosine and the inverse square.
// The lamp's range fades it as glTF suggests.
func underLamp(x, reach float64) vec3 {
	distance := math.Hypot(x, 2)
	return chalky(2 / distance).Mul(float32(4 / (distance * distance) * (1 - math.Pow(distance/reach, 4))))
}

func lights() []Swatch {
	return []Swatch{
		{"Light.Color Light.Intensity Light.Transform Scene.Exposure", func(s *Studio) {
			s.chalk()
			s.Exposure = 4
			s.Put(s.AddLight(scene.Light{
				Color: vec3{1, 0.5, 0}, Intensity: math.Pi / 2, Transform: turned(60).Mul(geom.Scale(3, 3, 3)),
			}))
			s.expect(0, 0, vec3{2, 1, 0}.Mul(chalky(0.5)[0]))
		}},
		{"Scene.NominalExposure", func(s *Studio) {
			// It does not brighten the picture.
			s.chalk()
			s.NominalExposure = 100
			s.Sun(60)
			s.expect(0, 0, chalky(0.5))
		}},
		{"Light.Intensity", func(s *Studio) {
			// Lights add, and one from behind gives nothing.
			s.chalk()
			s.Sun(60)
			s.Sun(-60)
			s.Sun(120)
			s.expect(0, 0, chalky(0.5).Mul(2))
		}},
		{"Light.Kind", func(s *Studio) {
			s.lamp(scene.Light{Kind: scene.Point})
			for _, x := range []float32{0, 1.5, -3} {
				s.expect(x, 0, underLamp(float64(x), math.Inf(1)))
				s.expect(0, x, underLamp(float64(x), math.Inf(1)))
			}
		}},
		{"Light.Range", func(s *Studio) {
			s.lamp(scene.Light{Kind: scene.Point, Range: 3})
			s.expect(0, 0, underLamp(0, 3))
			s.expect(2, 0, underLamp(2, 3))
			s.expect(2.3, 0, black())
		}},
		{"Light.InnerCone Light.OuterCone", func(s *Studio) {
			s.lamp(scene.Light{Kind: scene.Spot, InnerCone: 0.3, OuterCone: 0.8})
			share := (2/math.Hypot(1.2, 2) - math.Cos(0.8)) / (math.Cos(0.3) - math.Cos(0.8))
			s.expect(0.5, 0, underLamp(0.5, math.Inf(1)))
			s.expect(1.2, 0, underLamp(1.2, math.Inf(1)).Mul(float32(share*share)))
			s.expect(2.1, 0, black())
		}},
		{"Light.Kind", func(s *Studio) {
			// From half way to a lamp, a card's shadow is twice its size.
			s.lamp(scene.Light{Kind: scene.Point})
			s.Place(Card(0.5, Chalk()), 1, 0, 1)
			s.expect(1.4, 0, underLamp(1.4, math.Inf(1)))
			s.expect(1.6, 0.4, black())
			s.expect(2.4, -0.4, black())
			s.expect(2.6, 0, underLamp(2.6, math.Inf(1)))
		}},
		{"Light.Kind", func(s *Studio) {
			// What is beyond a lamp casts nothing on this side. What all but touches it casts all the same.
			s.lamp(scene.Light{Kind: scene.Point, Range: 50})
			s.Put(s.Add(scene.Instance{Mesh: Card(9, Chalk()), Transform: geom.Translate(0, 0, 3).Mul(turned(180))}))
			s.Place(Card(0.0001, Chalk()), 0.0001, 0, 2-0.0002)
			s.expect(-1, 0, underLamp(1, 50))
			s.expect(1, 0, black())
		}},
		{"Light.Intensity", func(s *Studio) {
			// There are more lights than fit in one word of bits.
			s.chalk()
			for i := range 40 {
				color := []vec3{red(), green()}[i/32]
				s.Put(s.AddLight(scene.Light{Color: color, Intensity: math.Pi / 32, NoShadow: true}))
			}
			s.expect(0, 0, vec3{1, 0.25, 0}.Mul(chalky(1)[0]))
		}},
		{"Light.Transform", func(s *Studio) {
			// A smooth bowl that faces the sun does not shade itself.
			s.Sun(20)
			profile := make([]mgl32.Vec2, 25)
			for i := range profile {
				radius := 4 - float32(i)/6
				profile[i] = mgl32.Vec2{radius, radius * radius / 12}
			}
			bowl := scene.Lathe(profile, 48, Chalk())
			bowl.Normals = slices.Repeat([]vec3{{0, 1, 0}}, len(bowl.Positions))
			s.Put(s.Add(scene.Instance{Mesh: bowl, Transform: geom.Rotate(math.Pi/2, red())}))
			for i := range 400 {
				s.expect(float32(i%20-10)/5, float32(i/20-10)/5, chalky(math.Cos(20*math.Pi/180)))
			}
		}},
		{"Light.Motion", func(s *Studio) {
			s.chalk()
			s.time = 6
			s.Put(s.AddLight(scene.Light{
				Intensity: math.Pi, Motion: func(t float64) geom.Affine { return turned(10 * float32(t)) },
			}))
			s.expect(0, 0, chalky(0.5))
		}},
		{"Light.NoShadow", func(s *Studio) {
			s.shade(Chalk())
			s.Put(s.AddLight(scene.Light{Color: red(), Intensity: math.Pi, Transform: turned(45), NoShadow: true}))
			s.expect(-1, 0, red().Mul(slanted()[0]))
		}},
		{"Light.Size", func(s *Studio) { s.penumbra(scene.Light{Size: 0.1}) }},
		{"Scene.SunSize", func(s *Studio) {
			s.SunSize, s.LampSize = 0.1, 1
			s.penumbra(scene.Light{Size: 0.5})
		}},
		{"Scene.LampSize", func(s *Studio) {
			s.SunSize, s.LampSize = 1, 0.4
			s.penumbra(scene.Light{Kind: scene.Spot, OuterCone: 1, InnerCone: 1, Intensity: 64 * math.Pi})
		}},
	}
}

// penumbra hangs a card 4 m from chalk, with its back to the camera and its edge at X = 0. A sun of 0.1
// radians, or a lamp of 0.4 m that is 8 m away, then spreads that edge from -0.2 to 0.2. Half way out,
// the edge cuts a segment of 19.6% from the light's disc.
func (s *Studio) penumbra(l scene.Light) {
	s.chalk()
	s.Put(s.Add(scene.Instance{Mesh: Card(4, Chalk()), Transform: geom.Translate(2, 0, 4).Mul(turned(180))}))
	l.Intensity, l.Transform = max(l.Intensity, math.Pi), geom.Translate(0, 0, 8)
	s.Put(s.AddLight(l))
	for x, share := range map[float32]float32{-0.3: 1, -0.1: 0.804, 0: 0.5, 0.1: 0.196, 0.3: 0} {
		s.spots = append(s.spots, spot{x, 0, shown(chalky(1).Mul(share)), 14})
	}
}

func skies() []Swatch {
	sky := scene.Environment{Zenith: vec3{0.1, 0.2, 0.5}, Horizon: vec3{0.5, 0.4, 0.3}, Ground: vec3{0.2, 0.1, 0}}
	looking := func(towards, want vec3) func(*Studio) {
		return func(s *Studio) {
			s.Environment, s.Camera = sky, scene.Camera{Transform: geom.LookAt(vec3{}, towards)}
			s.expect(0, 0, want)
		}
	}
	return []Swatch{
		{"Environment.Zenith", looking(vec3{0, 1, 0}, sky.Zenith)},
		{"Environment.Horizon", looking(vec3{1, 0, 0}, sky.Horizon)},
		{"Environment.Ground", looking(vec3{0, -1, 0}, sky.Ground)},
		{"Environment.Ambient Scene.Environment", func(s *Studio) {
			s.whiteSky(0.7)
			s.chalk()
			s.expect(0, 0, grey(0.7*evenChalk()))
		}},
		{"Environment.Glow", func(s *Studio) {
			s.Environment.Glow = 0.4
			s.Put(s.AddLight(scene.Light{Color: vec3{1, 0.5, 0}, Intensity: 7, Transform: turned(180)}))
			s.expect(0, 0, vec3{0.4, 0.2, 0})
		}},
		{"Environment.Haze", func(s *Studio) {
			s.Environment = scene.Environment{Horizon: blue().Mul(0.5), Haze: 0.1}
			s.chalk().Emissive = red().Mul(0.5)
			s.expect(0, 0, vec3{0.5 / math.E, 0, 0.5 - 0.5/math.E})
		}},
		{"Material.Emissive", func(s *Studio) {
			// Above the knee at 0.6, a grey of x shows as 1 - 0.4² / (x - 0.2).
			s.chalk().Emissive = grey(1)
			s.expect(0, 0, grey(0.8))
		}},
	}
}
