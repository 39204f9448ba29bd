// Package ktx2 decodes the base level of a 2D texture in a KTX 2.0 file.
//
// It reads what glTF's KHR_texture_basisu allows, which is Basis Universal's ETC1S and UASTC, and also plain 8-bit
// formats. The container and BasisLZ follow the KTX File Format Specification 2.0. The data format descriptor (DFD),
// ETC1S and UASTC follow the Khronos Data Format Specification 1.4.
//
// Texels keep their stored values and order. In glTF the material decides whether a texture is sRGB, and the
// KTXorientation key never changes how texels map to texture coordinates.
package ktx2

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math/bits"
)

const identifier = "\xabKTX 20\xbb\r\n\x1a\n"

// header is the start of a file, up to the first entry of the level index, which is the largest level's.
type header struct {
	Identifier                          [len(identifier)]byte
	VkFormat, TypeSize                  uint32
	PixelWidth, PixelHeight, PixelDepth uint32
	LayerCount, FaceCount, LevelCount   uint32
	Supercompression                    scheme
	DFDOffset, DFDLength                uint32
	KVDOffset, KVDLength                uint32
	SGDOffset, SGDLength                uint64
	LevelOffset, LevelLength            uint64
	LevelUncompressedLength             uint64
}

// A Texture is a file whose header has been checked. It refers to the file's bytes.
type Texture struct {
	Width, Height int

	format           format
	supercompression scheme
	levelCount       int
	globalData       []byte // BasisLZ's codebooks
	level            []byte // the base level, still supercompressed
}

// Is reports whether data starts as a KTX file of any version does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(identifier[:4])) }

// Parse reads a file's header and metadata, and refuses a texture with a side longer than maxSide texels.
// Its errors, and those of Decode, are clauses that can follow the file's name.
func Parse(data []byte, maxSide uint16) (*Texture, error) {
	var h header
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return nil, broken("the KTX header is cut short")
	}
	if err := h.check(uint32(maxSide)); err != nil {
		return nil, err
	}
	dfd, dfdErr := section(data, uint64(h.DFDOffset), uint64(h.DFDLength), "data format descriptor")
	keyValues, keyValuesErr := section(data, uint64(h.KVDOffset), uint64(h.KVDLength), "metadata")
	globalData, globalErr := section(data, h.SGDOffset, h.SGDLength, "supercompression global data")
	level, levelErr := section(data, h.LevelOffset, h.LevelLength, "base level")
	if err := cmp.Or(dfdErr, keyValuesErr, globalErr, levelErr); err != nil {
		return nil, err
	}
	metaSwizzle := cmp.Or(lookUp(keyValues, "KTXswizzle"), identity)
	f, err := parseFormat(h.VkFormat, dfd, metaSwizzle != identity)
	if err != nil {
		return nil, err
	}
	if err := h.Supercompression.check(f.encoding); err != nil {
		return nil, err
	}
	if f.swizzle, err = f.swizzle.then(metaSwizzle); err != nil {
		return nil, err
	}
	return &Texture{
		Width: int(h.PixelWidth), Height: int(h.PixelHeight), format: f, supercompression: h.Supercompression,
		levelCount: int(max(h.LevelCount, 1)), globalData: globalData, level: level,
	}, nil
}

func (h *header) check(maxSide uint32) error {
	switch width, height := h.PixelWidth, h.PixelHeight; {
	case string(h.Identifier[:]) != identifier:
		return errors.New("it is a KTX file of another version than 2.0, which is not supported")
	case h.FaceCount == 6:
		return errors.New("it is a KTX2 cube map, and only 2D textures are supported")
	case h.PixelDepth > 1:
		return errors.New("it is a 3D KTX2 texture, and only 2D textures are supported")
	case h.LayerCount > 1:
		return fmt.Errorf("it is a KTX2 array of %d layers, and only 2D textures are supported", h.LayerCount)
	case min(width, height) < 1 || max(width, height) > maxSide:
		return fmt.Errorf("it is %dx%d, and each side must be from 1 to %d", width, height, maxSide)
	case h.FaceCount != 1:
		return broken("the KTX2 header counts %d faces", h.FaceCount)
	case h.LevelCount > uint32(bits.Len32(max(width, height))):
		return broken("%dx%d texels cannot have %d mip levels", width, height, h.LevelCount)
	}
	return nil
}

// Decode returns the base level, with straight alpha. It checks all the data in a first pass, before it allocates
// the picture, so a broken file is cheap to refuse whatever size it claims.
func (t *Texture) Decode() (picture *image.NRGBA, err error) {
	switch t.format.encoding {
	case etc1s:
		picture, err = t.decodeETC1S()
	case uastc:
		picture, err = t.decodeUASTC()
	case plain:
		picture, err = t.decodePlain()
	}
	if err != nil {
		return nil, err
	}
	t.format.swizzle.apply(picture.Pix)
	return picture, nil
}

// decodePlain widens texels to four bytes. The format's swizzle fills the channels that the file lacks.
func (t *Texture) decodePlain() (*image.NRGBA, error) {
	size := t.format.channels
	if err := t.eachRow(t.Height, size*t.Width, func(int, []byte) {}); err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(image.Rect(0, 0, t.Width, t.Height))
	return picture, t.eachRow(t.Height, size*t.Width, func(y int, row []byte) {
		line := picture.Pix[y*picture.Stride:]
		for x := range t.Width {
			copy(line[4*x:], row[size*x:][:size])
		}
	})
}

func section(data []byte, offset, length uint64, name string) ([]byte, error) {
	if size := uint64(len(data)); offset > size || length > size-offset {
		return nil, broken("the KTX2 %s is cut short", name)
	}
	return data[offset:][:length], nil
}

// lookUp returns a string from the key/value data, or "". Each entry is a length, a key and a value that each end
// with a NUL, and padding to a multiple of four bytes.
func lookUp(entries []byte, key string) string {
	for len(entries) >= 4 {
		length := uint64(binary.LittleEndian.Uint32(entries))
		entries = entries[4:]
		size := uint64(len(entries))
		if value, ok := bytes.CutPrefix(entries[:min(length, size)], []byte(key+"\x00")); ok {
			return string(bytes.TrimRight(value, "\x00"))
		}
		entries = entries[min((length+3)&^3, size):]
	}
	return ""
}

func broken(format string, args ...any) error {
	return fmt.Errorf("it is broken (%w)", fmt.Errorf(format, args...))
}
