// Package shading turns lights and materials into the terms that the rasteriser and the
// ray tracer both shade with.
package shading

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// ConeFalloff returns the terms of glTF's falloff for a spot: the square of
// scale × cos(angle from the axis) + offset, clamped to 0..1. For other lights that is 1.
func ConeFalloff(l *scene.Light) (scale, offset float32) {
	if l.Kind != scene.Spot {
		return 0, 1
	}
	inner, outer := math.Cos(float64(l.InnerCone)), math.Cos(float64(l.OuterCone))
	k := 1 / max(inner-outer, 1e-4)
	return float32(k), float32(-outer * k)
}

// Halo returns the direction of the first sun that is on, and the colour of the glow round
// it, as of the last advance. Both are zero without one.
func Halo(s *scene.Scene) (toSun, color mgl32.Vec3) {
	for _, l := range s.Lights() {
		if l.Kind == scene.Sun && l.Intensity > 0 {
			return l.Transform.Axis(2), l.Color.Mul(s.Environment.Glow)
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
