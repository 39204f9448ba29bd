package hdrfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/linear"
)

// An OpenEXR file has a list of attributes, a table of offsets, and then blocks of rows. Within a row each
// channel is stored whole, in the order of their names. All numbers are little-endian.
const exrMagic = "\x76\x2f\x31\x01"

const (
	exrInteger, exrHalf, exrFloat = 0, 1, 2

	exrPlain, exrRuns, exrZipRow, exrZip = 0, 1, 2, 3
	exrZipRows                           = 16
)

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

// EncodeEXR writes a picture as an OpenEXR file of 32-bit floats, without loss.
func EncodeEXR(w io.Writer, picture *linear.Image) error {
	var channels []byte
	for _, name := range "BGR" {
		channels = append(append(channels, byte(name), 0), words(exrFloat, 0, 1, 1)...)
	}
	window, one := words(0, 0, uint32(picture.Width-1), uint32(picture.Height-1)), words(math.Float32bits(1))
	header := append([]byte(exrMagic), words(2)...)
	for _, a := range []struct {
		name, kind string
		value      []byte
	}{
		{"channels", "chlist", append(channels, 0)}, {"compression", "compression", []byte{exrZip}},
		{"dataWindow", "box2i", window}, {"displayWindow", "box2i", window}, {"lineOrder", "lineOrder", []byte{0}},
		{"pixelAspectRatio", "float", one}, {"screenWindowCenter", "v2f", words(0, 0)},
		{"screenWindowWidth", "float", one},
	} {
		header = slices.Concat(header, []byte(a.name+"\x00"+a.kind+"\x00"), words(uint32(len(a.value))), a.value)
	}
	header = append(header, 0)
	var blocks []byte
	start := len(header) + 8*((picture.Height+exrZipRows-1)/exrZipRows)
	for first := 0; first < picture.Height; first += exrZipRows {
		var plain []byte
		for y := first; y < min(first+exrZipRows, picture.Height); y++ {
			for channel := 2; channel >= 0; channel-- {
				for _, pixel := range picture.Row(y) {
					plain = binary.LittleEndian.AppendUint32(plain, math.Float32bits(pixel[channel]))
				}
			}
		}
		block := zip(plain)
		header = binary.LittleEndian.AppendUint64(header, uint64(start+len(blocks)))
		blocks = append(append(blocks, words(uint32(first), uint32(len(block)))...), block...)
	}
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(header), bytes.NewReader(blocks)))
	return err
}

