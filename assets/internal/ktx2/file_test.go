package ktx2

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// A file is a KTX2 file in parts. Its bytes method fills in the offsets and lengths.
type file struct {
	header
	descriptor
	ids                          []uint8
	keyValues, globalData, level []byte
}

func plainFile(vkFormat, width, height uint32, level []byte) *file {
	f := &file{ids: []uint8{0}, level: level}
	f.header = header{VkFormat: vkFormat, PixelWidth: width, PixelHeight: height, FaceCount: 1}
	copy(f.Identifier[:], identifier)
	return f
}

func uastcFile(width, height uint32, blocks []byte) *file {
	f := plainFile(0, width, height, blocks)
	f.ColorModel, f.ids = modelUASTC, []uint8{uastcRGBA}
	return f
}

// solidBlock returns a UASTC block of mode 8.
func solidBlock(c texel) []byte {
	data := make([]byte, uastcBlockSize)
	binary.LittleEndian.PutUint64(data, 0x17|uint64(binary.LittleEndian.Uint32(c[:]))<<5)
	return data
}

func (f *file) set(key, value string) {
	entry := key + "\x00" + value + "\x00"
	f.keyValues = append(binary.LittleEndian.AppendUint32(f.keyValues, uint32(len(entry))), entry...)
	f.keyValues = append(f.keyValues, make([]byte, -len(entry)&3)...)
}

func (f *file) compress(tb testing.TB, s scheme) *file {
	tb.Helper()
	var out bytes.Buffer
	var w io.WriteCloser = zlib.NewWriter(&out)
	if s == schemeZstandard {
		var err error
		if w, err = zstd.NewWriter(&out, zstd.WithWindowSize(1<<17)); err != nil {
			tb.Fatal(err)
		}
	}
	_, err := w.Write(f.level)
	if err := errors.Join(err, w.Close()); err != nil {
		tb.Fatal(err)
	}
	f.Supercompression, f.level = s, out.Bytes()
	return f
}

func pack[T header | descriptor | globalHeader](fields T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, fields)
	if err != nil {
		panic(err)
	}
	return data
}

func (f *file) bytes() []byte {
	h, d := f.header, f.descriptor
	d.TotalSize = uint32(binary.Size(d) + sampleSize*len(f.ids))
	d.BlockSize = uint16(d.TotalSize - 4)
	dfd := pack(d)
	for _, id := range f.ids {
		dfd = append(dfd, []byte{3: id, sampleSize - 1: 0}...)
	}
	h.DFDOffset, h.DFDLength = uint32(binary.Size(h)), d.TotalSize
	h.KVDOffset, h.KVDLength = h.DFDOffset+h.DFDLength, uint32(len(f.keyValues))
	h.SGDOffset, h.SGDLength = uint64(h.KVDOffset+h.KVDLength), uint64(len(f.globalData))
	h.LevelOffset, h.LevelLength = h.SGDOffset+h.SGDLength, uint64(len(f.level))
	return slices.Concat(pack(h), dfd, f.keyValues, f.globalData, f.level)
}

// A bitWriter is the inverse of a bitReader.
type bitWriter struct {
	data  []byte
	count int
}

func (w *bitWriter) write(value, n int) *bitWriter {
	for i := range n {
		if w.count%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.count/8] |= byte(value>>i&1) << (w.count % 8)
		w.count++
	}
	return w
}

// table writes a Huffman table whose codes are a 0 bit for the first symbol, and a 1 bit for any second one.
// The symbols must rise.
func (w *bitWriter) table(symbols ...int) *bitWriter {
	if len(symbols) == 0 {
		return w.write(0, 14)
	}
	count := slices.Max(symbols) + 1
	// The lengths 0 and 1, which are the 5th and the 19th in the order, have codes of one bit.
	w.write(count, 14).write(19, 5).write(1<<(3*4)|1<<(3*18), 3*19)
	for symbol := range count {
		w.write(min(slices.Index(symbols, symbol)+1, 1), 1)
	}
	return w
}

// An etc1sStream is BasisLZ data with one endpoint, one selector and a history of one.
type etc1sStream struct {
	preds, deltas, selectors, runs []int // the symbols of each table
	slice                          bitWriter
}

// flatStream returns a stream in which every zero bit is valid: each block adds 0 to the endpoint, and uses selector 0.
func flatStream() *etc1sStream {
	s := &etc1sStream{preds: []int{0xff}, deltas: []int{0}, selectors: []int{0}}
	s.slice.write(0, 64)
	return s
}

// file has texels of 140: the base colour 16 widens to 132, and the selector adds table 0's large modifier, 8.
func (s *etc1sStream) file(width, height uint32) *file {
	endpoints := new(bitWriter).table(0).table(0).table(0).table(0).write(0, 5).data
	selectors := new(bitWriter).write(4, 3).write(-1, 32).data
	tables := new(bitWriter).table(s.preds...).table(s.deltas...).table(s.selectors...).table(s.runs...)
	tables.write(1, 13)
	slice := sliceDesc{Length: uint32(len(s.slice.data))}
	f := plainFile(0, width, height, s.slice.data)
	f.ColorModel, f.Supercompression = modelETC1S, schemeBasisLZ
	f.globalData = slices.Concat(pack(globalHeader{
		EndpointCount: 1, SelectorCount: 1, EndpointsLength: uint32(len(endpoints)),
		SelectorsLength: uint32(len(selectors)), TablesLength: uint32(len(tables.data)),
		BaseImage: imageDesc{RGB: slice, Alpha: slice},
	}), endpoints, selectors, tables.data)
	return f
}

func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func decode(data []byte, maxSide uint16) (*image.NRGBA, error) {
	texture, err := Parse(data, maxSide)
	if err != nil {
		return nil, err
	}
	return texture.Decode()
}

func mustDecode(tb testing.TB, data []byte) *image.NRGBA {
	tb.Helper()
	picture, err := decode(data, 16384)
	if err != nil {
		tb.Fatal(err)
	}
	return picture
}
