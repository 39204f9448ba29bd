package pathtracer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// thicken turns lines or points into quads that face the camera and are one pixel wide, in the world's space. It
// leaves anything else as it is.
func (s *snapshot) thicken(in scene.Instance) scene.Instance {
	if in.Mesh == nil || len(in.Mesh.Indices) > 0 {
		return in
	}
	from, toWorld, fromWorld := in.Mesh, spatial.WideTransform(in.Transform), s.eye.Inverse()
	m := &scene.Mesh{Material: new(*from.Material), Lines: from.Lines, Points: from.Points}
	m.Material.DoubleSided, m.Material.Unlit = true, m.Material.Unlit || len(from.Normals) == 0
	// add puts a corner beside a point in the camera's space, so many half pixels to the right and up.
	add := func(vertex uint32, at vec, right, up float64) {
		half := s.camera.HalfHeight(-at.Z) / float64(s.height)
		m.Positions = append(m.Positions, spatial.Narrow(s.eye.Point(at.Add(xyz(right*half, up*half, 0)))))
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
	seen := func(vertex uint32) vec {
		return fromWorld.Point(toWorld.Point(spatial.Wide(from.Positions[vertex])))
	}
	near := -float64(s.camera.Near)
	for _, v := range from.Points {
		for _, corner := range [4]mgl32.Vec2{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
			add(v, seen(v), float64(corner[0]), float64(corner[1]))
		}
	}
	for line := range slices.Chunk(from.Lines, 2) {
		a, b := seen(line[0]), seen(line[1])
		switch {
		case a.Z > near && b.Z > near:
			continue
		case a.Z > near:
			a = a.Mix(b, (a.Z-near)/(a.Z-b.Z))
		case b.Z > near:
			b = b.Mix(a, (b.Z-near)/(b.Z-a.Z))
		}
		along := b.Scale(1 / s.camera.HalfHeight(-b.Z)).Sub(a.Scale(1 / s.camera.HalfHeight(-a.Z)))
		side := xyz(along.Y, -along.X, 0).Unit()
		add(line[0], a, side.X, side.Y)
		add(line[1], b, side.X, side.Y)
		add(line[1], b, -side.X, -side.Y)
		add(line[0], a, -side.X, -side.Y)
	}
	in.Mesh, in.Transform = m, geom.Identity()
	return in
}
