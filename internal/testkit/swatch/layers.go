package swatch

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// row places cards of some materials at X = 0, 1, 2 and so on.
func (s *Studio) row(materials ...*scene.Material) {
	for i, m := range materials {
		s.Place(Card(0.9, m), float32(i), 0, 0)
	}
}

// layered returns a material of a grey and a roughness, with some layers.
func layered(level, roughness float32, change func(*scene.Material)) *scene.Material {
	m := scene.Matte(level, level, level)
	m.Roughness = roughness
	change(m)
	return m
}

// pane is smooth glass that mirrors nothing.
func pane(change func(*scene.Material)) *scene.Material {
	return layered(1, 0, func(l *scene.Material) { l.Transmission, l.Specular = 1, 0; change(l) })
}

func layers() []Swatch {
	return []Swatch{
		{"Material.IOR Material.Specular Material.SpecularMap " +
			"Material.GlossinessMap", func(s *Studio) {
			s.Sun(0)
			s.row(layered(0.1, 0.6, func(l *scene.Material) { l.IOR = 2 }),
				layered(0.1, 0.4, func(l *scene.Material) {
					l.Specular, l.SpecularMap = 0.5, texels(1, 0, 0, 0, 153)
				}),
				layered(0.1, 0.2, func(l *scene.Material) { l.GlossinessMap = texels(1, 0, 0, 0, 153) }))
			s.expect(0, 0, headOn(grey(0.1), 0, 0.6, 1.0/9))
			s.expect(1, 0, headOn(grey(0.1), 0, 0.4, 0.04*0.3))
			s.expect(2, 0, headOn(grey(0.1), 0, 1-0.8*0.6, 0.04))
		}},
		{"Material.SpecularColor Material.SpecularColorMap", func(s *Studio) {
			// With an index of 0, black paint with a golden reflection is gold.
			s.Sun(0)
			s.row(layered(0, 0.9, func(l *scene.Material) {
				l.IOR, l.SpecularColor, l.SpecularColorMap = 0, vec3{0.5, 0.5, 0.2}, texels(1, 255, 200, 255, 255)
			}))
			s.expect(0, 0, headOn(vec3{0.5, 0.5 * decoded(0, 200, 0)[1], 0.2}, 1, 0.9, 0))
		}},
		{"Material.SheenColor Material.SheenRoughness Material.SheenColorMap " +
			"Material.SheenRoughnessMap", func(s *Studio) {
			// The sun is at 80°. At roughness r, fibres face halfway with a density of (2 + 1/r²) sin(40°)^(1/r²) / 2π.
			s.Put(s.AddLight(scene.Light{Intensity: 8 * math.Pi, Transform: turned(80)}))
			s.row(layered(0, 1, func(l *scene.Material) {
				l.Specular, l.SheenColor, l.SheenColorMap = 0, vec3{1, 1, 0.5}, texels(1, 255, 0, 255, 255)
				l.SheenRoughness, l.SheenRoughnessMap = 0.9, texels(1, 0, 0, 0, 204)
			}))
			power := 1 / (0.72 * 0.72)
			lobe := (2 + power) * math.Pow(math.Sin(40*math.Pi/180), power) * math.Cos(80*math.Pi/180)
			s.expect(0, 0, vec3{1, 0, 0.5}.Mul(float32(lobe)))
		}},
		{"Material.Clearcoat Material.ClearcoatRoughness Material.ClearcoatMap " +
			"Material.ClearcoatRoughnessMap",
			func(s *Studio) {
				s.Sun(0)
				s.row(layered(0.2, 1, func(l *scene.Material) {
					l.Specular, l.Clearcoat, l.ClearcoatMap = 0, 0.5, texels(1, 204, 0, 0, 255)
					l.ClearcoatRoughness, l.ClearcoatRoughnessMap = 0.8, texels(1, 0, 153, 0, 255)
				}))
				s.expect(0, 0, grey(float32(0.2*(1-0.4*0.04*headOnAlbedo(0.48))+0.4*0.04/(4*math.Pow(0.48, 4)))))
			}},
		{"Material.ClearcoatNormalMap Material.ClearcoatNormalScale", func(s *Studio) {
			// The coat leans to halfway between the eye and the sun, where Smith's term is nearly 1 / (4 cos²).
			lean := math.Atan2(0.3, 0.8)
			s.Sun(float32(2 * lean * 180 / math.Pi))
			s.row(layered(0, 1, func(l *scene.Material) {
				l.Specular, l.Clearcoat, l.ClearcoatRoughness = 0, 1, 0.45
				l.ClearcoatNormalMap, l.ClearcoatNormalScale = texels(1, 204, 128, 230, 255), 0.5
			}))
			s.expect(0, 0, grey(float32(0.04/(4*math.Pow(0.45, 4)*math.Cos(lean)))))
		}},
		{"Material.Transmission Material.TransmissionMap", func(s *Studio) {
			// Two tinted sheets hang over a picture, and the nearer tints the chalk beside it.
			s.Sun(45)
			s.chalk()
			s.Place(Card(1, Paint(grey(0.8))), 0, 0, 1)
			tinted := pane(func(l *scene.Material) { l.TransmissionMap = texels(1, 255, 0, 0, 255) })
			tinted.BaseColor = vec3{0.9, 0.5, 0}.Vec4(1)
			s.Place(Card(1, tinted), 0, 0, 2)
			s.Place(Card(1, tinted), 0, 0, 3)
			s.expect(0, 0, vec3{0.8 * 0.81, 0.8 * 0.25, 0})
			s.expect(-2, 0, vec3{0.9, 0.5, 0}.Mul(slanted()[0]))
			half := pane(func(l *scene.Material) { l.TransmissionMap = texels(1, 102, 0, 0, 255) })
			s.Place(Card(1, Paint(black())), 2, 2, 1)
			s.Place(Card(1, half), 2, 2, 2)
			s.expect(2, 2, grey(0.6*math.Sqrt2/2))
		}},
		{"Material.Thickness Material.ThicknessMap Material.AttenuationColor " +
			"Material.AttenuationDistance", func(s *Studio) {
			// A slab at 45° turns a ray by 16.9°. Within its 2 m that goes 0.58 m to the left, from green to red.
			s.Place(Card(4, Paint(vec3{0.5, 0, 0.5})), -2.4, 0, -5)
			s.Place(Card(4, Paint(green())), 1.6, 0, -5)
			slab := pane(func(l *scene.Material) {
				l.Thickness, l.ThicknessMap = 2.5, texels(1, 0, 102, 0, 255)
				l.AttenuationColor, l.AttenuationDistance = vec3{1, 1, 0.5}, 1
			})
			s.Put(s.Add(scene.Instance{Mesh: Card(1, slab), Transform: turned(45).Mul(geom.Scale(2, 2, 2))}))
			s.expect(0, 0, vec3{0.5, 0, 0.125})
			s.expect(0.4, 0, green())
		}},
	}
}
