package probes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

const (
	tilesPerRow = 64
	// AtlasWidth is the texels in a row of the atlas.
	AtlasWidth = tilesPerRow * TileSide
	// The first tile is black, for buried probes, and the next is the open sky's.
	buriedSlot, openSlot = 0, 1
)

// An Atlas has a tile of irradiance for each probe, as probes.glsl reads them. The values are mean radiances: what a
// white surface would reflect.
type Atlas struct {
	Texels []mgl32.Vec4
	// The rows from First to End have changed. Whoever sends them to the GPU sets End to 0.
	First, End int

	planes [][4]uint32 // by slot
	free   []uint16
	edited bool // a probe has had its first light, or has new planes
}

// claim gives a probe a tile to write, and reports whether it needs one.
func (a *Atlas) claim(p *probe) bool {
	if len(a.planes) == 0 {
		a.planes = [][4]uint32{buriedSlot: {shutPlane, shutPlane, shutPlane, shutPlane}, openSlot: {}}
	}
	if p.buried {
		a.edited = a.edited || p.slot != buriedSlot
		a.release(p.slot)
		p.slot = buriedSlot
		return false
	}
	if p.slot == buriedSlot {
		var ok bool
		if p.slot, ok = cpu.Pop(&a.free); !ok {
			p.slot, a.planes = uint16(len(a.planes)), append(a.planes, [4]uint32{})
		}
		a.edited = true
	}
	a.edited, a.planes[p.slot] = a.edited || a.planes[p.slot] != p.planes, p.planes
	top := int(p.slot) / tilesPerRow * TileSide
	if a.End == 0 {
		a.First = top
	}
	a.First, a.End = min(a.First, top), max(a.End, top+TileSide)
	return true
}

// reserve makes room for the tiles that have been claimed.
func (a *Atlas) reserve() {
	a.Texels = cpu.Extend(a.Texels, (len(a.planes)+tilesPerRow-1)/tilesPerRow*TileSide*AtlasWidth)
}

func (a *Atlas) release(slot uint16) {
	if slot != buriedSlot {
		a.free = append(a.free, slot)
	}
}

func (a *Atlas) row(slot uint16, y int) []mgl32.Vec4 {
	return a.Texels[(int(slot)/tilesPerRow*TileSide+y)*AtlasWidth+int(slot)%tilesPerRow*TileSide:][:TileSide]
}
