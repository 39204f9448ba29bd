package ktx2

// A radix is the base of the digit that tops each endpoint value, in ASTC's bounded integer sequence encoding (BISE).
type radix int

const (
	bitsOnly radix = 1
	trits    radix = 3
	quints   radix = 5
)

// A layout is a row of the specification's tables of UASTC modes.
type layout struct {
	code, codeBits int // the Huffman code that starts the block
	hintBits       int // these only speed up transcoding to BC1 and ETC
	patterns       []pattern
	components     int // 2 for luminance and alpha, 3 for RGB, 4 for RGBA
	planes         int // sets of weights
	radix          radix
	endpointBits   int // below the trit or quint
	weightBits     int // 0 for a solid colour
}

// A mode is a layout with its tables for unquantization.
type mode struct {
	layout
	endpoints [256]uint8
	weights   [32]uint8
}

// modeCodes is the number of values of a block's first seven bits, which hold the longest code.
const modeCodes = 1 << 7

// layouts returns modes 0 to 18.
func layouts() []layout {
	one, two, three := oneSubsetPatterns(), twoSubsetPatterns(), threeSubsetPatterns()
	return []layout{
		0:  {0x01, 4, 15, one, 3, 1, trits, 6, 4},
		1:  {0x35, 6, 15, one, 3, 1, bitsOnly, 8, 2},
		2:  {0x1d, 5, 15, two, 3, 1, bitsOnly, 4, 3},
		3:  {0x03, 5, 15, three, 3, 1, trits, 2, 2},
		4:  {0x13, 5, 15, two, 3, 1, quints, 3, 2},
		5:  {0x0b, 5, 15, one, 3, 1, bitsOnly, 8, 3},
		6:  {0x1b, 5, 15, one, 3, 2, quints, 5, 2},
		7:  {0x07, 5, 15, mode7Patterns(), 3, 1, quints, 3, 2},
		8:  {0x17, 5, 0, one, 4, 1, bitsOnly, 8, 0},
		9:  {0x0f, 5, 23, two, 4, 1, bitsOnly, 4, 2},
		10: {0x02, 3, 17, one, 4, 1, trits, 4, 4},
		11: {0x00, 2, 17, one, 4, 2, trits, 4, 2},
		12: {0x06, 3, 17, one, 4, 1, trits, 6, 3},
		13: {0x1f, 5, 23, one, 4, 2, bitsOnly, 8, 1},
		14: {0x0d, 5, 23, one, 4, 1, bitsOnly, 8, 2},
		15: {0x05, 7, 23, one, 2, 1, bitsOnly, 8, 4},
		16: {0x15, 6, 23, two, 2, 1, bitsOnly, 8, 2},
		17: {0x25, 6, 23, one, 2, 2, bitsOnly, 8, 2},
		18: {0x09, 4, 15, one, 3, 1, bitsOnly, 5, 5},
	}
}

// modesByCode returns the mode for each value of a block's first seven bits, or nil for the reserved one.
func modesByCode() (modes [modeCodes]*mode) {
	for _, l := range layouts() {
		m := &mode{layout: l}
		for i := range int(l.radix) << l.endpointBits {
			m.endpoints[i] = unquantizeEndpoint(i, l.radix, l.endpointBits)
		}
		for i := 1; i < 1<<l.weightBits; i++ {
			m.weights[i] = unquantizeWeight(i, l.weightBits)
		}
		for code := l.code; code < modeCodes; code += 1 << l.codeBits {
			modes[code] = m
		}
	}
	return modes
}

// unquantizeWeight returns a weight from 0 to 64.
func unquantizeWeight(value, bits int) uint8 {
	weight := replicate(value, bits, 6)
	if weight > 32 {
		weight++
	}
	return uint8(weight)
}

// unquantizeEndpoint widens a trit or quint and the bits below it to a byte. The lowest bit mirrors the range, the
// other bits choose a coarse step, and the digit a fine one. A, B, C and D are ASTC's names.
func unquantizeEndpoint(value int, r radix, bits int) uint8 {
	if r == bitsOnly {
		return uint8(replicate(value, bits, 8))
	}
	a, d := 0x1ff*(value&1), value>>bits
	var b, c int
	switch coarse := value & (1<<bits - 1) >> 1; int(r) << bits {
	case 12:
		b, c = coarse*0b100010110, 93
	case 40:
		b, c = coarse<<7|coarse<<1|coarse>>1, 26
	case 48:
		b, c = coarse<<6|coarse, 22
	case 160:
		b, c = coarse<<5|coarse>>3, 6
	case 192:
		b, c = coarse<<4|coarse>>4, 5
	}
	return uint8(a&0x80 | ((d*c+b)^a)>>2)
}
