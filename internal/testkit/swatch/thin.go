package swatch

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// thin has the swatches of lines and points.
func thin() []Swatch {
	return []Swatch{
		{"Mesh.Lines", func(s *Studio) {
			// With no normals they are unlit, and they cast nothing.
			m := scene.Matte(0.5, 0, 0)
			m.Emissive = vec3{0, 0, 0.25}
			s.chalk()
			s.Sun(45)
			s.Place(&scene.Mesh{
				Material: m, Lines: []uint32{0, 1, 1, 2}, Positions: []vec3{{-2, 2, 0}, {1, 2, 0}, {1, -1, 0}},
			}, 0, 0, 1)
			s.expect(-1, 2, vec3{0.5, 0, 0.25})
			s.expect(1, 0, vec3{0.5, 0, 0.25})
			for _, at := range []mgl32.Vec2{{-1, 2.1}, {-1, 1.9}, {1.1, 0}, {0.9, 0}, {0, 0}, {1, -1.2}} {
				s.expect(at[0], at[1], slanted())
			}
		}},
		{"Mesh.Points", func(s *Studio) {
			s.Sun(60)
			s.Place(&scene.Mesh{
				Material: Chalk(), Points: []uint32{0, 2}, Positions: []vec3{{}, {1, 0, 0}, {2, 0, 0}},
				Normals: []vec3{{0, 0, 1}, {0, 0, 1}, {-1, 0, 0}},
			}, 0, 0, 0)
			s.Place(&scene.Mesh{
				Material: scene.Matte(1, 1, 1), Points: []uint32{0}, Positions: []vec3{{}},
				Colors: []mgl32.Vec4{{0, 1, 0, 1}},
			}, -3, 1, 0)
			s.expect(0, 0, chalky(0.5))
			s.expect(-3, 1, green())
			for _, x := range []float32{0.1, 1, 2} {
				s.expect(x, 0, black())
			}
		}},
	}
}
