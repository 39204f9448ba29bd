package scene

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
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
// transform, as [Scene.Cameras] has them, or else what is wrong with it.
func (c Camera) Resolved() (Camera, error) {
	c.FOV = cmp.Or(c.FOV, mgl32.DegToRad(50))
	if c.Height == 0 {
		c.Near = cmp.Or(c.Near, 0.1)
	}
	switch {
	case !finite(c.FOV, c.Height, c.Near, c.Far) || !finite(c.Transform[:]...):
		return c, errors.New("a camera has a NaN or infinite value")
	case c.FOV <= 0 || c.FOV >= math.Pi || c.Height < 0:
		return c, errors.New("a camera's field of view must be between 0° and 180°, and its height not negative")
	case c.Near < 0 || c.Far != 0 && c.Far <= c.Near:
		return c, errors.New("a camera's near distance must not be negative, and its far distance must be greater")
	}
	c.Transform = rigid(orIdentity(c.Transform))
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

// A Motion gives a transform for any time in seconds. It must depend on nothing
// else, because frames come in any order and several goroutines may call it at once.
type Motion func(t float64) geom.Affine

// at returns the motion's transform, or the still one if there is no motion or it gives a NaN.
func (m Motion) at(t float64, still *geom.Affine) geom.Affine {
	if m != nil {
		if a := m(t); finite(a[:]...) {
			return a
		}
	}
	return *still
}

func orIdentity(a geom.Affine) geom.Affine { return cmp.Or(a, geom.Identity()) }

// rigid removes scale, shear and mirroring, keeping the direction of Z.
func rigid(a geom.Affine) geom.Affine {
	p, z := a.Position(), unit(a.Axis(2))
	x := a.Axis(1).Cross(z)
	if x.Len() == 0 {
		return geom.Translate(p.Elem()).Mul(geom.LookAt(z, mgl32.Vec3{}))
	}
	x = unit(x)
	y := z.Cross(x)
	return geom.Affine{x[0], y[0], z[0], p[0], x[1], y[1], z[1], p[1], x[2], y[2], z[2], p[2]}
}
