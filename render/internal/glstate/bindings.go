//go:build cgo

package glstate

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
)

// Bindings holds our textures and our uniform buffer, while a user's own OpenGL calls run.
type Bindings struct{ names []int32 }

// textureKinds pairs each kind of texture that we bind with the name of its binding.
func textureKinds() [4][2]uint32 {
	return [...][2]uint32{
		{gl.TEXTURE_2D, gl.TEXTURE_BINDING_2D}, {gl.TEXTURE_RECTANGLE, gl.TEXTURE_BINDING_RECTANGLE},
		{gl.TEXTURE_2D_ARRAY, gl.TEXTURE_BINDING_2D_ARRAY}, {gl.TEXTURE_2D_MULTISAMPLE,
			gl.TEXTURE_BINDING_2D_MULTISAMPLE},
	}
}

// Save notes what is bound.
func (b *Bindings) Save(d *gpu.Driver) {
	b.names = append(b.names[:0], 0)
	gl.GetIntegeri_v(gl.UNIFORM_BUFFER_BINDING, 0, &b.names[0])
	for unit := range d.Units() {
		gl.ActiveTexture(gl.TEXTURE0 + unit)
		for _, kind := range textureKinds() {
			b.names = append(b.names, 0)
			gl.GetIntegerv(kind[1], &b.names[len(b.names)-1])
		}
	}
}

// Restore binds that again.
func (b *Bindings) Restore() {
	gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, uint32(b.names[0]))
	kinds := textureKinds()
	for i, name := range b.names[1:] {
		gl.ActiveTexture(gl.TEXTURE0 + uint32(i/len(kinds)))
		gl.BindTexture(kinds[i%len(kinds)][0], uint32(name))
	}
}
