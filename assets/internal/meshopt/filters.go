package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

func unfilter(data []byte, stride int, filter string) error {
	switch {
	case filter == "" || filter == "NONE":
	case filter == "OCTAHEDRAL" && stride <= 8:
		for element := range slices.Chunk(data, stride) {
			octahedral(components(element))
		}
	case filter == "QUATERNION" && stride == 8:
		for element := range slices.Chunk(data, stride) {
			quaternion(components(element))
		}
	case filter == "COLOR" && stride <= 8:
		for element := range slices.Chunk(data, stride) {
			color(components(element))
		}
	case filter == "EXPONENTIAL":
		for word := range slices.Chunk(data, 4) {
			v := int32(binary.LittleEndian.Uint32(word))
			binary.LittleEndian.PutUint32(word, math.Float32bits(float32(math.Ldexp(float64(v<<8>>8), int(v>>24)))))
		}
	default:
		return fmt.Errorf("filter %q does not exist or does not fit elements of %d bytes", filter, stride)
	}
	return nil
}

// components is four signed integers of one or two bytes.
type components []byte

func (c components) get(i int) int {
	if len(c) == 4 {
		return int(int8(c[i]))
	}
	return int(int16(binary.LittleEndian.Uint16(c[2*i:])))
}

func (c components) setNormalized(i int, v float64) {
	if len(c) == 4 {
		c[i] = byte(int8(math.Round(v * math.MaxInt8)))
	} else {
		binary.LittleEndian.PutUint16(c[2*i:], uint16(int16(math.Round(v*math.MaxInt16))))
	}
}

func octahedral(c components) {
	x, y := float64(c.get(0)), float64(c.get(1))
	z := float64(c.get(2)) - math.Abs(x) - math.Abs(y)
	if z < 0 { // the lower half is folded outwards
		x, y = x+math.Copysign(1, x)*z, y+math.Copysign(1, y)*z
	}
	length := max(math.Sqrt(x*x+y*y+z*z), 1e-9)
	for i, v := range [3]float64{x, y, z} {
		c.setNormalized(i, v/length)
	}
}

func quaternion(c components) {
	largest, scale := c.get(3)&3, math.Sqrt2/2/float64(c.get(3)|3)
	x, y, z := float64(c.get(0))*scale, float64(c.get(1))*scale, float64(c.get(2))*scale
	for i, v := range [4]float64{math.Sqrt(max(1-x*x-y*y-z*z, 0)), x, y, z} {
		c.setNormalized((largest+i)%4, v)
	}
}

// color turns luma and two differences (YCoCg) into red, green and blue. The top bit of alpha marks their range.
func color(c components) {
	size := len(c) / 4
	most := 1<<(8*size) - 1
	y, orange, green, alpha := c.get(0)&most, c.get(1), c.get(2), c.get(3)&most
	full := max(1<<bits.Len(uint(alpha))-1, 1)
	alpha &= full >> 1
	for i, v := range [4]int{y + orange - green, y + green, y - orange - green, alpha<<1 | alpha&1} {
		scaled := int(math.Round(float64(v) * float64(most) / float64(full)))
		for k := range size {
			c[size*i+k] = byte(scaled >> (8 * k))
		}
	}
}
