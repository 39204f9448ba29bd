package builtin

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// daylit gives a workload a sky, a sun, a ground and a camera that circles it once a minute.
func (b *builder) daylit(groundSide float32, eye, target vec3) {
	b.scene.Exposure, b.scene.Environment = 1, scene.Daylight()
	b.check(b.scene.AddLight(scene.Light{
		Name: "sun", Transform: geom.LookAt(vec3{-1, 0.9, 0.45}, vec3{}), Color: pbr.HexColor(0xfff0dc), Intensity: 3,
	}))
	b.put(scene.Plane(groundSide, groundSide, scene.Matte(0.42, 0.4, 0.36)), geom.Identity())
	b.check(b.scene.AddCamera(scene.Camera{Name: "circling", Near: 0.5, Motion: func(t float64) geom.Affine {
		return aboutY(float32(math.Mod(0.5+t*2*math.Pi/60, 2*math.Pi))).Mul(geom.LookAt(eye, target))
	}}))
}

// crowd is 4,096 figures of 64 joints, nearly all in view, each at its own point of a routine.
func (b *builder) crowd() {
	const side, spacing = 64, 1.25
	b.daylit(400, vec3{0, 30, 78}, vec3{0, 0, 8})
	models := b.figureModels(newBody(true))
	r := newRoutine(spell{walk, 8}, spell{run, 9}, spell{idle, 1})
	for i := range side * side {
		animation := r.Animation
		animation.Offset = r.Period * b.random.Float64()
		x := (float32(i%side) - side/2 + b.between(0.3, 0.7)) * spacing
		z := (float32(i/side) - side/2 + b.between(0.3, 0.7)) * spacing
		b.addFigure(scene.Actor{
			Model:     models[b.random.IntN(len(models))],
			Animation: animation,
			Transform: geom.Translate(x, 0, z).Mul(aboutY(b.between(-0.5, 0.5))),
		})
	}
}

// level is what instancing cannot help with: 5,000 different meshes in 300 materials, under 17 lights that move.
func (b *builder) level() {
	const meshes, materials, lamps, columns, spacing = 5000, 300, 16, 71, 3
	b.daylit(400, vec3{0, 45, 120}, vec3{0, 0, 20})
	var palette []*scene.Material
	for range materials {
		m := scene.Matte(b.between(0.15, 0.8), b.between(0.15, 0.6), b.between(0.1, 0.6))
		m.Roughness, palette = b.between(0.3, 1), append(palette, m)
	}
	for i := range meshes {
		profile, height := []vec2{{b.between(0.5, 1.2), 0}}, float32(0)
		for range 1 + b.random.IntN(3) {
			height += b.between(0.4, 2)
			profile = append(profile, vec2{b.between(0.3, 1.2), height})
		}
		m := scene.Lathe(append(profile, vec2{0, height + b.between(0, 1)}), 3+b.random.IntN(6),
			palette[b.random.IntN(materials)])
		m.Normals = nil
		b.put(m, geom.Translate(float32(i%columns-columns/2)*spacing, 0, float32(i/columns-columns/2)*spacing))
	}
	for i := range lamps {
		at := vec3{b.between(-80, 80), b.between(9, 14), b.between(-80, 80)}
		b.check(b.scene.AddLight(scene.Light{
			Kind:      scene.Spot + scene.LightKind(i%2),
			Color:     vec3{b.between(0.3, 1), b.between(0.3, 1), b.between(0.3, 1)},
			Intensity: 250,
			Range:     30,
			Motion: func(t float64) geom.Affine {
				return geom.LookAt(at.Add(vec3{4 * sin(t+float64(i)), 0, 4 * cos(t+float64(i))}), vec3{at[0], 0, at[2]})
			},
		}))
	}
}
