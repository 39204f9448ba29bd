//go:build cgo

package viewer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
)

// keepDragged carries dragged lights over from the stage that has just been reloaded, unless the file changed them.
// A light is known by what the file says of it and not by its number, so others may come and go around it.
func (s *state) keepDragged(before *assets.Stage, dragged map[int]geom.Affine) {
	if len(dragged) == 0 {
		return
	}
	old, now := definitions(before), definitions(s.stage)
	selected := s.Frame.Light
	for _, number := range slices.Sorted(maps.Keys(dragged)) {
		at, match := dragged[number], counterpart(old, number, now)
		if match < 0 || s.stage.Scene.PinLight(match, &at) != nil {
			s.notices.tell("the file changed %s, so it is no longer where you dragged it",
				editor.LightName(number, &before.Scene.Lights()[number]))
			continue
		}
		s.dragged[match] = at
		if number == selected {
			s.Frame.Light = match
		}
	}
	s.stage.Scene.Advance(s.Frame.Time)
}

// counterpart returns the number that an unchanged light has after a reload, or -1. Equal lights keep their order.
func counterpart(old []definition, number int, now []definition) int {
	rank := 0
	for _, d := range old[:number] {
		if d.equals(old[number]) {
			rank++
		}
	}
	for i, d := range now {
		if !d.equals(old[number]) {
			continue
		}
		if rank == 0 {
			return i
		}
		rank--
	}
	return -1
}

// A definition is a light as its files have it, in a form that can be compared.
type definition struct {
	fields    lightFields
	intensity float32
	exposed   float32 // the intensity times the scene's exposure
}

type lightFields struct {
	name                          string
	kind                          scene.LightKind
	color                         mgl32.Vec3
	reach, inner, outer, diameter float32
	width, height                 float32
	noShadow                      bool
	path                          [3]geom.Affine // at a few times, since a motion is a function
}

// equals allows for a panorama's sun, whose intensity makes up for the exposure and so follows the other lights.
func (d definition) equals(other definition) bool {
	const tolerance = 1e-5
	return d.fields == other.fields &&
		(d.intensity == other.intensity || mgl32.Abs(d.exposed-other.exposed) < tolerance*d.exposed)
}

// definitions describes a stage's lights without what the flags and the window do to them. It leaves the lights
// unpinned, and the stage playing its own clips.
func definitions(stage *assets.Stage) []definition {
	s := stage.Scene
	defer func(sun, lamp float32) { s.SunSize, s.LampSize = sun, lamp }(s.SunSize, s.LampSize)
	s.SunSize, s.LampSize = 0, 0
	_ = stage.Play("") // a stage has the clips that it came with
	list := make([]definition, len(s.Lights()))
	for i := range list {
		_ = s.PinLight(i, nil) // it exists
	}
	// No round period brings a motion back to its start at both of the later times.
	for k, seconds := range [...]float64{0, 0.37, 7.3} {
		s.Advance(seconds)
		for i, l := range s.Lights() {
			path := list[i].fields.path
			path[k] = l.Transform
			list[i] = definition{
				lightFields{l.Name, l.Kind, l.Color, l.Range, l.InnerCone, l.OuterCone, l.Size, l.Width, l.Height,
					l.NoShadow, path},
				l.Intensity, l.Intensity * cmp.Or(s.Exposure, 1),
			}
		}
	}
	return list
}
