// Package hdrfile reads and writes pictures of linear light: Radiance .hdr, OpenEXR and PFM.
package hdrfile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/linear"
)

// MaxPixels is the most in a picture that is read: 8192 x 4096, which takes 400 MB.
const MaxPixels = 1 << 25

// ErrFormat says that a file is of none of the formats.
var ErrFormat = errors.New("it is not a Radiance .hdr, OpenEXR or PFM picture")

var errTruncated = errors.New("the file is truncated")

// Read loads a file of any of the formats. The content decides which it is. Errors start with the path.
func Read(path string) (*linear.Image, error) {
	data, err := files.Read(path, 1<<30)
	if err != nil {
		return nil, err
	}
	picture, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

// Decode is Read for a file whose bytes are at hand.
func Decode(data []byte) (*linear.Image, error) {
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte("#?")):
		return decodeRadiance(data)
	case bytes.HasPrefix(data, []byte(exrMagic)):
		return decodeEXR(data)
	case bytes.HasPrefix(data, []byte("PF")) || bytes.HasPrefix(data, []byte("Pf")):
		return decodePFM(data)
	case files.IsLFSPointer(data):
		return nil, files.ErrLFSPointer
	}
	return nil, ErrFormat
}

// newImage allocates a picture, if it is not too large, and if the file could hold it at so many pixels to a byte.
func newImage(width, height int64, data []byte, mostToAByte float64) (*linear.Image, error) {
	pixels := float64(width) * float64(height)
	if min(width, height) < 1 || pixels > MaxPixels {
		return nil, fmt.Errorf("it is %dx%d, and must have from 1 to %d pixels, as 8192x4096 does", width, height,
			MaxPixels)
	}
	if pixels > mostToAByte*float64(len(data)) {
		return nil, errTruncated
	}
	return linear.New(int(width), int(height)), nil
}
