package ktx2

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// A scheme is a lossless compression of a whole mip level.
type scheme uint32

const (
	schemeNone scheme = iota
	schemeBasisLZ
	schemeZstandard
	schemeZLIB
)

// maxWindow is the bytes of history that Zstandard's highest level uses. A frame that asks for more is refused.
const maxWindow = 128 << 20

func (s scheme) check(e encoding) error {
	if s > schemeZLIB {
		return fmt.Errorf("it has KTX2 supercompression scheme %d, "+
			"and only BasisLZ, Zstandard and ZLIB are supported", s)
	}
	if (s == schemeBasisLZ) != (e == etc1s) {
		return broken("it has one of ETC1S and BasisLZ without the other")
	}
	return nil
}

// eachRow decompresses the base level a row at a time, and requires exactly so many rows of so many bytes.
func (t *Texture) eachRow(rows, rowSize int, visit func(y int, row []byte)) error {
	r, err := t.supercompression.open(t.level)
	if err != nil {
		return broken("the KTX2 base level does not decompress: %w", err)
	}
	defer func() { _ = r.Close() }() // It repeats an error from reading, if any.
	size, row := int64(rows)*int64(rowSize), make([]byte, rowSize)
	// Reading on past the last row verifies any checksum, and finds a bomb without inflating it all.
	for y := 0; ; y++ {
		n, err := io.ReadFull(r, row)
		switch {
		case y == rows && n > 0:
			return broken("the KTX2 base level has more than the %d bytes that its texels need", size)
		case y == rows && errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return broken("the KTX2 base level is cut short; its texels need %d bytes", size)
		case err != nil:
			return broken("the KTX2 base level does not decompress: %w", err)
		}
		visit(y, row)
	}
}

func (s scheme) open(level []byte) (io.ReadCloser, error) {
	switch s {
	case schemeZstandard:
		r, err := zstd.NewReader(bytes.NewReader(level),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return r.IOReadCloser(), nil
	case schemeZLIB:
		return zlib.NewReader(bytes.NewReader(level))
	}
	return io.NopCloser(bytes.NewReader(level)), nil
}
