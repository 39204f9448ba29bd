package probes

import (
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// This file has the fixed directions that probes trace, that the sky is cut into, and that irradiance is kept for.

const (
	raySide  = 24 // a probe's rays are a square of so many, on the unfolded sphere
	rayCount = raySide * raySide
	skySide  = raySide / 2 // likewise the sectors of the sky
	skyCount = skySide * skySide
	linkSide = 20 // and the directions that a link may have

	// TileSide is the texels across a probe's irradiance. They lie as those of a pbr.Octahedron do.
	TileSide = 7
	// axisCount is how many lines their normals lie along.
	axisCount = 19
)

// tilt turns the unfolded sphere off the axes, so that no row of rays runs along a floor or a window's edge.
func tilt() spatial.Transform {
	return spatial.Transform{X: xyz(0.8, 0.36, -0.48), Y: xyz(-0.6, 0.48, -0.64), Z: xyz(0, 0.8, 0.6)}
}

// fromSquare maps the unit square to the sphere, keeping areas (Clarberg, 2008).
func fromSquare(u, v float64) vec {
	u, v = 2*u-1, 2*v-1
	height := 1 - math.Abs(u) - math.Abs(v)
	r := 1 - math.Abs(height)
	sin, cos := math.Sincos(math.Pi / 4 * ((math.Abs(v)-math.Abs(u))/max(r, 1e-12) + 1))
	radius, axes := r*math.Sqrt(2-r*r), tilt()
	return axes.Vector(xyz(math.Copysign(radius*cos, u), math.Copysign(radius*sin, v), math.Copysign(1-r*r, height)))
}

// sectorOf is the inverse, to one of side × side squares.
func sectorOf(direction vec, side int) int {
	axes := tilt()
	d := axes.Transposed(direction)
	r := math.Sqrt(max(1-math.Abs(d.Z), 0))
	v := r * math.Atan2(math.Abs(d.Y), math.Abs(d.X)) * (2 / math.Pi)
	u := r - v
	if d.Z < 0 {
		u, v = 1-v, 1-u
	}
	index := func(w, sign float64) int { return min(int((math.Copysign(w, sign)+1)/2*float64(side)), side-1) }
	return index(v, d.Y)*side + index(u, d.X)
}

func middleOf(sector, side int) vec {
	return fromSquare((float64(sector%side)+0.5)/float64(side), (float64(sector/side)+0.5)/float64(side))
}

// A lobe is the clamped cosine round a direction, for every normal of a tile. Since max(c, 0) = (|c| + c) / 2, it takes
// only |c| for each axis, and then the direction itself, from which c follows. That fits three vectors.
type lobe = [24]float32

// directions are tables that never change.
type directions struct {
	rays     [rayCount]vec
	subRays  [rayCount][subCount]vec // which share out a ray's square
	adjacent [rayCount][4]uint16
	skyOf    [rayCount]uint16
	skyLobes [skyCount]uint16 // each sector's row of lobes
	lobes    [linkSide*linkSide + skyCount]lobe
	normals  [TileSide * TileSide]tileNormal
}

type tileNormal struct {
	direction rgb
	axis      int
}

// of returns twice the value of a sum of lobes, for the normal.
func (n *tileNormal) of(sum *lobe) float32 {
	return cpu.Max(sum[n.axis]+n.direction.Dot(spatial.XYZ(sum[axisCount], sum[axisCount+1], sum[axisCount+2])), 0)
}

// subSide is how finely a ray at the edge of an opening is divided.
const subSide, subCount = 3, subSide * subSide

var tables = sync.OnceValue(newDirections) //nolint:gochecknoglobals // it never changes

func newDirections() *directions {
	d := &directions{}
	for i := range d.rays {
		x, y := i%raySide, i/raySide
		d.rays[i], d.skyOf[i] = middleOf(i, raySide), uint16(y/2*skySide+x/2)
		for k := range d.subRays[i] {
			d.subRays[i][k] = middleOf((y*subSide+k/subSide)*raySide*subSide+x*subSide+k%subSide, raySide*subSide)
		}
		// Past an edge, the square goes on as its own image turned about the edge's middle.
		for k, to := range [4][2]int{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
			if to[0] < 0 || to[0] == raySide {
				to = [2]int{x, raySide - 1 - y}
			} else if to[1] < 0 || to[1] == raySide {
				to = [2]int{raySide - 1 - x, y}
			}
			d.adjacent[i][k] = uint16(to[1]*raySide + to[0])
		}
	}
	var axes []rgb
	for texel := range d.normals {
		n := spatial.XYZ(pbr.OctahedralDirection(texel%TileSide, texel/TileSide, TileSide-1).Elem())
		i := slices.IndexFunc(axes, func(axis rgb) bool { return cpu.Abs(axis.Dot(n)) > 0.999 })
		if i < 0 {
			i, axes = len(axes), append(axes, n)
		}
		d.normals[texel] = tileNormal{n, i}
	}
	for row := range d.lobes {
		direction := middleOf(row, linkSide)
		if sector := row - linkSide*linkSide; sector >= 0 {
			direction, d.skyLobes[sector] = middleOf(sector, skySide), uint16(row)
		}
		for i, axis := range axes {
			d.lobes[row][i] = cpu.Abs(axis.Dot(narrow(direction)))
		}
		*(*mgl32.Vec3)(d.lobes[row][axisCount:]) = spatial.Narrow(direction)
	}
	return d
}
