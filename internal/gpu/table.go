//go:build cgo

package gpu

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// MaxSize is the longest side of a texture that OpenGL 4.1 guarantees.
const MaxSize = 16384

// TableTarget is the kind of texture that shaders read numbers from. table.glsl says why.
const TableTarget = gl.TEXTURE_RECTANGLE

// NewTable makes such a texture, with no texels yet, and leaves it bound to a unit.
func NewTable(unit uint32) uint32 {
	name := New(gl.GenTextures)
	BindTable(unit, name)
	gl.TexParameteri(TableTarget, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(TableTarget, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	return name
}

// NewSmoothTable makes one of floats that is filtered between its texels, and all 0. A filter also reads the texels
// that it gives no weight, and one that was never written might be NaN, which no weight removes.
func NewSmoothTable(unit uint32, width, height int) uint32 {
	name := NewTable(unit)
	Smooth(TableTarget)
	gl.TexImage2D(TableTarget, 0, gl.RGBA32F, int32(width), int32(height), 0, gl.RGBA, gl.UNSIGNED_BYTE,
		gl.Ptr(make([]byte, 4*width*height)))
	return name
}

// BindTable binds one to a unit, and makes that the active one.
func BindTable(unit, name uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(TableTarget, name)
}

// A Table is a texture of numbers that changes from frame to frame, or between two draws.
//
// The GPU may still be reading it for an earlier draw. Given texels in the program's own memory, a driver must take
// them before it returns, and some do that by waiting for the draw. Given them in a buffer, it can queue the copy
// behind the draw. So texels go in by a staging buffer. That gets new storage each time, and never waits either.
type Table struct {
	name, staging uint32
	layout        Layout
	rows          int
}

// A Layout says where shaders find a table, and what its rows hold.
type Layout struct {
	Unit  uint32
	Width int
	Texel Texel
}

// A Texel is a format on the GPU, with that of the numbers that are written to it.
type Texel struct {
	internal     int32
	format, kind uint32
}

// Vec4 is four floats.
func Vec4() Texel { return Texel{gl.RGBA32F, gl.RGBA, gl.FLOAT} }

// Vec3 is three floats, which the GPU pads to four.
func Vec3() Texel { return Texel{gl.RGBA32F, gl.RGB, gl.FLOAT} }

// Uint is one integer.
func Uint() Texel { return Texel{gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT} }

// Uvec4 is four integers.
func Uvec4() Texel { return Texel{gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT} }

// Reserve binds the table with room for so many rows. If it must grow, it takes some spare ones too, and says that
// it is blank. The error is the driver's, when it has not the memory.
func (t *Table) Reserve(l Layout, rows, spare int) (blank bool, err error) {
	if t.name != 0 && l == t.layout && rows <= t.rows {
		BindTable(l.Unit, t.name)
		return false, nil
	}
	t.Free()
	t.name, t.layout, t.rows = NewTable(l.Unit), l, min(rows+spare, MaxSize)
	gl.TexImage2D(TableTarget, 0, l.Texel.internal, int32(l.Width), int32(t.rows), 0, l.Texel.format, l.Texel.kind, nil)
	if err = Err(); err != nil {
		t.Free()
	}
	return true, err
}

// keptBytes is the most that a staging buffer holds on to. More than that is a scene's first upload.
const keptBytes = 32 << 20

// Write replaces a rectangle of a table with some texels, which must fill it. The table must still be bound.
func Write[E any](t *Table, to image.Rectangle, texels []E) {
	if to.Empty() {
		return
	} else if t.staging == 0 {
		t.staging = New(gl.GenBuffers)
	}
	data, size := Data(texels)
	gl.ActiveTexture(gl.TEXTURE0 + t.layout.Unit)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, t.staging)
	gl.BufferData(gl.PIXEL_UNPACK_BUFFER, size, data, gl.STREAM_DRAW)
	gl.TexSubImage2D(TableTarget, 0, int32(to.Min.X), int32(to.Min.Y), int32(to.Dx()), int32(to.Dy()),
		t.layout.Texel.format, t.layout.Texel.kind, nil)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
	if size > keptBytes {
		Free(gl.DeleteBuffers, &t.staging)
	}
}

// Fill binds a table, and writes all of its rows.
func Fill[E any](t *Table, l Layout, texels []E) error {
	rows := len(texels) / l.Width
	_, err := t.Reserve(l, rows, rows/2+32)
	if err == nil {
		Write(t, image.Rect(0, 0, l.Width, rows), texels)
	}
	return err
}

// Free deletes the texture and its buffer.
func (t *Table) Free() {
	Free(gl.DeleteTextures, &t.name)
	Free(gl.DeleteBuffers, &t.staging)
}
