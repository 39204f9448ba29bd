package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// Mode 0 stores blocks of elements. A block has one plane for each byte of an element, and a plane holds how that
// byte differs from the element before. Version 1 adds more ways to pack a plane, and more kinds of difference.
const version0, version1 = 0xa0, 0xa1

func decodeAttributes(out, data []byte, stride int) error {
	header, channelCount, leastTail := byte(version0), 0, 32
	if len(data) > 0 && data[0] == version1 {
		header, channelCount, leastTail = version1, stride/4, 24
	}
	r, tail, err := open(data, header, max(stride+channelCount, leastTail))
	if err != nil {
		return err
	}
	channels := make([]byte, stride/4)
	copy(channels, tail[len(tail)-channelCount:])
	previous, blockSize := tail[len(tail)-channelCount-stride:][:stride], min(8192/stride&^15, 256)*stride
	for len(out) > 0 && !r.overrun {
		block, controls := out[:min(blockSize, len(out))], r.take(channelCount)
		for plane := range stride {
			if header == version0 {
				r.plane(block[plane:], stride, [4]int{0, 2, 4, 8})
				continue
			}
			switch controls[plane/4] >> (plane % 4 * 2) & 3 { // 2 is a plane of zeros
			case 0:
				r.plane(block[plane:], stride, [4]int{0, 1, 2, 4})
			case 1:
				r.plane(block[plane:], stride, [4]int{1, 2, 4, 8})
			case 3:
				for i, delta := range r.take(len(block) / stride) {
					block[i*stride+plane] = delta
				}
			}
		}
		for i, channel := range channels {
			if err := accumulate(block[4*i:], stride, previous[4*i:], channel); err != nil {
				return err
			}
		}
		previous, out = block[len(block)-stride:], out[len(block):]
	}
	return r.close()
}

// plane reads every stride-th byte of dst, in groups of 16. Each group has one of four widths, in bits.
func (r *reader) plane(dst []byte, stride int, widths [4]int) {
	count := (len(dst) + stride - 1) / stride
	choices := r.take((count + 63) / 64)
	for group := 0; 16*group < count; group++ {
		deltas := r.deltas(widths[choices[group/4]>>(group%4*2)&3])
		for i, delta := range deltas[:min(16, count-16*group)] {
			dst[(16*group+i)*stride] = delta
		}
	}
}

// deltas reads 16 values of a width. A short value of all ones means that a whole byte follows.
func (r *reader) deltas(width int) (values [16]byte) {
	packed, ones := r.take(2*width), byte(1<<width-1)
	for i := 0; i < len(values) && width > 0; i++ {
		shift := 8 - width - i*width%8
		if width == 1 { // these alone start from the lowest bit
			shift = i % 8
		}
		values[i] = packed[i*width/8] >> shift & ones
		if values[i] == ones && width < 8 {
			values[i] = r.byte()
		}
	}
	return values
}

// accumulate turns the differences in four bytes of each element into values.
func accumulate(block []byte, stride int, previous []byte, channel byte) error {
	const ofBytes, ofShorts, ofBits = 0, 1, 2
	if channel != ofBytes && channel != ofShorts && channel&15 != ofBits {
		return fmt.Errorf("channel mode 0x%02x does not exist", channel)
	}
	le := binary.LittleEndian
	for at := 0; at < len(block); at += stride {
		word := block[at:][:4]
		switch channel {
		case ofBytes:
			for k := range word {
				word[k] = previous[k] + unzigzag(word[k])
			}
		case ofShorts:
			le.PutUint16(word, le.Uint16(previous)+unzigzag(le.Uint16(word)))
			le.PutUint16(word[2:], le.Uint16(previous[2:])+unzigzag(le.Uint16(word[2:])))
		default:
			le.PutUint32(word, le.Uint32(previous)^bits.RotateLeft32(le.Uint32(word), -int(channel>>4)))
		}
		previous = word
	}
	return nil
}
