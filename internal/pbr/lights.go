package pbr

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// ConeFalloff returns the terms of glTF's falloff for a spot: the square of
// scale × cos(angle from the axis) + offset, clamped to 0..1. For a rectangle that is 1 in front, and for others
// everywhere.
func ConeFalloff(l *model.Light) (scale, offset float32) {
	if l.Kind == model.Rect {
		return 1e4, 0
	} else if l.Kind != model.Spot {
		return 0, 1
	}
	inner, outer := math.Cos(float64(l.InnerCone)), math.Cos(float64(l.OuterCone))
	k := 1 / max(inner-outer, 1e-4)
	return float32(k), float32(-outer * k)
}

// Candela returns a light's intensity along its axis, seen from far off.
func Candela(l *model.Light) float32 {
	if l.Kind == model.Rect {
		return l.Intensity * l.Width * l.Height
	}
	return l.Intensity
}

// ShadowSize returns the diameter by which a light's shadows are softened. A rectangle counts as a disc of its area.
func ShadowSize(l *model.Light) float32 {
	if l.Kind == model.Rect {
		return cpu.Sqrt(4 * l.Width * l.Height / math.Pi)
	}
	return l.Size
}

// Axes returns a rectangle's half sides. For a spot they are the directions in which its picture's X and Y grow, at
// such lengths that their dot products with a point at depth 1 run from -1 to 1 across it.
func Axes(l *model.Light) (x, y mgl32.Vec3) {
	if l.Kind == model.Rect {
		return l.Transform.Axis(0).Mul(l.Width / 2), l.Transform.Axis(1).Mul(l.Height / 2)
	}
	const widest = 1.5 // radians
	scale := float32(1 / math.Tan(min(float64(l.OuterCone), widest)))
	return l.Transform.Axis(0).Mul(scale), l.Transform.Axis(1).Mul(scale)
}

// FormFactor returns the share of a matte surface's view that a rectangle fills, by Lambert's formula. The rectangle is
// given by the offset of its centre and its half sides. Each edge is first clipped to the surface's horizon.
func FormFactor(normal, center, x, y spatial.Vec) (sum float64) {
	arc := func(a, b spatial.Vec) {
		if across := a.Cross(b); across != (spatial.Vec{}) {
			sum += math.Atan2(across.Length(), a.Dot(b)) * across.Unit().Dot(normal) / (2 * math.Pi)
		}
	}
	corners := [4]spatial.Vec{center.Sub(x).Sub(y), center.Add(x).Sub(y), center.Add(x).Add(y), center.Sub(x).Add(y)}
	var setting, rising spatial.Vec
	for i, a := range corners {
		b := corners[(i+1)%4]
		switch from, to := a.Dot(normal), b.Dot(normal); {
		case from > 0 && to > 0:
			arc(a, b)
		case from > 0:
			setting = a.Mix(b, from/(from-to))
			arc(a, setting)
		case to > 0:
			rising = a.Mix(b, from/(from-to))
			arc(rising, b)
		}
	}
	arc(setting, rising)
	return math.Abs(sum)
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
