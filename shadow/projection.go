package shadow

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A Tile is a square of the atlas, in texels.
type Tile struct{ X, Y, Size int }

// A Projection is all that decides where a caster lands in the atlas.
type Projection struct {
	Tile Tile
	// The map's space has its origin at the lamp or in the middle of the cascade's near
	// side, and its Z axis along the light. It is kept in float64, so that subtracting
	// the camera's position loses nothing far from the world's origin.
	Origin [3]float64
	Axes   [3][3]float64
	// HalfSize is half the map's width and height: in metres for a sun, and at depth 1 for a lamp.
	HalfSize    [2]float64
	Near, Far   float64
	Perspective bool
	// Center is the middle of the map, measured like HalfSize. It is zero except for an inset.
	Center [2]float64
}

// Depth returns a and b such that the map holds a + b × z for a sun, and a + b / z for a
// lamp, where z is the depth in the map's space. Both are 0 at Near. A sun's is 1 at Far,
// and a lamp's tends to a half.
func (p *Projection) Depth() (a, b float64) {
	if p.Perspective {
		// With a half, clip-space Z is a constant. Otherwise depth lies in the small difference between
		// Z and W, which rounding wipes out when a triangle far larger than the map is clipped.
		return 0.5, -0.5 * p.Near
	}
	return 0, 1 / p.Far
}

// Rows returns the transform to the map's space from world positions less an origin. An
// origin near what is drawn keeps float32 precise.
func (p *Projection) Rows(origin mgl32.Vec3) (rows [3][4]float64) {
	offset := spatial.Wide(origin).Sub(xyz(p.Origin[0], p.Origin[1], p.Origin[2]))
	for i, a := range &p.Axes {
		rows[i] = [4]float64{a[0], a[1], a[2], offset.Dot(xyz(a[0], a[1], a[2]))}
	}
	return rows
}

// Clip returns an origin near the map's receivers, and the transform to OpenGL's clip space
// from world positions less that origin. Draw with depth clamping, and both sides of every
// triangle: the map is a mirror image, in which front faces run clockwise.
func (p *Projection) Clip() (origin mgl32.Vec3, clip mgl32.Mat4) {
	for k := range origin {
		origin[k] = float32(p.Origin[k])
		if !p.Perspective {
			origin[k] = float32(p.Origin[k] + p.Axes[2][k]*(p.Far-max(p.HalfSize[0], p.HalfSize[1])*2))
		}
	}
	rows := p.Rows(origin)
	a, b := p.Depth()
	scaleX, scaleY := 1/p.HalfSize[0], 1/p.HalfSize[1]
	for column := range 4 {
		z, one := rows[2][column], float64(column/3)
		depth, w := a*one+b*z, one
		if p.Perspective {
			depth, w = a*z+b*one, z
		}
		c := clip[4*column:][:4]
		c[0] = float32((rows[0][column] - p.Center[0]*w) * scaleX)
		c[1] = float32((rows[1][column] - p.Center[1]*w) * scaleY)
		c[2] = float32(2*depth - w)
		c[3] = float32(w)
	}
	return origin, clip
}
