package draco

import (
	"encoding/binary"
	"math"
)

// The ways in which an attribute is stored.
const (
	asBytes     = iota // as it lay in memory
	asIntegers         // predicted
	asQuantized        // floats on a grid, predicted
	asNormals          // unit vectors on an octahedron, predicted
)

// The types of number.
const (
	int8Type = iota + 1
	uint8Type
	int16Type
	uint16Type
	int32Type
	uint32Type
	float32Type = 9
)

// An attribute is one being decoded.
type attribute struct {
	Attribute
	id                  uint32
	isPosition          bool
	numberType, storage byte

	order    *order // nil in a sequential mesh, whose entries are its points
	count    int64  // of entries
	integers []int32
}

// readAttributes reads the attributes. They come in groups, each of which has one order.
func (d *decoder) readAttributes() {
	groups := make([]struct {
		order      *order
		attributes []attribute
	}, d.byte())
	for i := 0; i < len(groups) && d.tables != nil; i++ {
		// The table's number is that among the attributes', and -1 for the positions'.
		table, hasSeams, method := int(int8(d.byte()))+1, d.byte() != 0, d.byte()
		check(table >= 0 && table < len(d.tables) && method <= 1)
		if !hasSeams {
			table = 0
		}
		groups[i].order = d.order(walk{d.tables[table], method == 1})
	}
	for i := range groups {
		groups[i].attributes = d.readDescriptions(groups[i].order)
	}
	d.mesh.Attributes = map[uint32]*Attribute{}
	for _, group := range groups {
		for i := range group.attributes {
			d.readEntries(&group.attributes[i])
		}
		for i := range group.attributes {
			a := &group.attributes[i]
			d.restore(a)
			d.mesh.Attributes[a.id] = d.byPoint(a)
		}
	}
}

func (d *decoder) readDescriptions(o *order) []attribute {
	const leastBytes = 6 // of a description
	count := d.count()
	check(count <= int64(len(d.data))/leastBytes)
	attributes := make([]attribute, count)
	for i := range attributes {
		a := &attributes[i]
		a.isPosition, a.numberType = d.byte() == 0, d.byte()
		a.Width, a.Normalized, a.id = int(d.byte()), d.byte() != 0, uint32(d.count())
		check(a.Width > 0)
		a.order, a.count = o, int64(d.mesh.Points)
		if o != nil {
			a.count = int64(len(o.corners))
		}
		if a.numberType >= int8Type && a.numberType <= uint32Type {
			a.Most = [...]float32{
				math.MaxInt8, math.MaxUint8, math.MaxInt16, math.MaxUint16, math.MaxInt32, math.MaxUint32,
			}[a.numberType-int8Type]
		} else if a.numberType != float32Type {
			unsupported("number type", int(a.numberType))
		}
	}
	for i := range attributes {
		attributes[i].storage = d.byte()
	}
	return attributes
}

// readEntries reads an attribute as it is stored.
func (d *decoder) readEntries(a *attribute) {
	switch a.storage {
	case asBytes:
		d.readBytes(a)
	case asIntegers, asQuantized:
		d.readPredicted(a, a.Width)
		if a.isPosition && a.Width == 3 && d.positions == nil {
			d.positions = a
		}
	case asNormals:
		check(a.Width == 3)
		d.readPredicted(a, 2)
	default:
		unsupported("attribute storage", int(a.storage))
	}
}

func (d *decoder) readBytes(a *attribute) {
	size, count := int64(4), a.count*int64(a.Width)
	if a.numberType <= uint16Type {
		size = int64(a.numberType+1) / 2
	}
	data := reader{d.take(size * count)}
	a.Values = allocate[float32](d, count)
	for i := range a.Values {
		if a.numberType == float32Type {
			a.Values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data.data[4*i:]))
		} else {
			a.Values[i] = a.number(int32(data.unsigned(size)))
		}
	}
}

// number returns the value of some bits in the attribute's type.
func (a *attribute) number(bits int32) float32 {
	switch a.numberType {
	case int8Type:
		return float32(int8(bits))
	case int16Type:
		return float32(int16(bits))
	case int32Type:
		return float32(bits)
	default:
		return float32(uint32(bits))
	}
}

// restore turns the integers into the values that they stand for.
func (d *decoder) restore(a *attribute) {
	if a.storage == asBytes {
		return
	}
	a.Values = allocate[float32](d, a.count*int64(a.Width))
	steps := func() int32 {
		bits := d.byte()
		check(bits >= 1 && bits <= 30)
		return 1<<bits - 1
	}
	switch a.storage {
	case asIntegers:
		for i, v := range a.integers {
			a.Values[i] = a.number(v)
		}
	case asQuantized:
		origin := make([]float32, a.Width)
		for k := range origin {
			origin[k] = d.float32()
		}
		step := d.float32()
		step /= float32(steps())
		for i := 0; i < len(a.Values); i += a.Width {
			for k, least := range origin {
				a.Values[i+k] = float32(float32(a.integers[i+k])*step) + least
			}
		}
	case asNormals:
		o := newOctahedron(steps())
		for i := range int(a.count) {
			*(*[3]float32)(a.Values[3*i:]) = o.direction(a.integers[2*i], a.integers[2*i+1])
		}
	}
}

// byPoint returns the attribute with its values in the order of the points.
func (d *decoder) byPoint(a *attribute) *Attribute {
	result := a.Attribute
	if a.order != nil {
		result.Values = allocate[float32](d, int64(d.mesh.Points)*int64(a.Width))
		for point, c := range d.pointCorners {
			from := a.Values[int(a.order.entries[c])*a.Width:][:a.Width]
			for k, v := range from {
				result.Values[point*a.Width+k] = v
			}
		}
	}
	return &result
}
