// Package exr reads the colours of OpenEXR files, and writes them.
//
// A file has a header for each of its parts, a table of offsets for each, and then chunks. A chunk is some whole
// rows or a tile, and is compressed by itself. So a [File] decodes chunks on all cores and hands over rows in order,
// and holds neither the file nor the picture in memory. All numbers are little-endian unless a codec says otherwise.
//
// The container is described in "OpenEXR File Layout" and "Technical Introduction to OpenEXR". The codecs have no
// specification but the OpenEXR library, so the file for each one here starts by describing its format.
// Deep data and HTJ2K compression are not read.
package exr

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
)

// Magic is how every file starts.
const Magic = "\x76\x2f\x31\x01"

var (
	errTruncated = errors.New("the file is truncated")
	errCorrupt   = errors.New("its OpenEXR data is corrupt")
)

// A File is the picture in an OpenEXR file. Of several parts or layers it is the finished picture, and of mipmap or
// ripmap levels it is the largest.
type File struct {
	Width, Height int  // of the display window
	CubeMap       bool // the header says that the picture is the six faces of a cube
	Notes         Notes

	source  *io.SectionReader
	part    *part
	display image.Rectangle
	layer   layer
	space   colorSpace
	// The part's table of offsets starts at table. In a multi-part file, each chunk starts with its part's number.
	table     int64
	multiPart bool
}

// Open reads the headers, and checks that the file is long enough for the chunks that they promise.
func Open(source *io.SectionReader) (*File, error) {
	parts, multiPart, end, err := readHeaders(source)
	if err != nil {
		return nil, err
	}
	f := &File{source: source, table: end, multiPart: multiPart}
	if f.part, f.layer, err = chooseLayer(parts); err != nil {
		return nil, err
	}
	for _, earlier := range parts[:f.part.number] {
		f.table += 8 * int64(earlier.chunkCount)
	}
	if err := f.part.check(); err != nil {
		return nil, err
	}
	// All parts have the same colour space, which later ones need not repeat.
	if f.space, err = newColorSpace(cmp.Or(f.part.color, parts[0].color)); err != nil {
		return nil, err
	}
	f.display, f.CubeMap, f.Notes = f.part.displayWindow, f.part.cubeMap, f.part.notes
	f.Width, f.Height = f.display.Dx(), f.display.Dy()
	if err := f.checkOffsets(); err != nil {
		return nil, err
	}
	return f, nil
}

// checkOffsets finds a download or a render that stopped early, before any time is spent on decoding.
func (f *File) checkOffsets() error {
	across, down := f.part.grid()
	count := int64(across) * int64(down) // the largest level's chunks are the first in the table
	table := bufio.NewReader(io.NewSectionReader(f.source, f.table, 8*count))
	var entry [8]byte
	for range count {
		if _, err := io.ReadFull(table, entry[:]); err != nil {
			return explainEOF(err)
		}
		switch offset := binary.LittleEndian.Uint64(entry[:]); {
		case offset == 0:
			return errors.New("the file is incomplete: the program that wrote it did not finish")
		case offset >= uint64(f.source.Size()):
			return errTruncated
		}
	}
	return nil
}

func (f *File) readAt(data []byte, offset int64) error {
	_, err := f.source.ReadAt(data, offset)
	return explainEOF(err)
}

func explainEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}

func corrupt(format string, values ...any) error {
	return fmt.Errorf("%w: %s", errCorrupt, fmt.Sprintf(format, values...))
}

// resized returns a slice of some length, in the same memory if that is enough. Its content is undefined.
func resized[T any](s []T, length int) []T {
	if cap(s) < length {
		return make([]T, length, length+length/8) // so that sizes which creep up do not allocate every time
	}
	return s[:length]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
