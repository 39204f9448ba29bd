package exr

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
)

// ZIP puts a chunk's even bytes before its odd ones, replaces each by its difference from the one before plus 128, and
// deflates them.
type zipCodec struct {
	inflater inflater
	plain    []byte
}

func (z *zipCodec) decode(c *chunk, stored []byte) error {
	differences, err := z.inflater.inflate(stored, len(c.data))
	if err != nil {
		return err
	}
	z.plain = undoPredictor(z.plain, differences)
	c.fill(z.plain)
	return nil
}

// undoPredictor sums the differences and interleaves their two halves, in the memory of plain if that is enough.
func undoPredictor(plain, differences []byte) []byte {
	plain = resized(plain, len(differences))
	evens, sum := ceilDiv(len(plain), 2), byte(128)
	for i, difference := range differences[:evens] {
		sum += difference - 128
		plain[2*i] = sum
	}
	for i, difference := range differences[evens:] {
		sum += difference - 128
		plain[2*i+1] = sum
	}
	return plain
}

// An inflater decodes zlib streams.
type inflater struct {
	source bytes.Reader
	reader io.ReadCloser
	output []byte
}

// inflate returns a stream's bytes, of which there must be just so many. They are valid until the next call.
func (z *inflater) inflate(stream []byte, size int) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	z.source.Reset(stream)
	var err error
	if used, ok := z.reader.(zlib.Resetter); ok {
		err = used.Reset(&z.source, nil)
	} else {
		z.reader, err = zlib.NewReader(&z.source)
	}
	if err != nil {
		return nil, corrupt("%v", err)
	}
	z.output = resized(z.output, size+1)
	if _, err := io.ReadFull(z.reader, z.output[:size]); err != nil {
		return nil, corrupt("%v", err)
	}
	// Reading on to the end verifies the checksum.
	if _, err := io.ReadFull(z.reader, z.output[size:]); !errors.Is(err, io.EOF) {
		return nil, corrupt("a zlib stream has the wrong length or checksum")
	}
	return z.output[:size], nil
}
