package probes

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

type (
	vec = spatial.Vec   // a position or a direction
	rgb = spatial.Vec32 // radiance, or an albedo
)

func xyz(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }
func narrow(v vec) rgb        { return spatial.XYZ(float32(v.X), float32(v.Y), float32(v.Z)) }
func widen(v rgb) vec         { return xyz(float64(v.X), float64(v.Y), float64(v.Z)) }
func times(a, b rgb) rgb      { return spatial.XYZ(a.X*b.X, a.Y*b.Y, a.Z*b.Z) }
func luminance(c rgb) float32 { return 0.2126*c.X + 0.7152*c.Y + 0.0722*c.Z }

// A gridKey names a cell, or its lowest corner. The side of a cell is 2 to the power of its level, in metres.
type gridKey struct{ x, y, z, level int32 }

func sideOf(level int32) float64 { return math.Float64frombits(uint64(1023+level) << 52) }

// levelOf returns that of the largest cells that are no larger than a side.
func levelOf(side float64) int32 { return int32(math.Float64bits(side)>>52) - 1023 }

// parity is 1 or -1, by turns. A grid is shifted by a third of a cell times that. Floors and walls tend to lie at round
// numbers, and so never pass through a corner. The grids still nest, since 2/3 + 1/3 is a whole cell.
func parity(level int32) int32 { return 1 - 2*(level&1) }

// inCells returns a position in the cells of a level.
func inCells(p vec, level int32) vec {
	shift := float64(parity(level)) / 3
	return p.Scale(sideOf(-level)).Sub(xyz(shift, shift, shift))
}

func keyAt(p vec, level int32) gridKey {
	at := inCells(p, level)
	return gridKey{int32(math.Floor(at.X)), int32(math.Floor(at.Y)), int32(math.Floor(at.Z)), level}
}

func (k gridKey) side() float64 { return sideOf(k.level) }

func (k gridKey) corner() vec {
	shift := float64(parity(k.level)) / 3
	return xyz(float64(k.x)+shift, float64(k.y)+shift, float64(k.z)+shift).Scale(k.side())
}

// neighbour returns the key of a cell's corner. Bits 0, 1 and 2 of i choose the high side in X, Y and Z.
func (k gridKey) neighbour(i int) gridKey {
	return gridKey{k.x + int32(i&1), k.y + int32(i>>1&1), k.z + int32(i>>2), k.level}
}

func (k gridKey) child(i int) gridKey {
	shift := parity(k.level)
	return gridKey{2*k.x + shift, 2*k.y + shift, 2*k.z + shift, k.level - 1}.neighbour(i)
}

// bounds returns the cell, widened by a share of its side.
func (k gridKey) bounds(margin float64) box {
	lo, side := k.corner(), k.side()
	return box{lo, lo.Add(xyz(side, side, side))}.padded(margin * side)
}

// hash is the twin of that in probes.glsl.
func (k gridKey) hash(seed uint32) uint32 {
	h := uint32(k.x)*0x9e3779b1 + uint32(k.y)*0x85ebca77 + uint32(k.z)*0xc2b2ae3d + uint32(k.level)*0x27d4eb2f + seed
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return h ^ h>>16
}

// A box is a geom.Box in float64.
type box struct{ lo, hi vec }

func boxOf(b *geom.Box) box { return box{spatial.Wide(b.Min), spatial.Wide(b.Max)} }

func (b box) padded(by float64) box {
	return box{b.lo.Sub(xyz(by, by, by)), b.hi.Add(xyz(by, by, by))}
}

func (b box) with(o box) box {
	return box{
		xyz(min(b.lo.X, o.lo.X), min(b.lo.Y, o.lo.Y), min(b.lo.Z, o.lo.Z)),
		xyz(max(b.hi.X, o.hi.X), max(b.hi.Y, o.hi.Y), max(b.hi.Z, o.hi.Z)),
	}
}

func (b *box) meets(o *box) bool {
	return b.lo.X <= o.hi.X && b.hi.X >= o.lo.X && b.lo.Y <= o.hi.Y && b.hi.Y >= o.lo.Y &&
		b.lo.Z <= o.hi.Z && b.hi.Z >= o.lo.Z
}

// distances returns those from a point to the nearest and the farthest point of the box.
func (b *box) distances(p vec) (near, far float64) {
	lo, hi := b.lo.Sub(p), p.Sub(b.hi)
	gap := xyz(cpu.Max(cpu.Max(lo.X, hi.X), 0), cpu.Max(cpu.Max(lo.Y, hi.Y), 0), cpu.Max(cpu.Max(lo.Z, hi.Z), 0))
	return gap.Length(), xyz(cpu.Min(lo.X, hi.X), cpu.Min(lo.Y, hi.Y), cpu.Min(lo.Z, hi.Z)).Length()
}

// span returns where a line enters the box and where it leaves. It misses if those are the wrong way round.
func (b *box) span(origin, direction vec) (enter, leave float64) {
	enter, leave = math.Inf(-1), math.Inf(1)
	lo, hi := b.lo.Sub(origin).Array(), b.hi.Sub(origin).Array()
	for axis, d := range direction.Array() {
		first, second := lo[axis]/d, hi[axis]/d
		enter, leave = cpu.Max(enter, cpu.Min(first, second)), cpu.Min(leave, cpu.Max(first, second))
	}
	return enter, leave
}
