// Package spline runs a smooth, closed curve through points.
package spline

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Loop returns the place on a closed Catmull-Rom spline, and the direction of travel there.
// It is at point i when turn is i / len(points), and repeats with each whole turn.
func Loop(points []mgl32.Vec3, turn float64) (position, heading mgl32.Vec3) {
	n := len(points)
	whole, fraction := math.Modf((turn - math.Floor(turn)) * float64(n))
	i, t := min(max(int(whole), 0), n), float32(fraction)
	from, to := points[i%n], points[(i+1)%n]
	leave := to.Sub(points[(i+n-1)%n]).Mul(0.5)
	arrive := points[(i+2)%n].Sub(from).Mul(0.5)
	cubic := leave.Add(arrive).Sub(to.Sub(from).Mul(2))
	square := to.Sub(from).Sub(leave).Sub(cubic)
	position = from.Add(leave.Add(square.Add(cubic.Mul(t)).Mul(t)).Mul(t))
	heading = leave.Add(square.Mul(2).Add(cubic.Mul(3 * t)).Mul(t))
	return position, heading
}
