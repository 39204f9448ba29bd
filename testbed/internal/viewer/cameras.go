//go:build cgo

package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// cameras says which camera the picture is seen through: one of the scene's, or the user's.
type cameras struct {
	*state
	pilot  pilot
	frozen scene.Camera
}

// aim puts the camera in the frame.
func (c *cameras) aim() {
	c.Frame.Camera, c.Frame.Eye = min(c.Frame.Camera, len(c.stage.Scene.Cameras())-1), nil
	if c.pilot.active {
		c.Frame.Eye = c.pilot.camera()
	}
}

func (c *cameras) eye() scene.Camera {
	if c.pilot.active {
		return *c.pilot.camera()
	}
	all := c.stage.Scene.Cameras()
	return all[min(c.Frame.Camera, len(all)-1)]
}

// reset goes back to the scene's first camera.
func (c *cameras) reset() { c.Frame.Camera, c.Frame.CullFrom, c.pilot.active = 0, nil, false }

// steer returns the user's camera, which takes over from the scene's at the first touch.
func (c *cameras) steer() *pilot {
	if !c.pilot.active {
		c.pilot.takeOver(c.eye(), c.stage.Scene.Bounds())
	}
	return &c.pilot
}

// names lists the scene's cameras, and the user's while that is in use.
func (c *cameras) names() (names []string) {
	for i, camera := range c.stage.Scene.Cameras() {
		names = append(names, cmp.Or(camera.Name, strconv.Itoa(i)))
		if c.pilot.active && i == c.Frame.Camera {
			names = slices.Insert(names, i, "yours") // so that the next is the one that it took over from
		}
	}
	return names
}

func (c *cameras) chosen() int { return c.Frame.Camera }

func (c *cameras) choose(i int) {
	if !c.pilot.active || i != c.Frame.Camera {
		c.Frame.Camera, c.pilot.active = i-bit(c.pilot.active && i > c.Frame.Camera), false
	}
}

func (c *cameras) freeze(on bool) {
	if !on {
		c.Frame.CullFrom = nil
		if c.Frame.View == render.ViewFrusta {
			c.Frame.View = render.ViewColor
		}
		return
	}
	c.frozen, c.Frame.CullFrom = c.eye(), &c.frozen
	if c.Frame.View == render.ViewColor {
		c.Frame.View = render.ViewFrusta
	}
	c.steer().zoom(1.5) // steps back, to show the frustum from outside
}

func (c *cameras) frameScene() {
	camera, subject := assets.FramingCamera(c.stage.Scene, float32(c.Frame.Width)/float32(c.Frame.Height))
	c.pilot.takeOver(camera, subject)
}

// frame looks at a box from the present direction. A point is seen from nearer than it is now.
func (c *cameras) frame(box geom.Box) {
	const margin = 1.3
	p := c.steer()
	radius := box.Size().Len() / 2
	if radius == 0 {
		radius = c.reach(box) / 8
	}
	if p.lens.Height > 0 {
		p.lens.Height, p.distance = 2*margin*radius, max(p.distance, 2*radius)
	} else {
		p.distance = margin * radius / float32(math.Sin(float64(p.lens.FOV)/2))
	}
	p.position = p.position.Add(box.Center().Sub(p.pivot()))
}

// surfaceAhead returns how far off the middle of the picture is, if there is a roof over the camera, or else 0.
func (c *cameras) surfaceAhead() float32 {
	eye := c.eye().Transform
	hit, _ := c.stage.Scene.Cast(scene.Ray{Origin: eye.Position(), Direction: eye.Axis(2).Mul(-1)})
	if _, roofed := c.stage.Scene.Cast(scene.Ray{Origin: eye.Position(), Direction: mgl32.Vec3{0, 1, 0}}); !roofed {
		return 0
	}
	return hit.Distance
}

// reach returns about how far off a box is or, if it is empty, what is in view.
func (c *cameras) reach(box geom.Box) float32 {
	eye := c.eye()
	if box.Empty() {
		return max(50*eye.Near, 1e-4)
	}
	return max(box.Center().Sub(eye.Transform.Position()).Len(), box.Size().Len(), 10*eye.Near, 1e-4)
}

// pilotOrTwin returns a copy of the user's camera, or of one that would take over from the scene's.
func (c *cameras) pilotOrTwin() pilot {
	p := c.pilot
	if !p.active {
		p.takeOver(c.eye(), c.stage.Scene.Bounds())
	}
	return p
}

func (c *cameras) print() {
	p := c.pilotOrTwin()
	fmt.Fprintln(c.Stdout, p.sceneText())
	c.notices.tell("printed the camera")
}
