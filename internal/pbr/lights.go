package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/model"
)

// ConeFalloff returns the terms of glTF's falloff for a spot: the square of
// scale × cos(angle from the axis) + offset, clamped to 0..1. For other lights that is 1.
func ConeFalloff(l *model.Light) (scale, offset float32) {
	if l.Kind != model.Spot {
		return 0, 1
	}
	inner, outer := math.Cos(float64(l.InnerCone)), math.Cos(float64(l.OuterCone))
	k := 1 / max(inner-outer, 1e-4)
	return float32(k), float32(-outer * k)
}

// Halo returns the direction of the first sun that is on, and the colour of the glow round
// it. Both are zero without one.
func Halo(lights []model.Light, glow float32) (toSun, color mgl32.Vec3) {
	for _, l := range lights {
		if l.Kind == model.Sun && l.Intensity > 0 {
			return l.Transform.Axis(2), l.Color.Mul(glow)
		}
	}
	return toSun, color
}

// Flag returns 1 or 0, which is how a shader is told yes or no.
func Flag(on bool) float32 {
	if on {
		return 1
	}
	return 0
}
