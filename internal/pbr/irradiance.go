package pbr

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/model"
)

// IrradianceSize is the side of a sky's irradiance map. sky.glsl has it too.
const IrradianceSize = 32

// shrink averages a panorama down to 64 x 32. It must be at least that large.
func shrink(panorama *linear.Image) *linear.Image { return averageDown(panorama, 64, 32) }

// convolve returns the mean radiance that a matte surface sees, for each normal. Spherical harmonics would be smaller,
// but they ring: opposite a bright window they are out by many times the light that is there.
func convolve(small *linear.Image) Octahedron {
	type source struct{ direction, power spatial.Vec32 }
	var sources []source
	var angles []float32
	eachPixel(small, func(p *mgl32.Vec3, direction mgl32.Vec3, angle float32) {
		sources = append(sources, source{spatial.XYZ(direction.Elem()), spatial.XYZ(p.Elem()).Scale(angle)})
		angles = append(angles, angle)
	})
	return fill(IrradianceSize, func(_, _ int, n mgl32.Vec3) mgl32.Vec3 {
		var sum spatial.Vec32
		normal, total := spatial.XYZ(n.Elem()), float32(0)
		for i := range sources {
			if cosine := normal.Dot(sources[i].direction); cosine > 0 {
				sum, total = sum.Add(sources[i].power.Scale(cosine)), total+cosine*angles[i]
			}
		}
		return mgl32.Vec3{sum.X, sum.Y, sum.Z}.Mul(1 / total)
	})
}

// Irradiance returns the mean radiance that falls on a surface with a unit normal.
func (s *Sky) Irradiance(normal mgl32.Vec3) mgl32.Vec3 { return s.Diffuse.sample(normal) }

// A Gradient is a sky of three colours, and the halo round a sun.
type Gradient struct{ Zenith, Horizon, Ground, ToSun, Glow spatial.Vec }

// At returns its radiance in a unit direction. It is the twin of plainSky in sky.glsl.
func (g *Gradient) At(direction spatial.Vec) spatial.Vec {
	down, under := 1-max(direction.Y, 0), min(max(-direction.Y/0.3, 0), 1)
	low := down * down
	return g.Zenith.Mix(g.Horizon, low*low).Mix(g.Ground, under*under*(3-2*under)).
		Add(g.Glow.Scale(low * 0.2 / (1.2 - direction.Dot(g.ToSun))))
}

// NewGradient returns the sky of some colours, with a halo of some strength round the first sun.
func NewGradient(zenith, horizon, ground mgl32.Vec3, lights []model.Light, glow float32) Gradient {
	toSun, color := Halo(lights, glow)
	return Gradient{
		spatial.Wide(zenith), spatial.Wide(horizon), spatial.Wide(ground), spatial.Wide(toSun), spatial.Wide(color),
	}
}
