package exr

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// DWAA and DWAB differ only in the height of a chunk. Rules sort the channels by name into three schemes: colours go
// through a lossy DCT, alpha is run-length encoded, and the rest are only deflated.
//
// The data is a dwaHeader, the rules, and four sections: the deflated channels, the AC coefficients, the DC
// coefficients and the runs.
type dwaCodec struct {
	inflater inflater
	huffman  huffman
	dct      *dctDecoder
	ac, dc   []uint16
	scratch  []byte
}

type dwaHeader struct {
	Version                                       uint64
	DeflatedSize                                  uint64 // once inflated
	DeflatedStored, ACStored, DCStored, RLEStored uint64 // the lengths of the sections
	RunsSize, RLESize                             uint64 // once inflated, and once expanded too
	ACCount, DCCount                              uint64
	ACCompression                                 uint64
}

const acHuffman, acDeflate = 0, 1

type dwaScheme uint8

const (
	schemeDeflate dwaScheme = iota
	schemeDCT
	schemeRLE
)

// A dwaRule applies to channels of one type, by the part of their name after the last dot.
type dwaRule struct {
	suffix    string
	kind      pixelType
	anyCase   bool
	scheme    dwaScheme
	component int // 0, 1 or 2 for red, green or blue, or else -1
}

// dwaPlanes are a chunk's planes by scheme, in the order in which they are stored.
type dwaPlanes struct {
	deflated, rle []*plane
	dct           [][]*plane // each layer's red, green and blue together, and then the others singly
}

func newDWACodec() *dwaCodec { return &dwaCodec{dct: newDCTDecoder()} }

func (z *dwaCodec) decode(c *chunk, stored []byte) error {
	var h dwaHeader
	size, err := binary.Decode(stored, binary.LittleEndian, &h)
	if err != nil || h.Version > 2 {
		return corrupt("its header is cut short, or of an unknown version")
	}
	rules, stored, err := readDWARules(stored[size:], h.Version)
	if err != nil {
		return err
	}
	var sections [4][]byte
	for i, length := range [4]uint64{h.DeflatedStored, h.ACStored, h.DCStored, h.RLEStored} {
		if length > uint64(len(stored)) {
			return corrupt("a section is cut short")
		}
		sections[i], stored = stored[:length], stored[length:]
	}
	planes := classify(c, rules)
	if err := z.decodeDeflated(planes.deflated, sections[0]); err != nil {
		return err
	}
	if err := z.decodeDCT(planes.dct, &h, sections[1], sections[2]); err != nil {
		return err
	}
	return z.decodeRLE(planes.rle, h.RunsSize, sections[3])
}

// readDWARules returns the rest of the data too. The rules start with their length in 16 bits, which counts itself.
// Each is a suffix, a byte of flags and a type.
func readDWARules(data []byte, version uint64) (rules []dwaRule, rest []byte, err error) {
	if version < 2 {
		return legacyDWARules(), data, nil
	}
	if len(data) < 2 {
		return nil, nil, corrupt("it has no rules")
	}
	length := int(binary.LittleEndian.Uint16(data))
	if length < 2 || length > len(data) {
		return nil, nil, corrupt("its rules are cut short")
	}
	for list := data[2:length]; len(list) > 0; {
		suffix, after, _ := bytes.Cut(list, []byte{0})
		if len(after) < 2 {
			return nil, nil, corrupt("a rule is cut short")
		}
		flags := after[0]
		rule := dwaRule{string(suffix), pixelType(after[1]), flags&1 != 0, dwaScheme(flags >> 2 & 3), int(flags>>4) - 1}
		if rule.scheme > schemeRLE || rule.component > 2 || rule.scheme == schemeDCT && rule.kind == typeUint {
			return nil, nil, corrupt("the rule for %q is invalid", suffix)
		}
		rules, list = append(rules, rule), after[2:]
	}
	return rules, data[length:], nil
}

// legacyDWARules are those that versions 0 and 1 imply.
func legacyDWARules() []dwaRule {
	rules := []dwaRule{{"a", typeUint, true, schemeRLE, -1}}
	for _, kind := range []pixelType{typeHalf, typeFloat} {
		rules = append(rules, dwaRule{"a", kind, true, schemeRLE, -1})
		for i, suffixes := range []string{"y by ry", "r red", "g grn green", "b blu blue"} {
			for suffix := range strings.FieldsSeq(suffixes) {
				rules = append(rules, dwaRule{suffix, kind, true, schemeDCT, i - 1})
			}
		}
	}
	return rules
}

