//go:build cgo

package store

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/world"
)

const matricesPerRow = world.ChunkSize

// A matrixTexture is an array of matrices on the GPU. It is a 2D texture because a
// texture buffer need hold only 65,536 texels.
type matrixTexture struct {
	unit, name uint32
	rows       int
	version    uint64 // of the table that it follows
}

// reserve binds the texture with room for n matrices. Growing loses what it holds.
func (t *matrixTexture) reserve(n int) error {
	if t.name != 0 && n <= t.rows*matricesPerRow {
		gpu.BindTable(t.unit, t.name)
		return nil
	}
	t.free()
	t.name = gpu.NewTable(t.unit)
	t.rows = min((n+n/4)/matricesPerRow+1, gpu.MaxSize)
	t.version = 0
	gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA32F, 3*matricesPerRow, int32(t.rows), 0, gl.RGBA, gl.FLOAT, nil)
	if err := gpu.Err(); err != nil {
		t.free()
		return fmt.Errorf("allocating %d matrices: %w", n, err)
	}
	return nil
}

// write sends a run of matrices as up to three rectangles.
func (t *matrixTexture) write(first int, matrices []geom.Affine) {
	gl.ActiveTexture(gl.TEXTURE0 + t.unit)
	for len(matrices) > 0 {
		column := first % matricesPerRow
		width, height := min(matricesPerRow-column, len(matrices)), 1
		if width == matricesPerRow {
			height = len(matrices) / matricesPerRow
		}
		gl.TexSubImage2D(gpu.TableTarget, 0, int32(3*column), int32(first/matricesPerRow), int32(3*width),
			int32(height),
			gl.RGBA, gl.FLOAT, unsafe.Pointer(&matrices[0]))
		first, matrices = first+width*height, matrices[width*height:]
	}
}

// follow sends each run of chunks that have changed, from its first changed row to its last.
func (t *matrixTexture) follow(table *world.Table) error {
	if err := t.reserve(len(table.Transforms)); err != nil {
		return err
	}
	for chunk := 0; chunk < len(table.ChunkStamps); chunk++ {
		first := chunk
		for chunk < len(table.ChunkStamps) && table.ChunkStamps[chunk] > t.version {
			chunk++
		}
		if chunk > first {
			from := first * world.ChunkSize
			to := min(chunk*world.ChunkSize, len(table.Transforms))
			for t.version > 0 && from < to && table.Stamps[from] <= t.version {
				from++
			}
			for t.version > 0 && from < to && table.Stamps[to-1] <= t.version {
				to--
			}
			t.write(from, table.Transforms[from:to])
		}
	}
	t.version = table.Version
	return nil
}

func (t *matrixTexture) free() { gpu.Free(gl.DeleteTextures, &t.name) }
