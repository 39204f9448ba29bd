package pbr

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/model"
)

// This file turns what a pixel holds into its colour in a picture. It is the twin of tonemap.glsl.

// A View is what pixels hold, by the name that the flag gives it.
type View string

// The views that both renderers have.
const (
	ViewColor    View = "color"
	ViewShadow   View = "shadow"
	ViewAmbient  View = "ambient"
	ViewDepth    View = "depth"
	ViewNormal   View = "normal"
	ViewAlbedo   View = "albedo"
	ViewID       View = "id"
	ViewIndirect View = "indirect"
)

// Views lists them.
func Views() []View {
	return []View{ViewColor, ViewShadow, ViewAmbient, ViewDepth, ViewNormal, ViewAlbedo, ViewID, ViewIndirect}
}

// IsColor reports whether it holds light.
func (v View) IsColor() bool { return v == ViewColor || v == ViewIndirect }

func grey(v float32) mgl32.Vec3 { return mgl32.Vec3{v, v, v} }

func lerp(a, b mgl32.Vec3, share float32) mgl32.Vec3 { return a.Mul(1 - share).Add(b.Mul(share)) }

// neutral is Khronos PBR Neutral. It takes off the 4% that every non-metal mirrors, so that base colours come out true.
func neutral(c mgl32.Vec3) mgl32.Vec3 {
	const knee, bleaching = 0.76, 0.15
	least := min(c[0], c[1], c[2], 0.08)
	c = c.Sub(grey(least - 6.25*least*least))
	return shoulder(c, knee, bleaching)
}

// agx follows Sobotka's AgX: narrow the gamut, take a sigmoid of the logarithm, and widen it again. The sigmoid is
// Wrensch's polynomial.
func agx(c mgl32.Vec3) mgl32.Vec3 {
	inset := mgl32.Mat3{0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143}
	c = inset.Mul3x1(c)
	for k, v := range c {
		x := mgl32.Clamp(float32(math.Log2(float64(max(v, 1e-9)))+12.47393)/16.5, 0, 1)
		c[k] = (((((15.5*x-40.14)*x+31.96)*x-6.868)*x+0.4298)*x+0.1191)*x - 0.00232
	}
	c = inset.Inv().Mul3x1(c)
	for k, v := range c {
		c[k] = float32(math.Pow(float64(max(v, 0)), 2.2))
	}
	return c
}

func toneMap(t model.ToneMapper, c mgl32.Vec3) mgl32.Vec3 {
	switch t {
	case model.ToneNeutral:
		return neutral(c)
	case model.ToneAgX:
		return agx(c)
	case model.ToneNone:
		return mgl32.Vec3{min(c[0], 1), min(c[1], 1), min(c[2], 1)}
	default:
		return shoulder(c, 0.6, 0.12)
	}
}

func shoulder(c mgl32.Vec3, knee, bleaching float32) mgl32.Vec3 {
	peak := max(c[0], c[1], c[2], knee)
	shown := 1 - (1-knee)*(1-knee)/(peak+1-2*knee)
	excess := bleaching * (peak - shown)
	return lerp(c.Mul(shown/peak), grey(shown), excess/(1+excess))
}

func encode(c mgl32.Vec3) mgl32.Vec3 {
	for k, v := range c {
		c[k] = float32(EncodeSRGB(float64(min(v, 1))))
	}
	return c
}

// ToneMap returns a pixel's colour from 0 to 1. unlit is the share of its light that is not to be tone mapped.
func (v View) ToneMap(t model.ToneMapper, held mgl32.Vec3, unlit float32) mgl32.Vec3 {
	switch v {
	case ViewColor, ViewIndirect:
		return encode(lerp(toneMap(t, held), toneMap(model.ToneNone, held), unlit))
	case ViewAlbedo:
		return encode(held)
	case ViewNormal:
		return held.Mul(0.5).Add(grey(0.5))
	case ViewDepth:
		if held[0] > 0 {
			return grey(10 / (10 + held[0]))
		}
	case ViewID: // an odd factor gives each of 2²⁴ numbers a colour of its own, and neighbours very different ones
		code := uint32(held[0]) * 0x9e3779
		return mgl32.Vec3{float32(code >> 16 & 255), float32(code >> 8 & 255), float32(code & 255)}.Mul(1.0 / 255)
	}
	return held
}

// Level rounds a value from 0 to 1 to a byte.
func Level(v float32) uint8 {
	if !(v > 0) {
		return 0
	}
	return uint8(min(v, 1)*255 + 0.5)
}

// A Picture is a view in both forms.
type Picture struct {
	Image  *image.RGBA
	Linear *linear.Image
}

// NewPicture returns a blank one.
func NewPicture(width, height int) Picture {
	return Picture{image.NewRGBA(image.Rect(0, 0, width, height)), linear.New(width, height)}
}

// Set gives a pixel what it holds, and its developed colour.
func (p Picture) Set(x, y int, held, developed mgl32.Vec3) {
	p.Linear.Row(y)[x] = held
	p.Image.SetRGBA(x, y, color.RGBA{Level(developed[0]), Level(developed[1]), Level(developed[2]), 255})
}
