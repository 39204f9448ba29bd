//go:build cgo

package gpu

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// New makes one object with a function such as gl.GenBuffers.
func New(generate func(n int32, names *uint32)) (name uint32) {
	generate(1, &name)
	return name
}

// Free deletes an object, if there is one, with a function such as gl.DeleteBuffers.
func Free(remove func(n int32, names *uint32), name *uint32) {
	if *name != 0 {
		doomed := *name // a copy, so that no pointer into a Go struct reaches C
		remove(1, &doomed)
		*name = 0
	}
}

// FirstOffset is the least offset into a buffer that [Offset] takes.
const FirstOffset = 4096

// Offset turns an offset into the pointer that a draw call wants. Go's runtime takes a
// pointer below FirstOffset for corruption, so buffers leave that much unused.
func Offset(bytes int) unsafe.Pointer { return unsafe.Add(nil, bytes) }

// Data returns the address of a slice and its size in bytes.
func Data[E any](s []E) (data unsafe.Pointer, size int) {
	return unsafe.Pointer(unsafe.SliceData(s)), len(s) * int(unsafe.Sizeof(s[0]))
}

// NewTexture makes an unfiltered texture, and leaves it bound to a unit.
func NewTexture(unit uint32) uint32 {
	name := New(gl.GenTextures)
	BindTexture(unit, name)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	return name
}

// BindTexture binds a texture to a unit, and makes that the active one.
func BindTexture(unit, name uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_2D, name)
}

// Smooth has the bound texture of a kind filtered between its texels, and clamped at its edges.
func Smooth(kind uint32) {
	gl.TexParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(kind, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(kind, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(kind, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
}

// NewFramebuffer makes one, and leaves it bound.
func NewFramebuffer() uint32 {
	name := New(gl.GenFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, name)
	return name
}

// AttachRenderbuffer makes one for the bound framebuffer. Without multisampling, samples is 0.
func AttachRenderbuffer(attachment, format uint32, width, height, samples int32) uint32 {
	name := New(gl.GenRenderbuffers)
	gl.BindRenderbuffer(gl.RENDERBUFFER, name)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, name)
	return name
}

// CheckFramebuffer reports whether the bound framebuffer, and what was allocated for it, is usable.
func CheckFramebuffer() error {
	status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER)
	if err := Err(); err != nil || status == gl.FRAMEBUFFER_COMPLETE {
		return err
	}
	return fmt.Errorf("the driver refused it (status 0x%04x), perhaps for want of memory; %s", status, useLess)
}
