package cpu

import "math"

// Min is faster than min, which must look for NaNs. If either is one, it returns a.
func Min[F float32 | float64](a, b F) F {
	if b < a {
		return b
	}
	return a
}

// Max is to max what Min is to min.
func Max[F float32 | float64](a, b F) F {
	if b > a {
		return b
	}
	return a
}

// Abs has no branch, unlike mgl32's.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Sqrt is math.Sqrt for a float32.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
