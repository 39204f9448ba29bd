package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/meshopt"
	"github.com/shadowpass/shadowpass/internal/files"
)

// The component types.
const (
	signedByte, unsignedByte   = 5120, 5121
	signedShort, unsignedShort = 5122, 5123
	unsignedInt, float         = 5125, 5126
)

func (r *reader) buffer(index whole) ([]byte, error) {
	if data, ok := r.buffers[index]; ok {
		return data, nil
	}
	b, err := item(r.Buffers, index, "buffer")
	if err != nil {
		return nil, err
	}
	data, err := r.fetchBuffer(b.URI)
	if err != nil {
		return nil, fmt.Errorf("buffer %d: %w", index, err)
	}
	r.buffers[index] = data
	return data, nil
}

func (r *reader) fetchBuffer(uri string) ([]byte, error) {
	switch {
	case uri == "" && r.chunk == nil:
		return nil, errors.New("it has no URI, and the file has no binary chunk")
	case uri == "":
		return r.chunk, nil
	case embedded(uri):
		return decodeDataURI(uri)
	}
	path, err := r.locate(uri)
	if err != nil || r.external[path] != nil {
		return r.external[path], err
	}
	data, err := files.Read(path, maxFileSize)
	if files.IsLFSPointer(data) {
		return nil, fmt.Errorf("%s: %w", path, files.ErrLFSPointer)
	}
	r.external[path] = data
	r.addToSize(len(data))
	return data, err
}

func (r *reader) bytes(buffer, offset, length whole) ([]byte, error) {
	data, err := r.buffer(buffer)
	if err != nil {
		return nil, err
	}
	if end := int64(offset) + int64(length); end > int64(len(data)) {
		return nil, fmt.Errorf("it ends at byte %d of buffer %d, which has %d: "+
			"the data is truncated or the offset out of range",
			end, buffer, len(data))
	}
	return data[offset:][:length], nil
}

