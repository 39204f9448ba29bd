package exr

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
)

// These limits are far beyond what programs write. They bound the memory that a broken header can ask for.
const (
	maxParts      = 1024
	maxChannels   = 1024 // in a part
	maxSide       = 1 << 16
	maxListBytes  = 1 << 18 // of an attribute that is used; others are skipped unread
	maxBandMemory = 1 << 30
)

// The flags that follow the version number.
const tiledFlag, longNamesFlag, deepFlag, multiPartFlag = 1 << 9, 1 << 10, 1 << 11, 1 << 12

type pixelType uint32

const (
	typeUint pixelType = iota
	typeHalf
	typeFloat
)

// size is in bytes.
func (t pixelType) size() int {
	if t == typeHalf {
		return 2
	}
	return 4
}

type channel struct {
	name string
	kind pixelType
	// perceptual is the pLinear flag: equal steps in the values look equal. Lossy codecs then treat them differently.
	perceptual bool
	sampling   image.Point // there is a sample where both coordinates are multiples of these
}

// A part is what one header says.
type part struct {
	number                    int
	name                      string
	channels                  []channel
	compression               compression
	dataWindow, displayWindow image.Rectangle
	tiled, deep, cubeMap      bool
	tile                      image.Point
	chunkCount                uint32 // only multi-part files must have it
	color                     colorAttributes
	notes                     Notes
}

// readHeaders also returns the offset of the first table of offsets.
func readHeaders(source *io.SectionReader) (parts []*part, multiPart bool, end int64, err error) {
	file := io.NewSectionReader(source, 0, source.Size())
	r := bufio.NewReader(file)
	var start struct{ Magic, Flags uint32 }
	if err := binary.Read(r, binary.LittleEndian, &start); err != nil {
		return nil, false, 0, explainEOF(err)
	}
	if start.Flags&^(tiledFlag|longNamesFlag|deepFlag|multiPartFlag) != 2 {
		return nil, false, 0, fmt.Errorf("its OpenEXR version, %#x, is unknown", start.Flags)
	}
	multiPart = start.Flags&multiPartFlag != 0
	for len(parts) == 0 || multiPart {
		p := &part{number: len(parts), tiled: start.Flags&tiledFlag != 0}
		count, err := p.readAttributes(r)
		if err != nil {
			return nil, false, 0, explainEOF(err)
		}
		if count == 0 && len(parts) > 0 { // an empty header ends the list
			break
		}
		p.displayWindow = cmp.Or(p.displayWindow, p.dataWindow)
		if len(parts) == maxParts {
			return nil, false, 0, fmt.Errorf("it has more than %d parts", maxParts)
		}
		parts = append(parts, p)
	}
	end, err = file.Seek(0, io.SeekCurrent)
	return parts, multiPart, end - int64(r.Buffered()), err
}

func readName(r *bufio.Reader) (string, error) {
	name, err := r.ReadSlice(0)
	if errors.Is(err, bufio.ErrBufferFull) {
		return "", corrupt("a name in the header has no end")
	}
	return strings.TrimSuffix(string(name), "\x00"), err
}

// readAttributes reads a header. Each attribute has a name, the name of a type, a size and a value.
func (p *part) readAttributes(r *bufio.Reader) (count int, err error) {
	for ; ; count++ {
		name, err := readName(r)
		if name == "" || err != nil {
			return count, err
		}
		if _, err := readName(r); err != nil {
			return count, err
		}
		var size int32
		if err := binary.Read(r, binary.LittleEndian, &size); err != nil {
			return count, err
		}
		parse := p.parser(name)
		if size < 0 || parse != nil && size > maxListBytes {
			return count, corrupt("the attribute %q has %d bytes", name, size)
		}
		if parse == nil {
			if _, err := r.Discard(int(size)); err != nil {
				return count, err
			}
			continue
		}
		value := make([]byte, size)
		if _, err := io.ReadFull(r, value); err != nil {
			return count, err
		}
		if err := parse(value); err != nil {
			return count, corrupt("the attribute %q: %v", name, err)
		}
	}
}

// parser returns the function that stores an attribute in the part, or nil if it is of no use. The line order is not
// needed, since the table of offsets is in order from the top whatever the order of the chunks.
func (p *part) parser(name string) func(value []byte) error {
	if strings.HasPrefix(name, notePrefix) {
		return p.notes.parser(name)
	}
	switch name {
	case "channels":
		return p.parseChannels
	case "compression":
		return fixedParser(&p.compression)
	case "chunkCount":
		return fixedParser(&p.chunkCount)
	case "envmap": // 0 for latitude and longitude, or 1 for a cube
		return fixedParser(&p.cubeMap)
	case "chromaticities":
		return fixedParser(&p.color.chromaticities)
	case "adoptedNeutral":
		return fixedParser(&p.color.adoptedNeutral)
	case "colorInteropID":
		return stringParser(&p.color.interopID)
	case "name":
		return stringParser(&p.name)
	case "dataWindow":
		return windowParser(&p.dataWindow)
	case "displayWindow":
		return windowParser(&p.displayWindow)
	case "tiles":
		return func(value []byte) error {
			var size [2]int32
			err := fixedParser(&size)(value)
			p.tile = image.Pt(int(size[0]), int(size[1]))
			return err
		}
	case "type":
		return func(value []byte) error {
			p.tiled = p.tiled || string(value) == "tiledimage"
			p.deep = bytes.HasPrefix(value, []byte("deep"))
			return nil
		}
	}
	return nil
}

