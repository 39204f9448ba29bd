package hdrfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// A Radiance file has lines of text, an empty line, and a line with the size. A pixel is then three bytes of
// colour and an exponent that they share.

func openRadiance(source *io.SectionReader) (decoder, error) {
	const longestHeader = 1 << 20
	header := make([]byte, min(source.Size(), longestHeader))
	if _, err := source.ReadAt(header, 0); err != nil {
		return decoder{}, explainEOF(err)
	}
	rest := header
	nextLine := func() string {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		rest = after
		return strings.TrimSpace(string(line[:min(len(line), 200)]))
	}
	for line := nextLine(); line != ""; line = nextLine() {
		if format, ok := strings.CutPrefix(line, "FORMAT="); ok && format != "32-bit_rle_rgbe" {
			return decoder{}, fmt.Errorf("its format is %q, and only 32-bit_rle_rgbe is supported", format)
		}
	}
	var down, across string
	var width, height int
	if _, err := fmt.Sscan(nextLine(), &down, &height, &across, &width); err != nil {
		return decoder{}, errors.New("its header has no size, or is truncated")
	} else if down != "-Y" && down != "+Y" || across != "+X" {
		return decoder{}, fmt.Errorf("its pixels run along %q and %q, and only -Y or +Y with +X is supported", down,
			across)
	}
	if err := checkSize(width, height); err != nil {
		return decoder{}, err
	}
	const mostToAByte = 16 // two bytes repeat one of four channels 127 times
	first := int64(len(header) - len(rest))
	if int64(width*height) > mostToAByte*(source.Size()-first) {
		return decoder{}, errTruncated
	}
	rows := func(_ context.Context, use rowFunc) error {
		pixels := bufio.NewReaderSize(io.NewSectionReader(source, first, source.Size()-first), 1<<16)
		return readRadianceRows(pixels, width, height, down == "+Y", use)
	}
	return decoder{Header{Width: width, Height: height}, rows}, nil
}

func readRadianceRows(r *bufio.Reader, width, height int, upwards bool, use rowFunc) error {
	var scales [256]float32 // an exponent of 0 means black
	for exponent := 1; exponent < len(scales); exponent++ {
		scales[exponent] = float32(math.Ldexp(1, exponent-128-8))
	}
	data, row := make([]byte, 4*width), make([]mgl32.Vec3, width)
	for y := range height {
		if err := readRadianceRow(data, r); err != nil {
			return fmt.Errorf("row %d: %w", y, explainEOF(err))
		}
		for x := range row {
			p := data[4*x:][:4]
			row[x] = mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])}.Mul(scales[p[3]])
		}
		if upwards {
			y = height - 1 - y
		}
		if err := use(y, row); err != nil {
			return err
		}
	}
	return nil
}

// readRadianceRow fills a row, which is either plain, or has each channel in runs.
func readRadianceRow(row []byte, r *bufio.Reader) error {
	width := len(row) / 4
	if _, err := io.ReadFull(r, row[:4]); err != nil {
		return err
	}
	if width < 8 || width > 0x7fff || [4]byte(row) != [4]byte{2, 2, byte(width >> 8), byte(width)} {
		_, err := io.ReadFull(r, row[4:])
		return err
	}
	for channel := range 4 {
		for x := 0; x < width; {
			run, err := r.Peek(2)
			if err != nil {
				return err
			}
			count, step := int(run[0]), 1
			if count > 128 {
				count, step = count-128, 0
			}
			if count == 0 || x+count > width {
				return errors.New("a run is empty or too long, so the file is corrupt")
			}
			if run, err = r.Peek(2 + (count-1)*step); err != nil {
				return err
			}
			for i := range count {
				row[4*(x+i)+channel] = run[1+i*step]
			}
			if _, err := r.Discard(len(run)); err != nil {
				return err
			}
			x += count
		}
	}
	return nil
}