func (r *reader) view(index whole) (data []byte, stride int, err error) {
	v, err := item(r.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if m := cmp.Or(v.Extensions.Meshopt, v.Extensions.OldMeshopt); m == nil {
		data, err = r.bytes(v.Buffer, v.ByteOffset, v.ByteLength)
	} else if data = r.views[index]; data == nil {
		if data, err = r.bytes(m.Buffer, m.ByteOffset, m.ByteLength); err == nil {
			err = r.charge(int64(m.Count) * int64(min(m.ByteStride, 256)))
		}
		if err == nil {
			data, err = meshopt.Decode(data, int(m.Count), int(m.ByteStride), m.Mode, m.Filter)
			r.views[index] = data
		}
	}
	if err != nil {
		return nil, 0, fmt.Errorf("buffer view %d: %w", index, err)
	}
	return data, int(v.ByteStride), nil
}

// A layout is how some elements lie in a buffer view.
type layout struct {
	view, offset, kind    whole
	width                 int
	normalized, forgiving bool
}

// unpack decodes elements into dst, which sets their number.
func unpack[T float32 | uint32](r *reader, dst []T, l layout) error {
	var size int
	switch l.kind {
	case signedByte, unsignedByte:
		size = 1
	case signedShort, unsignedShort:
		size = 2
	case unsignedInt, float:
		size = 4
	default:
		return fmt.Errorf("component type %d does not exist", l.kind)
	}
	data, stride, err := r.view(l.view)
	if err != nil || len(dst) == 0 {
		return err
	}
	if stride < size*l.width {
		stride = size * l.width
	}
	count := len(dst) / l.width
	if end := float64(l.offset) + float64(count-1)*float64(stride) + float64(size*l.width); end > float64(len(data)) {
		return fmt.Errorf("it ends at byte %.0f of buffer view %d, which has %d: its count or offset is out of range",
			end, l.view, len(data))
	}
	for i := range count {
		element, out := data[int(l.offset)+i*stride:], dst[i*l.width:][:l.width]
		for k := range out {
			v := component(element[k*size:], l.kind, l.normalized)
			if v-v != 0 && !l.forgiving {
				return fmt.Errorf("element %d is NaN or infinite", i)
			} else if v-v == 0 {
				out[k] = T(v)
			}
		}
	}
	return nil
}

func component(data []byte, kind whole, normalized bool) float64 {
	var v, most float64
	switch kind {
	case signedByte:
		v, most = float64(int8(data[0])), math.MaxInt8
	case unsignedByte:
		v, most = float64(data[0]), math.MaxUint8
	case signedShort:
		v, most = float64(int16(binary.LittleEndian.Uint16(data))), math.MaxInt16
	case unsignedShort:
		v, most = float64(binary.LittleEndian.Uint16(data)), math.MaxUint16
	case unsignedInt:
		v, most = float64(binary.LittleEndian.Uint32(data)), math.MaxUint32
	default:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	if normalized {
		return max(v/most, -1)
	}
	return v
}

// A reading says what is wanted of an accessor.
type reading struct {
	accessor  whole
	width     int  // numbers in an element
	forgiving bool // NaN counts as 0, for what changes only the look
}

func typeWidth(name string) int {
	return map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[name]
}

func decode[T float32 | uint32](r *reader, want reading) ([]T, error) {
	a, err := item(r.Accessors, want.accessor, "accessor")
	if err != nil {
		return nil, err
	}
	var values []T
	if typeWidth(a.Type) != want.width {
		err = fmt.Errorf("its type is %.20q, where elements of %d numbers are needed", a.Type, want.width)
	} else {
		values, err = decodeChecked[T](r, a, a.layout(want))
	}
	if err != nil {
		return nil, accessorError(want.accessor, err)
	}
	return values, nil
}

func accessorError(index whole, err error) error { return fmt.Errorf("accessor %d: %w", index, err) }

func (a *accessor) layout(want reading) layout {
	return layout{a.BufferView.get(), a.ByteOffset, a.ComponentType, want.width, a.Normalized, want.forgiving}
}

func decodeChecked[T float32 | uint32](r *reader, a *accessor, l layout) ([]T, error) {
	if a.BufferView.present() { // loading its buffer may raise the budget
		if err := unpack[T](r, nil, l); err != nil {
			return nil, err
		}
	}
	if err := r.charge(4 * int64(a.Count) * int64(l.width)); err != nil {
		return nil, fmt.Errorf("with its count of %d, %w", a.Count, err)
	}
	values := make([]T, int(a.Count)*l.width)
	if a.BufferView.present() {
		if err := unpack(r, values, l); err != nil {
			return nil, err
		}
	}
	places, changes, err := sparse[T](r, a, l)
	for i, place := range places {
		copy(values[int(place)*l.width:], changes[i*l.width:][:l.width])
	}
	return values, err
}

// sparse returns the elements that an accessor lists one by one, and their places.
func sparse[T float32 | uint32](r *reader, a *accessor, l layout) (places []uint32, values []T, err error) {
	s := a.Sparse
	if s == nil {
		return nil, nil, nil
	}
	if s.Count > a.Count {
		return nil, nil, fmt.Errorf("it has %d sparse values for %d elements", s.Count, a.Count)
	}
	l.view, l.offset = s.Values.BufferView, s.Values.ByteOffset
	indices := layout{view: s.Indices.BufferView, offset: s.Indices.ByteOffset, kind: s.Indices.ComponentType, width: 1}
	// Loading the buffer may raise the budget.
	if err = cmp.Or(unpack[T](r, nil, l), r.charge(4*int64(s.Count)*int64(l.width+1))); err == nil {
		places, values = make([]uint32, s.Count), make([]T, int(s.Count)*l.width)
		err = cmp.Or(unpack(r, values, l), unpack(r, places, indices))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("sparse data: %w", err)
	}
	if i := slices.IndexFunc(places, func(place uint32) bool { return whole(place) >= a.Count }); i >= 0 {
		return nil, nil, fmt.Errorf("sparse index %d is out of range of its %d elements", places[i], a.Count)
	}
	return places, values, nil
}

// floats returns an accessor's numbers. They are shared with its other users.
func (r *reader) floats(want reading) ([]float32, error) {
	if values, ok := r.floatCache[want]; ok {
		return values, nil
	}
	values, err := decode[float32](r, want)
	if err == nil {
		r.floatCache[want] = values
	}
	return values, err
}

type vector interface {
	mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4 | mgl32.Mat4
}

// asVectors views numbers as vectors, in the same memory.
func asVectors[V vector](values []float32) []V {
	var v V
	if len(values) == 0 {
		return nil
	}
	return unsafe.Slice((*V)(unsafe.Pointer(&values[0])), len(values)/len(v))
}