func fixedParser[T any](into *T) func([]byte) error {
	return func(value []byte) error {
		_, err := binary.Decode(value, binary.LittleEndian, into)
		return err
	}
}

func stringParser(into *string) func([]byte) error {
	return func(value []byte) error {
		*into = string(value)
		return nil
	}
}

func windowParser(into *image.Rectangle) func([]byte) error {
	return func(value []byte) error {
		var box struct{ Left, Top, Right, Bottom int32 } // all four are in the window
		err := fixedParser(&box)(value)
		into.Min, into.Max = image.Pt(int(box.Left), int(box.Top)), image.Pt(int(box.Right)+1, int(box.Bottom)+1)
		return err
	}
}

func (p *part) parseChannels(list []byte) error {
	p.channels = nil
	for len(list) > 0 && list[0] != 0 {
		name, rest, _ := bytes.Cut(list, []byte{0})
		var entry struct {
			Kind       pixelType
			Perceptual bool
			_          [3]byte
			X, Y       int32
		}
		size, err := binary.Decode(rest, binary.LittleEndian, &entry)
		switch {
		case err != nil:
			return err
		case entry.Kind > typeFloat || min(entry.X, entry.Y) < 1:
			return fmt.Errorf("the channel %q has an unknown type or sampling", name)
		case len(p.channels) == maxChannels:
			return fmt.Errorf("there are more than %d", maxChannels)
		}
		sampling := image.Pt(int(entry.X), int(entry.Y))
		p.channels = append(p.channels, channel{string(name), entry.Kind, entry.Perceptual, sampling})
		list = rest[size:]
	}
	// A chunk has its channels in the order of their names, even if the list does not.
	slices.SortStableFunc(p.channels, func(a, b channel) int { return strings.Compare(a.name, b.name) })
	return nil
}

// check refuses a part that cannot be decoded.
func (p *part) check() error {
	if p.compression > dwab {
		return fmt.Errorf("its compression, %v, is not supported; save it with ZIP, PIZ or DWAA", p.compression)
	}
	for _, window := range []image.Rectangle{p.dataWindow, p.displayWindow} {
		if window.Empty() || max(window.Dx(), window.Dy()) > maxSide {
			return fmt.Errorf("it is %dx%d, and a side must be from 1 to %d", window.Dx(), window.Dy(), maxSide)
		}
	}
	if p.tiled && min(p.tile.X, p.tile.Y) < 1 {
		return corrupt("its tiles are %dx%d", p.tile.X, p.tile.Y)
	}
	for _, c := range p.channels {
		if c.sampling == image.Pt(1, 1) {
			continue
		}
		cell := image.Rectangle{Max: c.sampling}
		if p.tiled || p.dataWindow.Min.Mod(cell) != (image.Point{}) || p.dataWindow.Max.Mod(cell) != (image.Point{}) {
			return corrupt("the sampling of the channel %q does not fit the data window", c.name)
		}
	}
	if memory := p.bandMemory(); memory > maxBandMemory {
		return fmt.Errorf("decoding its chunks would take %d MB, and the limit is %d MB; save it with fewer "+
			"channels or smaller tiles", memory>>20, maxBandMemory>>20)
	}
	return nil
}

// chunkSize is that of a whole chunk, in pixels. Those at the right and the bottom may be smaller.
func (p *part) chunkSize() image.Point {
	size := p.tile
	if !p.tiled {
		size = image.Pt(p.dataWindow.Dx(), p.compression.rows())
	}
	return image.Pt(min(size.X, p.dataWindow.Dx()), min(size.Y, p.dataWindow.Dy()))
}

// grid counts the chunks of the largest level. A row of the grid is called a band.
func (p *part) grid() (across, down int) {
	size := p.chunkSize()
	return ceilDiv(p.dataWindow.Dx(), size.X), ceilDiv(p.dataWindow.Dy(), size.Y)
}

// bandMemory is about the most bytes that decoding a band takes: its pixels, and one chunk three times over, as it is
// stored, partly decoded and decoded.
func (p *part) bandMemory() int64 {
	const pixelBytes = 12
	size, sampleBytes := p.chunkSize(), int64(0)
	for _, c := range p.channels {
		sampleBytes += int64(c.kind.size())
	}
	return int64(size.Y) * (pixelBytes*int64(p.dataWindow.Dx()) + 3*sampleBytes*int64(size.X))
}
