package scenefile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/shadowpass/shadowpass/internal/pbr"
)

// A colorRole is what a colour measures, which decides what numbers above 1 can mean.
type colorRole uint8

const (
	reflectance colorRole = iota // a share of the light, so never above 1
	multiplier                   // of a reflectance, which it may raise a few times
	radiance                     // light itself, which has no upper limit
)

// maxMultiplier is the most by which anyone plausibly brightens a surface: four stops.
const maxMultiplier = 16

// color reads a colour as linear red, green and blue. It may be written as:
//
//	"#ff8040" or 0xff8040     sRGB
//	[1, 0.2, 0.05] or 0.5     linear
//	[255, 128, 64] or 128     sRGB, where the role rules out such linear values
//	{ linear = [4, 2, 1] }    linear, whatever the numbers
func (t table) color(key string, role colorRole, otherwise mgl32.Vec3) mgl32.Vec3 {
	v := t.fields[key]
	switch {
	case v == nil:
		return otherwise
	case v.isTable():
		explicit := t.table(key).allow("linear")
		explicit.require("linear")
		return explicit.extent("linear", otherwise, notNegative())
	case v.kind == unstable.String:
		rgb, err := strconv.ParseUint(strings.TrimPrefix(v.text, "#"), 16, 24)
		if err != nil || len(v.text) != len("#rrggbb") {
			t.fail(key, `must be "#rrggbb" or three numbers, not %.60q`, v.text)
		}
		return pbr.HexColor(uint32(rgb))
	}
	c := t.extent(key, otherwise, notNegative())
	switch {
	case strings.HasPrefix(v.text, "0x") && len(strings.ReplaceAll(v.text, "_", "")) == len("0xrrggbb"):
		return pbr.HexColor(uint32(c[0])) // float32 holds 24 bits exactly
	case role.readsAsBytes(c):
		for i, level := range c {
			c[i] = float32(pbr.DecodeSRGB(float64(level) / 0xff))
		}
	case role != radiance && largest(c) > 0xff:
		t.doubt(key, "is above 255, so it is read as linear, in which 1 is white; if that is meant, "+
			"write { linear = ... }")
	case role == radiance && v.kind == unstable.Array && multiplier.readsAsBytes(c) && isWhole(c):
		t.doubt(key, fmt.Sprintf(`is read as linear light, in which 1 is white; for the sRGB colour, `+
			`write "#%02x%02x%02x", and for bright light, { linear = ... }`, int(c[0]), int(c[1]), int(c[2])))
	}
	return c
}

// readsAsBytes reports whether some numbers can only be sRGB levels from 0 to 255. Small ones with a fraction, as in
// [1.2, 1, 0.8], are a linear colour that has been pushed a little too far.
func (role colorRole) readsAsBytes(c mgl32.Vec3) bool {
	most := largest(c)
	if role == radiance || most > 0xff {
		return false
	}
	return most > maxMultiplier || role == reflectance && most > 1 && isWhole(c)
}

func largest(c mgl32.Vec3) float32 { return max(c[0], c[1], c[2]) }

func isWhole(c mgl32.Vec3) bool {
	for _, x := range c {
		if float64(x) != math.Trunc(float64(x)) {
			return false
		}
	}
	return true
}

// doubt warns of a value that is allowed, but may not be meant.
func (t table) doubt(key, text string) {
	*t.doubts = append(*t.doubts, placedError{t.fields[key].offset, t.name + key + " " + text})
}
