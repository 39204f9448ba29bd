package exr

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/linear"
)

type headerAttribute struct {
	name, kind string
	value      []byte
}

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

// Encode writes a picture as an OpenEXR file of 32-bit floats, without loss.
func Encode(w io.Writer, picture *linear.Image, notes Notes) error {
	var channels []byte
	for _, name := range "BGR" {
		channels = append(append(channels, byte(name), 0), words(uint32(typeFloat), 0, 1, 1)...)
	}
	window, one := words(0, 0, uint32(picture.Width-1), uint32(picture.Height-1)), words(math.Float32bits(1))
	header := append([]byte(Magic), words(2)...)
	for _, a := range append([]headerAttribute{
		{"channels", "chlist", append(channels, 0)}, {"compression", "compression", []byte{byte(zip16)}},
		{"dataWindow", "box2i", window}, {"displayWindow", "box2i", window}, {"lineOrder", "lineOrder", []byte{0}},
		{"pixelAspectRatio", "float", one}, {"screenWindowCenter", "v2f", words(0, 0)},
		{"screenWindowWidth", "float", one},
	}, notes.attributes()...) {
		header = slices.Concat(header, []byte(a.name+"\x00"+a.kind+"\x00"), words(uint32(len(a.value))), a.value)
	}
	header = append(header, 0)
	var blocks []byte
	start := len(header) + 8*((picture.Height+zipRows-1)/zipRows)
	for first := 0; first < picture.Height; first += zipRows {
		var plain []byte
		for y := first; y < min(first+zipRows, picture.Height); y++ {
			for channel := 2; channel >= 0; channel-- {
				for _, pixel := range picture.Row(y) {
					plain = binary.LittleEndian.AppendUint32(plain, math.Float32bits(pixel[channel]))
				}
			}
		}
		block := compressZIP(plain)
		header = binary.LittleEndian.AppendUint64(header, uint64(start+len(blocks)))
		blocks = append(append(blocks, words(uint32(first), uint32(len(block)))...), block...)
	}
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(header), bytes.NewReader(blocks)))
	return err
}

// compressZIP puts the even bytes before the odd, takes differences, and deflates them. If that gains nothing, the
// block is stored as it is.
func compressZIP(plain []byte) []byte {
	sorted := make([]byte, len(plain))
	for i, b := range plain {
		sorted[i/2+i%2*((len(plain)+1)/2)] = b
	}
	for i := len(sorted) - 1; i > 0; i-- {
		sorted[i] += 128 - sorted[i-1]
	}
	var packed bytes.Buffer
	deflater := zlib.NewWriter(&packed)
	_, _ = deflater.Write(sorted) // a buffer does not fail
	_ = deflater.Close()
	if packed.Len() >= len(plain) {
		return plain
	}
	return packed.Bytes()
}
