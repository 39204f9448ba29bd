package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

// Outdoors paints a landscape with no sun. Metal shows only what it mirrors, so this has what makes it read as
// metal: bright clouds with edges, a dark line of hills, and a ground of another colour.
func Outdoors() *linear.Image {
	const width = 384
	zenith, horizon := mgl32.Vec3{0.2, 0.32, 0.6}, mgl32.Vec3{0.95, 1.05, 1.2}
	cloud, hills, ground := mgl32.Vec3{2.3, 2.25, 2.2}, mgl32.Vec3{0.07, 0.08, 0.07}, mgl32.Vec3{0.5, 0.45, 0.38}
	ramp := func(v, from, to float32) float32 {
		t := mgl32.Clamp((v-from)/(to-from), 0, 1)
		return t * t * (3 - 2*t)
	}
	panorama := linear.New(width, width/2)
	eachPixel(panorama, func(p *mgl32.Vec3, d mgl32.Vec3, _ float32) {
		down := 1 - max(d[1], 0)
		spread := 1.3 / (0.3 + max(d[1], -d[1])) // as if clouds and ground were level sheets
		rough := noise(d[0]*spread+7.3, d[2]*spread+2.1)
		above := mix(mix(zenith, horizon, down*down*down), cloud, ramp(rough, 0.52, 0.74)*ramp(d[1], 0, 0.2))
		skyline := 0.4*noise(3*d[0]+20, 3*d[2]+20) - 0.12
		below := mix(hills, ground.Mul(0.6+0.8*rough), ramp(-d[1], 0, 0.25))
		*p = mix(below, above, ramp(d[1], skyline-0.01, skyline+0.01))
	})
	return panorama
}

// noise is three octaves of value noise, from 0 to 1.
func noise(x, y float32) (sum float32) {
	corner := func(i, j int32) float32 {
		h := uint32(i)*0x9e3779b1 ^ uint32(j)*0x85ebca77
		h = (h ^ h>>15) * 0x2c1b3c6d
		return float32((h^h>>13)&0xffff) / 0xffff
	}
	for _, weight := range [3]float32{0.6, 0.27, 0.13} {
		i, j := int32(math.Floor(float64(x))), int32(math.Floor(float64(y)))
		u, v := x-float32(i), y-float32(j)
		u, v = u*u*(3-2*u), v*v*(3-2*v)
		sum += weight * ((corner(i, j)*(1-u)+corner(i+1, j)*u)*(1-v) + (corner(i, j+1)*(1-u)+corner(i+1, j+1)*u)*v)
		x, y = 2.3*x, 2.3*y
	}
	return sum
}