// classify gives each plane the scheme of the last rule that it matches.
func classify(c *chunk, rules []dwaRule) (sorted dwaPlanes) {
	var layers []*[3]*plane // in the order of their first channels
	var lossy []*plane
	byPrefix := map[string]*[3]*plane{}
	for i := range c.planes {
		p := &c.planes[i]
		split := strings.LastIndexByte(p.name, '.') + 1
		prefix, suffix := p.name[:split], p.name[split:]
		if byPrefix[prefix] == nil {
			byPrefix[prefix] = new([3]*plane)
			layers = append(layers, byPrefix[prefix])
		}
		var rule dwaRule
		for _, r := range rules {
			if r.kind == p.kind && (r.suffix == suffix || r.anyCase && strings.EqualFold(r.suffix, suffix)) {
				rule = r
			}
		}
		switch rule.scheme {
		case schemeDeflate:
			sorted.deflated = append(sorted.deflated, p)
		case schemeRLE:
			sorted.rle = append(sorted.rle, p)
		case schemeDCT:
			lossy = append(lossy, p)
			if rule.component >= 0 {
				byPrefix[prefix][rule.component] = p
			}
		}
	}
	grouped := map[*plane]bool{}
	for _, l := range layers {
		red, green, blue := l[0], l[1], l[2]
		if !slices.Contains(l[:], nil) && red.sampling == green.sampling && red.sampling == blue.sampling {
			sorted.dct = append(sorted.dct, l[:])
			grouped[red], grouped[green], grouped[blue] = true, true, true
		}
	}
	for _, p := range lossy {
		if !grouped[p] {
			sorted.dct = append(sorted.dct, []*plane{p})
		}
	}
	return sorted
}

func totalSize(planes []*plane) (size int) {
	for _, p := range planes {
		size += len(p.data)
	}
	return size
}

func (z *dwaCodec) decodeDeflated(planes []*plane, section []byte) error {
	data, err := z.inflater.inflate(section, totalSize(planes))
	if err != nil {
		return err
	}
	for _, p := range planes {
		data = data[copy(p.data, data):]
	}
	return nil
}

// decodeRLE inflates runs and expands them. Each plane has the first bytes of all its samples, then the second bytes,
// and so on.
func (z *dwaCodec) decodeRLE(planes []*plane, runsSize uint64, section []byte) error {
	size := totalSize(planes)
	if runsSize > 2*uint64(size) {
		return corrupt("it has too many runs")
	}
	runs, err := z.inflater.inflate(section, int(runsSize))
	if err != nil {
		return err
	}
	z.scratch = resized(z.scratch, size)
	if err := expandRuns(z.scratch, runs); err != nil {
		return err
	}
	data := z.scratch
	for _, p := range planes {
		count, step := p.width*p.height, p.kind.size()
		for first := range step {
			for i, b := range data[:count] {
				p.data[first+i*step] = b
			}
			data = data[count:]
		}
	}
	return nil
}

// decodeDCT unpacks the coefficients, and transforms them. The DC ones are compressed as in ZIP.
func (z *dwaCodec) decodeDCT(groups [][]*plane, h *dwaHeader, acSection, dcSection []byte) error {
	blocks := 0
	for _, group := range groups {
		blocks += len(group) * group[0].blocks()
	}
	if h.DCCount != uint64(blocks) || h.ACCount > (blockArea-1)*uint64(blocks) {
		return corrupt("it has the wrong number of coefficients")
	}
	differences, err := z.inflater.inflate(dcSection, 2*blocks)
	if err != nil {
		return err
	}
	z.scratch = undoPredictor(z.scratch, differences)
	z.ac, z.dc = resized(z.ac, int(h.ACCount)), resized(z.dc, blocks)
	readWords(z.dc, z.scratch)
	if err := z.unpackAC(h.ACCompression, acSection); err != nil {
		return err
	}
	ac, dc := z.ac, z.dc
	for _, group := range groups {
		if ac, err = z.dct.decode(group, ac, dc); err != nil {
			return err
		}
		dc = dc[len(group)*group[0].blocks():]
	}
	return nil
}

func (z *dwaCodec) unpackAC(method uint64, section []byte) error {
	switch method {
	case acHuffman:
		return z.huffman.decode(z.ac, section)
	case acDeflate:
		data, err := z.inflater.inflate(section, 2*len(z.ac))
		if err == nil {
			readWords(z.ac, data)
		}
		return err
	}
	return corrupt("its coefficients have an unknown compression")
}

func readWords(words []uint16, data []byte) {
	for i := range words {
		words[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
}
