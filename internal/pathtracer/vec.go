package pathtracer

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

func grey(v float64) vec { return xyz(v, v, v) }

func saturate(v float64) float64 { return cpu.Min(cpu.Max(v, 0), 1) }

// mirror reflects a unit vector that points away from a surface.
func mirror(away, normal vec) vec {
	return normal.Scale(2 * normal.Dot(away)).Sub(away)
}

// refract returns the way on through a surface, from the side that its normal is on, if there is one. The sine of
// its angle is bending times that of away.
func refract(away, normal vec, eta float64) (direction vec, ok bool) {
	cosine := normal.Dot(away)
	square := 1 - eta*eta*(1-cosine*cosine)
	return normal.Scale(eta*cosine - math.Sqrt(max(square, 0))).Sub(away.Scale(eta)), square > 0
}

// A vec is a position, a direction or a colour.
type vec = spatial.Vec

func xyz(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }

func magnitudes(v vec) vec { return xyz(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

// longestAxis returns that along which a vector is longest.
func longestAxis(v vec) int {
	switch v = magnitudes(v); {
	case v.X >= v.Y && v.X >= v.Z:
		return 0
	case v.Y >= v.Z:
		return 1
	}
	return 2
}

func average(color vec) float64 { return (color.X + color.Y + color.Z) / 3 }
