package pathtracer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// thicken turns lines or points into quads that face the camera and are one pixel wide, in the world's space.
func (s *snapshot) thicken(in scene.Instance) scene.Instance {
	from, toWorld, fromWorld := in.Mesh, widen(in.Transform), s.eye.inverse()
	m := &scene.Mesh{Material: new(*from.Material)}
	m.Material.DoubleSided, m.Material.Unlit = true, m.Material.Unlit || len(from.Normals) == 0
	// add puts a corner beside a point in the camera's space, so many half pixels to the right and up.
	add := func(vertex uint32, at vec, right, up float64) {
		half := s.camera.HalfHeight(-at.z) / float64(s.height)
		m.Positions = append(m.Positions, narrow(s.eye.point(at.add(vec{right * half, up * half, 0}))))
		if len(from.Normals) > 0 {
			m.Normals = append(m.Normals, in.Transform.Normal(from.Normals[vertex]))
		}
		if len(from.Colors) > 0 {
			m.Colors = append(m.Colors, from.Colors[vertex])
		}
		for set, uvs := range from.UV {
			if len(uvs) > 0 {
				m.UV[set] = append(m.UV[set], uvs[vertex])
			}
		}
		if n := uint32(len(m.Positions)); n%4 == 0 {
			m.Indices = append(m.Indices, n-4, n-3, n-2, n-4, n-2, n-1)
		}
	}
	seen := func(vertex uint32) vec { return fromWorld.point(toWorld.point(wide(from.Positions[vertex]))) }
	near := -float64(s.camera.Near)
	for _, v := range from.Points {
		for _, corner := range [4]mgl32.Vec2{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
			add(v, seen(v), float64(corner[0]), float64(corner[1]))
		}
	}
	for line := range slices.Chunk(from.Lines, 2) {
		a, b := seen(line[0]), seen(line[1])
		switch {
		case a.z > near && b.z > near:
			continue
		case a.z > near:
			a = a.mix(b, (a.z-near)/(a.z-b.z))
		case b.z > near:
			b = b.mix(a, (b.z-near)/(b.z-a.z))
		}
		along := b.scale(1 / s.camera.HalfHeight(-b.z)).sub(a.scale(1 / s.camera.HalfHeight(-a.z)))
		side := vec{along.y, -along.x, 0}.unit()
		add(line[0], a, side.x, side.y)
		add(line[1], b, side.x, side.y)
		add(line[1], b, -side.x, -side.y)
		add(line[0], a, -side.x, -side.y)
	}
	in.Mesh, in.Transform = m, geom.Identity()
	return in
}
