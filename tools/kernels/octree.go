package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

const (
	lessThan   = 0x11 // VCMPPS predicates
	notAtLeast = 0x19
)

// A plane is a geom.Plane in registers.
type plane struct {
	normal    [3]VecVirtual
	minusD    VecVirtual
	innermost [3]GPVirtual // for each axis, 0 to take the boxes' Min and 3 rows to take their Max
}

// eachPlane emits a loop over the planes whose bits are set in the parameter active.
// The body also gets a register that holds the plane's bit.
func eachPlane(body func(p plane, bit Register)) {
	planes, active := load("planes"), Load(Param("active"), GP32())
	Label("plane")
	TESTL(active, active)
	JZ(LabelRef("done"))
	address, bit := GP64(), GP32()
	BSFL(active, address.As32())
	SHLQ(U8(4), address)
	ADDQ(planes, address)
	MOVL(active, bit)
	NEGL(bit)
	ANDL(active, bit)
	XORL(bit, active)

	p := plane{minusD: zero()}
	VSUBPS(broadcast(at(address, 12)), p.minusD, p.minusD)
	for axis := range 3 {
		p.normal[axis], p.innermost[axis] = broadcast(at(address, 4*axis)), GP64()
		offset := p.innermost[axis].As32()
		MOVL(at(address, 4*axis), offset)
		SARL(U8(31), offset)
		NOTL(offset)
		ANDL(U32(3*row), offset)
	}
	body(p, bit)
	JMP(LabelRef("plane"))
	Label("done")
}

// compare returns a mask of the corners whose dot product stands in a relation to -D.
// It avoids fused multiply-adds so as to round like the Go twin.
func (p plane) compare(blocks Register, block int, predicate uint8) VecVirtual {
	sum, term := YMM(), YMM()
	corner := func(axis int) Mem {
		return Mem{Base: blocks, Index: p.innermost[axis], Scale: 1, Disp: block*layout.BoxBlock + axis*row}
	}
	VMULPS(corner(0), p.normal[0], sum)
	for axis := 1; axis < 3; axis++ {
		VMULPS(corner(axis), p.normal[axis], term)
		VADDPS(term, sum, sum)
	}
	VCMPPS(U8(predicate), p.minusD, sum, sum)
	return sum
}

func classify() {
	TEXT("classifyVector", NOSPLIT, "func(b, planes *byte, active uint32, crossing *byte) uint8")
	b, outside, crossing := load("b"), zero(), zero()
	eachPlane(func(p plane, bit Register) {
		VORPS(p.compare(b, 0, lessThan), outside, outside)
		for _, offset := range p.innermost {
			XORQ(U32(3*row), offset)
		}
		bits := YMM()
		VMOVD(bit, bits.AsX())
		VPBROADCASTD(bits.AsX(), bits)
		VANDPS(p.compare(b, 0, notAtLeast), bits, bits)
		VORPS(bits, crossing, crossing)
	})
	VMOVUPS(crossing, at(load("crossing"), 0))
	mask := GP32()
	VMOVMSKPS(outside, mask)
	Store(mask.As8(), ReturnIndex(0))
	leave()
}

func reject() {
	TEXT("rejectVector", NOSPLIT, "func(blocks *byte, count int, planes *byte, active uint32) uint64")
	blocks, count := load("blocks"), load("count")
	var outside [8]VecVirtual
	for i := range outside {
		outside[i] = zero()
	}
	eachPlane(func(p plane, _ Register) {
		for i, acc := range outside {
			if i >= 4 {
				Comment(fmt.Sprintf("Stop unless block %d holds boxes.", i))
				CMPQ(count, U8(8*i))
				JLE(LabelRef("plane"))
			}
			VORPS(p.compare(blocks, i, lessThan), acc, acc)
		}
	})
	result, mask := GP64(), GP64()
	XORL(result.As32(), result.As32())
	for i, acc := range outside {
		VMOVMSKPS(acc, mask.As32())
		SHLQ(U8(8*i), mask)
		ORQ(mask, result)
	}
	Store(result, ReturnIndex(0))
	leave()
}
