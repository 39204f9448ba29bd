package scene

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// A LightKind is one of glTF's punctual lights.
type LightKind uint8

// The kinds of light.
const (
	Sun LightKind = iota
	Spot
	Point
)

// String returns "sun", "spot" or "point".
func (k LightKind) String() string { return [...]string{"sun", "spot", "point"}[min(k, Point)] }

// A Light shines from its transform's position along its -Z axis. Scale is ignored.
type Light struct {
	Name      string
	Kind      LightKind
	Transform geom.Affine // zero means the identity
	Motion    Motion      // replaces Transform, if set

	Color     mgl32.Vec3 // linear; zero means white
	Intensity float32    // lux for a sun, else candela; 0 is off
	// Range is where a spot or point light fades to nothing, in metres. At 0 it is
	// unlimited; see [Scene.Reach].
	Range float32
	// A spot fades between these angles from its axis, in radians. OuterCone is at
	// most π/2, and defaults to π/4.
	InnerCone, OuterCone float32
	// Size softens shadows under the PCSS filter and in the reference. It is a
	// diameter: in radians for a sun, else in metres.
	Size     float32
	NoShadow bool
}

// Direction returns the way that the light shines.
func (l *Light) Direction() mgl32.Vec3 { return l.Transform.Axis(2).Mul(-1) }

// ConeFalloff returns the terms of glTF's falloff for a spot: the square of
// scale × cos(angle from the axis) + offset, clamped to 0..1. For other lights that is 1.
func (l *Light) ConeFalloff() (scale, offset float32) {
	if l.Kind != Spot {
		return 0, 1
	}
	inner, outer := math.Cos(float64(l.InnerCone)), math.Cos(float64(l.OuterCone))
	k := 1 / max(inner-outer, 1e-4)
	return float32(k), float32(-outer * k)
}

func (l Light) prepared() (Light, error) {
	switch {
	case l.Kind > Point:
		return l, errors.New("unknown kind of light")
	case !finite(l.Color[:]...) || !finite(l.Intensity, l.Range, l.InnerCone, l.OuterCone, l.Size) || !finite(l.Transform[:]...):
		return l, errors.New("a light has a NaN or infinite value")
	case min(l.Color[0], l.Color[1], l.Color[2], l.Intensity, l.Range, l.InnerCone, l.OuterCone, l.Size) < 0:
		return l, errors.New("a light has a negative value")
	}
	l.Transform, l.Color = orIdentity(l.Transform), cmp.Or(l.Color, mgl32.Vec3{1, 1, 1})
	l.OuterCone = min(cmp.Or(l.OuterCone, math.Pi/4), math.Pi/2)
	l.InnerCone = min(l.InnerCone, l.OuterCone)
	return l, nil
}

func (l *Light) brightness() float32 { return l.Intensity * max(l.Color[0], l.Color[1], l.Color[2]) }

// Reach returns the distance at which the rasteriser ends a spot or point light: its
// Range, or else where it adds 1/(256√n) of white to a white surface, in a scene of n
// lights. That is then the most by which it differs anywhere from an unlimited light.
func (s *Scene) Reach(l *Light) float32 {
	if l.Range > 0 {
		return l.Range
	}
	faintest := 1 / (256 * math.Sqrt(float64(max(len(s.lights), 1))))
	return float32(math.Sqrt(float64(l.brightness()) * float64(s.Exposure) / math.Pi / faintest))
}

// autoExposure makes a white surface nearly white under the suns, or else under a typical
// lamp, which is taken to light the floor beneath it and its share of the scene. Beside a sun,
// lamps may make highlights. It returns 0 if nothing shines.
func autoExposure(lights []Light, bounds geom.Box) float32 {
	var total float32
	var lamps []float32
	root := float32(math.Sqrt(float64(len(lights))))
	for i := range lights {
		l := &lights[i]
		if l.Kind == Sun || l.brightness() == 0 {
			total += l.brightness()
			continue
		}
		distance := float32(1)
		if !bounds.Empty() {
			p := l.Transform.Position()
			var gap mgl32.Vec3
			for axis := range gap {
				gap[axis] = max(bounds.Min[axis]-p[axis], p[axis]-bounds.Max[axis], 0)
			}
			distance = cmp.Or(max(gap.Len(), p[1]-bounds.Min[1], bounds.Size().Len()/(8*root)), 1)
		}
		if l.Range > 0 {
			distance = mgl32.Clamp(distance, l.Range/8, l.Range/1.5)
		}
		lamps = append(lamps, l.brightness()/(distance*distance))
	}
	if len(lamps) > 0 {
		slices.Sort(lamps)
		lamp := lamps[len(lamps)/2] * min(root/2, 1.5)
		if total > 0 {
			lamp /= 4
		}
		total = max(1.2*total, lamp)
	}
	if total == 0 {
		return 0
	}
	return 3 / total
}

// An Environment is the sky, and the ambient light that comes from it. Its colours are
// linear, and 1 is white in the picture whatever the exposure.
type Environment struct {
	Zenith, Horizon, Ground mgl32.Vec3
	Ambient                 float32 // the share of those colours that lights surfaces
	Glow                    float32 // the strength of the halo round the first sun
	Haze                    float32 // per metre; far surfaces fade into the sky
}

// Daylight returns a clear sky.
func Daylight() Environment {
	return Environment{
		Zenith: mgl32.Vec3{0.22, 0.36, 0.62}, Horizon: mgl32.Vec3{0.58, 0.65, 0.74}, Ground: mgl32.Vec3{0.3, 0.28, 0.26},
		Ambient: 0.5,
	}
}

// Halo returns the direction of the first sun that is on, and the colour of the glow round
// it, as of the last advance. Both are zero without one.
func (s *Scene) Halo() (toSun, color mgl32.Vec3) {
	for i := range s.lights {
		if l := &s.lights[i]; l.Kind == Sun && l.Intensity > 0 {
			return l.Transform.Axis(2), l.Color.Mul(s.Environment.Glow)
		}
	}
	return toSun, color
}
