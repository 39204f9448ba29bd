package visibility

import (
	"math"
	"math/bits"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
)

// An OccluderRasterizer paints flat faces into one strip of a buffer.
//
// A cell lies wholly inside a face if its centre does, and no edge of the face touches it. Painting only such
// cells would leave a crack wherever two faces meet, and everything behind would count as seen through it:
//
//	░░░░░▒│▒░░░░░     ░ inside a face
//	░░░░░▒│▒░░░░░     ▒ touched by an edge
//
// So a touched cell keeps an account: which edges touch it, and in how many of their faces its centre lies. An edge
// that two faces share comes up twice, and cancels. Once no edge is left and the count is odd, it is odd all over the
// cell, so the faces cover it between them. This holds for any set of faces, in any order, and needs no adjacency.
type OccluderRasterizer struct {
	*OcclusionBuffer
	left     int // its first column
	object   object
	accounts [rows][stripWidth]account
	owners   uint32 // counts the objects' transforms
	work     int    // edges so far

	// The face that is being painted, from row bottom to top.
	inside, touched [rows]uint32
	edges           [rows][stripWidth]uint64 // by touched cell: the exclusive or of their hashes
	bottom, top     int
	least, most     float64 // the nearness of its corners
	crossing        point   // where its outline last went through the near plane, if crossed
	crossed         bool
}

type account struct {
	edges       uint64 // the exclusive or of their hashes, or 0 if the account is closed
	least, most float32
	owner       uint32 // only faces of one transform can share an edge
	odd         bool
}

// A point is in the buffer's view: as the axes of a projector give it.
type point struct{ x, y, z float64 }

// mostEdges is how many a strip paints. Whatever comes after them hides nothing.
const mostEdges = 6000

// Begin starts on a strip of a buffer that has been reset.
func (p *OccluderRasterizer) Begin(b *OcclusionBuffer, strip int) {
	p.OcclusionBuffer, p.left, p.work = b, strip*stripWidth, 0
	p.object, b.painted[strip].is = object{}, true
	if p.owners > math.MaxUint32/2 {
		p.owners, p.accounts = 0, [rows][stripWidth]account{}
	}
}

func (p *OccluderRasterizer) beginFace() {
	p.bottom, p.top, p.least, p.most, p.crossed = rows, 0, math.Inf(1), 0, false
}

// addEdge adds part of the face's outline, less what the camera's near plane cuts off.
func (p *OccluderRasterizer) addEdge(a, b point) {
	p.work++
	// Two faces must work out the same cells and the same hash for an edge, whichever way it runs.
	if b.z < a.z || b.z == a.z && (b.x < a.x || b.x == a.x && b.y < a.y) {
		a, b = b, a
	}
	near := float64(p.near)*(1+leastGap) + float64(p.offset)
	if b.z < near {
		return
	}
	if a.z < near {
		share := (near - a.z) / (b.z - a.z)
		a = point{a.x + share*(b.x-a.x), a.y + share*(b.y-a.y), near}
		// The crossings lie in one line, so joining them in any pairs closes the outline.
		if p.crossed = !p.crossed; p.crossed {
			p.crossing = a
		} else {
			p.scan(a, p.crossing)
		}
	}
	p.scan(a, b)
}

