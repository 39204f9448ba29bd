// Package hdrfile reads and writes pictures of linear light: Radiance .hdr, OpenEXR and PFM.
//
// [Read] returns a whole picture. [Open] gives a row at a time, for pictures that are too large to hold as they are.
// Both pass on NaN, infinite and negative values.
package hdrfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/hdrfile/exr"
	"github.com/shadowpass/shadowpass/linear"
)

const (
	// MaxPixels is the most in a picture that is read whole: 8192 x 4096, which takes 400 MB.
	MaxPixels = 1 << 25
	// The most in one that is read by rows is 32768 x 16384.
	maxRowPixels, maxSide = 1 << 29, 1 << 16
)

// ErrFormat says that a file is of none of the formats.
var ErrFormat = errors.New("it is not a Radiance .hdr, OpenEXR or PFM picture")

var errTruncated = errors.New("the file is truncated")

// A rowFunc takes a row, which it may change but not keep. Its error stops the decoding.
type rowFunc = func(y int, row []mgl32.Vec3) error

// A Header is what is known of a picture before its pixels are read.
type Header struct {
	Width, Height int
	CubeMap       bool // the file says that it has the six faces of a cube
	Notes         exr.Notes
}

// A decoder is a picture whose header has been read.
type decoder struct {
	Header
	rows func(ctx context.Context, use rowFunc) error
}

// A File is an open picture. Its errors start with its path.
type File struct {
	decoder
	file *os.File
}

// Open reads the header of a file of any of the formats. The content decides which it is.
func Open(path string) (*File, error) {
	file, size, err := openRegular(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, &files.Error{Path: path, Err: err}
	}
	d, err := newDecoder(io.NewSectionReader(file, 0, size))
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &File{d, file}, nil
}

// openRegular refuses a pipe or a device, which might never end.
func openRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("is not a regular file")
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// Close closes the file.
func (f *File) Close() { f.file.Close() }

// Rows gives each row to use once, either from the top down or from the bottom up. Use may change the row, but not
// keep it. Progress, if it is not nil, is told how many rows are done, up to a hundred times. Both are called on the
// caller's goroutine. If the context ends, Rows soon returns its cause.
func (f *File) Rows(ctx context.Context, progress func(done, total int), use func(y int, row []mgl32.Vec3)) error {
	done := 0
	err := f.rows(ctx, func(y int, row []mgl32.Vec3) error {
		use(y, row)
		done++
		if progress != nil && 100*done/f.Height > 100*(done-1)/f.Height {
			progress(done, f.Height)
		}
		return ctx.Err()
	})
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("%s: %w", f.file.Name(), err)
	}
	return nil
}

// Read loads a whole file of any of the formats. Errors start with the path.
func Read(path string) (*linear.Image, error) {
	picture, _, err := ReadWithNotes(path)
	return picture, err
}

// ReadWithNotes also returns what a path tracer has put in an EXR's header.
func ReadWithNotes(path string) (*linear.Image, exr.Notes, error) {
	f, err := Open(path)
	if err != nil {
		return nil, exr.Notes{}, err
	}
	defer f.Close()
	picture, err := f.image()
	if err != nil {
		return nil, exr.Notes{}, fmt.Errorf("%s: %w", path, err)
	}
	return picture, f.Notes, nil
}

// Decode is Read for a file whose bytes are at hand.
func Decode(data []byte) (*linear.Image, error) {
	d, err := newDecoder(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		return nil, err
	}
	return d.image()
}

// EncodeEXR writes a picture as an OpenEXR file of 32-bit floats, without loss.
func EncodeEXR(w io.Writer, picture *linear.Image) error { return exr.Encode(w, picture, exr.Notes{}) }

func newDecoder(source *io.SectionReader) (decoder, error) {
	const longestPFMHeader = 256
	start := make([]byte, min(source.Size(), longestPFMHeader))
	if len(start) == 0 {
		return decoder{}, errors.New("the file is empty")
	}
	if _, err := source.ReadAt(start, 0); err != nil {
		return decoder{}, explainEOF(err)
	}
	switch {
	case bytes.HasPrefix(start, []byte("#?")):
		return openRadiance(source)
	case bytes.HasPrefix(start, []byte(exr.Magic)):
		f, err := exr.Open(source)
		if err != nil {
			return decoder{}, err
		}
		return decoder{Header{f.Width, f.Height, f.CubeMap, f.Notes}, f.Rows}, checkSize(f.Width, f.Height)
	case bytes.HasPrefix(start, []byte("PF")) || bytes.HasPrefix(start, []byte("Pf")):
		return openPFM(source, start)
	case files.IsLFSPointer(start):
		return decoder{}, files.ErrLFSPointer
	}
	return decoder{}, ErrFormat
}

func checkSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > maxSide || int64(width)*int64(height) > maxRowPixels {
		return fmt.Errorf("it is %dx%d, and must have from 1 to %d pixels, as 32768x16384 does, and no side over %d",
			width, height, maxRowPixels, maxSide)
	}
	return nil
}

func (d *decoder) image() (*linear.Image, error) {
	if d.Width*d.Height > MaxPixels {
		return nil, fmt.Errorf("it is %dx%d, and must have at most %d pixels, as 8192x4096 does", d.Width, d.Height,
			MaxPixels)
	}
	picture := linear.New(d.Width, d.Height)
	err := d.rows(context.Background(), func(y int, row []mgl32.Vec3) error {
		copy(picture.Row(y), row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return picture, nil
}

func explainEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}
