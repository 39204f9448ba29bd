package main

import (
	"math"

	"github.com/shadowpass/shadowpass/tools/layout"
)

const stripCells = 32

func occlusionKernels(a *asm) {
	a.bitTable(stripCells)
	a.table("columns", stripCells, func(i int) uint32 { return math.Float32bits(float32(i)) })
	a.function("projectVector", "p box f", a.project)
	a.function("allNearerVector", "cells width height nearness:4 ret:1", a.allNearer)
	a.function("fillVector", "cells masks height r", a.fill)
}

func (a *asm) project() {
	p, box, f := a.load("p"), a.load("box"), a.load("f")
	var sides [3][2]*reg
	for axis := range sides {
		eye := a.broadcast(p, 4*axis)
		sides[axis] = [2]*reg{a.sub(a.broadcast(box, 4*axis), eye), a.sub(a.broadcast(box, 12+4*axis), eye)}
	}
	// The lanes are the corners of a face, and the two vectors are the faces across Z.
	x, y := a.do("zip1", sides[0][:]...), a.do("zip1.2d", sides[1][:]...)
	var view [3][2]*reg
	for k := range view {
		factor := func(axis int) *reg { return a.broadcast(p, 12+12*k+4*axis) }
		face, along := a.add(a.mul(x, factor(0)), a.mul(y, factor(1))), factor(2)
		view[k] = [2]*reg{a.add(face, a.mul(sides[2][0], along)), a.add(face, a.mul(sides[2][1], along))}
	}
	slope, offset := a.broadcast(p, 48), a.broadcast(p, 52)
	w := [2]*reg{a.add(a.mul(view[2][0], slope), offset), a.add(a.mul(view[2][1], slope), offset)}
	for k := range 2 {
		front, back := a.do("fdiv", view[k][0], w[0]), a.do("fdiv", view[k][1], w[1])
		a.writeLeast(a.do("fminnm", front, back), f, 8*k)
		a.writeLeast(a.do("fneg", a.do("fmaxnm", front, back)), f, 8*k+4)
	}
	a.writeLeast(a.do("fminnm", view[2][:]...), f, 16)
}

func (a *asm) allNearer() {
	cells, width, nearness, bits := a.load("cells"), a.load("width"), a.float("nearness"), a.laneBits()
	result := a.calc("MOVD $0")
	a.repeat("height", func() {
		at, left := a.calc("MOVD _", cells), a.calc("MOVD _", width)
		a.label("block")
		passed := a.mask([2]*reg{a.do("fcmgt", a.read(at, 0), nearness), a.do("fcmgt", a.read(at, half), nearness)},
			bits)
		// The first cell that failed counts only if it is in the rectangle.
		failed := a.calc("EOR $0xff, _", passed)
		a.jump("CBZ _,", "passed", failed)
		a.op("CMP _, _", left, a.lowest(failed))
		a.jump("BLT", "done")
		a.label("passed")
		a.advance(row, at)
		a.op("SUBS $8, _", left)
		a.jump("BGT", "block")
		a.advance(layout.BufferRow, cells)
	})
	a.op("MOVD $1, _", result)
	a.label("done")
	a.result(result)
}

func (a *asm) fill() {
	cells, masks, r := a.load("cells"), a.load("masks"), a.load("r")
	bitTable, columns := a.calc("MOVD $bits<>(SB)"), a.calc("MOVD $columns<>(SB)")
	start, right, up, floor := a.broadcast(r, 0), a.broadcast(r, 4), a.broadcast(r, 8), a.broadcast(r, 12)
	var starts, bits [stripCells / 4]*reg
	for i := range starts {
		starts[i], bits[i] = a.add(start, a.mul(right, a.read(columns, i*half))), a.read(bitTable, i*half)
	}
	rows, one := a.constant(0), a.constant(1)
	a.repeat("height", func() {
		rise, chosen := a.mul(rows, up), a.broadcast(masks, 0)
		for i := range starts {
			value := a.do("and", a.do("fmaxnm", a.add(starts[i], rise), floor), a.do("cmtst", chosen, bits[i]))
			a.write(a.do("fmaxnm", value, a.read(cells, i*half)), cells, i*half)
		}
		a.into("fadd", rows, rows, one)
		a.advance(layout.BufferRow, cells)
		a.advance(4, masks)
	})
}
