package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

// dotWith multiplies three vectors by three numbers in memory, and rounds as plain Go does.
func dotWith(factors Mem, vectors []VecVirtual) (sum VecVirtual) {
	for k, v := range vectors {
		term := broadcast(factors.Offset(4 * k))
		VMULPS(v, term, term)
		if k > 0 {
			VADDPS(sum, term, term)
		}
		sum = term
	}
	return sum
}

func lodKernel() {
	const lessOrEqual, notLess = 0x12, 0x15 // VCMPPS predicates
	TEXT("classifyVector", NOSPLIT, "func(q, rows *byte, stride int, c *byte) uint8")
	q, rows, stride, c := load("q"), load("rows"), load("stride"), load("c")
	var box [6]VecVirtual // centres, and then half sizes
	for half := range 2 {
		var local [3]VecVirtual
		for k := range local {
			local[k] = YMM()
			VMOVUPS(at(rows, 0), local[k])
			ADDQ(stride, rows)
		}
		for k := range local {
			box[3*half+k] = dotWith(at(q, half*layout.QueryStretch+16*k), local[:])
			if half == 0 {
				VADDPS(broadcast(at(q, 16*k+12)), box[k], box[k])
			}
		}
	}
	nothing, widest, square := zero(), zero(), zero()
	for k := range 3 {
		gap := YMM()
		VSUBPS(box[k], nothing, gap)
		VMAXPS(box[k], gap, gap)
		VSUBPS(box[3+k], gap, gap)
		VMAXPS(nothing, gap, gap)
		VMAXPS(gap, widest, widest)
		VMULPS(gap, gap, gap)
		VADDPS(gap, square, square)
	}
	VMOVUPS(widest, at(c, 0))
	VMOVUPS(square, at(c, row))
	inSphere, left, bits := GP32(), GP32(), GP32()
	VCMPPS(U8(lessOrEqual), broadcast(at(q, layout.QueryRadius)), square, square)
	VMOVMSKPS(square, inSphere)
	TESTL(inSphere, inSphere)
	JZ(LabelRef("done"))
	MOVL(at(q, layout.QueryQuads), left)

	Label("quad")
	var least VecVirtual
	for i := range 4 {
		plane := at(q, layout.QueryPlanes+i*layout.QueryPlane)
		height := dotWith(plane, box[:3])
		VADDPS(broadcast(plane.Offset(12)), height, height)
		VADDPS(dotWith(plane.Offset(16), box[3:]), height, height)
		if i > 0 {
			VMINPS(least, height, height)
		}
		least = height
	}
	VCMPPS(U8(notLess), nothing, least, least)
	VMOVMSKPS(least, bits)
	MOVB(bits.As8(), at(c, layout.ClassesInside))
	INCQ(c)
	ADDQ(U32(4*layout.QueryPlane), q)
	DECL(left)
	JNZ(LabelRef("quad"))
	Label("done")
	Store(inSphere.As8(), ReturnIndex(0))
	leave()
}
