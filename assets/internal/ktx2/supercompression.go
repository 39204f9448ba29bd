package ktx2

import (
	"bytes"
	"compress/zlib"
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

// inflate returns the bytes of a level, which must number exactly size.
func (s scheme) inflate(level []byte, size int64) ([]byte, error) {
	// One byte more than the size shows that there is too much, without inflating it all.
	data, err := s.read(level, size+1)
	switch {
	case err != nil:
		return nil, broken("the KTX2 base level does not decompress: %w", err)
	case int64(len(data)) > size:
		return nil, broken("the KTX2 base level has more than the %d bytes that its texels need", size)
	case int64(len(data)) < size:
		return nil, broken("the KTX2 base level has %d bytes, and its texels need %d", len(data), size)
	}
	return data, nil
}

func (s scheme) read(level []byte, limit int64) ([]byte, error) {
	switch s {
	case schemeZstandard:
		r, err := zstd.NewReader(bytes.NewReader(level),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		defer r.Close()
		return io.ReadAll(io.LimitReader(r, limit))
	case schemeZLIB:
		r, err := zlib.NewReader(bytes.NewReader(level))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(r, limit))
	}
	return level, nil
}
