package builtin

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

const iron = 0x26242a

// lantern hangs by a rod of some length from the origin. Its glass is blended, so it lets the light out.
func (b *builder) lantern(rod float32, light scene.Light) *scene.Model {
	frame, glass := newSculpture("lantern"), newSculpture("lantern glass")
	frame.block(vec3{-0.01, -rod - 0.04, -0.01}, vec3{0.01, 0, 0.01}, iron)
	frame.lathe(vec3{0, -rod, 0}, 6, iron, vec2{0.2, -0.16}, vec2{})
	glass.lathe(vec3{0, -rod, 0}, 6, 0xffffff, vec2{0, -0.54}, vec2{0.12, -0.51}, vec2{0.16, -0.16})
	glass.Material.Alpha = scene.Blend
	glass.Material.BaseColor[3] = 0.88
	glass.Material.Emissive = pbr.HexColor(0xffb552).Mul(2.2)
	light.Name, light.Color, light.Size = "lantern", pbr.HexColor(0xffb866), 0.1
	light.Transform = geom.Translate(0, -rod-0.38, 0).Mul(aboutX(-math.Pi / 2))
	node := root(frame.Mesh, glass.Mesh)
	node.Light = &light
	return b.model(scene.ModelSpec{Nodes: []scene.Node{node}})
}

// lampPosts have lanterns that swing. Each shines down in a cone that needs only one map.
func (b *builder) lampPosts() {
	const count, hook = 4, 4.1
	post := newSculpture("lamp post")
	post.lathe(vec3{}, 8, iron, vec2{0.17, 0}, vec2{0.12, 0.5}, vec2{0.055, 0.7}, vec2{0.04, hook + 0.3},
		vec2{0, hook + 0.5})
	post.block(vec3{-0.025, hook, 0}, vec3{0.025, hook + 0.05, 1}, iron)
	lantern := b.lantern(0.46, scene.Light{Kind: scene.Spot, Intensity: 36, Range: 6, InnerCone: 0.6, OuterCone: 1})
	for i := range count {
		foot := aboutY(2*math.Pi*float32(i)/count + 0.26).Mul(geom.Translate(0, 0, 11.1)).Mul(aboutY(math.Pi / 2))
		b.put(post.Mesh, foot)
		pivot, phase := foot.Mul(geom.Translate(0, hook, 0.9)), 1.9*float64(i)
		b.check(b.scene.AddActor(scene.Actor{Model: lantern, Motion: func(t float64) geom.Affine {
			return pivot.Mul(aboutZ(0.3 * sin(2.6*t+phase))).Mul(aboutX(0.12 * sin(2.3*t+2*phase)))
		}}))
	}
}

// searchlights sweep the square from the roofs.
func (b *builder) searchlights() {
	for i, from := range []vec3{{-19, 13, 19}, {19, 13, -19}} {
		phase := 2.4 * float64(i)
		b.check(b.scene.AddLight(scene.Light{
			Name:      "searchlight",
			Kind:      scene.Spot,
			Color:     pbr.HexColor([]uint32{0x9fd4ff, 0xc4e0ff}[i]),
			Intensity: 2300,
			Range:     60,
			InnerCone: 0.08,
			OuterCone: 0.15,
			Size:      0.3,
			Motion: func(t float64) geom.Affine {
				return geom.LookAt(from, vec3{from[0]/4 + 8*sin(0.31*t+phase), 0, from[2]/4 + 8*cos(0.23*t+phase)})
			},
		}))
	}
}
