package probes

import (
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// TableWidth is the texels in a row of the table.
const TableWidth = 256

// A Table tells the shader which probes lie round a point. It is a cuckoo hash table (Pagh and Rodler, 2004), so a
// cell is in one of two places and a lookup has no loop. Each place is two texels: the cell's key, with how far it has
// faded in; and the slots of its eight probes. After the places come the planes of each slot.
type Table struct {
	Texels [][4]uint32
	// Changed says that they have. Whoever sends them to the GPU clears it.
	Changed bool
	// Uniforms go with them.
	Uniforms Uniforms

	entries, built []entry
	first          int32           // the level that the keys count from
	anchors        [Levels]gridKey // and the cell of each level that they count from
}

// Uniforms are laid out as frame.glsl has them.
type Uniforms struct {
	// Size is a Resolution, and then the first level.
	Size mgl32.Vec4
	// Hash is the number of places less one, and the seed.
	Hash [4]uint32
	// Levels has the eye's position in the cells of each, and the cells to a metre.
	Levels [Levels]mgl32.Vec4
}

type entry struct {
	cell *cell
	fade uint32 // of 255
}

// fadeTime is how long a cell takes to fade in, when frames do not wait for it.
const fadeTime = 400 * time.Millisecond

// list finds the cells whose probes all have light, and reports whether those are all of them, and faded in.
func (t *Table) list(cells []*cell, now time.Time, lazy bool) (settled bool) {
	t.entries, settled = t.entries[:0], true
	for _, c := range cells {
		if c.since.IsZero() {
			if slices.ContainsFunc(c.probes[:], func(p *probe) bool { return !p.shown }) {
				settled = false
				continue
			}
			c.since = now
		}
		fade := uint32(math.MaxUint8)
		if age := now.Sub(c.since); lazy && age < fadeTime {
			fade, settled = uint32(math.MaxUint8*age/fadeTime), false
		}
		t.entries = append(t.entries, entry{c, fade})
	}
	return settled
}

// build writes the texels, unless they are as they were.
func (t *Table) build(r *Request, a *Atlas) {
	first := r.Resolution.firstLevel()
	var anchors [Levels]gridKey
	for i := range anchors {
		anchors[i] = keyAt(r.eye(), first+int32(i))
	}
	if !a.edited && anchors == t.anchors && slices.Equal(t.entries, t.built) {
		return
	}
	a.edited, t.Changed, t.first, t.anchors, t.built = false, true, first, anchors, append(t.built[:0], t.entries...)
	places := min(max(1<<bits.Len(uint(5*len(t.entries)/2)), TableWidth), 1<<16)
	size := (2*places + len(a.planes) + TableWidth - 1) / TableWidth * TableWidth
	t.Texels = cpu.Extend(t.Texels[:0], size)
	t.Uniforms.Hash = [4]uint32{uint32(places - 1)}
	for !t.fill() {
		t.Uniforms.Hash[1] += 0x632be5ab
	}
	copy(t.Texels[2*places:], a.planes)
}

// fill reports whether every entry found a place.
func (t *Table) fill() bool {
	const vacant, mostMoves = math.MaxUint8, 200
	mask, seed := t.Uniforms.Hash[0], t.Uniforms.Hash[1]
	for place := range mask + 1 {
		t.Texels[2*place] = [4]uint32{3: vacant}
	}
	for _, e := range t.entries {
		level := e.cell.key.level - t.first
		if level < 0 || level >= Levels {
			continue
		}
		key, anchor := e.cell.key, t.anchors[level]
		held := [2][4]uint32{{uint32(key.x - anchor.x), uint32(key.y - anchor.y), uint32(key.z - anchor.z),
			uint32(level) | e.fade<<8}}
		for i, p := range e.cell.probes {
			held[1][i/2] |= uint32(p.slot) << (i % 2 * 16)
		}
		for moves, from := 0, ^uint32(0); held[0][3] != vacant; moves++ {
			if moves == mostMoves {
				return false
			}
			hash := gridKey{int32(held[0][0]), int32(held[0][1]), int32(held[0][2]), int32(held[0][3] & 255)}.hash(seed)
			place := hash & mask
			if place == from {
				place = hash >> 16 & mask
			}
			at := (*[2][4]uint32)(t.Texels[2*place:])
			held, *at, from = *at, held, place
		}
	}
	return true
}

// aim sets the uniforms for a camera, which may have moved since the texels were written.
func (t *Table) aim(r *Request) {
	size := &r.Resolution
	t.Uniforms.Size = mgl32.Vec4{float32(size.Base), float32(size.Slope), float32(size.Nearest), float32(t.first)}
	for i, anchor := range &t.anchors {
		at := inCells(r.eye(), anchor.level).Sub(xyz(float64(anchor.x), float64(anchor.y), float64(anchor.z)))
		t.Uniforms.Levels[i] = spatial.Narrow(at).Vec4(float32(1 / anchor.side()))
	}
}
