package hdrfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

// A Radiance file has lines of text, an empty line, and a line with the size. A pixel is then three bytes of
// colour and an exponent that they share.

func decodeRadiance(data []byte) (*linear.Image, error) {
	nextLine := func() string {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		data = rest
		return strings.TrimSpace(string(line[:min(len(line), 200)]))
	}
	for line := nextLine(); line != ""; line = nextLine() {
		if format, ok := strings.CutPrefix(line, "FORMAT="); ok && format != "32-bit_rle_rgbe" {
			return nil, fmt.Errorf("its format is %q, and only 32-bit_rle_rgbe is supported", format)
		}
	}
	var down, across string
	var width, height int64
	if _, err := fmt.Sscan(nextLine(), &down, &height, &across, &width); err != nil {
		return nil, errors.New("its header has no size, or is truncated")
	} else if down != "-Y" && down != "+Y" || across != "+X" {
		return nil, fmt.Errorf("its pixels run along %q and %q, and only -Y or +Y with +X is supported", down, across)
	}
	const mostToAByte = 16 // two bytes repeat one of four channels 127 times
	picture, err := newImage(width, height, data, mostToAByte)
	if err != nil {
		return nil, err
	}
	row := make([]byte, 4*picture.Width)
	for y := range picture.Height {
		if data, err = readRadianceRow(row, data); err != nil {
			return nil, fmt.Errorf("row %d: %w", y, err)
		}
		pixels := picture.Row(y)
		if down == "+Y" {
			pixels = picture.Row(picture.Height - 1 - y)
		}
		for x := range pixels {
			if p := row[4*x:][:4]; p[3] != 0 {
				scale := float32(math.Ldexp(1, int(p[3])-128-8))
				pixels[x] = mgl32.Vec3{float32(p[0]) * scale, float32(p[1]) * scale, float32(p[2]) * scale}
			}
		}
	}
	return picture, nil
}

// readRadianceRow fills a row, and returns the rest of the data. A row is either plain, or has each channel in runs.
func readRadianceRow(row, data []byte) ([]byte, error) {
	width := len(row) / 4
	if width < 8 || width > 0x7fff || !bytes.HasPrefix(data, []byte{2, 2, byte(width >> 8), byte(width)}) {
		if copy(row, data) < len(row) {
			return nil, errTruncated
		}
		return data[len(row):], nil
	}
	data = data[4:]
	for channel := range 4 {
		for x := 0; x < width; {
			if len(data) < 2 {
				return nil, errTruncated
			}
			count, step := int(data[0]), 1
			if count > 128 {
				count, step = count-128, 0
			}
			size := 2 + (count-1)*step
			if count == 0 || x+count > width {
				return nil, errors.New("a run is empty or too long, so the file is corrupt")
			} else if size > len(data) {
				return nil, errTruncated
			}
			for i := range count {
				row[4*(x+i)+channel] = data[1+i*step]
			}
			x, data = x+count, data[size:]
		}
	}
	return data, nil
}
