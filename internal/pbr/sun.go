package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

// A SkySun is a small, bright source in a panorama. The zero Sun is none.
type SkySun struct {
	Direction mgl32.Vec3 // towards it
	Light     mgl32.Vec3 // in lux, on a surface that faces it
	Size      float32    // its diameter, in radians
}

const (
	sunRadius = 4 * math.Pi / 180 // takes in the glare that a lens spreads round the disc
	// A sun outshines the ring of sky round it so many times, and gives at least this share of all the light.
	leastContrast, leastShare = 20, 0.03
)

// takeSun moves light from a panorama into a sun: all that is near the brightest pixel, and over twice as bright
// as the ring round that. So the two together are just what the panorama was.
func takeSun(panorama *linear.Image) (sun SkySun) {
	var peak mgl32.Vec3
	var brightest float32
	var total float64
	eachPixel(panorama, func(p *mgl32.Vec3, direction mgl32.Vec3, angle float32) {
		total += float64(Luminance(*p) * angle)
		if Luminance(*p) > brightest {
			brightest, peak = Luminance(*p), direction
		}
	})
	radius := max(sunRadius, 1.5*math.Pi/float64(min(panorama.Height, panorama.Width/2)))
	inner, outer := float32(math.Cos(radius)), float32(math.Cos(1.7*radius))
	// A camera may have clipped the sun to a flat disc, of which the first pixel is at the rim.
	var middle mgl32.Vec3
	eachPixel(panorama, func(p *mgl32.Vec3, direction mgl32.Vec3, _ float32) {
		if Luminance(*p) > brightest/2 && direction.Dot(peak) > outer {
			middle = middle.Add(direction)
		}
	})
	peak = middle.Normalize()
	type pixel struct {
		color     *mgl32.Vec3
		direction mgl32.Vec3
		angle     float32
	}
	var disc []pixel
	var ring, ringAngle float32
	eachPixel(panorama, func(p *mgl32.Vec3, direction mgl32.Vec3, angle float32) {
		if cosine := direction.Dot(peak); cosine >= inner {
			disc = append(disc, pixel{p, direction, angle})
		} else if cosine >= outer {
			ring, ringAngle = ring+Luminance(*p)*angle, ringAngle+angle
		}
	})
	ring /= ringAngle
	excess := func(p pixel) mgl32.Vec3 { return p.color.Mul(max(1-2*ring/max(Luminance(*p.color), 1e-20), 0)) }
	for _, p := range disc {
		light := excess(p).Mul(p.angle)
		sun.Light, sun.Direction = sun.Light.Add(light), sun.Direction.Add(p.direction.Mul(Luminance(light)))
	}
	if !(brightest > leastContrast*ring && float64(Luminance(sun.Light)) > leastShare*total) {
		return SkySun{}
	}
	sun.Direction = sun.Direction.Mul(1 / Luminance(sun.Light)).Normalize()
	var spread float32 // the mean square of the angle from the middle, which for a disc is half its radius squared
	for _, p := range disc {
		spread += p.direction.Sub(sun.Direction).LenSqr() * Luminance(excess(p)) * p.angle / Luminance(sun.Light)
		*p.color = p.color.Sub(excess(p))
	}
	sun.Size = 2 * float32(math.Sqrt(2*float64(spread)))
	return sun
}
