//go:build cgo

package pass

import (
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/probes"
)

// Probes keeps the GPU's copy of the bounced light.
type Probes struct{ atlas, table gpu.Table }

// Send binds both textures, and writes what has changed.
func (p *Probes) Send(d *gpu.Driver, from *probes.Result) error {
	a, t := from.Atlas, from.Table
	rows := len(a.Texels) / probes.AtlasWidth
	blank, err := p.atlas.Reserve(gpu.Layout{Unit: d.Unit("uProbes"), Width: probes.AtlasWidth, Texel: gpu.Vec4()},
		rows, rows/2)
	if err != nil {
		return fmt.Errorf("allocating the probes: %w", err)
	} else if blank {
		gpu.Smooth(gpu.TableTarget)
		a.First, a.End = 0, rows
		// The spare rows are cleared for the reason that gpu.NewSmoothTable gives.
		spare := image.Rect(0, rows, probes.AtlasWidth, min(rows+rows/2, gpu.MaxSize))
		gpu.Write(&p.atlas, spare, make([]mgl32.Vec4, spare.Dx()*spare.Dy()))
	}
	if a.End > 0 {
		gpu.Write(&p.atlas, image.Rect(0, a.First, probes.AtlasWidth, a.End),
			a.Texels[a.First*probes.AtlasWidth:a.End*probes.AtlasWidth])
		a.End = 0
	}
	layout := gpu.Layout{Unit: d.Unit("uProbeTable"), Width: probes.TableWidth, Texel: gpu.Uvec4()}
	if t.Changed {
		t.Changed = false
		return gpu.Fill(&p.table, layout, t.Texels)
	}
	_, err = p.table.Reserve(layout, 0, 0)
	return err
}

// Free deletes them.
func (p *Probes) Free() {
	p.atlas.Free()
	p.table.Free()
}
