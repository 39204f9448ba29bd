//go:build cgo

package pass

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/exact"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
)

// Rays keeps the GPU's copy of the trees that the exact filter traces.
type Rays struct {
	texture uint32
	rows    int
}

// Send binds the texture, and writes the rows that have changed.
func (p *Rays) Send(trees *exact.Trees) error {
	first, end := trees.Changed/exact.Width, len(trees.Texels)/exact.Width
	if p.texture == 0 || end > p.rows {
		p.Free()
		p.texture, p.rows, first = gpu.NewTable(glstate.TreeUnit), min(cap(trees.Texels)/exact.Width, gpu.MaxSize), 0
		gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA32UI, exact.Width, int32(p.rows), 0, gl.RGBA_INTEGER, gl.UNSIGNED_INT,
			nil)
		if err := gpu.Err(); err != nil {
			p.Free()
			return fmt.Errorf("allocating %d MB for the exact filter: %w", 16*len(trees.Texels)>>20, err)
		}
	}
	gpu.BindTable(glstate.TreeUnit, p.texture)
	gl.TexSubImage2D(gpu.TableTarget, 0, 0, int32(first), exact.Width, int32(end-first), gl.RGBA_INTEGER,
		gl.UNSIGNED_INT,
		unsafe.Pointer(&trees.Texels[first*exact.Width]))
	return nil
}

// Free deletes the texture.
func (p *Rays) Free() { gpu.Free(gl.DeleteTextures, &p.texture) }
