package assets

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/extent"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// survey returns the bounds of a scene without any backdrop, and with. A backdrop, such as a
// ground or a sky dome, is one of a few things that are far larger than all the rest together.
// In a scene of very few things, only spare of them can be one.
func survey(ctx context.Context, s *scene.Scene, spare int) (subject, all geom.Box) {
	const few, farLarger = 6, 4
	boxes := surfaceBoxes(ctx, s)
	slices.SortFunc(boxes, func(a, b geom.Box) int { return cmp.Compare(a.Size().LenSqr(), b.Size().LenSqr()) })
	subject, all = geom.EmptyBox(), geom.EmptyBox()
	for i := range boxes {
		if subject.Empty() && i > 0 && len(boxes)-i <= max(len(boxes)/few, spare) &&
			boxes[i].Size().Len() > farLarger*all.Size().Len() {
			subject = all
		}
		all.Add(&boxes[i])
	}
	if subject.Empty() {
		subject = all
	}
	return subject, all
}

// surfaceBoxes returns a box round each surface, or some of them if the context ends. In a crowd, only the
// first characters are posed. The rest count with all the room that their clips need.
func surfaceBoxes(ctx context.Context, s *scene.Scene) (boxes []geom.Box) {
	w, meshes := s.World(world.Only{})
	finder, vertices := extent.NewFinder(s), 0
	const mostVertices = 2 << 20
	crowd, done := map[scene.Handle]bool{}, map[scene.Handle]bool{}
	for id, key := range w.Keys {
		if owner := s.Owner(uint32(id)); key&world.Posed != 0 && owner != (scene.Handle{}) {
			vertices += len(meshes[key.Mesh()].Positions)
			crowd[owner] = vertices > mostVertices && len(crowd) > 1
		}
	}
	for id, key := range w.Keys {
		switch owner := s.Owner(uint32(id)); {
		case ctx.Err() != nil:
			return boxes
		case crowd[owner] && !w.Bounds[id].Empty():
			boxes = append(boxes, w.Bounds[id])
		case !crowd[owner] && !done[owner]:
			if key&world.OfActor != 0 {
				done[owner] = true
			}
			for in := range s.SurfacesOf(owner) {
				if boxes = append(boxes, finder.Bounds(&in)); ctx.Err() != nil {
					break
				}
			}
		}
	}
	return boxes
}

// FramingCamera returns a camera that shows the scene as of its last advance, and the box that it looks at.
// That leaves out any huge ground or sky dome.
func FramingCamera(s *scene.Scene) (scene.Camera, geom.Box) {
	subject, _ := survey(context.Background(), s, 1) // it may have been given a ground
	if subject.Empty() {
		subject = geom.Box{}.Padded(1)
	}
	return frame(subject), subject
}

// frame looks at a box from the front, a little above and to the right, in a picture of 4:3 or wider.
func frame(b geom.Box) scene.Camera {
	const fov, aspect, margin = 35 * math.Pi / 180, 4.0 / 3, 1.12
	view := geom.LookAt(mgl32.Vec3{0.5, 0.47, 1}, mgl32.Vec3{})
	slope := float32(math.Tan(fov/2)) / margin
	distance := float32(1e-6)
	for i := range 8 {
		p := b.Corner(i).Sub(b.Center())
		across := max(mgl32.Abs(p.Dot(view.Axis(0)))/aspect, mgl32.Abs(p.Dot(view.Axis(1))))
		distance = max(distance, across/slope+p.Dot(view.Axis(2)))
	}
	view[3], view[7], view[11] = b.Center().Add(view.Axis(2).Mul(distance)).Elem()
	return scene.Camera{Name: "framed", Transform: view, FOV: fov, Near: distance / 200}
}
