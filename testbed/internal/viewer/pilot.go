package viewer

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// A pilot is the user's camera. It orbits a pivot in front of it, and every speed is in
// proportion to the distance to that, so it suits a scene of any size.
type pilot struct {
	active     bool
	lens       scene.Camera // the one that it took over from
	current    scene.Camera
	position   mgl32.Vec3
	yaw, pitch float32
	distance   float32
	surface    float32 // how far ahead that is, if it is nearer than the pivot; indoors an orbit goes round it instead
}

// takeOver starts from a camera, with the pivot about where that looks at the scene.
func (p *pilot) takeOver(c scene.Camera, bounds geom.Box) {
	forward := c.Transform.Axis(2).Mul(-1)
	*p = pilot{
		active:   true,
		lens:     c,
		position: c.Transform.Position(),
		distance: 1,
		yaw:      float32(math.Atan2(float64(-forward[0]), float64(-forward[2]))),
		pitch:    float32(math.Asin(float64(mgl32.Clamp(forward[1], -1, 1)))),
	}
	if bounds.Empty() {
		return
	}
	p.distance = max(bounds.Center().Sub(p.position).Dot(forward), bounds.Size().Len()/50)
	if height := p.position[1] - bounds.Min[1]; height > 0 && height < -forward[1]*p.distance { // the floor is nearer
		p.distance = height / -forward[1]
	}
	if c.Far > 0 {
		p.distance = min(p.distance, c.Far/2)
	}
}

func (p *pilot) transform() geom.Affine {
	return geom.Translate(p.position.Elem()).Mul(geom.Rotate(p.yaw, mgl32.Vec3{0, 1, 0})).
		Mul(geom.Rotate(p.pitch, mgl32.Vec3{1, 0, 0}))
}

func (p *pilot) pivot() mgl32.Vec3 { return p.transform().Point(mgl32.Vec3{0, 0, -p.distance}) }

func (p *pilot) camera() *scene.Camera {
	c := &p.current
	*c = p.lens
	c.Transform, c.Near = p.transform(), min(c.Near, p.distance/50)
	if c.Far > 0 {
		c.Far = max(c.Far, 4*p.distance)
	}
	return c
}

// look turns on the spot, by radians.
func (p *pilot) look(right, down float32) {
	p.yaw, p.pitch = p.yaw-right, mgl32.Clamp(p.pitch-down, -math.Pi/2, math.Pi/2)
}

func (p *pilot) orbit(right, down float32) {
	ahead := mgl32.Vec3{0, 0, -min(cmp.Or(p.surface, p.distance), p.distance)}
	pivot := p.transform().Point(ahead)
	p.look(right, down)
	p.position = p.position.Add(pivot.Sub(p.transform().Point(ahead)))
}

// move goes along the camera's own axes, by distances to the pivot.
func (p *pilot) move(by mgl32.Vec3) { p.position = p.transform().Point(by.Mul(p.distance)) }

// zoom multiplies the distance to the pivot.
func (p *pilot) zoom(factor float32) {
	if d := p.distance * factor; d > 1e-5 && d < 1e9 {
		p.move(mgl32.Vec3{0, 0, factor - 1})
		p.distance, p.lens.Height = d, p.lens.Height*factor
	}
}

// sceneText returns the camera as a scene file has it.
func (p *pilot) sceneText() string {
	c := p.camera()
	text := fmt.Sprintf("[[camera]]\nposition = %s\ntarget = %s\n", triple(p.position), triple(p.pivot()))
	if c.Height > 0 {
		text += fmt.Sprintf("height = %.5g\n", c.Height)
	} else {
		text += fmt.Sprintf("fov = %.5g\n", mgl32.RadToDeg(c.FOV))
	}
	if c.Near > 0 {
		text += fmt.Sprintf("near = %.3g\n", c.Near)
	}
	if c.Far > 0 {
		text += fmt.Sprintf("far = %.5g\n", c.Far)
	}
	return text
}
