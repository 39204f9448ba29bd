package ktx2

import (
	"cmp"
	"encoding/binary"
)

// globalData is what BasisLZ shares among all the slices of a file: two codebooks, and the Huffman tables that code
// each block's indices into them.
type globalData struct {
	baseImage imageDesc
	endpoints []endpoint
	selectors []selector

	endpointPredModel, endpointDeltaModel *huffman
	selectorModel, selectorRunModel       *huffman
	historySize                           int
}

// globalHeader is the global data up to its first image, which is the base level's.
type globalHeader struct {
	EndpointCount, SelectorCount                                   uint16
	EndpointsLength, SelectorsLength, TablesLength, ExtendedLength uint32
	BaseImage                                                      imageDesc
}

type imageDesc struct {
	Flags      uint32
	RGB, Alpha sliceDesc
}

// A sliceDesc places a slice within its mip level, in bytes.
type sliceDesc struct{ Offset, Length uint32 }

const flagPFrame = 2

func parseGlobalData(data []byte, imageCount int) (*globalData, error) {
	var h globalHeader
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	switch {
	case err != nil:
		return nil, broken("the BasisLZ header is cut short")
	case h.EndpointCount == 0 || h.SelectorCount == 0:
		return nil, broken("a BasisLZ codebook is empty")
	case h.BaseImage.Flags&flagPFrame != 0:
		return nil, broken("the first BasisLZ image refers to an earlier frame")
	}
	offset := uint64(n + (imageCount-1)*binary.Size(h.BaseImage))
	// part reads the next of the bitstreams that follow the images' descriptions.
	part := func(name string, length uint32, read func(*bitReader)) error {
		stream, err := section(data, offset, uint64(length), name)
		if err != nil {
			return err
		}
		offset += uint64(length)
		r := &bitReader{data: stream}
		read(r)
		if r.err != nil {
			return broken("in the KTX2 %s, %w", name, r.err)
		}
		return nil
	}
	g := &globalData{
		baseImage: h.BaseImage,
		endpoints: make([]endpoint, h.EndpointCount),
		selectors: make([]selector, h.SelectorCount),
	}
	return g, cmp.Or(
		part("endpoint codebook", h.EndpointsLength, g.readEndpoints),
		part("selector codebook", h.SelectorsLength, g.readSelectors),
		part("set of slice tables", h.TablesLength, g.readTables))
}

// readEndpoints reads each endpoint as a difference from the last, which wraps around.
func (g *globalData) readEndpoints(r *bitReader) {
	lowModel, middleModel, highModel := r.readHuffman(), r.readHuffman(), r.readHuffman()
	intensityModel := r.readHuffman()
	grayscale := r.read(1) == 1
	next := func(previous int) int {
		model := highModel
		if previous <= 9 {
			model = lowModel
		} else if previous <= 21 {
			model = middleModel
		}
		return (previous + r.readSymbol(model)) & 31
	}
	intensity, red, green, blue := 0, 16, 16, 16
	for i := range g.endpoints {
		intensity = (intensity + r.readSymbol(intensityModel)) & 7
		red = next(red)
		if grayscale {
			green, blue = red, red
		} else {
			green = next(green)
			blue = next(blue)
		}
		g.endpoints[i] = newEndpoint([3]int{red, green, blue}, intensity)
	}
}

// readSelectors reads a byte for each row of each selector: either raw, or as an XOR with the last selector's.
func (g *globalData) readSelectors(r *bitReader) {
	if r.read(2) != 0 {
		r.fail("reserved bits are set")
	}
	var deltaModel *huffman
	raw := r.read(1) == 1
	if !raw {
		deltaModel = r.readHuffman()
	}
	for i := range g.selectors {
		for shift := 0; shift < 32; shift += 8 {
			var row uint8
			if raw || i == 0 {
				row = uint8(r.read(8))
			} else {
				row = uint8(r.readSymbol(deltaModel)) ^ uint8(g.selectors[i-1]>>shift)
			}
			g.selectors[i] |= selector(row) << shift
		}
	}
}

func (g *globalData) readTables(r *bitReader) {
	g.endpointPredModel = r.readHuffman()
	g.endpointDeltaModel = r.readHuffman()
	g.selectorModel = r.readHuffman()
	g.selectorRunModel = r.readHuffman()
	g.historySize = r.read(13)
	if g.historySize == 0 {
		r.fail("the selector history has no room")
	}
}

func (g *globalData) entries(b blockIndices) (*endpoint, selector) {
	return &g.endpoints[b.endpoint], g.selectors[b.selector]
}
