package pbr

import (
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
)

// DecodeSRGB returns the linear value of an encoded one from 0 to 1.
func DecodeSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// EncodeSRGB is the inverse of Decode.
func EncodeSRGB(v float64) float64 {
	if v <= 0.0031308 {
		return 12.92 * v
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}

// HexColor returns the linear colour of 0xrrggbb.
func HexColor(rgb uint32) (color mgl32.Vec3) {
	for i := range color {
		color[i] = float32(DecodeSRGB(float64(rgb>>(16-8*i)&0xff) / 0xff))
	}
	return color
}

// SRGBTable returns the linear value of each of a byte's levels. It must not be changed.
func SRGBTable() *[256]float64 { return srgbTable() }

var srgbTable = sync.OnceValue(func() (table *[256]float64) { //nolint:gochecknoglobals // it never changes
	table = new([256]float64)
	for i := range table {
		table[i] = DecodeSRGB(float64(i) / 255)
	}
	return table
})
