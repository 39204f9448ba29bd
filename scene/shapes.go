package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

// Box returns a box of the given size, centred on the origin.
func Box(size mgl32.Vec3, material *Material) *Mesh {
	m := &Mesh{Name: "box", Material: material}
	for face := range 6 {
		var normal, u, v mgl32.Vec3
		axis, sign := face/2, float32(1-face%2*2)
		normal[axis] = sign
		u[(axis+1)%3] = sign * size[(axis+1)%3] / 2
		v[(axis+2)%3] = size[(axis+2)%3] / 2
		addQuad(m, normal.Mul(size[axis]/2), u, v, normal)
	}
	return m
}

// Plane returns a rectangle that faces up, centred on the origin.
func Plane(width, depth float32, material *Material) *Mesh {
	m := &Mesh{Name: "plane", Material: material}
	addQuad(m, mgl32.Vec3{}, mgl32.Vec3{width / 2, 0, 0}, mgl32.Vec3{0, 0, -depth / 2}, mgl32.Vec3{0, 1, 0})
	return m
}

func addQuad(m *Mesh, center, u, v, normal mgl32.Vec3) {
	first := uint32(len(m.Positions))
	for _, c := range []mgl32.Vec2{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		m.Positions = append(m.Positions, center.Add(u.Mul(c[0])).Add(v.Mul(c[1])))
		m.Normals = append(m.Normals, normal)
		m.UV[0] = append(m.UV[0], mgl32.Vec2{(1 + c[0]) / 2, (1 - c[1]) / 2})
	}
	m.Indices = append(m.Indices, first, first+1, first+2, first, first+2, first+3)
}

// Sphere returns a sphere centred on the origin, with so many sides round its equator.
func Sphere(radius float32, sides int, material *Material) *Mesh {
	rings := max(sides/2, 2)
	profile := []mgl32.Vec2{{0, -radius}}
	for i := 1; i < rings; i++ {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(rings))
		profile = append(profile, mgl32.Vec2{radius * float32(sin), -radius * float32(cos)})
	}
	m := Lathe(append(profile, mgl32.Vec2{0, radius}), sides, material)
	for i, p := range m.Positions {
		m.Normals[i] = spatial.Unit(p)
	}
	return m
}

// Lathe turns a profile of (radius, height) points, listed from the bottom up, about the Y
// axis, with at least three sides. It is smooth but where the profile bends by over 40°.
// A cylinder is {0, 0}, {r, 0}, {r, h}, {0, h}.
func Lathe(profile []mgl32.Vec2, sides int, material *Material) *Mesh {
	const smoothCosine = 0.766
	outward := func(segment int) mgl32.Vec3 {
		if segment < 0 || segment+1 >= len(profile) {
			return mgl32.Vec3{}
		}
		along := profile[segment+1].Sub(profile[segment])
		return spatial.Unit(mgl32.Vec3{along[1], -along[0], 0})
	}
	m, n := &Mesh{Name: "lathe", Material: material}, uint32(max(sides, 3))
	addRing := func(point int, normal, neighbour mgl32.Vec3) {
		if normal.Dot(neighbour) > smoothCosine {
			normal = spatial.Unit(normal.Add(neighbour))
		}
		for side := range n + 1 {
			sin64, cos64 := math.Sincos(2 * math.Pi * float64(side%n) / float64(n))
			sin, cos, p := float32(sin64), float32(cos64), profile[point]
			m.Positions = append(m.Positions, mgl32.Vec3{p[0] * sin, p[1], p[0] * cos})
			m.Normals = append(m.Normals, mgl32.Vec3{normal[0] * sin, normal[1], normal[0] * cos})
			m.UV[0] = append(m.UV[0], mgl32.Vec2{
				float32(side) / float32(n), 1 - float32(point)/float32(len(profile)-1),
			})
		}
	}
	for i := 0; i+1 < len(profile); i++ {
		if i == 0 || outward(i).Dot(outward(i-1)) <= smoothCosine {
			addRing(i, outward(i), mgl32.Vec3{})
		}
		below := uint32(len(m.Positions)) - n - 1
		addRing(i+1, outward(i), outward(i+1))
		for a := below; a < below+n; a++ {
			if profile[i][0] != 0 {
				m.Indices = append(m.Indices, a, a+1, a+n+2)
			}
			if profile[i+1][0] != 0 {
				m.Indices = append(m.Indices, a, a+n+2, a+n+1)
			}
		}
	}
	return m
}

// Loop returns the animation that repeats one clip.
func Loop(clip int) Animation { return Animation{Cues: []Cue{{Clip: clip}}} }

// Matte returns an opaque, rough material of a linear colour.
func Matte(red, green, blue float32) *Material {
	white := mgl32.Vec3{1, 1, 1}
	return &Material{
		BaseColor: mgl32.Vec4{red, green, blue, 1},
		Roughness: 0.9, NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5,
		IOR: 1.5, Specular: 1, SpecularColor: white, ClearcoatNormalScale: 1, AttenuationColor: white,
	}
}
