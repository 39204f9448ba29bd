package exr

import (
	"encoding/binary"
	"math"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// B44 stores one channel after another. One of halves is in blocks of 4x4 samples, and any other is uncompressed.
//
// A block's halves are first made into integers of the same order. Its 14 bytes are big-endian: 16 bits for the top
// left sample, 6 for a shift, and 6 for each of 15 differences, which are offset by 32 and shifted. Three differences
// go down the first column. The others go from each column to the next, four at a time.
//
// B44A also has flat blocks, of 3 bytes, which a shift that is too large marks.
type b44Codec struct{}

func (b44Codec) decode(c *chunk, stored []byte) (err error) {
	for i := range c.planes {
		p := &c.planes[i]
		if p.kind != typeHalf {
			if copy(p.data, stored) < len(p.data) {
				return corrupt("a channel is cut short")
			}
			stored = stored[len(p.data):]
			continue
		}
		for top := 0; top < p.height; top += 4 {
			for left := 0; left < p.width; left += 4 {
				var block [4][4]uint16
				if stored, err = unpackB44(&block, stored); err != nil {
					return err
				}
				for y := range min(4, p.height-top) {
					row := p.row(top + y)[2*left:]
					for x := range min(4, p.width-left) {
						binary.LittleEndian.PutUint16(row[2*x:], uint16(b44Half(block[y][x], p.perceptual)))
					}
				}
			}
		}
	}
	return nil
}

// unpackB44 reads a block's integers, and returns the rest of the data.
func unpackB44(block *[4][4]uint16, data []byte) ([]byte, error) {
	const flatSize, fullSize, flatShift = 3, 14, 13
	if len(data) >= flatSize && data[2]>>2 >= flatShift {
		v := binary.BigEndian.Uint16(data)
		row := [4]uint16{v, v, v, v}
		*block = [4][4]uint16{row, row, row, row}
		return data[flatSize:], nil
	}
	if len(data) < fullSize {
		return nil, corrupt("a block is cut short")
	}
	block[0][0] = binary.BigEndian.Uint16(data)
	shift := data[2] >> 2
	for x := range 4 {
		column := data[2+3*x:] // four fields of 6 bits, the very first of which is the shift
		fields := uint32(column[0])<<16 | uint32(column[1])<<8 | uint32(column[2])
		for y := range 4 {
			difference := (uint16(fields>>(18-6*y))&63 - 32) << shift
			if x > 0 {
				block[y][x] = block[y][x-1] + difference
			} else if y > 0 {
				block[y][0] = block[y-1][0] + difference
			}
		}
	}
	return data[fullSize:], nil
}

// b44Half turns an integer back into a half. Positive halves had their top bit set, and negative ones were inverted.
// A perceptually linear channel was stored as exp(v/8).
func b44Half(ordered uint16, perceptual bool) cpu.Float16 {
	h := cpu.Float16(^ordered)
	if ordered&0x8000 != 0 {
		h = cpu.Float16(ordered &^ 0x8000)
	}
	if !perceptual {
		return h
	}
	v := float64(h.Float32())
	if !(v >= 0 && v <= cpu.MaxFloat16) {
		return 0
	}
	return cpu.RoundFloat16(float32(8 * math.Log(v)))
}
