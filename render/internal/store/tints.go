//go:build cgo

package store

import (
	"fmt"
	"image"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A tintTexture has the instances' tints, a chunk to a row.
type tintTexture struct {
	gpu.Table
	unit uint32
	seen uint64 // the latest stamp
}

// follow binds it and sends the chunks that have changed, if anything is tinted.
func (t *tintTexture) follow(tints *world.Tints) error {
	rows := len(tints.Stamps)
	if rows == 0 {
		return nil
	}
	blank, err := t.Reserve(gpu.Layout{Unit: t.unit, Width: world.ChunkSize, Texel: gpu.Vec3()}, rows, rows/4)
	if blank {
		t.seen = 0
	}
	if err != nil {
		return fmt.Errorf("allocating %d tints: %w", rows*world.ChunkSize, err)
	}
	for row := 0; t.seen < tints.Latest && row < rows; row++ {
		if tints.Stamps[row] > t.seen {
			to := image.Rect(0, row, world.ChunkSize, row+1)
			gpu.Write(&t.Table, to, tints.Colors[row*world.ChunkSize:][:world.ChunkSize])
		}
	}
	t.seen = tints.Latest
	return nil
}
