package ktx2

import "errors"

// A bitReader reads each byte from its lowest bit up. After a failure it goes on giving values that are in range,
// so a loop of bounded length may check err at its end.
type bitReader struct {
	data   []byte
	buffer uint64 // the next bits, and zeros past the end of the data
	count  int    // of bits in the buffer
	err    error  // the first failure
}

func (r *bitReader) fail(cause string) {
	if r.err == nil {
		r.err = errors.New(cause)
	}
}

// peek returns the next n bits, up to 31, and leaves them unread.
func (r *bitReader) peek(n int) int {
	if r.count < n {
		for ; r.count <= 56 && len(r.data) > 0; r.count += 8 {
			r.buffer |= uint64(r.data[0]) << r.count
			r.data = r.data[1:]
		}
	}
	return int(r.buffer & (1<<n - 1))
}

func (r *bitReader) read(n int) int {
	value := r.peek(n)
	if r.count < n {
		r.fail("the data is cut short")
		r.count = n
	}
	r.buffer >>= n
	r.count -= n
	return value
}

// readVLC reads a variable-length code: chunks of n bits, lowest first, each followed by a bit that says whether
// there is another. 28 bits can count the blocks of any texture.
func (r *bitReader) readVLC(n int) int {
	value := 0
	for shift := 0; shift < 28; shift += n {
		value |= r.read(n) << shift
		if r.read(1) == 0 {
			return value
		}
	}
	r.fail("a run is too long")
	return 0
}
