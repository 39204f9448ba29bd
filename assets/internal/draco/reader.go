package draco

import (
	"encoding/binary"
	"math"
)

// A reader takes little-endian numbers from the front of some bytes, and fails if there are too few.
type reader struct{ data []byte }

func (r *reader) take(n int64) []byte {
	if n > int64(len(r.data)) {
		panic(failure{errTruncated})
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

// unsigned reads a number of up to four bytes.
func (r *reader) unsigned(size int64) (v uint32) {
	for i, b := range r.take(size) {
		v |= uint32(b) << (8 * i)
	}
	return v
}

func (r *reader) int32() int32     { return int32(r.unsigned(4)) }
func (r *reader) float32() float32 { return math.Float32frombits(r.unsigned(4)) }

// count reads a number of variable length, which must fit 32 bits.
func (r *reader) count() int64 {
	v, size := binary.Uvarint(r.data)
	if size == 0 {
		panic(failure{errTruncated})
	}
	check(size > 0 && v <= math.MaxUint32)
	r.data = r.data[size:]
	return int64(v)
}

// A bitReader takes bits from some bytes, lowest first. Past the end they are 0.
type bitReader struct {
	data []byte
	used int64
}

// bits reads up to 32 bits.
func (b *bitReader) bits(n int32) uint32 {
	var word uint64
	if at := b.used >> 3; at+8 <= int64(len(b.data)) {
		word = binary.LittleEndian.Uint64(b.data[at:])
	} else {
		for i, v := range b.data[min(at, int64(len(b.data))):] {
			word |= uint64(v) << (8 * i)
		}
	}
	word >>= b.used & 7
	b.used += int64(n)
	return uint32(word & (1<<(n&63) - 1))
}

// bytesUsed returns how many bytes the bits so far have touched.
func (b *bitReader) bytesUsed() int64 { return (b.used + 7) / 8 }
