package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// probesKernel keeps all the sums in nine registers.
func probesKernel() {
	const vectors, termSize = 3, 16
	TEXT("addVector", NOSPLIT, "func(sums *byte, terms *byte, count int, lobes *byte)")
	sums, terms, count, lobes := load("sums"), load("terms"), load("count"), load("lobes")
	var held [3 * vectors]VecVirtual
	for i := range held {
		held[i] = YMM()
		VMOVUPS(at(sums, i*row), held[i])
	}
	Label("term")
	lobe := GP64()
	MOVL(at(terms, 12), lobe.As32())
	IMUL3Q(U32(vectors*row), lobe, lobe)
	ADDQ(lobes, lobe)
	for channel := range 3 {
		light := broadcast(at(terms, 4*channel))
		for i := range vectors {
			VFMADD231PS(at(lobe, i*row), light, held[channel*vectors+i])
		}
	}
	ADDQ(U8(termSize), terms)
	DECQ(count)
	JNZ(LabelRef("term"))
	for i, sum := range held {
		VMOVUPS(sum, at(sums, i*row))
	}
	leave()
}
