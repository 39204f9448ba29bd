package builtin

import (
	"image"
	"image/color"
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// trees stand round the edge of the square.
func (b *builder) trees() {
	trunk, crown := b.tree()
	places := []vec2{{-17.6, -15.5}, {-17.8, 11}, {17, -17.5}, {-9.5, -18.4}, {8, -18.6}, {19, 7.5}, {-14.5, 18.5}}
	for _, at := range places {
		size := b.between(0.9, 1.15)
		place := geom.Translate(at[0], 0, at[1]).Mul(aboutY(b.between(0, 6))).Mul(geom.Scale(size, size, size))
		b.put(trunk, place)
		b.put(crown, place)
	}
}

// country is what shows through the open arcade.
func (b *builder) country() {
	outline := []vec2{{0.1, 0}, {0.7, 1}, {0.9, 2.6}, {0.55, 6}, {0, 9}}
	cypress := scene.Lathe(outline, 7, scene.Matte(pbr.HexColor(0x2c4430).Elem()))
	hill := scene.Sphere(1, 16, scene.Matte(pbr.HexColor(0x56603f).Elem()))
	fields := scene.Lathe([]vec2{{105, -0.05}, {0, -0.05}}, 24, scene.Matte(pbr.HexColor(0x6b7040).Elem()))
	cypress.Name, hill.Name, fields.Name = "cypress", "hill", "fields"
	for i := range 22 {
		size := b.between(0.7, 1.15)
		b.put(cypress,
			aboutY(b.between(0.2, 2.7)).Mul(geom.Translate(0, 0, -b.between(55, 72))).Mul(geom.Scale(size, size, size)))
		b.lay(hill, aboutY(2*math.Pi*float32(i)/22).Mul(geom.Translate(0, -1, 88)).
			Mul(geom.Scale(b.between(18, 26), b.between(4, 8), 14)))
	}
	b.lay(fields, geom.Identity())
}

func (b *builder) tree() (trunk, crown *scene.Mesh) {
	const bark, sprays = 0x54402f, 70
	wood, leaves := newSculpture("trunk"), newSculpture("leaves")
	wood.lathe(vec3{}, 10, stone, vec2{1.05, 0}, vec2{1.05, 0.4}, vec2{0.85, 0.4}, vec2{0.85, 0.3}, vec2{0, 0.3})
	wood.lathe(vec3{}, 7, bark, vec2{0.28, 0.3}, vec2{0.18, 1}, vec2{0.14, 3}, vec2{0.03, 5.2})
	for i := range 5 {
		wood.add(scene.Lathe([]vec2{{0.09, 0}, {0.02, 2.3}}, 4, nil),
			geom.Translate(0, 2.4+0.2*float32(i), 0).Mul(aboutY(2.4*float32(i))).Mul(aboutX(0.8)), bark)
	}
	center := vec3{0, 4.7, 0}
	for i := range sprays {
		out := aboutY(2.4 * float32(i)).Mul(aboutX(float32(math.Acos(1 - 1.6*(float64(i)+0.5)/sprays)))).Axis(1)
		place := center.Add(vec3{out[0] * 2, out[1] * 1.5, out[2] * 2}.Mul(b.between(0.6, 1)))
		first := len(leaves.Normals)
		tilt := aboutX(b.between(0.7, 2.4)).Mul(aboutY(b.between(0, 6)))
		leaves.add(scene.Plane(1.7, 1.7, nil), geom.LookAt(place, center).Mul(tilt),
			[]uint32{0xffffff, 0xe0e8c0, 0xc8d8c8}[i%3])
		for v := range leaves.Normals[first:] {
			leaves.Normals[first+v] = leaves.Normals[first+v].Add(out.Mul(0.5)).Normalize()
		}
	}
	m := leaves.Material
	m.BaseColorMap.Image = b.leafImage()
	m.Alpha = scene.Mask
	m.AlphaCutoff = 0.4
	m.DoubleSided = true
	return wood.Mesh, leaves.Mesh
}

// leafImage scatters pointed leaves. Between them it keeps their colour, so that filtering leaves no dark fringe.
func (b *builder) leafImage() *image.NRGBA {
	const size, length, width = 128, 11, 5
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		picture.SetNRGBA(i%size, i/size, color.NRGBA{100, 136, 56, 0})
	}
	for i := range 46 {
		angle := 2.4 * float64(i)
		radius := (size/2 - length - 1) * float32(math.Sqrt((float64(i)+0.5)/46))
		cx := size/2 + radius*cos(angle)
		cy := size/2 + radius*sin(angle)
		heading := angle + b.random.NormFloat64()/2
		tone := b.between(0.8, 1.2)
		for y := int(cy) - length; y <= int(cy)+length; y++ {
			for x := int(cx) - length; x <= int(cx)+length; x++ {
				dx, dy := float32(x)-cx, float32(y)-cy
				along := (dx*cos(heading) + dy*sin(heading)) / length
				across := (dy*cos(heading) - dx*sin(heading)) / width
				if max(across, -across) < 1-along*along {
					picture.SetNRGBA(x, y, color.NRGBA{uint8(100 * tone), uint8(136 * tone), uint8(56 * tone), 255})
				}
			}
		}
	}
	return picture
}
