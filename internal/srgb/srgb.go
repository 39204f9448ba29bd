// Package srgb converts between linear light and the sRGB encoding.
package srgb

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Decode returns the linear value of an encoded one from 0 to 1.
func Decode(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// Encode is the inverse of Decode.
func Encode(v float64) float64 {
	if v <= 0.0031308 {
		return 12.92 * v
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}

// Hex returns the linear colour of 0xrrggbb.
func Hex(rgb uint32) (color mgl32.Vec3) {
	for i := range color {
		color[i] = float32(Decode(float64(rgb>>(16-8*i)&0xff) / 0xff))
	}
	return color
}
