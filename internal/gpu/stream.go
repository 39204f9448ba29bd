//go:build cgo

package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// A Stream is a buffer that is filled afresh in every frame.
type Stream struct {
	Target     uint32
	name       uint32
	size, used int
}

// Reset binds the buffer and gives it new storage, so that writing never waits for the last frame.
func (s *Stream) Reset() {
	if s.name == 0 {
		s.name, s.size = New(gl.GenBuffers), 1<<16
	}
	s.Bind()
	gl.BufferData(s.Target, s.size, nil, gl.STREAM_DRAW)
	s.used = FirstOffset
}

// Bind binds the buffer.
func (s *Stream) Bind() { gl.BindBuffer(s.Target, s.name) }

// Append writes to the buffer, which must be bound, and returns where. To make room it may
// drop what came before, so draw that first.
func (s *Stream) Append(data unsafe.Pointer, size int) (offset int) {
	if s.used+size > s.size {
		s.size = 2 * (s.used + size)
		s.Reset()
	}
	if size > 0 {
		gl.BufferSubData(s.Target, s.used, size, data)
	}
	s.used += size
	return s.used - size
}

// DrawColored fills the stream with vertices and draws them with the bound vertex array. A
// vertex is so many floats, for attribute 0, and then four bytes of colour, for attribute 1.
func DrawColored[V any](s *Stream, mode uint32, vertices []V, floats int32) {
	s.Reset()
	offset := uintptr(s.Append(Data(vertices)))
	stride := int32(unsafe.Sizeof(vertices[0]))
	gl.EnableVertexAttribArray(0)
	gl.EnableVertexAttribArray(1)
	gl.VertexAttribPointerWithOffset(0, floats, gl.FLOAT, false, stride, offset)
	gl.VertexAttribPointerWithOffset(1, 4, gl.UNSIGNED_BYTE, true, stride, offset+4*uintptr(floats))
	gl.DrawArrays(mode, 0, int32(len(vertices)))
}

// Free deletes the buffer.
func (s *Stream) Free() { Free(gl.DeleteBuffers, &s.name) }