// scan notes the cells that an edge touches, and flips the centres to its right.
func (p *OccluderRasterizer) scan(a, b point) {
	nearA, nearB := p.nearness(a.z), p.nearness(b.z)
	p.least, p.most = cpu.Min(p.least, cpu.Min(nearA, nearB)), cpu.Max(p.most, cpu.Max(nearA, nearB))
	if p.perspective {
		a.x, a.y, b.x, b.y = a.x*nearA, a.y*nearA, b.x*nearB, b.y*nearB
	}
	shift := float64(columns/2 - p.left) // from here on, x is measured from the strip's left side
	x0, y0, x1, y1 := a.x+shift, a.y, b.x+shift, b.y
	if y1 < y0 {
		x0, y0, x1, y1 = x1, y1, x0, y0
	}
	bottom, top := cellsBetween(y0-p.marginY, y1+p.marginY, rows, 0, rows)
	if bottom >= top || cpu.Min(x0, x1) > stripWidth+p.marginX {
		return
	}
	p.bottom, p.top = min(p.bottom, bottom), max(p.top, top)
	hash, slope := hashOf(a)+3*hashOf(b), (x1-x0)/(y1-y0)
	for row := bottom; row < top; row++ {
		y := float64(row-rows/2) + 0.5
		if y0 <= y && y < y1 {
			p.inside[row] ^= from(x0 + (y-y0)*slope + 0.5)
		}
		lo, hi := x0, x1
		if below := y - 0.5 - p.marginY; below > y0 && y1 > y0 {
			lo = x0 + (below-y0)*slope
		}
		if above := y + 0.5 + p.marginY; above < y1 && y1 > y0 {
			hi = x0 + (above-y0)*slope
		}
		mask := from(cpu.Min(lo, hi)-p.marginX) &^ from(cpu.Max(lo, hi)+p.marginX+1)
		p.touched[row] |= mask
		for ; mask != 0; mask &= mask - 1 {
			p.edges[row][bits.TrailingZeros32(mask)%stripWidth] ^= hash
		}
	}
}

// from returns the bits of the column that holds x, and of those to its right.
func from(x float64) uint32 {
	return uint32(^uint64(0) << (uint(cpu.Min(cpu.Max(0, x), stripWidth)) & 63))
}

func hashOf(a point) uint64 {
	x, y, z := math.Float64bits(a.x), math.Float64bits(a.y), math.Float64bits(a.z)
	return lod.Mix(lod.Mix(x) + lod.Mix(y+1)*5 + z)
}

// A plane is the nearness a x + b y + c, at a place in cells from the middle of the buffer.
type plane struct{ a, b, c float64 }

// endFace paints the face. far is a plane that it is nowhere behind, and floor a nearness that it is nowhere under.
func (p *OccluderRasterizer) endFace(far plane, floor float64) {
	if p.bottom >= p.top {
		return
	}
	// A plane is farthest at one corner of a cell and its margin, and nearest at the opposite one.
	half := math.Abs(far.a)*(0.5+p.marginX) + math.Abs(far.b)*(0.5+p.marginY)
	start := far.a*(float64(p.left-columns/2)+0.5) + far.b*(float64(p.bottom-rows/2)+0.5) + far.c - half
	start -= 2 * roundingShare * (math.Abs(start) + stripWidth*math.Abs(far.a) + rows*math.Abs(far.b))
	r := ramp{float32(start), float32(far.a), float32(far.b), float32(floor)}
	for row := p.bottom; row < p.top; row++ {
		for mask := p.touched[row]; mask != 0; mask &= mask - 1 {
			column := bits.TrailingZeros32(mask) % stripWidth
			least := r.at(column, row-p.bottom)
			p.post(column, row, least, cpu.Min(least+float32(2*half), float32(p.most))*(1+leastGap))
		}
		p.inside[row], p.touched[row] = p.inside[row]&^p.touched[row], 0
	}
	cells, masks := p.cells[p.bottom*columns+p.left:], p.inside[p.bottom:p.top]
	if p.vector {
		fillVector(&cells[0], &masks[0], len(masks), &r)
	} else {
		fill(cells, masks, &r)
	}
	clear(masks)
}

// post adds the face to the account of a cell that it touches, where its nearness is from least to most.
// Leaving a face out, or starting afresh, is always safe: it only keeps the account from closing.
func (p *OccluderRasterizer) post(column, row int, least, most float32) {
	cell, a := &p.cells[row*columns+p.left+column], &p.accounts[row][column]
	edges, odd := p.edges[row][column], p.inside[row]>>column&1 != 0
	p.edges[row][column] = 0
	switch {
	case most <= *cell: // it is hidden
	case a.edges == 0 || a.owner != p.owners || least > a.most: // it is the first, or clear in front
		*a = account{edges, least, most, p.owners, odd}
	case most >= a.least: // it is not clear behind
		*a = account{a.edges ^ edges, cpu.Min(a.least, least), cpu.Max(a.most, most), p.owners, a.odd != odd}
		if a.edges == 0 && a.odd {
			*cell = cpu.Max(*cell, a.least)
		}
	}
}
