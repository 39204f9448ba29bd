//go:build cgo

package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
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

// BindTable binds one to a unit, and makes that the active one.
func BindTable(unit, name uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(TableTarget, name)
}

// A Table is a texture of numbers that is written whole in every frame.
type Table[T mgl32.Vec4 | uint32] struct {
	name          uint32
	width, height int
}

// Write binds the table to a unit, and fills it with rows of so many texels.
func (t *Table[T]) Write(unit uint32, width int, texels []T) {
	internal, format, kind := int32(gl.RGBA32F), uint32(gl.RGBA), uint32(gl.FLOAT)
	if unsafe.Sizeof(texels[0]) == 4 {
		internal, format, kind = gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT
	}
	height := len(texels) / width
	if t.name == 0 || width != t.width || height > t.height {
		t.Free()
		t.name, t.width, t.height = NewTable(unit), width, min(height+height/2+32, MaxSize)
		gl.TexImage2D(TableTarget, 0, internal, int32(t.width), int32(t.height), 0, format, kind, nil)
	}
	BindTable(unit, t.name)
	if height > 0 {
		gl.TexSubImage2D(TableTarget, 0, 0, 0, int32(width), int32(height), format, kind, unsafe.Pointer(&texels[0]))
	}
}

// Free deletes the texture.
func (t *Table[T]) Free() { Free(gl.DeleteTextures, &t.name) }
