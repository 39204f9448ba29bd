// Command kernels writes the AVX2 assembly of the octree, anim, visibility, lod, rt and probes packages.
// Each kernel has a plain Go twin in its package, which documents what it computes.
//
//	make generate
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func main() {
	flag.Parse()
	ConstraintExpr("!purego")
	switch flag.Arg(0) {
	case "octree":
		classify()
		reject()
	case "anim":
		animKernels()
	case "visibility":
		occlusionKernels()
	case "rt":
		bvhKernel()
	case "lod":
		lodKernel()
	case "probes":
		probesKernel()
	default:
		log.Fatal("name the package: octree, anim, visibility, lod, rt or probes")
	}
	Generate()
}

const row = layout.Row

func at(base Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func load(name string) Register { return Load(Param(name), GP64()) }

func broadcast(m Mem) VecVirtual {
	v := YMM()
	VBROADCASTSS(m, v)
	return v
}

func zero() VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func leave() {
	VZEROUPPER()
	RET()
}
