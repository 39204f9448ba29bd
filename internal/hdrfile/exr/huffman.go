package exr

import "encoding/binary"

// PIZ and DWA share a canonical Huffman code of 16-bit words.
//
// The data starts with five 32-bit numbers: the least and greatest symbols, the bytes in the table, the bits of coded
// words, and one that is unused. The table has a code length of 6 bits for each symbol in that range. The coded words
// start at the next whole byte. The greatest symbol is not a word: it repeats the one before, as many times as the
// next 8 bits say. Bits are taken from the top of each byte.
//
// Codes of one length are consecutive, in the order of their symbols. Unlike deflate's, the longest codes come first.
type huffman struct {
	listed  []huffmanCode // in the order of the symbols
	symbols []uint32      // in the order of their lengths
	// For each length: its first code, the number of codes, and the index in symbols of the first.
	first, count, start [maxCodeLength + 1]uint64
	// lookup has a short code at each index that starts with it, and zero elsewhere.
	lookup [1 << lookupBits]huffmanCode
}

// A huffmanCode has a symbol above 6 bits of length.
type huffmanCode uint32

func (c huffmanCode) symbol() uint32 { return uint32(c >> 6) }
func (c huffmanCode) length() uint   { return uint(c & 63) }

const (
	maxCodeLength = 58
	lookupBits    = 13
	// In the table, the lengths above the greatest stand for 2 to 5 unused symbols. The last one is followed by 8
	// bits, and stands for 6 more than those say.
	shortGap, longGap = maxCodeLength + 1, 63
)

// A bitReader gives zeros past the end of its data.
type bitReader struct {
	data     []byte
	position uint
}

// peek returns the next 64 bits.
func (r *bitReader) peek() uint64 {
	i, used := r.position/8, r.position%8
	if i+9 <= uint(len(r.data)) {
		return binary.BigEndian.Uint64(r.data[i:])<<used | uint64(r.data[i+8])>>(8-used)
	}
	var padded [9]byte
	copy(padded[:], r.data[min(i, uint(len(r.data))):])
	return binary.BigEndian.Uint64(padded[:])<<used | uint64(padded[8])>>(8-used)
}

func (r *bitReader) read(count uint) uint32 {
	value := r.peek() >> (64 - count)
	r.position += count
	return uint32(value)
}

// decode fills words.
func (h *huffman) decode(words []uint16, data []byte) error {
	const headerSize = 20
	if len(words) == 0 {
		return nil
	}
	if len(data) < headerSize {
		return corrupt("its Huffman data has no header")
	}
	least, repeat := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
	r := bitReader{data: data[headerSize:]}
	if err := h.readLengths(&r, least, repeat); err != nil {
		return err
	}
	if err := h.assignCodes(); err != nil {
		return err
	}
	r.position = (r.position + 7) &^ 7
	end := r.position + uint(binary.LittleEndian.Uint32(data[12:]))
	for i := 0; i < len(words); {
		next := r.peek()
		code := h.lookup[next>>(64-lookupBits)]
		if code == 0 {
			code = h.longCode(next)
		}
		if code == 0 {
			return corrupt("a Huffman code is not in the table")
		}
		r.position += code.length()
		if code.symbol() != repeat {
			words[i] = uint16(code.symbol())
			i++
			continue
		}
		count := int(r.read(8))
		if i == 0 || count == 0 || count > len(words)-i {
			return corrupt("a run does not fit")
		}
		for range count {
			words[i] = words[i-1]
			i++
		}
	}
	if r.position != end || end > 8*uint(len(r.data)) {
		return corrupt("its Huffman data has the wrong length")
	}
	return nil
}

func (h *huffman) readLengths(r *bitReader, least, greatest uint32) error {
	if least > greatest || greatest > 1<<16 {
		return corrupt("its Huffman symbols are out of range")
	}
	h.listed = h.listed[:0]
	clear(h.count[:])
	for symbol := least; symbol <= greatest; {
		if r.position >= 8*uint(len(r.data)) {
			return corrupt("its Huffman table is cut short")
		}
		switch length := r.read(6); {
		case length == longGap:
			symbol += r.read(8) + 6
		case length >= shortGap:
			symbol += length - shortGap + 2
		case length == 0:
			symbol++
		default:
			h.listed = append(h.listed, huffmanCode(symbol<<6|length))
			h.count[length]++
			symbol++
		}
	}
	return nil
}

func (h *huffman) assignCodes() error {
	var code, index uint64
	for length := maxCodeLength; length > 0; length-- {
		h.first[length], h.start[length] = code, index
		code += h.count[length]
		index += h.count[length]
		if code > 1<<length {
			return corrupt("its Huffman table has too many codes")
		}
		code /= 2
	}
	h.symbols = resized(h.symbols, len(h.listed))
	clear(h.lookup[:])
	var assigned [maxCodeLength + 1]uint64
	for _, c := range h.listed {
		length := c.length()
		rank := assigned[length]
		assigned[length]++
		h.symbols[h.start[length]+rank] = c.symbol()
		if length <= lookupBits {
			spare := lookupBits - length
			entries := h.lookup[(h.first[length]+rank)<<spare:][:1<<spare]
			for i := range entries {
				entries[i] = c
			}
		}
	}
	return nil
}

// longCode returns the code that the bits start with, which is too long for the lookup table, or else zero.
func (h *huffman) longCode(next uint64) huffmanCode {
	for length := uint32(lookupBits + 1); length <= maxCodeLength; length++ {
		if rank := next>>(64-length) - h.first[length]; rank < h.count[length] {
			return huffmanCode(h.symbols[h.start[length]+rank]<<6 | length)
		}
	}
	return 0
}
