package editor

import (
	"fmt"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/internal/pbr"
)

// Hex returns a linear colour in sRGB, as #rrggbb.
func Hex(c []float64) string {
	level := func(x float64) uint8 { return pbr.Level(float32(pbr.EncodeSRGB(min(max(x, 0), 1)))) }
	return fmt.Sprintf("#%02x%02x%02x", level(c[0]), level(c[1]), level(c[2]))
}

// SplitColor returns a linear colour's hue and saturation, from 0 to 1 and as sRGB has them, and its greatest channel.
func SplitColor(c []float64) (hsv [3]float64) {
	if hsv[2] = slices.Max(c); !(hsv[2] > 0) {
		return hsv
	}
	var encoded [3]float64
	for i, x := range c {
		encoded[i] = pbr.EncodeSRGB(x / hsv[2])
	}
	top := slices.Index(c, hsv[2])
	if hsv[1] = encoded[top] - slices.Min(encoded[:]); hsv[1] > 0 {
		sixths := 2*float64(top) + (encoded[(top+1)%3]-encoded[(top+2)%3])/hsv[1]
		hsv[0] = math.Mod(sixths/6+1, 1)
	}
	return hsv
}

// JoinColor is the inverse of SplitColor. The hue goes round, and the saturation is kept from 0 to 1.
func JoinColor(hsv [3]float64) []float64 {
	c := make([]float64, 3)
	for i := range c {
		turns := hsv[0] - float64(i)/3
		away := 6 * math.Abs(turns-math.Round(turns)) // from the channel's own hue, in sixths
		c[i] = hsv[2] * pbr.DecodeSRGB(1-min(max(hsv[1], 0), 1)*min(max(away-1, 0), 1))
	}
	return c
}
