package model

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A Camera looks from its transform's position along its -Z axis, with Y up. Scale
// is ignored. Its vertical extent is kept at any shape of picture.
type Camera struct {
	Name      string
	Transform geom.Affine // zero means the identity
	Motion    Motion      // replaces Transform, if set

	FOV    float32 // vertical, in radians; the default is 50°
	Height float32 // of the view in metres; above 0, it makes the camera orthographic
	Near   float32 // metres; for a perspective camera the default is 0.1
	Far    float32 // metres; 0 is unlimited
}

// Resolved returns the camera with its defaults filled in and scale taken out of its
// transform, as scene.Scene.Cameras has them, or else what is wrong with it.
func (c Camera) Resolved() (Camera, error) {
	c.FOV = cmp.Or(c.FOV, mgl32.DegToRad(50))
	if c.Height == 0 {
		c.Near = cmp.Or(c.Near, 0.1)
	}
	switch {
	case !spatial.Finite(c.FOV, c.Height, c.Near, c.Far) || !spatial.Finite(c.Transform[:]...):
		return c, errors.New("a camera has a NaN or infinite value")
	case c.FOV <= 0 || c.FOV >= math.Pi || c.Height < 0:
		return c, errors.New("a camera's field of view must be between 0 and π radians, and its height not negative")
	case c.Near < 0 || c.Far != 0 && c.Far <= c.Near:
		return c, errors.New("a camera's near distance must not be negative, and its far distance must be greater")
	}
	c.Transform = spatial.Rigid(spatial.OrIdentity(c.Transform))
	return c, nil
}

// HalfHeight returns half the height of the view of a resolved camera, at a depth.
func (c *Camera) HalfHeight(depth float64) float64 {
	if c.Height > 0 {
		return float64(c.Height) / 2
	}
	return depth * math.Tan(float64(c.FOV)/2)
}

// Projection returns the OpenGL projection of a resolved camera, for a picture of
// the given width over height. An unlimited orthographic camera ends at 100 km.
func (c *Camera) Projection(aspect float32) mgl32.Mat4 {
	half := float32(c.HalfHeight(1))
	if c.Height > 0 {
		return mgl32.Ortho(-half*aspect, half*aspect, -half, half, c.Near, cmp.Or(c.Far, c.Near+1e5))
	}
	m := mgl32.Mat4{0: 1 / (half * aspect), 5: 1 / half, 10: -1, 11: -1, 14: -2 * c.Near}
	if c.Far > 0 {
		m[10], m[14] = (c.Far+c.Near)/(c.Near-c.Far), 2*c.Near*(c.Far/(c.Near-c.Far))
	}
	return m
}

// A Ray is a question for scene.Scene.Cast.
type Ray struct {
	Origin, Direction mgl32.Vec3 // the direction may have any length but 0
	Far               float32    // metres; 0 is unlimited
	// Ignore, if set, says which instances and actors it passes through, such as the one that it starts in.
	Ignore func(Handle) bool
}

// Ray returns the ray through a point of a resolved camera's picture, from the near plane. x and y are
// in pixels from the top left corner. Its Far is not limited. Its Direction is not of unit length: a step of
// that goes one metre deeper into the picture.
func (c *Camera) Ray(x, y, width, height float64) Ray {
	at := func(depth float64) mgl32.Vec3 {
		half := c.HalfHeight(depth) / height
		return mgl32.Vec3{float32((2*x - width) * half), float32((height - 2*y) * half), float32(-depth)}
	}
	return Ray{Origin: c.Transform.Point(at(float64(c.Near))), Direction: c.Transform.Vector(at(1).Sub(at(0)))}
}
