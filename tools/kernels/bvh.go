package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

const lessOrEqual = 0x12 // a VCMPPS predicate

// A walker emits walkVector.
type walker struct {
	state, top, link Register
	faces            [3][2]GPVirtual // the offsets of the bounds that the ray enters by, and leaves by
	signs, slack     Mem
}

func repeated(name string, bits uint32) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(bits))
	}
	return m
}

func bvhKernel() {
	w := walker{signs: repeated("signs", 1<<31), slack: repeated("slack", math.Float32bits(1.0/(1<<20)))}
	flattest := repeated("flattest", math.Float32bits(1.0/(1<<40)))
	one := repeated("one", math.Float32bits(1))
	TEXT("walkVector", NOSPLIT, "func(s *byte)")
	w.state, w.top, w.link = load("s"), GP64(), GP64()
	w.aim(flattest, one)
	MOVQ(w.field(layout.WalkTop), w.top)

	Label("pop")
	DECQ(w.top)
	JS(LabelRef("empty"))
	distance := GP32()
	MOVL(w.entry(w.top, 4), distance)
	CMPL(distance, w.field(layout.WalkFar))
	JA(LabelRef("pop"))
	MOVL(w.entry(w.top, 0), w.link.(GPVirtual).As32())

	Label("follow")
	TESTQ(U32(3), w.link)
	JNZ(LabelRef("other"))
	w.node()

	Label("other")
	TESTQ(U32(2), w.link)
	JNZ(LabelRef("stop"))
	w.leaf()
	JMP(LabelRef("stop"))

	Label("empty")
	XORQ(w.top, w.top)
	MOVQ(U32(layout.Nowhere), w.link)
	Label("stop")
	MOVL(w.link.(GPVirtual).As32(), w.field(layout.WalkFound))
	MOVQ(w.top, w.field(layout.WalkTop))
	leave()
}

func (w *walker) field(offset int) Mem { return at(w.state, offset) }

func (w *walker) entry(index Register, offset int) Mem {
	return Mem{Base: w.state, Index: index, Scale: 8, Disp: layout.WalkStack + offset}
}

// aim does all three axes at once. Each store spills a fourth lane into the field that is stored next.
func (w *walker) aim(flattest, one Mem) {
	Comment("Work out the rest of the ray.")
	gather := func(offset int) (v, size, sum VecVirtual) { // one by one, as they were just written
		v, size, sum = XMM(), XMM(), XMM()
		VMOVSS(w.field(offset), v)
		VINSERTPS(U8(0x10), w.field(offset+4), v, v)
		VINSERTPS(U8(0x20), w.field(offset+8), v, v)
		VANDPS(w.signs, v, size)
		VXORPS(v, size, size)
		turned := XMM()
		VPERMILPS(U8(0xb1), size, turned)
		VADDPS(size, turned, sum)
		VPERMILPS(U8(0x4e), sum, turned)
		VADDPS(sum, turned, sum)
		return v, size, sum
	}
	origin, _, remote := gather(layout.WalkOrigin)
	direction, inverse, speed := gather(layout.WalkDirection)
	VMOVSS(remote, w.field(layout.WalkRemote))
	VMOVSS(speed, w.field(layout.WalkSpeed))
	VMULPS(flattest, speed, speed)
	VMAXPS(speed, inverse, inverse)
	VMOVUPS(one, speed)
	VDIVPS(inverse, speed, inverse)
	VMULPS(w.slack, remote, remote)
	VMULPS(inverse, remote, remote)
	VANDPS(w.signs, direction, direction)
	VORPS(direction, inverse, inverse)
	VMULPS(inverse, origin, origin)
	VMOVUPS(inverse, w.field(layout.WalkInverse))
	VADDPS(remote, origin, inverse)
	VMOVUPS(inverse, w.field(layout.WalkEnter))
	VSUBPS(remote, origin, origin)
	VMOVUPS(origin, w.field(layout.WalkLeave))
	for axis := range w.faces {
		enter, leave := GP64(), GP64()
		MOVL(w.field(layout.WalkDirection+4*axis), enter.As32())
		SARL(U8(31), enter.As32())
		ANDL(U32(3*row), enter.As32())
		MOVL(enter.As32(), leave.As32())
		XORL(U32(3*row), leave.As32())
		w.faces[axis] = [2]GPVirtual{enter, leave}
	}
}

