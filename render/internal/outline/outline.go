// Package outline makes the lines of the debug views.
package outline

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A Source is what the lines may be made from.
type Source struct {
	Scene  *scene.Scene
	Culler *cull.Culler
	Plan   *shadow.Plan
	Culled *scene.Camera // that the plan is for
	Aspect float32
	Seen   *drawlist.List // by that camera
	// Maps are those of the frame's light, and Casters their list.
	Maps    []shadow.View
	Casters *drawlist.List
}

// Lines holds two ends for each line.
type Lines []End

// An End is one end of a line, as line.vert.glsl reads it.
type End struct {
	position mgl32.Vec3
	color    rgba
}

type rgba = [4]uint8

// slotColor matches the cascades view.
func slotColor(slot int, alpha uint8) rgba {
	c := [...]rgba{
		{242, 102, 89}, {115, 217, 102}, {102, 140, 255}, {242, 217, 89}, {204, 115, 242}, {89, 217, 230},
		{255, 255, 255},
	}[slot%7]
	c[3] = alpha
	return c
}

func white() rgba { return rgba{255, 255, 255, 255} }

// Add adds one line.
func (l *Lines) Add(from, to mgl32.Vec3, color [4]uint8) {
	*l = append(*l, End{from, color}, End{to, color})
}

// Box adds the twelve edges between eight corners, numbered as in geom.Box.Corner.
func (l *Lines) Box(corner func(int) mgl32.Vec3, color rgba) {
	for i := range 8 {
		for bit := 1; bit < 8; bit *= 2 {
			if i&bit == 0 {
				l.Add(corner(i), corner(i|bit), color)
			}
		}
	}
}

// Octree outlines the nodes of the indices, coloured by depth.
func (l *Lines) Octree(from Source) {
	from.Culler.Walk(func(bounds geom.Box, depth int) { l.Box(bounds.Corner, slotColor(depth, 230)) })
}

// Bounds outlines everything that is drawn, in yellow if it is animated, and in red what was found to be hidden.
func (l *Lines) Bounds(from Source) {
	w := from.Scene.World()
	for _, in := range from.Seen.Instances[:from.Seen.Count] {
		color := slotColor(5, 140)
		if w.Keys[in.ID]&(world.Posed|world.Animated) != 0 {
			color = slotColor(3, 200)
		}
		l.Box(w.Bounds[in.ID].Corner, color)
	}
	for _, id := range from.Seen.Hidden {
		l.Box(w.Bounds[id].Corner, slotColor(0, 160))
	}
}

// Skeletons adds a line from each joint to its parent.
func (l *Lines) Skeletons(from Source) {
	for joint, parent := range from.Scene.World().Bones() {
		*l = append(*l, End{joint, white()}, End{parent, slotColor(1, 255)})
	}
}

// Frusta outlines each map with the casters that it kept, and the camera's slice for each cascade.
func (l *Lines) Frusta(from Source) {
	w := from.Scene.World()
	for i := range from.Maps {
		v, found := &from.Maps[i], &from.Casters.Maps[i]
		for _, parts := range [2][]drawlist.Part{found.Still.Parts, found.Moving.Parts} {
			for _, part := range parts {
				l.casters(w, from.Casters, part.Whole, slotColor(v.Slot, 110))
				l.casters(w, from.Casters, part.Cut, slotColor(v.Slot, 110))
			}
		}
		l.Box(func(i int) mgl32.Vec3 { return mapCorner(&v.Projection, i) }, slotColor(v.Slot, 255))
	}
	near := from.Plan.Near
	for _, far := range from.Plan.Splits {
		l.Box(func(i int) mgl32.Vec3 {
			depth := [2]float32{near, far}[i>>2]
			half := float32(from.Culled.HalfHeight(float64(depth)))
			x, y := float32(i&1*2-1)*half*from.Aspect, float32(i&2-1)*half
			return from.Culled.Transform.Point(mgl32.Vec3{x, y, -depth})
		}, white())
		near = far
	}
}

func (l *Lines) casters(w *world.World, list *drawlist.List, draws []drawlist.Draw, color rgba) {
	for i, d := range draws {
		for k := d.First; k < d.First+d.Count && (i == 0 || d.First != draws[i-1].First); k++ {
			l.Box(w.Bounds[list.Instances[k].ID].Corner, color)
		}
	}
}

// ShownDepth is the length of the part of a map that is worth showing. A cascade reaches far towards the sun.
func ShownDepth(v *shadow.Projection) float64 {
	if v.Perspective {
		return v.Far
	}
	return min(v.Far, 4*max(v.HalfSize[0], v.HalfSize[1]))
}

func mapCorner(v *shadow.Projection, i int) (p mgl32.Vec3) {
	z, spread := v.Far-ShownDepth(v)*float64(1-i>>2), 1.0
	if v.Perspective {
		spread = z
	}
	x := (v.Center[0] + float64(i&1*2-1)*v.HalfSize[0]) * spread
	y := (v.Center[1] + float64(i&2-1)*v.HalfSize[1]) * spread
	for k := range p {
		p[k] = float32(v.Origin[k] + x*v.Axes[0][k] + y*v.Axes[1][k] + z*v.Axes[2][k])
	}
	return p
}