// zip puts the even bytes before the odd, takes differences, and deflates them. If that gains nothing, the
// block is stored as it is.
func zip(plain []byte) []byte {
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

var errCorrupt = errors.New("its OpenEXR data is corrupt")

// expand undoes a block's compression.
func expand(plain, block []byte, compression byte) error {
	if len(block) == len(plain) {
		copy(plain, block)
		return nil
	}
	sorted := make([]byte, 0, len(plain))
	if compression == exrRuns {
		for len(block) >= 2 && len(sorted) < len(plain) {
			if count := int(int8(block[0])); count >= 0 {
				sorted, block = append(sorted, bytes.Repeat(block[1:2], count+1)...), block[2:]
			} else {
				end := min(1-count, len(block))
				sorted, block = append(sorted, block[1:end]...), block[end:]
			}
		}
	} else if inflater, err := zlib.NewReader(bytes.NewReader(block)); err == nil {
		size, _ := io.ReadFull(inflater, sorted[:len(plain)])
		sorted = sorted[:size]
	}
	if len(sorted) != len(plain) {
		return errCorrupt
	}
	for i := 1; i < len(sorted); i++ {
		sorted[i] += sorted[i-1] - 128
	}
	for i := range plain {
		plain[i] = sorted[i/2+i%2*((len(plain)+1)/2)]
	}
	return nil
}

// An exrChannel is one channel's place in a row.
type exrChannel struct {
	name         string
	kind         uint32
	offset, size int // in bytes, for each pixel of the width
}

func (c *exrChannel) value(data []byte) float32 {
	switch c.kind {
	case exrInteger:
		return float32(binary.LittleEndian.Uint32(data))
	case exrFloat:
		return math.Float32frombits(binary.LittleEndian.Uint32(data))
	}
	// In a float's place, a half's exponent is 112 too low. That holds for its subnormal numbers too.
	half := uint32(binary.LittleEndian.Uint16(data))
	bits := half&0x8000<<16 | half&0x7fff<<13
	if half&0x7c00 == 0x7c00 {
		return math.Float32frombits(bits | 0x7f800000)
	}
	return math.Float32frombits(bits) * 0x1p112
}

func readAttributes(data []byte) (attributes map[string][]byte, rest []byte, err error) {
	attributes = map[string][]byte{}
	for len(data) > 0 && data[0] != 0 {
		name, after, _ := bytes.Cut(data, []byte{0})
		_, after, _ = bytes.Cut(after, []byte{0})
		if len(after) < 4 || int64(binary.LittleEndian.Uint32(after)) > int64(len(after)-4) {
			return nil, nil, errTruncated
		}
		end := 4 + int(binary.LittleEndian.Uint32(after))
		attributes[string(name)], data = after[4:end], after[end:]
	}
	if len(data) == 0 {
		return nil, nil, errTruncated
	}
	return attributes, data[1:], nil
}

// readChannels returns those to take for red, green and blue, and the bytes that a pixel has in all of them.
// A file of several layers gives Blender's finished picture, or its only one in colour. A single channel gives grey.
func readChannels(list []byte) (colors [3]exrChannel, size int, err error) {
	var all []exrChannel
	for len(list) > 1 {
		name, rest, _ := bytes.Cut(list, []byte{0})
		if len(rest) < 16 || binary.LittleEndian.Uint32(rest) > exrFloat {
			return colors, 0, errCorrupt
		} else if !bytes.Equal(rest[8:16], words(1, 1)) {
			return colors, 0, errors.New("it has subsampled channels, which are not supported")
		}
		c := exrChannel{string(name), binary.LittleEndian.Uint32(rest), size, 4}
		if c.kind == exrHalf {
			c.size = 2
		}
		all, size, list = append(all, c), size+c.size, rest[16:]
	}
	named := func(name string) int { return slices.IndexFunc(all, func(c exrChannel) bool { return c.name == name }) }
	var layers []string
	for _, c := range all {
		if layer, ok := strings.CutSuffix(c.name, ".R"); ok && named("R") < 0 {
			layers = append(layers, layer)
		}
	}
	layer := ""
	if i := slices.IndexFunc(layers, func(l string) bool { return strings.HasSuffix(l, ".Combined") }); i >= 0 ||
		len(layers) == 1 {
		layer = layers[max(i, 0)] + "."
	} else if len(layers) > 1 {
		return colors, 0, fmt.Errorf("it has the layers %q; save the one that you want by itself", layers)
	}
	for k, name := range [3]string{"R", "G", "B"} {
		i := named(layer + name)
		if i < 0 {
			i = named("Y")
		}
		if i < 0 && len(all) != 1 {
			return colors, 0, errors.New("it has no channels R, G and B")
		}
		colors[k] = all[max(i, 0)]
	}
	return colors, size, nil
}

func decodeEXR(data []byte) (*linear.Image, error) {
	const tiledDeepOrSeveral, mostToAByte = 0x1a, 1032 // deflate can do no better
	if len(data) < 8 {
		return nil, errTruncated
	} else if data[5]&tiledDeepOrSeveral != 0 {
		return nil, errors.New("it is a tiled, deep or multi-part OpenEXR file, and only plain rows are supported")
	}
	attributes, offsets, err := readAttributes(data[8:])
	if err != nil {
		return nil, err
	}
	var window struct{ Left, Top, Right, Bottom int32 }
	if _, err := binary.Decode(attributes["dataWindow"], binary.LittleEndian, &window); err != nil ||
		len(attributes["compression"]) != 1 {
		return nil, errCorrupt
	}
	if shown := attributes["displayWindow"]; shown != nil && !bytes.Equal(shown, attributes["dataWindow"]) {
		return nil, errors.New("its pixels do not just fill its display window; save it without a crop or a margin")
	}
	compression, rows := attributes["compression"][0], 1
	if compression > exrZip {
		return nil, errors.New("its compression is not supported; save it with ZIP, RLE or none")
	} else if compression == exrZip {
		rows = exrZipRows
	}
	colors, size, err := readChannels(attributes["channels"])
	if err != nil {
		return nil, err
	}
	picture, err := newImage(int64(window.Right)-int64(window.Left)+1, int64(window.Bottom)-int64(window.Top)+1,
		data, mostToAByte/float64(size))
	if err != nil {
		return nil, err
	}
	stride := size * picture.Width
	plain := make([]byte, stride*min(rows, picture.Height))
	for first := 0; first < picture.Height; first, offsets = first+rows, offsets[8:] {
		if len(offsets) < 8 || binary.LittleEndian.Uint64(offsets) > uint64(len(data)-8) {
			return nil, errTruncated
		}
		block := data[binary.LittleEndian.Uint64(offsets)+4:]
		length, count := binary.LittleEndian.Uint32(block), min(rows, picture.Height-first)
		if int64(length) > int64(len(block)-4) {
			return nil, errTruncated
		}
		if err := expand(plain[:stride*count], block[4:][:length], compression); err != nil {
			return nil, err
		}
		for i := range count * picture.Width {
			for k := range colors {
				c := &colors[k]
				at := i/picture.Width*stride + c.offset*picture.Width + i%picture.Width*c.size
				picture.Pix[first*picture.Width+i][k] = c.value(plain[at:])
			}
		}
	}
	return picture, nil
}
