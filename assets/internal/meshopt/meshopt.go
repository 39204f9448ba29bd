// Package meshopt decodes the bitstreams and filters of glTF's KHR_meshopt_compression, and of
// EXT_meshopt_compression, which is a part of that.
package meshopt

import (
	"errors"
	"fmt"
)

// maxRatio bounds how much a stream can expand: two control bits stand for 256 zeros.
const maxRatio = 1024

var errTruncated = errors.New("the compressed data ends early")

// Decode returns count elements of stride bytes. The mode and the filter are the extension's names.
func Decode(data []byte, count, stride int, mode, filter string) ([]byte, error) {
	if stride < 1 || stride > 256 || count < 0 {
		return nil, fmt.Errorf("a stride of %d or a count of %d is not allowed", stride, count)
	}
	if count > len(data)*maxRatio/stride {
		return nil, errTruncated
	}
	out := make([]byte, count*stride)
	var err error
	switch indexSized := stride == 2 || stride == 4; {
	case mode == "ATTRIBUTES" && stride%4 == 0:
		if err = decodeAttributes(out, data, stride); err == nil {
			err = unfilter(out, stride, filter)
		}
	case mode == "TRIANGLES" && indexSized && count%3 == 0:
		err = decodeTriangles(indexWriter{out, stride}, data, count/3)
	case mode == "INDICES" && indexSized:
		err = decodeSequence(indexWriter{out, stride}, data, count)
	default:
		err = fmt.Errorf("mode %q does not exist or does not fit %d elements of %d bytes", mode, count, stride)
	}
	return out, err
}

// A reader gives zeros past the end, and remembers that it did.
type reader struct {
	data    []byte
	overrun bool
}

// open checks a stream's first byte, and splits off its tail.
func open(data []byte, header byte, tailSize int) (body *reader, tail []byte, err error) {
	if len(data) < 1+tailSize {
		return nil, nil, errTruncated
	}
	if data[0] != header {
		return nil, nil, fmt.Errorf("the compressed data starts with 0x%02x, not 0x%02x", data[0], header)
	}
	return &reader{data: data[1 : len(data)-tailSize]}, data[len(data)-tailSize:], nil
}

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.data, r.overrun = make([]byte, n), true
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) varint() (v uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := r.byte()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return v
}

func (r *reader) close() error {
	if r.overrun {
		return errTruncated
	}
	if len(r.data) > 0 {
		return fmt.Errorf("the compressed data has %d bytes too many", len(r.data))
	}
	return nil
}

func unzigzag[T byte | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
