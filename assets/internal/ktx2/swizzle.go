package ktx2

import (
	"math"
	"strings"
)

// A swizzle names the source of red, green, blue and alpha: a decoded channel (r, g, b or a), or 0 or 1.
//
// Blue may also be z: the Z of the unit vector whose X and Y are the new red and green. That makes a two-channel
// normal map whole, and no other use of a red-green texture reads blue.
type swizzle string

const (
	identity = "rgba"
	sources  = "rgba01"
)

// then returns the swizzle that applies s, and then the value of a KTXswizzle key.
func (s swizzle) then(value string) (swizzle, error) {
	if len(value) != 4 || strings.Trim(value, sources) != "" {
		return "", broken("its KTXswizzle is %.20q", value)
	}
	if value == identity {
		return s, nil
	}
	// A swizzle reads a missing blue as 0.
	from := strings.ReplaceAll(string(s), "z", "0") + "01"
	return swizzle(strings.Map(func(c rune) rune { return rune(from[strings.IndexRune(sources, c)]) }, value)), nil
}

func (s swizzle) apply(pix []uint8) {
	if s == identity {
		return
	}
	var from [4]int
	for c := range from {
		from[c] = strings.IndexByte(sources+"z", s[c])
	}
	for ; len(pix) >= 4; pix = pix[4:] {
		values := [...]uint8{pix[0], pix[1], pix[2], pix[3], 0, 255, 0}
		pix[0], pix[1], pix[2], pix[3] = values[from[0]], values[from[1]], values[from[2]], values[from[3]]
		if s[2] == 'z' {
			pix[2] = normalZ(pix[0], pix[1])
		}
	}
}

// normalZ completes a unit vector. Bytes from 0 to 255 stand for -1 to 1.
func normalZ(red, green uint8) uint8 {
	x, y := float64(red)/127.5-1, float64(green)/127.5-1
	return uint8(127.5*math.Sqrt(max(1-x*x-y*y, 0)) + 128)
}
