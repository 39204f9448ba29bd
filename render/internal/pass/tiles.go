//go:build cgo

package pass

import (
	"cmp"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/render/internal/drawlist"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/submit"
	"github.com/shadowpass/shadowpass/shadow"
)

const (
	// A lamp's map of up to batchedSize is drawn with others. Its pixels then cost more, and its calls far less.
	batchedSize = 256
	// mostTiles is as many as the least uniform block holds, and as an instance has bits for.
	mostTiles = 256
	// widestAtlas is the most squares that there can be. A viewport over several tiles always spans that many, so that
	// how it rounds does not depend on how many there are.
	widestAtlas = 4
)

// A tileBatch gathers the draws of many small maps, so that one call can serve them all. tiled.glsl puts each instance
// in its own tile.
type tileBatch struct {
	tiles     [][4]mgl32.Vec4
	instances []drawlist.Instance
	// The tiles are saved between these two.
	under, onTop []drawlist.Draw
	save         []image.Rectangle
	buffer       uint32
}

func (b *tileBatch) reset() {
	b.tiles, b.instances, b.under, b.onTop, b.save = slices.Grow(b.tiles[:0], mostTiles), b.instances[:0], b.under[:0],
		b.onTop[:0], b.save[:0]
}

func (b *tileBatch) add(
	v *shadow.View, list *drawlist.List, still []drawlist.Part, save []image.Rectangle, moving []drawlist.Part,
) {
	for _, part := range still {
		b.under = b.take(b.take(b.under, part.Whole, list), part.Cut, list)
	}
	for _, part := range moving {
		b.onTop = b.take(b.take(b.onTop, part.Whole, list), part.Cut, list)
	}
	b.save = append(b.save, save...)

	var tile [4]mgl32.Vec4
	half := float32(v.Tile.Size) / 2
	for k := range 3 {
		tile[0][k], tile[3][k] = float32(v.Origin[k]), float32(v.Axes[2][k])
		for axis := range 2 {
			tile[1+axis][k] = float32((v.Axes[axis][k] - v.Center[axis]*v.Axes[2][k]) / v.HalfSize[axis])
		}
	}
	_, depth := v.Depth()
	tile[0][3], tile[1][3], tile[2][3], tile[3][3] = float32(2*depth), float32(v.Tile.X)+half, float32(v.Tile.Y)+half,
		half
	b.tiles = append(b.tiles, tile)
}

// take appends some draws for the next tile, with instances of their own that name it.
func (b *tileBatch) take(to, draws []drawlist.Draw, list *drawlist.List) []drawlist.Draw {
	var first uint32
	to = append(cpu.Reserve(to, len(draws)), draws...)
	for i, d := range draws {
		if i == 0 || d.First != draws[i-1].First {
			first, b.instances = uint32(len(b.instances)), cpu.Reserve(b.instances, int(d.Count))
			for _, in := range list.Instances[d.First:][:d.Count] {
				b.instances = append(b.instances, drawlist.Instance{ID: in.ID,
					Data: in.Data | uint32(len(b.tiles))<<24})
			}
		}
		taken := &to[len(to)-len(draws)+i]
		taken.First, taken.Solid = first, false
	}
	return to
}

// Flush draws the maps that are waiting in the batch.
func (p *Shadow) Flush(s *submit.Submitter) error {
	b := &p.batch
	if len(b.tiles) == 0 {
		return nil
	}
	defer b.reset()
	sendPassBlock(&b.buffer, b.tiles[:mostTiles])

	s.Open()
	var under, onTop []submit.Call
	if len(b.save) > 0 {
		under, onTop = s.Queue(submit.Tiled, b.under), s.Queue(submit.Tiled, b.onTop)
	} else {
		under = s.Queue(submit.Tiled, b.under, b.onTop)
	}
	s.Send(b.instances)
	// Its matrix takes texels to clip space.
	s.Look(mgl32.Vec3{}, new(mgl32.Ortho(0, float32(widestAtlas*p.size), 0, float32(p.size), 1, -1)))
	gl.Viewport(0, 0, int32(widestAtlas*p.size), int32(p.size))
	issueClipped(s, under)
	err := p.copy(&p.atlas, &p.still, b.save)
	issueClipped(s, onTop)
	return cmp.Or(err, s.Err())
}

func issueClipped(s *submit.Submitter, calls []submit.Call) {
	if len(calls) == 0 {
		return
	}
	for side := range uint32(4) {
		gl.Enable(gl.CLIP_DISTANCE0 + side)
	}
	s.Issue(calls)
	glstate.Disable(gl.CLIP_DISTANCE0, gl.CLIP_DISTANCE1, gl.CLIP_DISTANCE2, gl.CLIP_DISTANCE3)
}
