package builtin

import (
	"image"
	"image/color"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// The hall stands west of the square, with its length from north to south and a door at each end.
const hallX, hallHalfWidth, hallHalfLength, hallHeight = -46, 4.5, 10, 7.5

// hall has a row of stained windows towards the sun.
func (b *builder) hall() {
	const thick, windows, sill, head, halfWindow, halfDoor, lintel = 0.5, 5, 1.6, 6.2, 0.85, 1.2, 3.4
	const west, east, plaster = -hallHalfWidth, hallHalfWidth, 0x8f959c
	s, at := newSculpture("hall"), geom.Translate(hallX, 0, 0)
	pane := newSculpture("stained glass")
	pane.quad(0xffffff, vec3{west - thick/2, sill, halfWindow}, vec3{west - thick/2, sill, -halfWindow},
		vec3{west - thick/2, head, -halfWindow}, vec3{west - thick/2, head, halfWindow})
	m := pane.Material
	m.Transmission, m.Roughness, m.DoubleSided, m.BaseColorMap = 1, 0.1, true, scene.Map{Image: stainedGlass()}
	for i := range windows {
		const half = hallHalfLength * 1.0 / windows
		z := (2*float32(i) + 1 - windows) * half
		s.block(vec3{west - thick, 0, z - halfWindow}, vec3{west, sill, z + halfWindow}, plaster)
		s.block(vec3{west - thick, head, z - halfWindow}, vec3{west, hallHeight, z + halfWindow}, plaster)
		s.block(vec3{west - thick, 0, z - half}, vec3{west, hallHeight, z - halfWindow}, plaster)
		s.block(vec3{west - thick, 0, z + halfWindow}, vec3{west, hallHeight, z + half}, plaster)
		s.block(vec3{west - thick, sill, z - 0.05}, vec3{west - 0.15, head, z + 0.05}, stone)
		s.block(vec3{west, hallHeight - 0.45, z - half - 0.15}, vec3{east, hallHeight, z - half + 0.15}, 0x6b4a32)
		s.block(vec3{1.9, 0, z - 1}, vec3{2.5, 0.45, z + 1}, 0x8a6240)
		if i > 0 {
			s.lathe(vec3{east - 1, 0, z - half}, 16, paleStone, vec2{0.42, 0}, vec2{0.42, 0.3}, vec2{0.3, 0.45},
				vec2{0.25, hallHeight - 0.8}, vec2{0.42, hallHeight - 0.45})
		}
		b.put(pane.Mesh, at.Mul(geom.Translate(0, 0, z)))
	}
	s.block(vec3{east, 0, -hallHalfLength}, vec3{east + thick, hallHeight, hallHalfLength}, plaster)
	for _, z := range []float32{-hallHalfLength - thick, hallHalfLength} {
		s.block(vec3{west - thick, 0, z}, vec3{-halfDoor, hallHeight, z + thick}, plaster)
		s.block(vec3{halfDoor, 0, z}, vec3{east + thick, hallHeight, z + thick}, plaster)
		s.block(vec3{-halfDoor, lintel, z}, vec3{halfDoor, hallHeight, z + thick}, plaster)
	}
	s.block(vec3{west - 1, hallHeight, -hallHalfLength - 1}, vec3{east + 1, hallHeight + 0.3, hallHalfLength + 1},
		paleStone)
	b.put(s.Mesh, at)

	floor := scene.Plane(2*hallHalfWidth+4, 2*hallHalfLength+8, scene.Matte(1, 1, 1))
	floor.Name, floor.Material.Roughness = "hall floor", 0.6
	floor.Material.BaseColorMap = scene.Map{Image: b.pavingImage(), Transform: geom.Scale(2, 4, 1).Mat4().Mat3()}
	b.put(floor, at)
}

// stainedGlass paints diamonds of colour between leads.
func stainedGlass() *image.NRGBA {
	const width, height, diamond = 192, 512, 96
	colors := [...]color.NRGBA{
		{240, 70, 60, 255}, {255, 215, 110, 255}, {80, 150, 255, 255}, {250, 245, 225, 255}, {110, 215, 140, 255},
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			u, v := x+y*2/3, width-x+y*2/3
			c := colors[(u/diamond+v/diamond)%len(colors)]
			if u%diamond < 5 || v%diamond < 5 {
				c = color.NRGBA{30, 28, 26, 255}
			}
			picture.SetNRGBA(x, y, c)
		}
	}
	return picture
}
