package swatch

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// Finishes returns a material of a colour for each way of reflecting light, by name.
func Finishes(color mgl32.Vec3) map[string]*scene.Material {
	all := map[string]*scene.Material{}
	add := func(name string, metallic, roughness float32, change func(*scene.Material)) {
		m := layered(1, roughness, change)
		m.BaseColor, m.Metallic = color.Vec4(1), metallic
		all[name] = m
	}
	for _, roughness := range []float32{0, 0.3, 0.6, 1} {
		for _, metallic := range []float32{0, 0.5, 1} {
			add(fmt.Sprint("roughness ", roughness, " metallic ", metallic), metallic, roughness,
				func(*scene.Material) {})
		}
	}
	add("dense", 0, 0.4, func(l *scene.Material) { l.IOR, l.Specular = 2.4, 0.7 })
	add("specular-glossiness", 0, 0.4, func(l *scene.Material) { l.IOR, l.SpecularColor = 0, color.Mul(0.6) })
	add("velvet", 0, 0.8, func(l *scene.Material) { l.SheenColor, l.SheenRoughness = color, 0.5 })
	add("varnished", 0.5, 0.7, func(l *scene.Material) { l.Clearcoat, l.ClearcoatRoughness = 1, 0.1 })
	add("bubble", 0, 0, func(l *scene.Material) { l.Transmission = 1 })
	add("frosted", 0, 0.4, func(l *scene.Material) { l.Transmission = 1 })
	add("marble", 0, 0, func(l *scene.Material) { l.Transmission, l.Thickness = 1, 3 })
	return all
}

// Ball adds one that nearly fills the usual camera's view.
func (s *Studio) Ball(m *scene.Material) { s.Place(scene.Sphere(3.9, 48, m), 0, 0, 0) }

// Patches returns the means of some squares that lie within the ball, in a picture of it.
func Patches(picture *linear.Image) (means []mgl32.Vec3) {
	const across = 10
	side := picture.Width / across
	for i := range across * across {
		if math.Hypot(float64(i%across)-4.5, float64(i/across)-4.5) > 4 {
			continue
		}
		var sum mgl32.Vec3
		for k := range side * side {
			sum = sum.Add(picture.At(i%across*side+k%side, i/across*side+k/side))
		}
		means = append(means, sum.Mul(1/float32(side*side)))
	}
	return means
}

// Evening sets a panorama with a blue zenith, a warm glow to one side and a dark ground. With a sun above 0, it also
// has a disc of so many lux, towards (1, 1, 1).
func (s *Studio) Evening(sun float32) {
	s.Environment = scene.Environment{Ambient: 1, Panorama: s.Panorama(func(d vec3) vec3 {
		if glare := disc(sun, d); glare > 0 {
			return grey(glare)
		}
		glow := max(d.Dot(vec3{-0.8, 0.2, 0.56}), 0)
		return vec3{0.2, 0.3, 0.6}.Mul(mgl32.Clamp(0.6+3*d[1], 0.2, 1)).Add(vec3{2, 1,
			0.4}.Mul(glow * glow * glow * glow))
	})}
}

// disc returns the brightness, in a direction, of the evening's sun.
func disc(lux float32, direction vec3) float32 {
	const cosine = 0.998
	if direction.Dot(grey(1).Normalize()) > cosine {
		return lux / (2 * math.Pi * (1 - cosine))
	}
	return 0
}

// EveningSun returns the lux that the pixels of Evening's sun add up to, which are too few to make a true disc.
func EveningSun(nominal float32) (lux float32) {
	const width, step = panoramaWidth, 2 * math.Pi / panoramaWidth
	for i := range width * width / 2 {
		d := pbr.PanoramaDirection((float64(i%width)+0.5)/width, (float64(i/width)+0.5)*2/width)
		lux += disc(nominal, d) * step * step * mgl32.Vec2{d[0], d[2]}.Len()
	}
	return lux
}

// Furnace sets an even white sky: a panorama, or else plain colours.
func (s *Studio) Furnace(panorama bool) {
	if s.whiteSky(1); panorama {
		s.Environment.Panorama = s.Panorama(func(vec3) vec3 { return grey(1) })
	}
}
