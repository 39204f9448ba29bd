package cpu

import (
	"math"
	"testing"
)

func TestEveryFiniteHalfHasItsValueAndRoundsToNearestEven(t *testing.T) {
	for h := range Float16(infinity) {
		exponent, mantissa := int(h>>10), float64(h&1023)
		if exponent > 0 {
			mantissa += 1024
		}
		step := math.Ldexp(1, max(exponent, 1)-25)
		value, tie := float32(mantissa*step), float32((mantissa+0.5)*step)
		if h.Float32() != value || (h|signBit).Float32() != -value {
			t.Fatalf("%#x is %g, want %g", h, h.Float32(), value)
		}
		got := [5]Float16{
			RoundFloat16(value), RoundFloat16(-value), RoundFloat16(math.Nextafter32(tie, 0)), RoundFloat16(tie),
			RoundFloat16(math.Nextafter32(tie, 1e9)),
		}
		if want := [5]Float16{h, h | signBit, h, h + h&1, h + 1}; got != want {
			t.Fatalf("near %g: got %#x, want %#x", value, got, want)
		}
	}
}

func TestInfinityAndNaNSurvive(t *testing.T) {
	if v := RoundFloat16(-1e9).Float32(); !math.IsInf(float64(v), -1) {
		t.Errorf("-1e9 became %g", v)
	}
	if v := RoundFloat16(float32(math.NaN())).Float32(); !math.IsNaN(float64(v)) {
		t.Errorf("NaN became %g", v)
	}
}
