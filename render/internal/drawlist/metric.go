package drawlist

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

const (
	// pixelError is the most that a level of detail may be out in the picture, in pixels.
	pixelError = 1.0
	// texelError is the same for a map, in widths of a texel at that depth: from its centre to a corner.
	// Less the margin that a level's error has, it is the half texel by which lookup.glsl lifts a receiver.
	texelError = math.Sqrt2 / 2
	// An instance is worth drawing in parts if it spans more than largeShare of the view's width.
	largeShare = 0.3
)

// A lodMetric says how large an error may be in one view.
type lodMetric struct {
	origin, axis mgl32.Vec3
	perspective  bool
	picture      bool    // it is the camera's, so the look of a level counts, and shadows fall on it
	error        float32 // in metres; under perspective, for each metre along the axis
	corner       float32 // the cosine of the angle from the axis to the view's farthest corner
	half         float32 // of the view's width, measured like error
}

func cameraMetric(c *scene.Camera, width, height int) lodMetric {
	half := c.HalfHeight(1)
	return lodMetric{
		origin: c.Transform.Position(), axis: c.Transform.Axis(2).Mul(-1), perspective: c.Height == 0, picture: true,
		error: float32(pixelError * 2 * half / float64(height)), half: float32(half),
		corner: cosineAt(half*float64(width)/float64(height), half),
	}
}

// mapMetric depends only on the projection, so a map that is kept has the same levels as a fresh one.
func mapMetric(p *shadow.Projection) lodMetric {
	half := min(p.HalfSize[0], p.HalfSize[1])
	g := lodMetric{perspective: p.Perspective, error: float32(texelError * 2 * half / float64(p.Tile.Size)),
		half: float32(half)}
	for k := range g.origin {
		g.origin[k], g.axis[k] = float32(p.Origin[k]), float32(p.Axes[2][k])
	}
	g.corner = cosineAt(math.Abs(p.Center[0])+half, math.Abs(p.Center[1])+half)
	return g
}

// cosineAt returns that of the angle from the axis to a point at depth 1.
func cosineAt(x, y float64) float32 { return float32(1 / math.Sqrt(1+x*x+y*y)) }

// measure returns the error in metres that is allowed all over a box, and whether the box is large in the view.
//
// At an angle θ from the axis a perspective view is stretched: a pixel spans cos² θ of the angle that it does in
// the middle. So a picture's allowance is the box's distance, times that for the widest angle at which it may be seen.
func (g *lodMetric) measure(box *geom.Box) (allowed float32, large bool) {
	var gaps, reaches, sizes, depth float32
	for k := range 3 {
		lo, hi := box.Min[k]-g.origin[k], box.Max[k]-g.origin[k]
		gap, reach := cpu.Max(cpu.Max(lo, -hi), 0), cpu.Max(-lo, hi)
		gaps, reaches, sizes = gaps+gap*gap, reaches+reach*reach, sizes+(hi-lo)*(hi-lo)
		depth -= cpu.Max(-lo*g.axis[k], -hi*g.axis[k])
	}
	limit := largeShare * 2 * g.half
	if !g.perspective {
		return g.error, sizes > limit*limit
	}
	if !g.picture {
		return g.error * cpu.Max(depth, g.corner*float32(math.Sqrt(float64(gaps)))), sizes > limit*limit*gaps
	}
	square := cpu.Max(g.corner*g.corner, depth*cpu.Max(depth, 0)/reaches)
	return g.error * square * float32(math.Sqrt(float64(gaps))), sizes > limit*limit*gaps
}
