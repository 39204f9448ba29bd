package builtin

import (
	"image"
	"image/color"
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	bays, bayWidth = 11, 4
	halfSide       = bays * bayWidth / 2.0
	springLine     = 3.5 // where an arch leaves its columns
	arcadeHeight   = 5.9
	arcadeDepth    = 3.6

	stone, paleStone, roofTile = 0xd6bf9c, 0xe8dcc4, 0xa5503a
)

// square builds the paving, the arcades and the houses. A bay faces +Z.
func (b *builder) square() {
	arch, open := archBay(), newSculpture("parapet")
	open.lathe(vec3{-bayWidth / 2, arcadeHeight, 0}, 8, paleStone, vec2{0.3, 0}, vec2{0.1, 0.25}, vec2{0.3, 0.6},
		vec2{0.22, 0.85}, vec2{0, 1.2})
	var houses []*scene.Mesh
	for _, plaster := range []uint32{0xd9a066, 0xc9775a, 0xe3cfa6} {
		houses = append(houses, houseBay(plaster))
	}
	pane := scene.Box(vec3{1, 1.7, 0.1}, scene.Matte(0.02, 0.02, 0.02))
	pane.Name = "lit window"
	pane.Material.Emissive = pbr.HexColor(0xffb85c).Mul(1.3)

	for side := range 4 {
		edge := aboutY(float32(side) * math.Pi / 2).Mul(geom.Translate(0, 0, -halfSide))
		for i := range bays {
			at := edge.Mul(geom.Translate((float32(i)-(bays-1)/2)*bayWidth, 0, 0))
			b.put(arch, at)
			if side == 1 { // the west
				b.put(open.Mesh, at)
				continue
			}
			b.put(houses[(i/4+side)%len(houses)], at)
			if (i*i+side)%5 < 2 {
				b.lay(pane, at.Mul(geom.Translate(0, 7.85, -0.1)))
			}
		}
		b.put(tower(side), edge.Mul(geom.Translate(-halfSide-1.7, 0, -1.7)))
	}
	b.put(fountain(), geom.Identity())
	water := scene.Lathe([]vec2{{3.3, 0.45}, {0, 0.45}}, 24, scene.Matte(pbr.HexColor(0x1f5a66).Elem()))
	water.Name = "water"
	water.Material.Roughness = 0.15
	b.lay(water, geom.Identity())

	paving := scene.Plane(2*halfSide+2*arcadeDepth, 2*halfSide+2*arcadeDepth, scene.Matte(1, 1, 1))
	paving.Material.BaseColorMap = scene.Map{Image: b.pavingImage(), Transform: geom.Scale(7, 7, 1).Mat4().Mat3()}
	paving.Name = "paving"
	paving.Material.Roughness = 0.75
	b.lay(paving, geom.Identity())
}

func archBay() *scene.Mesh {
	const half, radius, thick, segments = bayWidth / 2.0, 1.62, 0.34, 10
	s := newSculpture("arch")
	s.block(vec3{-half - 0.42, 0, -0.42}, vec3{-half + 0.42, 0.35, 0.42}, stone)
	s.lathe(vec3{-half, 0, 0}, 12, paleStone, vec2{0.36, 0.35}, vec2{0.28, 0.55}, vec2{0.23, springLine - 0.45},
		vec2{0.38, springLine - 0.18})
	s.block(vec3{-half - 0.42, springLine - 0.18, -0.42}, vec3{-half + 0.42, springLine, 0.42}, stone)
	s.block(vec3{-half - (half - radius), springLine, -thick}, vec3{-radius, arcadeHeight - 0.3, thick}, stone)
	for i := range segments {
		from, to := math.Pi*float64(i)/segments, math.Pi*float64(i+1)/segments
		x0, y0, x1, y1 := -radius*cos(from), springLine+radius*sin(from), -radius*cos(to), springLine+radius*sin(to)
		s.quad(stone, vec3{x0, y0, thick}, vec3{x1, y1, thick}, vec3{x1, arcadeHeight - 0.3, thick},
			vec3{x0, arcadeHeight - 0.3, thick})
		s.quad(stone, vec3{x1, y1, -thick}, vec3{x0, y0, -thick}, vec3{x0, arcadeHeight - 0.3, -thick},
			vec3{x1, arcadeHeight - 0.3, -thick})
		s.quad(paleStone, vec3{x0, y0, -thick}, vec3{x1, y1, -thick}, vec3{x1, y1, thick}, vec3{x0, y0, thick})
	}
	s.block(vec3{-half, arcadeHeight - 0.3, -0.52}, vec3{half, arcadeHeight, 0.52}, paleStone)
	return s.Mesh
}

