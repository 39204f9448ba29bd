package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

// A matte surface blurs the sky so much that nine spherical harmonics describe it to a few percent (Ramamoorthi and
// Hanrahan, 2001).

// SHBasis is those harmonics without their constant factors. skyAverage in sky.glsl has the same.
func SHBasis(n mgl32.Vec3) [9]float32 {
	x, y, z := n[0], n[1], n[2]
	return [9]float32{1, x, y, z, x * y, y * z, z * x, 3*y*y - 1, x*x - z*z}
}

func projectSH(panorama *linear.Image) (harmonics [9]mgl32.Vec3) {
	var sums [9][3]float64
	eachPixel(panorama, func(p *mgl32.Vec3, direction mgl32.Vec3, angle float32) {
		for i, term := range SHBasis(direction) {
			for k, v := range p {
				sums[i][k] += float64(term * angle * v)
			}
		}
	})
	// Each term is divided by its mean square over the sphere, and keeps the share that a cosine lobe leaves of it.
	meanSquares := [9]float64{1, 1. / 3, 1. / 3, 1. / 3, 1. / 15, 1. / 15, 1. / 15, 4. / 5, 4. / 15}
	kept := [9]float64{1, 2. / 3, 2. / 3, 2. / 3, 0.25, 0.25, 0.25, 0.25, 0.25}
	for i, sum := range sums {
		for k, v := range sum {
			harmonics[i][k] = float32(v / (4 * math.Pi) / meanSquares[i] * kept[i])
		}
	}
	return harmonics
}

// Irradiance returns the mean light that falls on a surface with a unit normal.
func (s *Sky) Irradiance(normal mgl32.Vec3) (light mgl32.Vec3) {
	for i, term := range SHBasis(normal) {
		light = light.Add(s.SH[i].Mul(term))
	}
	return mgl32.Vec3{max(light[0], 0), max(light[1], 0), max(light[2], 0)}
}
