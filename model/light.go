package model

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A LightKind is one of glTF's punctual lights, or a rectangle.
type LightKind uint8

// The kinds of light.
const (
	Sun LightKind = iota
	Spot
	Point
	Rect // it lies in its X and Y axes, and shines from one side
)

// String returns "sun", "spot", "point" or "rect".
func (k LightKind) String() string { return [...]string{"sun", "spot", "point", "rect"}[min(k, Rect)] }

// A Light shines from its transform's position along its -Z axis. Scale is ignored.
type Light struct {
	Name      string
	Kind      LightKind
	Transform geom.Affine // zero means the identity
	Motion    Motion      // replaces Transform, if set

	Color     mgl32.Vec3 // linear; zero means white
	Intensity float32    // lux for a sun, nits for a rectangle, else candela; 0 is off
	// Range is where a lamp fades to nothing, in metres. At 0 it is
	// unlimited; see scene.Scene.Reach.
	Range float32
	// A spot fades between these angles from its axis, in radians. OuterCone is cut
	// to π/2, and defaults to π/4.
	InnerCone, OuterCone float32
	// Texture, if set, is an sRGB picture that a spot projects, with its top towards +Y. It is stretched over the
	// square round the outer cone, and must not change.
	Texture *image.NRGBA

	// Width and Height are a rectangle's, in metres. They default to 1.
	Width, Height float32
	// Size softens the shadows of any other light. It is a diameter: in radians for a sun, else in metres.
	Size     float32
	NoShadow bool
	// Movable says that a program will move it often. Its shadow maps are then sized for each frame alone, which is
	// cheaper than sizing them to be kept. A light that has a Motion, or that something animated carries, need not say.
	Movable bool
}

// Direction returns the way that the light shines.
func (l *Light) Direction() mgl32.Vec3 { return l.Transform.Axis(2).Mul(-1) }

// Resolved returns the light with its defaults filled in, or else what is wrong with it.
func (l Light) Resolved() (Light, error) {
	switch {
	case l.Kind > Rect:
		return l, errors.New("unknown kind of light")
	case !spatial.Finite(l.Color[:]...) || !spatial.Finite(l.Intensity, l.Range, l.InnerCone, l.OuterCone, l.Size,
		l.Width, l.Height) ||
		!spatial.Finite(l.Transform[:]...):
		return l, errors.New("a light has a NaN or infinite value")
	case min(l.Color[0], l.Color[1], l.Color[2], l.Intensity, l.Range, l.InnerCone, l.OuterCone, l.Size, l.Width,
		l.Height) < 0:
		return l, errors.New("a light has a negative value")
	case max(l.InnerCone, l.OuterCone) > math.Pi:
		return l, errors.New("a light's cone is wider than π; its angles are in radians")
	case l.Texture != nil && l.Kind != Spot:
		return l, errors.New("only a spot can project a texture")
	}
	if err := (&Map{Image: l.Texture}).check(); err != nil {
		return l, fmt.Errorf("a light's texture is %w", err)
	}
	if l.Kind == Rect {
		l.Width, l.Height, l.InnerCone, l.OuterCone = cmp.Or(l.Width, 1), cmp.Or(l.Height, 1), 0, math.Pi/2
	}
	l.Transform, l.Color = spatial.OrIdentity(l.Transform), cmp.Or(l.Color, mgl32.Vec3{1, 1, 1})
	l.OuterCone = min(cmp.Or(l.OuterCone, math.Pi/4), math.Pi/2)
	l.InnerCone = min(l.InnerCone, l.OuterCone)
	return l, nil
}