func houseBay(plaster uint32) *scene.Mesh {
	const half, eaves, back = bayWidth / 2.0, 9.8, -arcadeDepth - 3
	s := newSculpture("house")
	s.block(vec3{-half, 0, back}, vec3{half, arcadeHeight - 0.2, -arcadeDepth}, plaster)
	s.block(vec3{-half, arcadeHeight - 0.2, back}, vec3{half, eaves, -0.1}, plaster)
	s.block(vec3{-0.7, 0, -arcadeDepth}, vec3{0.7, 2.7, -arcadeDepth + 0.06}, 0x4a3328)
	s.block(vec3{-0.5, 7, -0.1}, vec3{0.5, 8.7, -0.07}, 0x232a3c)
	s.block(vec3{-0.75, 6.85, -0.1}, vec3{0.75, 7, 0.15}, paleStone)
	s.block(vec3{-0.7, 8.7, -0.1}, vec3{0.7, 8.88, 0.12}, paleStone)
	for _, x := range []float32{-1, 0.52} {
		s.block(vec3{x, 7.02, -0.1}, vec3{x + 0.48, 8.68, 0}, 0x3f6660)
	}
	s.block(vec3{-half, eaves, back - 0.4}, vec3{half, eaves + 0.18, 0.5}, paleStone)
	s.quad(roofTile, vec3{-half, eaves + 0.18, 0.6}, vec3{half, eaves + 0.18, 0.6}, vec3{half, eaves + 2, back / 2},
		vec3{-half, eaves + 2, back / 2})
	s.quad(roofTile, vec3{half, eaves + 0.18, back - 0.5}, vec3{-half, eaves + 0.18, back - 0.5},
		vec3{-half, eaves + 2, back / 2}, vec3{half, eaves + 2, back / 2})
	return s.Mesh
}

// tower closes a corner of the square.
func tower(corner int) *scene.Mesh {
	height := []float32{15, 12.2, 12.2, 19}[corner]
	s := newSculpture("tower")
	s.block(vec3{-5, 0, -5}, vec3{2.2, 12, 2.2}, stone)
	s.block(vec3{-5.3, 12, -5.3}, vec3{2.5, 12.3, 2.5}, paleStone)
	s.block(vec3{-3.6, 12.3, -3.6}, vec3{0.8, height + 0.2, 0.8}, stone)
	for _, x := range []float32{-3.6, 0.1} {
		for _, z := range []float32{-3.6, 0.1} {
			s.block(vec3{x, height + 0.2, z}, vec3{x + 0.7, height + 3, z + 0.7}, paleStone)
		}
	}
	first := len(s.Normals)
	s.add(scene.Lathe([]vec2{{0, 0}, {3.7, 0}, {0, 3}}, 4, nil),
		geom.Translate(-1.4, height+3, -1.4).Mul(aboutY(math.Pi/4)), roofTile)
	clear(s.Normals[first:]) // a pyramid has flat faces
	return s.Mesh
}

func fountain() *scene.Mesh {
	s := newSculpture("fountain")
	s.lathe(vec3{}, 24, stone, vec2{4.1, 0}, vec2{4.1, 0.16}, vec2{3.6, 0.16}, vec2{3.65, 0.7}, vec2{3.25, 0.7},
		vec2{3.25, 0.3})
	s.lathe(vec3{}, 16, paleStone, vec2{0.9, 0.3}, vec2{0.4, 0.9}, vec2{0.35, 1.5},
		vec2{1.2, 1.8}, vec2{1.6, 2.2}, vec2{0.3, 2.1}, vec2{0.2, 3},
		vec2{0.6, 3.2}, vec2{0.85, 3.5}, vec2{0.18, 3.45}, vec2{0.1, 4.3})
	for ring := range 3 { // an armillary sphere, for its thin shadows
		s.add(scene.Lathe([]vec2{{0.72, -0.04}, {0.76, 0}, {0.72, 0.04}, {0.68, 0}, {0.72, -0.04}}, 20, nil),
			geom.Translate(0, 5, 0).Mul(aboutY(2.1*float32(ring))).Mul(aboutX(1.5-0.5*float32(ring))), 0xd09a3c)
	}
	return s.Mesh
}

func (b *builder) pavingImage() *image.NRGBA {
	const size, slabWidth, slabHeight = 512, 64, 32
	var tones [size / slabHeight][size / slabWidth]float32
	for row := range tones {
		for column := range tones[row] {
			tones[row][column] = b.between(0.9, 1.05)
		}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			shifted := (x + y/slabHeight%2*slabWidth/2) % size
			tone := tones[y/slabHeight][shifted/slabWidth] * b.between(0.98, 1.02)
			if shifted%slabWidth == 0 || y%slabHeight == 0 {
				tone = 0.7
			}
			picture.SetNRGBA(x, y, color.NRGBA{uint8(200 * tone), uint8(186 * tone), uint8(168 * tone), 255})
		}
	}
	return picture
}
