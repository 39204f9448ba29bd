package pbr

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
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

func toneMap(c mgl32.Vec3) mgl32.Vec3 {
	const knee = 0.6
	peak := max(c[0], c[1], c[2], knee)
	shown := 1 - (1-knee)*(1-knee)/(peak+1-2*knee)
	excess := 0.12 * (peak - shown)
	return lerp(c.Mul(shown/peak), grey(shown), excess/(1+excess))
}

func encode(c mgl32.Vec3) mgl32.Vec3 {
	for k, v := range c {
		c[k] = float32(EncodeSRGB(float64(min(v, 1))))
	}
	return c
}

// ToneMap returns a pixel's colour from 0 to 1. unlit is the share of its light that is not to be tone mapped.
func (v View) ToneMap(held mgl32.Vec3, unlit float32) mgl32.Vec3 {
	switch v {
	case ViewColor, ViewIndirect:
		return encode(lerp(toneMap(held), mgl32.Vec3{min(held[0], 1), min(held[1], 1), min(held[2], 1)}, unlit))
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
