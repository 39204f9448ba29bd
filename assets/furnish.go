package assets

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// A groundPlan is a scene file's ground, or nil.
type groundPlan = *scenefile.Ground

// groundSpan is the side of an added ground, in diagonals of the scene. Its edge is out of a framed picture.
const groundSpan = 24

// furnish adds what a scene needs in order to be seen.
func (s *Stage) furnish(ground groundPlan, bare bool) (err error) {
	s.Scene.Advance(0)
	s.AddedCamera = !bare && len(s.Scene.Cameras()) == 0
	s.AddedLight = !bare && len(s.Scene.Lights()) == 0
	if !s.AddedCamera && !s.AddedLight && ground == nil {
		return nil
	}
	subject, all := s.measure()
	if s.AddedCamera {
		s.Notes = append(s.Notes, s.name+" has no camera, so one frames it")
		_, err = s.Scene.AddCamera(frame(subject))
	}
	if s.AddedLight && err == nil {
		note := s.name + " has no light, so it gets a sun"
		if ground == nil {
			// It lies a hair below, so as not to fight with a floor of the model's own.
			note, ground = note+" and a ground", &scenefile.Ground{Height: all.Min[1] - subject.Size().Len()/4000, Material: scene.Matte(0.38, 0.35, 0.3)}
		}
		s.Notes = append(s.Notes, note)
		_, err = s.Scene.AddLight(scene.Light{Name: "sun", Transform: geom.LookAt(mgl32.Vec3{-0.75, 1, 0.8}, mgl32.Vec3{}), Color: mgl32.Vec3{1, 0.96, 0.9}, Intensity: 3})
	}
	if ground != nil && err == nil {
		side, center := ground.Size, mgl32.Vec3{}
		if side == 0 {
			side, center = max(groundSpan*subject.Size().Len(), all.Size().Len()), all.Center()
		}
		_, err = s.Scene.Add(scene.Instance{Mesh: scene.Plane(side, side, ground.Material), Transform: geom.Translate(center[0], ground.Height, center[2])})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	s.Scene.Advance(0)
	return nil
}

// measure returns the bounds of the scene through its clips, and of the part worth looking at.
func (s *Stage) measure() (subject, all geom.Box) {
	const moments, fewActors = 6, 64
	var length float64
	for i := 0; i < len(s.actors) && len(s.actors) <= fewActors; i++ { // many copies show every phase at once
		length = max(length, duration(s.actors[i].Model, s.actors[i].Animation.Cues[0].Clip))
	}
	subject, all = geom.EmptyBox(), geom.EmptyBox()
	for i := 0; i == 0 || i < moments && length > 0; i++ {
		s.Scene.Advance(length * float64(i) / moments)
		part, whole := survey(s.Scene, 0)
		subject.Add(&part)
		all.Add(&whole)
	}
	if all.Empty() {
		all = geom.Box{Min: mgl32.Vec3{-0.5, 0, -0.5}, Max: mgl32.Vec3{0.5, 1, 0.5}}
		subject = all
	}
	return subject, all
}

// survey returns the bounds of a scene without any backdrop, and with. A backdrop, such as a
// ground or a sky dome, is one of a few things that are far larger than all the rest together.
// In a scene of very few things, only spare of them can be one.
func survey(s *scene.Scene, spare int) (subject, all geom.Box) {
	const few, farLarger = 6, 4
	var boxes []geom.Box
	for in := range s.Surfaces() {
		boxes = append(boxes, in.Bounds())
	}
	slices.SortFunc(boxes, func(a, b geom.Box) int { return cmp.Compare(a.Size().LenSqr(), b.Size().LenSqr()) })
	subject, all = geom.EmptyBox(), geom.EmptyBox()
	for i := range boxes {
		if subject.Empty() && i > 0 && len(boxes)-i <= max(len(boxes)/few, spare) && boxes[i].Size().Len() > farLarger*all.Size().Len() {
			subject = all
		}
		all.Add(&boxes[i])
	}
	if subject.Empty() {
		subject = all
	}
	return subject, all
}

// Frame returns a camera that shows the scene as it is now, and the box that it looks at.
// That leaves out any huge ground or sky dome.
func Frame(s *scene.Scene) (scene.Camera, geom.Box) {
	subject, _ := survey(s, 1) // it may have been given a ground
	if subject.Empty() {
		subject = geom.Box{}.Padded(1)
	}
	return frame(subject), subject
}

// frame looks at a box from the front, a little above and to the right, in a picture of 4:3 or wider.
func frame(b geom.Box) scene.Camera {
	const fov, aspect, margin = 35 * math.Pi / 180, 4.0 / 3, 1.12
	view, slope := geom.LookAt(mgl32.Vec3{0.5, 0.47, 1}, mgl32.Vec3{}), float32(math.Tan(fov/2))/margin
	distance := float32(1e-6)
	for i := range 8 {
		p := b.Corner(i).Sub(b.Center())
		across := max(mgl32.Abs(p.Dot(view.Axis(0)))/aspect, mgl32.Abs(p.Dot(view.Axis(1))))
		distance = max(distance, across/slope+p.Dot(view.Axis(2)))
	}
	view[3], view[7], view[11] = b.Center().Add(view.Axis(2).Mul(distance)).Elem()
	return scene.Camera{Name: "framed", Transform: view, FOV: fov, Near: distance / 200}
}
