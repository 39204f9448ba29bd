//go:build cgo

package gpu

import (
	"math/bits"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// A Stream is a buffer that is refilled many times in a frame.
//
// Writing to a buffer that an earlier draw may still read makes some drivers wait for that draw. So each write gets
// new storage, and the driver frees the old when the GPU has done with it.
type Stream struct {
	Target uint32
	name   uint32
}

// Bind binds the buffer.
func (s *Stream) Bind() {
	if s.name == 0 {
		s.name = New(gl.GenBuffers)
	}
	gl.BindBuffer(s.Target, s.name)
}

// Fill replaces what the buffer holds, and returns the offset of the data. The buffer must be bound.
func (s *Stream) Fill(data unsafe.Pointer, size int) (offset int) {
	// Sizes that are powers of two let a driver use its old storage again.
	gl.BufferData(s.Target, 1<<bits.Len(uint(FirstOffset+size)), nil, gl.STREAM_DRAW)
	if size > 0 {
		gl.BufferSubData(s.Target, FirstOffset, size, data)
	}
	return FirstOffset
}

// DrawColored fills the stream with vertices and draws them with the bound vertex array. A
// vertex is so many floats, for attribute 0, and then four bytes of colour, for attribute 1.
func DrawColored[V any](s *Stream, mode uint32, vertices []V, floats int32) {
	s.Bind()
	offset := uintptr(s.Fill(Data(vertices)))
	stride := int32(unsafe.Sizeof(vertices[0]))
	gl.EnableVertexAttribArray(0)
	gl.EnableVertexAttribArray(1)
	gl.VertexAttribPointerWithOffset(0, floats, gl.FLOAT, false, stride, offset)
	gl.VertexAttribPointerWithOffset(1, 4, gl.UNSIGNED_BYTE, true, stride, offset+4*uintptr(floats))
	gl.DrawArrays(mode, 0, int32(len(vertices)))
}

// Free deletes the buffer.
func (s *Stream) Free() { Free(gl.DeleteBuffers, &s.name) }
