package exr

import (
	"encoding/binary"
	"math/bits"
)

// PIZ treats a chunk as 16-bit words, one channel after another. It replaces each word by its rank among those that
// occur, applies a wavelet transform to each channel, and Huffman-codes the result. The low and high words of a 32-bit
// channel are transformed apart.
//
// The data starts with a bitmap of the words that occur, without its leading and trailing zero bytes: the indices of
// the first and last bytes that are kept, and then those bytes. The length of the Huffman data follows, and then that.
type pizCodec struct {
	huffman       huffman
	ranked, words []uint16
}

func (z *pizCodec) decode(c *chunk, stored []byte) error {
	stored, err := z.readBitmap(stored)
	if err != nil {
		return err
	}
	if len(stored) < 4 || int64(binary.LittleEndian.Uint32(stored)) > int64(len(stored)-4) {
		return corrupt("its Huffman data is cut short")
	}
	z.words = resized(z.words, len(c.data)/2)
	if err := z.huffman.decode(z.words, stored[4:][:binary.LittleEndian.Uint32(stored)]); err != nil {
		return err
	}
	rest := z.words
	for _, p := range c.planes {
		step := p.kind.size() / 2
		for first := range min(step, len(p.data)) {
			inverseWavelet(rest[first:], p.width, p.height, step, len(z.ranked) > 1<<14)
		}
		rest = rest[len(p.data)/2:]
	}
	for i, rank := range z.words {
		if int(rank) >= len(z.ranked) {
			return corrupt("a value is not in its bitmap")
		}
		binary.LittleEndian.PutUint16(c.data[2*i:], z.ranked[rank])
	}
	return nil
}

// readBitmap lists the words that occur in z.ranked, and returns the rest of the data. Zero is always listed.
func (z *pizCodec) readBitmap(data []byte) ([]byte, error) {
	if len(data) < 4 {
		return nil, corrupt("it has no bitmap")
	}
	first, last := int(binary.LittleEndian.Uint16(data)), int(binary.LittleEndian.Uint16(data[2:]))
	size := max(last-first+1, 0)
	if last >= 1<<16/8 || size > len(data)-4 {
		return nil, corrupt("its bitmap is too long")
	}
	z.ranked = append(z.ranked[:0], 0)
	for i, b := range data[4:][:size] {
		for ; b != 0; b &= b - 1 {
			if word := 8*(first+i) + bits.TrailingZeros8(b); word != 0 {
				z.ranked = append(z.ranked, uint16(word))
			}
		}
	}
	return data[4+size:], nil
}
