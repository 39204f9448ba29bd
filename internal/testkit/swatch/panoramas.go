package swatch

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

const panoramaWidth = 128

// Panorama returns one with a colour for each direction.
func (s *Studio) Panorama(color func(direction mgl32.Vec3) mgl32.Vec3) *scene.Panorama {
	const width = panoramaWidth
	picture := linear.New(width, width/2)
	for i := range picture.Pix {
		picture.Pix[i] = color(pbr.PanoramaDirection((float64(i%width)+0.5)/width, (float64(i/width)+0.5)*2/width))
	}
	p, err := scene.NewPanorama(picture)
	if err != nil {
		s.tb.Fatal(err)
	}
	return p
}

func panoramas() []Swatch {
	// Each channel rises along one axis. A cosine lobe keeps two thirds of such a slope.
	slopes := func(d vec3) vec3 { return d.Add(grey(1)).Mul(0.25) }
	build := func(e scene.Environment, behind, mirrored, matte vec3) func(*Studio) {
		return func(s *Studio) {
			s.Environment = e
			s.Environment.Panorama = s.Panorama(slopes)
			mirror := layered(1, 0, func(*scene.Material) {})
			mirror.Metallic = 1
			s.row(mirror, layered(1, 1, func(l *scene.Material) { l.Specular = 0 }))
			s.expect(-2, 0, behind)
			s.expect(0, 0, mirrored)
			s.expect(1, 0, matte)
		}
	}
	// Turned a quarter about Y, the panorama's -X is towards the camera.
	turned := scene.Environment{Ambient: 0.5, Rotation: math.Pi / 2, Strength: 0.8}
	return []Swatch{
		{"Environment.Panorama Environment.PlainBackground", build(
			scene.Environment{Ambient: 1, Horizon: red().Mul(0.5), PlainBackground: true},
			red().Mul(0.5), slopes(vec3{0, 0, 1}), slopes(vec3{0, 0, 2. / 3}))},
		{"Environment.Rotation Environment.Strength", build(turned,
			slopes(vec3{1, 0, 0}).Mul(0.8), slopes(vec3{-0.999, 0, 0}).Mul(0.4), slopes(vec3{-2. / 3, 0, 0}).Mul(0.4))},
	}
}
