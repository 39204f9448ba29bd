package ktx2

import "math/bits"

const maxCodeLength = 16

// A huffman table decodes a canonical code (RFC 1951, section 3.2.2) with one look-up.
type huffman struct {
	longest int            // bits in the longest code
	entries []huffmanEntry // by the next longest bits
}

type huffmanEntry struct {
	symbol uint16
	length uint8 // 0 where the bits start no code
}

func (r *bitReader) readSymbol(h *huffman) int {
	entry := h.entries[r.peek(h.longest)]
	if entry.length == 0 {
		r.fail("a Huffman code is not in its table")
	}
	r.read(int(entry.length))
	return int(entry.symbol)
}

// readHuffman reads a table as the length of each symbol's code. As in Deflate, the lengths are run-length coded,
// and then Huffman coded themselves.
func (r *bitReader) readHuffman() *huffman {
	symbolCount := r.read(14)
	if symbolCount == 0 {
		// Encoders write an unused table so.
		return r.buildHuffman(nil)
	}
	lengthCode := r.readLengthCode()
	lengths := make([]uint8, 0, symbolCount)
	for len(lengths) < symbolCount && r.err == nil {
		var length uint8
		run := 1
		symbol := r.readSymbol(lengthCode)
		switch symbol {
		case 17:
			run = 3 + r.read(3)
		case 18:
			run = 11 + r.read(7)
		case 19:
			run = 3 + r.read(2)
		case 20:
			run = 7 + r.read(7)
		default:
			length = uint8(symbol)
		}
		// 17 and 18 are runs of unused symbols, and 19 and 20 repeat the previous length.
		if symbol >= 19 && len(lengths) == 0 {
			r.fail("a Huffman table starts with a repeat")
		} else if symbol >= 19 {
			length = lengths[len(lengths)-1]
		}
		for range run {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > symbolCount {
		r.fail("a Huffman table has more lengths than symbols")
	}
	return r.buildHuffman(lengths)
}

// readLengthCode reads the small table that codes a larger one's lengths.
func (r *bitReader) readLengthCode() *huffman {
	order := [...]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}
	count := r.read(5)
	if count > len(order) {
		r.fail("a Huffman table has too many length codes")
		count = 0
	}
	var lengths [len(order)]uint8
	for _, symbol := range order[:count] {
		lengths[symbol] = uint8(r.read(3))
	}
	return r.buildHuffman(lengths[:])
}

func (r *bitReader) buildHuffman(lengths []uint8) *huffman {
	var counts, nextCode [maxCodeLength + 1]int
	h := &huffman{}
	for _, length := range lengths {
		counts[length]++
		h.longest = max(h.longest, int(length))
	}
	h.entries = make([]huffmanEntry, 1<<h.longest)
	code := 0
	for length := 1; length <= h.longest; length++ {
		nextCode[length] = code
		code += counts[length]
		if code > 1<<length {
			r.fail("a Huffman table has more codes than their lengths allow")
			return h
		}
		code *= 2
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		// A code's highest bit comes first in the stream, and any bits may follow its last.
		first := int(bits.Reverse16(uint16(nextCode[length])) >> (16 - length))
		nextCode[length]++
		for i := first; i < len(h.entries); i += 1 << length {
			h.entries[i] = huffmanEntry{uint16(symbol), length}
		}
	}
	return h
}
