//go:build cgo

package store

import (
	"fmt"
	"image"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/world"
)

const matricesPerRow = world.ChunkSize

// A matrixTexture is an array of matrices on the GPU. It is a 2D texture because a
// texture buffer need hold only 65,536 texels.
type matrixTexture struct {
	gpu.Table
	unit    uint32
	version uint64 // of the table that it follows
}

// reserve binds the texture with room for n matrices. Growing loses what it holds.
func (t *matrixTexture) reserve(n int) error {
	rows := (n + matricesPerRow - 1) / matricesPerRow
	blank, err := t.Reserve(gpu.Layout{Unit: t.unit, Width: 3 * matricesPerRow, Texel: gpu.Vec4()}, rows, rows/4+1)
	if blank {
		t.version = 0
	}
	if err != nil {
		return fmt.Errorf("allocating %d matrices: %w", n, err)
	}
	return nil
}

// write sends a run of matrices as up to three rectangles.
func (t *matrixTexture) write(first int, matrices []geom.Affine) {
	for len(matrices) > 0 {
		column := first % matricesPerRow
		width, height := min(matricesPerRow-column, len(matrices)), 1
		if width == matricesPerRow {
			height = len(matrices) / matricesPerRow
		}
		to := image.Rect(0, 0, 3*width, height).Add(image.Pt(3*column, first/matricesPerRow))
		gpu.Write(&t.Table, to, matrices[:width*height])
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
