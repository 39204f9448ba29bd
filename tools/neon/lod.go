package main

import (
	"fmt"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func lodKernel(a *asm) {
	a.bitTable(8)
	a.function("classifyVector", "q rows stride c ret:1", a.classifyBoxes)
}

// dotWith multiplies three vectors by three numbers in memory, and rounds as plain Go does.
func (a *asm) dotWith(base *reg, offset int, v []*reg) *reg {
	term := func(k int) *reg { return a.mul(a.broadcast(base, offset+4*k), v[k]) }
	return a.add(a.add(term(0), term(1)), term(2))
}

func (a *asm) classifyBoxes() {
	q, rows, stride, c := a.load("q"), a.load("rows"), a.load("stride"), a.load("c")
	var boxes [2][6]*reg // for each half of the lanes: centres, and then half sizes
	for part := range 2 {
		var local [2][3]*reg
		for k := range 3 {
			local[0][k], local[1][k] = a.read(rows, 0), a.read(rows, half)
			a.op("ADD _, _", stride, rows)
		}
		for h := range boxes {
			for k := range 3 {
				boxes[h][3*part+k] = a.dotWith(q, part*layout.QueryStretch+16*k, local[h][:])
				if part == 0 {
					boxes[h][k] = a.add(boxes[h][k], a.broadcast(q, 16*k+12))
				}
			}
		}
	}
	nothing, bits := a.constant(0), a.laneBits()
	var inside [2]*reg
	for h, box := range boxes {
		widest, square := nothing, nothing
		for k := range 3 {
			gap := a.do("fmaxnm", a.sub(a.do("fabs", box[k]), box[3+k]), nothing)
			widest, square = a.do("fmaxnm", widest, gap), a.add(square, a.mul(gap, gap))
		}
		a.write(widest, c, h*half)
		a.write(square, c, row+h*half)
		inside[h] = a.do("fcmge", a.broadcast(q, layout.QueryRadius), square)
	}
	inSphere, left := a.mask(inside, bits), a.word(q, layout.QueryQuads)
	a.jump("CBZ _,", "done", inSphere)

	a.label("quad")
	for h, box := range boxes {
		var least *reg
		for i := range 4 {
			plane := layout.QueryPlanes + i*layout.QueryPlane
			height := a.add(a.add(a.dotWith(q, plane, box[:3]), a.broadcast(q, plane+12)), a.dotWith(q, plane+16,
				box[3:]))
			if i > 0 {
				height = a.do("fminnm", least, height)
			}
			least = height
		}
		inside[h] = a.do("fcmge", least, nothing)
	}
	a.op(fmt.Sprintf("MOVB _, %d(_)", layout.ClassesInside), a.mask(inside, bits), c)
	a.advance(1, c)
	a.advance(4*layout.QueryPlane, q)
	a.op("SUB $1, _", left)
	a.jump("CBNZ _,", "quad", left)
	a.label("done")
	a.result(inSphere)
}
