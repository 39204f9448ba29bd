//go:build cgo

package pass

import (
	"fmt"
	"image"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render/internal/exact"
)

// Rays keeps the GPU's copy of the trees that the exact filter traces.
type Rays struct{ table gpu.Table }

// Send binds the texture, and writes the rows that have changed.
func (p *Rays) Send(d *gpu.Driver, trees *exact.Trees) error {
	first, end := trees.Changed/exact.Width, len(trees.Texels)/exact.Width
	layout := gpu.Layout{Unit: d.Unit("uTrees"), Width: exact.Width, Texel: gpu.Uvec4()}
	blank, err := p.table.Reserve(layout, end, cap(trees.Texels)/exact.Width-end)
	if err != nil {
		return fmt.Errorf("allocating %d MB for the exact filter: %w", 16*len(trees.Texels)>>20, err)
	} else if blank {
		first = 0
	}
	gpu.Write(&p.table, image.Rect(0, first, exact.Width, end), trees.Texels[first*exact.Width:])
	return nil
}

// Free deletes the texture.
func (p *Rays) Free() { p.table.Free() }
