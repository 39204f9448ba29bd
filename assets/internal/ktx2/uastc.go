package ktx2

import (
	"encoding/binary"
	"image"
	"math/bits"
)

const uastcBlockSize = 16 // bytes

func (t *Texture) decodeUASTC() (*image.NRGBA, error) {
	columns, rows := t.blocks()
	modes := modesByCode()
	// The specification shows a bad block as magenta, but such a file is damaged, and its user should be told.
	valid := true
	err := t.eachRow(rows, uastcBlockSize*columns, func(_ int, data []byte) {
		for column := range columns {
			r := newBlockReader(data[uastcBlockSize*column:])
			m := modes[r.low%modeCodes]
			valid = valid && m != nil && m.readPattern(&r) != nil
		}
	})
	if err != nil {
		return nil, err
	}
	if !valid {
		return nil, broken("a UASTC block has a reserved mode or partition pattern")
	}
	picture := image.NewNRGBA(image.Rect(0, 0, t.Width, t.Height))
	return picture, t.eachRow(rows, uastcBlockSize*columns, func(row int, data []byte) {
		var b block
		for column := range columns {
			r := newBlockReader(data[uastcBlockSize*column:])
			modes[r.low%modeCodes].decode(&r, &b)
			b.store(picture, column, row)
		}
	})
}

// A blockReader holds the unread bits of a UASTC block. No mode reads past the 128th.
type blockReader struct{ low, high uint64 }

func newBlockReader(data []byte) blockReader {
	return blockReader{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])}
}

// read returns the next n bits, up to 31.
func (r *blockReader) read(n int) int {
	shift := uint(n) % 32
	value := r.low & (1<<shift - 1)
	r.low, r.high = r.low>>shift|r.high<<(64-shift), r.high>>shift
	return int(value)
}

// readPattern reads a block up to and including its partition pattern, and returns nil if that is reserved.
func (m *mode) readPattern(r *blockReader) *pattern {
	r.read(m.codeBits + m.hintBits)
	if i := r.read(bits.Len(uint(len(m.patterns) - 1))); i < len(m.patterns) {
		return &m.patterns[i]
	}
	return nil
}

func (m *mode) decode(r *blockReader, b *block) {
	p := m.readPattern(r)
	if m.weightBits == 0 {
		solid := texel{uint8(r.read(8)), uint8(r.read(8)), uint8(r.read(8)), uint8(r.read(8))}
		for i := range b {
			b[i] = solid
		}
		return
	}
	// In a dual-plane mode, one channel has weights of its own. With luminance and alpha, it is always alpha.
	secondPlane := 3
	if m.planes == 2 && m.components > 2 {
		secondPlane = r.read(2)
	}
	endpoints := m.readEndpoints(r, p.subsets)
	for i := range b {
		// The highest bit of an anchor's weight is 0, and is not stored.
		weightBits := m.weightBits - int(p.anchors>>i&1)
		low, high := &endpoints[p.subsetOf[i]][0], &endpoints[p.subsetOf[i]][1]
		weight := m.weights[r.read(weightBits)]
		b[i] = texel{
			interpolate(low[0], high[0], weight), interpolate(low[1], high[1], weight),
			interpolate(low[2], high[2], weight), interpolate(low[3], high[3], weight),
		}
		if m.planes == 2 {
			b[i][secondPlane] = interpolate(low[secondPlane], high[secondPlane], m.weights[r.read(weightBits)])
		}
	}
}

// interpolate blends as ASTC does: at 16 bits, with a weight from 0 to 64. ASTC widens sRGB endpoints in another
// way, which can change the result by 1, but Basis Universal's own decoder uses this way for all.
func interpolate(low, high, weight uint8) uint8 {
	return uint8((257*(uint32(low)*uint32(64-weight)+uint32(high)*uint32(weight)) + 32) >> 14)
}

// readEndpoints returns the low and the high colour of each subset.
func (m *mode) readEndpoints(r *blockReader, subsets int) (endpoints [3][2]texel) {
	var storage [18]int
	values := storage[:2*m.components*subsets]
	m.readDigits(r, values)
	for i, digit := range values {
		values[i] = int(m.endpoints[digit<<m.endpointBits|r.read(m.endpointBits)])
	}
	// The values go subset by subset, channel by channel, low and then high.
	for subset := range subsets {
		for end := range 2 {
			v := values[2*m.components*subset+end:]
			switch m.components {
			case 2:
				endpoints[subset][end] = texel{uint8(v[0]), uint8(v[0]), uint8(v[0]), uint8(v[2])}
			case 3:
				endpoints[subset][end] = texel{uint8(v[0]), uint8(v[2]), uint8(v[4]), 255}
			case 4:
				endpoints[subset][end] = texel{uint8(v[0]), uint8(v[2]), uint8(v[4]), uint8(v[6])}
			}
		}
	}
	return endpoints
}

// readDigits reads the trit or quint that tops each endpoint value, if the mode has them. Five trits or three quints
// are packed as the digits of one number, in as few bits as will hold it.
func (m *mode) readDigits(r *blockReader, digits []int) {
	if m.radix == bitsOnly {
		return
	}
	groupSize := 5
	if m.radix == quints {
		groupSize = 3
	}
	for start := 0; start < len(digits); start += groupSize {
		group := digits[start:min(start+groupSize, len(digits))]
		combinations := uint(1)
		for range group {
			combinations *= uint(m.radix)
		}
		packed := uint8(r.read(bits.Len(combinations - 1)))
		for i := range group {
			group[i] = int(packed % uint8(m.radix))
			packed /= uint8(m.radix)
		}
	}
}
