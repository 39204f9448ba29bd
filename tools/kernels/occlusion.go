package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

const notGreater = 0x1a // a VCMPPS predicate

func occlusionKernels() {
	// The numbers of the lanes as floats, and then the bit of each.
	lanes := GLOBL("lanes", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(math.Float32bits(float32(i))))
	}
	for i := range 8 {
		DATA(row+4*i, U32(1<<i))
	}
	project()
	allNearer()
	fill(lanes)
}

func project() {
	TEXT("projectVector", NOSPLIT, "func(p, box, f *byte)")
	p, box, f := load("p"), load("box"), load("f")
	var corners, view [3]VecVirtual
	for axis, lanesOfMax := range [3]uint8{0xaa, 0xcc, 0xf0} {
		corners[axis] = broadcast(at(box, 4*axis))
		VBLENDPS(U8(lanesOfMax), broadcast(at(box, 12+4*axis)), corners[axis], corners[axis])
		VSUBPS(broadcast(at(p, 4*axis)), corners[axis], corners[axis])
	}
	for k := range view {
		for axis := range corners {
			term := broadcast(at(p, 12+12*k+4*axis))
			if VMULPS(corners[axis], term, term); axis == 0 {
				view[k] = term
			} else {
				VADDPS(term, view[k], view[k])
			}
		}
	}
	w := broadcast(at(p, 48))
	VMULPS(view[2], w, w)
	VADDPS(broadcast(at(p, 52)), w, w)
	for k := range 2 {
		negated := zero()
		VDIVPS(w, view[k], view[k])
		VSUBPS(view[k], negated, negated)
		storeLeast(view[k], at(f, 8*k))
		storeLeast(negated, at(f, 8*k+4))
	}
	storeLeast(view[2], at(f, 16))
	leave()
}

func storeLeast(v VecVirtual, to Mem) {
	least, other := XMM(), XMM()
	VEXTRACTF128(U8(1), v, least)
	VMINPS(v.AsX(), least, least)
	for _, swap := range [2]uint8{0x4e, 0xb1} {
		VPERMILPS(U8(swap), least, other)
		VMINPS(other, least, least)
	}
	VMOVSS(least, to)
}

func allNearer() {
	TEXT("allNearerVector", NOSPLIT, "func(cells *byte, width, height int, nearness float32) bool")
	cells, width, height := load("cells"), load("width"), load("height")
	nearness, failed := YMM(), YMM()
	VBROADCASTSS(Load(Param("nearness"), XMM()), nearness)
	column, first, result := GP64(), GP64(), GP8()
	XORB(result, result)
	Label("row")
	XORL(column.As32(), column.As32())
	Label("block")
	VMOVUPS(Mem{Base: cells, Index: column, Scale: 4}, failed)
	VCMPPS(U8(notGreater), nearness, failed, failed)
	VMOVMSKPS(failed, first.As32())
	BSFL(first.As32(), first.As32())
	JZ(LabelRef("passed"))
	Comment("The first cell that failed counts only if it is in the rectangle.")
	ADDQ(column, first)
	CMPQ(first, width)
	JLT(LabelRef("done"))
	Label("passed")
	ADDQ(U8(8), column)
	CMPQ(column, width)
	JLT(LabelRef("block"))
	ADDQ(U32(layout.BufferRow), cells)
	DECQ(height)
	JNZ(LabelRef("row"))
	INCB(result)
	Label("done")
	Store(result, ReturnIndex(0))
	leave()
}

func fill(lanes Mem) {
	TEXT("fillVector", NOSPLIT, "func(cells, masks *byte, height int, r *byte)")
	cells, masks, height, r := load("cells"), load("masks"), load("height"), load("r")
	one, eight, columns, bits := broadcast(lanes.Offset(4)), broadcast(lanes.Offset(16)), YMM(), YMM()
	VADDPS(eight, eight, eight)
	VMOVUPS(lanes, columns)
	VMOVUPS(lanes.Offset(row), bits)
	var starts [4]VecVirtual
	for i := range starts {
		starts[i] = broadcast(at(r, 4))
		VMULPS(columns, starts[i], starts[i])
		VADDPS(broadcast(at(r, 0)), starts[i], starts[i])
		VADDPS(eight, columns, columns)
	}
	up, floor, rows := broadcast(at(r, 8)), broadcast(at(r, 12)), zero()
	Label("row")
	rise := YMM()
	VMULPS(rows, up, rise)
	for i, start := range starts {
		value, chosen := YMM(), YMM()
		VADDPS(rise, start, value)
		VMAXPS(floor, value, value)
		VPBROADCASTB(at(masks, i), chosen)
		VPAND(bits, chosen, chosen)
		VPCMPEQD(bits, chosen, chosen)
		VANDPS(chosen, value, value)
		VMAXPS(at(cells, i*row), value, value)
		VMOVUPS(value, at(cells, i*row))
	}
	VADDPS(one, rows, rows)
	ADDQ(U32(layout.BufferRow), cells)
	ADDQ(U8(4), masks)
	DECQ(height)
	JNZ(LabelRef("row"))
	leave()
}
