package main

import (
	"fmt"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func octreeKernels(a *asm) {
	a.bitTable(8)
	a.function("classifyVector", "b planes active:4 crossing ret:1", a.classify)
	a.function("rejectVector", "blocks count planes active:4 ret", a.reject)
}

// A plane is a geom.Plane in registers.
type plane struct {
	normal    [3]*reg
	minusD    *reg
	innermost [3]*reg // for each axis, 0 to take the boxes' Min and 3 rows to take their Max
	index     *reg
}

// eachPlane emits a loop over the planes whose bits are set in the parameter active.
func (a *asm) eachPlane(body func(plane)) {
	planes, active, maxRows := a.load("planes"), a.load("active"), a.calc(fmt.Sprint("MOVD $", 3*row))
	a.label("plane")
	a.jump("CBZ _,", "done", active)
	p := plane{index: a.lowest(active)}
	a.dropLowest(active)
	address := a.calc("ADD _<<4, _", p.index, planes)
	whole := a.read(address, 0)
	p.minusD = a.do("fneg", a.lane(whole, 3))
	for axis := range 3 {
		p.normal[axis] = a.lane(whole, axis)
		p.innermost[axis] = a.calc("BICW _->31, _", a.word(address, 4*axis), maxRows)
	}
	body(p)
	a.jump("JMP", "plane")
	a.label("done")
}

// corners returns, for each axis, the address of some blocks plus an offset.
func (a *asm) corners(blocks *reg, offsets [3]*reg) (at [3]*reg) {
	for axis := range at {
		at[axis] = a.calc("ADD _, _", offsets[axis], blocks)
	}
	return at
}

// height returns the dot products of four corners. It avoids fused multiply-adds so as to round like the Go twin.
func (a *asm) height(p plane, corners [3]*reg, offset int) *reg {
	term := func(axis int) *reg { return a.mul(a.read(corners[axis], offset+axis*row), p.normal[axis]) }
	return a.add(a.add(term(0), term(1)), term(2))
}

func (a *asm) classify() {
	b, one := a.load("b"), a.calc("MOVD $1")
	outside, crossing := [2]*reg{a.constant(0), a.constant(0)}, [2]*reg{a.constant(0), a.constant(0)}
	a.eachPlane(func(p plane) {
		inner, bit := a.corners(b, p.innermost), a.spread(a.calc("LSL _, _", p.index, one))
		for _, offset := range p.innermost {
			a.op(fmt.Sprintf("EOR $%d, _", 3*row), offset)
		}
		outer := a.corners(b, p.innermost)
		for h := range 2 {
			a.into("orr", outside[h], outside[h], a.do("fcmgt", p.minusD, a.height(p, inner, h*half)))
			a.into("orr", crossing[h], crossing[h], a.do("bic", bit,
				a.do("fcmge", a.height(p, outer, h*half), p.minusD)))
		}
	})
	to := a.load("crossing")
	a.write(crossing[0], to, 0)
	a.write(crossing[1], to, half)
	a.result(a.mask(outside, a.laneBits()))
}

func (a *asm) reject() {
	blocks, count, zero := a.load("blocks"), a.load("count"), a.calc("MOVD $0")
	var outside [8][2]*reg
	for i := range outside {
		outside[i] = [2]*reg{a.spread(zero), a.spread(zero)}
	}
	a.eachPlane(func(p plane) {
		inner := a.corners(blocks, p.innermost)
		for i, lanes := range outside {
			if i > 0 {
				a.op(fmt.Sprintf("CMP $%d, _", 8*i), count)
				a.jump("BLE", "plane")
			}
			for h, v := range lanes {
				a.into("orr", v, v, a.do("fcmgt", p.minusD, a.height(p, inner, i*layout.BoxBlock+h*half)))
			}
		}
	})
	bits := a.laneBits()
	for i, lanes := range outside {
		a.op(fmt.Sprintf("ORR _<<%d, _", 8*i), a.mask(lanes, bits), zero)
	}
	a.result(zero)
}
