package exr

import "fmt"

type compression uint8

const (
	uncompressed compression = iota
	rle
	zip1 // ZIPS: a row at a time
	zip16
	piz
	pxr24
	b44
	b44a
	dwaa
	dwab
)

const zipRows = 16

// A codec decodes chunks, and keeps its working memory from one to the next.
type codec interface {
	// decode fills the chunk's planes from the data that the file stores.
	decode(c *chunk, stored []byte) error
}

func (c compression) String() string {
	names := [...]string{
		"uncompressed", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB", "HTJ2K", "HTJ2K",
	}
	if int(c) >= len(names) {
		return fmt.Sprint("number ", uint8(c))
	}
	return names[c]
}

// rows is the height of a chunk, in a part that is not tiled.
func (c compression) rows() int {
	return [...]int{
		uncompressed: 1, rle: 1, zip1: 1, zip16: zipRows, piz: 32, pxr24: 16, b44: 32, b44a: 32, dwaa: 32, dwab: 256,
	}[c]
}

// bestRatio bounds how much a chunk can shrink. It lets a chunk that claims more be refused before it is given memory.
func (c compression) bestRatio() int64 {
	const (
		deflate = 1032 // two bits repeat 258 bytes
		runs    = 64   // two bytes repeat one 128 times
	)
	return [...]int64{
		uncompressed: 1, rle: runs, zip1: deflate, zip16: deflate,
		piz:   512, // nine bits repeat two bytes 255 times
		pxr24: deflate * 4 / 3,
		b44:   11, b44a: 11, // three bytes stand for 32
		dwaa: runs * deflate, dwab: runs * deflate, // a flat block of floats also shrinks to 1/64 before deflate
	}[c]
}

func (c compression) newCodec() codec {
	switch c {
	case rle:
		return &rleCodec{}
	case piz:
		return &pizCodec{}
	case pxr24:
		return &pxr24Codec{}
	case b44, b44a:
		return b44Codec{}
	case dwaa, dwab:
		return newDWACodec()
	}
	return &zipCodec{}
}