// node goes on to the nearest child that the ray enters, and pushes the others in order.
func (w *walker) node() {
	node, mask, bit := GP64(), GP32(), GP64()
	IMUL3Q(U32(layout.NodeSize/4), w.link, node)
	ADDQ(w.field(layout.WalkNodes), node)
	near, far := broadcast(w.field(layout.WalkNear)), broadcast(w.field(layout.WalkFar))
	for axis, faces := range w.faces {
		inverse := broadcast(w.field(layout.WalkInverse + 4*axis))
		enter, leave := broadcast(w.field(layout.WalkEnter+4*axis)), broadcast(w.field(layout.WalkLeave+4*axis))
		VFMSUB231PS(Mem{Base: node, Index: faces[0], Scale: 1, Disp: axis * row}, inverse, enter)
		VFMSUB231PS(Mem{Base: node, Index: faces[1], Scale: 1, Disp: axis * row}, inverse, leave)
		VMAXPS(near, enter, near)
		VMINPS(far, leave, far)
	}
	VCMPPS(U8(lessOrEqual), far, near, far)
	VMOVMSKPS(far, mask)
	TESTL(mask, mask)
	JZ(LabelRef("pop"))
	child := Mem{Base: node, Index: bit, Scale: 4, Disp: layout.NodeChildren}
	TZCNTL(mask, bit.As32())
	MOVL(child, w.link.(GPVirtual).As32())
	BLSRL(mask, mask)
	JZ(LabelRef("follow"))

	Comment("Several are hit. The nearest so far stays in a register.")
	VMOVUPS(near, w.field(layout.WalkTimes))
	time, entry, other := Mem{Base: w.state, Index: bit, Scale: 4, Disp: layout.WalkTimes}, GP64(), GP64()
	MOVL(time, entry.As32())
	SHLQ(U8(32), entry)
	ORQ(entry, w.link)
	MOVQ(w.top, w.field(layout.WalkTop))
	Label("push")
	TZCNTL(mask, bit.As32())
	MOVL(time, entry.As32())
	MOVL(child, other.As32())
	SHLQ(U8(32), entry)
	ORQ(other, entry)
	MOVQ(entry, other)
	CMPQ(entry, w.link)
	CMOVQCS(w.link, entry)
	CMOVQCS(other, w.link)
	MOVQ(w.top, bit)
	Label("sift")
	CMPQ(bit, w.field(layout.WalkTop))
	JEQ(LabelRef("place"))
	MOVQ(w.entry(bit, -8), other)
	CMPQ(other, entry)
	JCC(LabelRef("place"))
	MOVQ(other, w.entry(bit, 0))
	DECQ(bit)
	JMP(LabelRef("sift"))
	Label("place")
	MOVQ(entry, w.entry(bit, 0))
	INCQ(w.top)
	BLSRL(mask, mask)
	JNZ(LabelRef("push"))
	ORL(w.link.(GPVirtual).As32(), w.link.(GPVirtual).As32()) // drops the distance
	JMP(LabelRef("follow"))
}

// leaf falls through if the ray may hit any triangle.
func (w *walker) leaf() {
	leaf := GP64()
	IMUL3Q(U32(layout.LeafSize/4), w.link, leaf)
	ADDQ(w.field(layout.WalkLeaves), leaf)
	rows := func(offset int) (v [3]Op) {
		for axis := range v {
			v[axis] = at(leaf, offset+axis*row-layout.ToLeaf*layout.LeafSize/4)
		}
		return v
	}
	cross := func(a [3]VecVirtual, b [3]Op) (c [3]VecVirtual) {
		for i := range c {
			c[i] = YMM()
			VMULPS(b[(i+1)%3], a[(i+2)%3], c[i])
			VFMSUB231PS(b[(i+2)%3], a[(i+1)%3], c[i])
		}
		return c
	}
	dot := func(a [3]VecVirtual, b [3]Op) VecVirtual {
		sum := YMM()
		VMULPS(b[0], a[0], sum)
		VFMADD231PS(b[1], a[1], sum)
		VFMADD231PS(b[2], a[2], sum)
		return sum
	}
	var d, from [3]VecVirtual
	doubt, size, signs := broadcast(w.field(layout.WalkRemote)), rows(layout.LeafSizes)[0], YMM()
	VMOVUPS(w.signs, signs)
	for axis, corner := range rows(layout.LeafCorner) {
		d[axis] = broadcast(w.field(layout.WalkDirection + 4*axis))
		from[axis] = broadcast(w.field(layout.WalkOrigin + 4*axis))
		VSUBPS(corner, from[axis], from[axis])
		magnitude := YMM()
		VANDNPS(from[axis], signs, magnitude)
		VADDPS(magnitude, doubt, doubt)
	}
	VADDPS(size, doubt, doubt)
	VMULPS(size, doubt, doubt)
	VMULPS(w.slack, doubt, doubt)
	p := cross(d, rows(layout.LeafSecond))
	whole, u := dot(p, rows(layout.LeafFirst)), dot(p, [3]Op{from[0], from[1], from[2]})
	q := cross(from, rows(layout.LeafFirst))
	v, t := dot(q, [3]Op{d[0], d[1], d[2]}), dot(q, rows(layout.LeafSecond))
	VANDPS(whole, signs, signs)
	for _, x := range []VecVirtual{whole, u, v, t} {
		VXORPS(signs, x, x)
	}
	VXORPS(w.signs, doubt, doubt)
	across, along, rest, out := broadcast(w.field(layout.WalkSpeed)), YMM(), YMM(), YMM()
	VMULPS(doubt, across, across)
	VMULPS(size, doubt, along)
	VSUBPS(u, whole, rest)
	VSUBPS(v, rest, rest)
	early, late := broadcast(w.field(layout.WalkNear)), broadcast(w.field(layout.WalkFar))
	VFNMADD213PS(t, whole, early)
	VFMSUB213PS(t, whole, late)
	VMOVUPS(size, out) // its sign rules out a place that is not used
	for _, test := range [][2]VecVirtual{{u, across}, {v, across}, {rest, across}, {early, along}, {late, along}} {
		VCMPPS(U8(lessThan), test[1], test[0], test[0])
		VORPS(test[0], out, out)
	}
	mask := GP32()
	VMOVMSKPS(out, mask)
	XORL(U32(0xff), mask)
	JZ(LabelRef("pop"))
	MOVL(mask, w.field(layout.WalkMask))
}
