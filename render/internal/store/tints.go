//go:build cgo

package store

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
)

// A tintTexture has the instances' tints, a chunk to a row.
type tintTexture struct {
	name uint32
	rows int
	seen uint64 // the latest stamp
}

// follow binds it and sends the chunks that have changed, if anything is tinted.
func (t *tintTexture) follow(tints *world.Tints) {
	switch rows := len(tints.Stamps); {
	case rows == 0:
		return
	case t.name != 0 && rows <= t.rows:
		gpu.BindTable(glstate.TintUnit, t.name)
	default:
		t.free()
		*t = tintTexture{name: gpu.NewTable(glstate.TintUnit), rows: min(rows+rows/4, gpu.MaxSize)}
		gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA32F, world.ChunkSize, int32(t.rows), 0, gl.RGB, gl.FLOAT, nil)
	}
	for row := 0; t.seen < tints.Latest && row < len(tints.Stamps); row++ {
		if tints.Stamps[row] > t.seen {
			gl.TexSubImage2D(gpu.TableTarget, 0, 0, int32(row), world.ChunkSize, 1, gl.RGB, gl.FLOAT,
				unsafe.Pointer(&tints.Colors[row*world.ChunkSize]))
		}
	}
	t.seen = tints.Latest
}

func (t *tintTexture) free() { gpu.Free(gl.DeleteTextures, &t.name) }
