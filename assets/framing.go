package assets

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// withoutSpecks returns a surface's bounds, less any specks that lie far from the rest of its mesh. Only the first few
// copies of a mesh are searched for those, since many copies make a scene that is wider than any one of them.
func withoutSpecks(in *scene.Instance, finder *world.BoundsFinder, searched map[*scene.Mesh]int) geom.Box {
	const few = 8
	if searched[in.Mesh]++; searched[in.Mesh] <= few {
		if box, found := spatial.WithoutSpecks(in.Mesh.Indices, in.Mesh.Positions, &in.Transform); found {
			return box
		}
	}
	return finder.Bounds(in)
}

// surfaceBoxes returns a box round each surface, or some of them if the context ends. In a crowd, only the
// first characters are posed. The rest count with all the room that their clips need.
func surfaceBoxes(ctx context.Context, s *scene.Scene) (boxes []geom.Box) {
	w := s.World()
	meshes := w.Meshes
	finder, vertices := s.World().NewBoundsFinder(), 0
	const mostVertices = 2 << 20
	crowd, done, searched := map[scene.Handle]bool{}, map[scene.Handle]bool{}, map[*scene.Mesh]int{}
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
		case key&world.OfActor == 0 && w.Bounds[id].Empty():
		case crowd[owner] && !w.Bounds[id].Empty():
			boxes = append(boxes, w.Bounds[id])
		case !crowd[owner] && !done[owner]:
			if key&world.OfActor != 0 {
				done[owner] = true
			}
			for in := range s.SurfacesOf(owner) {
				boxes = append(boxes, withoutSpecks(&in, finder, searched))
				if ctx.Err() != nil {
					break
				}
			}
		}
	}
	return boxes
}

// FramingCamera returns a camera that shows the scene as of its last advance, and the box that it looks at. That leaves
// out any huge ground or sky dome, and a few small parts that lie far from the rest. aspect is the picture's width over
// its height, and 0 means 16/9.
func FramingCamera(s *scene.Scene, aspect float32) (scene.Camera, geom.Box) {
	box, _ := spatial.FindSubject(surfaceBoxes(context.Background(), s), 1) // it may have been given a ground
	if box.Empty() {
		box = geom.Box{}.Padded(1)
	}
	return frame(box, aspect), box
}

// frame looks at a box from the front, a little above and to the right.
func frame(b geom.Box, aspect float32) scene.Camera {
	const fov, margin = 35 * math.Pi / 180, 1.12
	if !(aspect > 0) {
		aspect = 16.0 / 9
	}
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
