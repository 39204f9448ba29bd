package ktx2

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

type encoding int

const (
	plain encoding = iota
	etc1s
	uastc
)

// A format says how texels are stored, and what their channels mean.
type format struct {
	encoding encoding
	channels int  // bytes in a plain texel
	twoSlice bool // whether ETC1S has a second slice, which is decoded into alpha
	swizzle  swizzle
}

// The DFD's colour models, and the channel IDs of each.
const (
	modelETC1S                             = 163
	etc1sRGB, etc1sRRR, etc1sGGG, etc1sAAA = 0, 3, 4, 15

	modelUASTC                                        = 166
	uastcRGB, uastcRGBA, uastcRRR, uastcRRRG, uastcRG = 0, 3, 4, 5, 6
)

const (
	transferSRGB      = 2
	flagPremultiplied = 1
	sampleSize        = 16 // bytes that describe a channel; the fourth has the channel's ID in its low half
)

// descriptor is the DFD up to its samples.
type descriptor struct {
	TotalSize, VendorAndType               uint32
	Version, BlockSize                     uint16
	ColorModel, Primaries, Transfer, Flags uint8
	TexelBlockDimensions                   [4]uint8
	BytesPlanes                            [8]uint8
}

// parseFormat reads the DFD. Swizzled says whether the file has a swizzle of its own.
func parseFormat(vkFormat uint32, dfd []byte, swizzled bool) (format, error) {
	var d descriptor
	n, err := binary.Decode(dfd, binary.LittleEndian, &d)
	// The block's size counts all but TotalSize.
	end := 4 + int(d.BlockSize)
	if err != nil || end < n+sampleSize || end > len(dfd) {
		return format{}, broken("the KTX2 data format descriptor is cut short")
	}
	var ids []uint8
	for samples := dfd[n:end]; len(samples) >= sampleSize; samples = samples[sampleSize:] {
		ids = append(ids, samples[3]&15)
	}
	rrrg := rrrgSwizzle(d.Transfer == transferSRGB, swizzled)
	switch {
	case d.Flags&flagPremultiplied != 0:
		return format{}, errors.New("it is a KTX2 texture with premultiplied alpha, which glTF does not allow")
	case vkFormat != 0:
		return plainFormat(vkFormat)
	case d.ColorModel == modelETC1S:
		return etc1sFormat(ids, rrrg)
	case d.ColorModel == modelUASTC:
		return uastcFormat(ids[0], rrrg)
	}
	return format{}, unsupported("colour model", uint32(d.ColorModel))
}

func unsupported(field string, value uint32) error {
	return fmt.Errorf("it is a KTX2 texture of %s %d, and only ETC1S, UASTC (LDR, 4x4) and uncompressed "+
		"8-bit formats are supported", field, value)
}

// plainFormat knows the UNORM and the SRGB form of each of Vulkan's 8-bit formats.
func plainFormat(vkFormat uint32) (format, error) {
	switch vkFormat {
	case 9, 15: // R8
		return format{channels: 1, swizzle: "r001"}, nil
	case 16: // R8G8_UNORM
		return format{channels: 2, swizzle: "rgz1"}, nil
	case 22: // R8G8_SRGB
		return format{channels: 2, swizzle: "rg01"}, nil
	case 23, 29: // R8G8B8
		return format{channels: 3, swizzle: "rgb1"}, nil
	case 30, 36: // B8G8R8
		return format{channels: 3, swizzle: "bgr1"}, nil
	case 37, 43, 51, 57: // R8G8B8A8, and A8B8G8R8_PACK32, whose bytes are in the same order
		return format{channels: 4, swizzle: "rgba"}, nil
	case 44, 50: // B8G8R8A8
		return format{channels: 4, swizzle: "bgra"}, nil
	}
	return format{}, unsupported("vkFormat", vkFormat)
}

func etc1sFormat(ids []uint8, rrrg swizzle) (format, error) {
	f := format{encoding: etc1s, twoSlice: len(ids) == 2}
	switch {
	case slices.Equal(ids, []uint8{etc1sRGB}), slices.Equal(ids, []uint8{etc1sRGB, etc1sAAA}),
		slices.Equal(ids, []uint8{etc1sRRR}), slices.Equal(ids, []uint8{etc1sRRR, etc1sAAA}):
		f.swizzle = identity
	case slices.Equal(ids, []uint8{etc1sRRR, etc1sGGG}):
		f.swizzle = rrrg
	default:
		return format{}, broken("ETC1S cannot have the channels %v", ids[:min(len(ids), 4)])
	}
	return f, nil
}

func uastcFormat(id uint8, rrrg swizzle) (format, error) {
	// RRR is grey as it is stored, and early versions of KTX-Software gave its ID to pictures in colour.
	s, ok := map[uint8]swizzle{
		uastcRGB: "rgb1", uastcRGBA: "rgba", uastcRRR: "rgb1", uastcRRRG: rrrg, uastcRG: "rgz1",
	}[id]
	if !ok {
		return format{}, broken("UASTC cannot have the channel %d", id)
	}
	return format{encoding: uastc, swizzle: s}, nil
}

// rrrgSwizzle is for two channels that are stored as grey and alpha.
func rrrgSwizzle(srgb, swizzled bool) swizzle {
	switch {
	case swizzled:
		// A file's swizzle may call the second channel g, which is what it means, or a, which is where it is stored.
		return "ra0a"
	case srgb:
		// glTF's red-green textures are never sRGB, so this is what it looks like: a grey picture with alpha.
		return "rrra"
	}
	return "raz1"
}
