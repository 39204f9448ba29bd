package cpu

import "math"

// This file converts between float32 and the 16-bit floats of IEEE 754, which OpenEXR and GPUs store.

// A Float16 has a sign bit, 5 bits of exponent and 10 of mantissa.
type Float16 uint16

// MaxFloat16 is the largest finite Float.
const MaxFloat16 = 65504

const (
	signBit, infinity, quietNaN = 0x8000, 0x7c00, 0x7e00

	extraBits = 13  // that a float32's mantissa has
	extraBias = 112 // that a float32's exponent has
)

// Float32 returns the same number.
func (h Float16) Float32() float32 {
	sign, magnitude := uint32(h&signBit)<<16, uint32(h&^signBit)
	switch {
	case magnitude >= infinity:
		return math.Float32frombits(sign | 0x7f800000 | magnitude<<extraBits)
	case magnitude < 1<<10: // subnormal
		return math.Float32frombits(sign | math.Float32bits(float32(magnitude)*0x1p-24))
	}
	return math.Float32frombits(sign | (magnitude+extraBias<<10)<<extraBits)
}

// RoundFloat16 returns the nearest Float, or the even one of two that are as near. Large numbers overflow to infinity.
func RoundFloat16(v float32) Float16 {
	bits := math.Float32bits(v) &^ (1 << 31)
	sign, magnitude := Float16(math.Float32bits(v)>>16)&signBit, math.Float32frombits(bits)
	switch {
	case bits > 0x7f800000:
		return sign | quietNaN
	case magnitude >= 0x1p16:
		return sign | infinity
	case magnitude < 0x1p-14:
		// Subnormals are 2^-24 apart, and so are the float32s just above 0.5. The sum does the rounding.
		return sign | Float16(math.Float32bits(magnitude+0.5)-math.Float32bits(0.5))
	}
	rounded := bits + 1<<(extraBits-1) - 1 + bits>>extraBits&1
	return sign | Float16(rounded>>extraBits-extraBias<<10)
}
