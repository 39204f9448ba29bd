package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func animKernels() {
	copyRows()
	rotations("nearRotationsVector", nlerp)
	rotations("farRotationsVector", slerp)
	vectors()
	blend()
	localMatrices()
	multiply()
}

type quat [4]VecVirtual

func constant(x float32) VecVirtual {
	r, v := GP32(), YMM()
	MOVL(U32(math.Float32bits(x)), r)
	VMOVD(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func param(name string) VecVirtual {
	field, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return broadcast(field.Addr)
}

func mul(a Op, b VecVirtual) VecVirtual { v := YMM(); VMULPS(a, b, v); return v }
func add(a Op, b VecVirtual) VecVirtual { v := YMM(); VADDPS(a, b, v); return v }
func sub(a VecVirtual, b Op) VecVirtual { v := YMM(); VSUBPS(b, a, v); return v }
func read(m Op) VecVirtual              { v := YMM(); VMOVUPS(m, v); return v }

// dot adds in two chains. A small skeleton waits on latency, not on throughput.
func dot(a, b quat) VecVirtual {
	even, odd := mul(a[0], b[0]), mul(a[1], b[1])
	VFMADD231PS(a[2], b[2], even)
	VFMADD231PS(a[3], b[3], odd)
	return add(even, odd)
}

// inverseLength divides exactly: VRSQRTPS would differ between makes of CPU.
func inverseLength(q quat, one VecVirtual) VecVirtual {
	v := dot(q, q)
	VMAXPS(one, v, v) // lanes without keys are zero; the others are far longer than 1
	VSQRTPS(v, v)
	VDIVPS(v, one, v)
	return v
}

// repeat emits a loop over the parameter n, which is at least 1.
func repeat(body func()) {
	n := load("n")
	Label("next")
	body()
	DECQ(n)
	JNZ(LabelRef("next"))
	leave()
}

func copyRows() {
	TEXT("copyTriplesVector", NOSPLIT, "func(dst, base, rows *byte, n int)")
	dst, base, rows := load("dst"), load("base"), load("rows")
	repeat(func() {
		offset := GP64()
		MOVL(at(rows, 0), offset.As32())
		SHLQ(U8(5), offset)
		for i := range 3 {
			VMOVUPS(read(at(base, i*row).Idx(offset, 1)), at(dst, i*row).Idx(offset, 1))
		}
		ADDQ(U8(4), rows)
	})
}

// A strip is the state of a loop over anim.strip values.
type strip struct {
	dst, base, a, b, list  Register
	offset, stride, triple GPVirtual
	read                   int // components of this strip so far
	spread                 VecVirtual
}

func newStrip() *strip {
	return &strip{dst: load("dst"), base: load("base"), a: load("a"), b: load("b"), list: load("strips")}
}

func (s *strip) each(body func()) {
	repeat(func() {
		s.spread, s.offset, s.stride = read(at(s.list, 0)), GP64(), GP64()
		MOVL(at(s.list, 32), s.offset.As32())
		SHLQ(U8(5), s.offset)
		MOVL(at(s.list, 36), s.stride.As32())
		s.triple, s.read = GP64(), 0
		LEAQ(at(s.stride, 0).Idx(s.stride, 2), s.triple)
		body()
		for _, frame := range []Register{s.a, s.b} {
			LEAQ(s.component(frame), frame)
		}
		ADDQ(U8(layout.StripSize), s.list)
	})
}

// keys decodes the next component from both frames. One byte shuffle moves each
// packed key to the top half of its joint's lane, and zeroes the other lanes.
func (s *strip) keys() (a, b VecVirtual) {
	decode := func(frame Register) VecVirtual {
		v := YMM()
		VBROADCASTI128(s.component(frame), v)
		VPSHUFB(s.spread, v, v)
		VCVTDQ2PS(v, v)
		return v
	}
	a, b = decode(s.a), decode(s.b)
	s.read++
	return a, b
}

// component returns the address of the next component in a frame.
func (s *strip) component(frame Register) Mem {
	m := at(frame, 0)
	return []Mem{m, m.Idx(s.stride, 2), m.Idx(s.stride, 4), m.Idx(s.triple, 2), m.Idx(s.stride, 8)}[s.read]
}

// store writes value * scale + base to row i of the strip.
func (s *strip) store(i int, value, scale VecVirtual) {
	VFMADD213PS(at(s.base, i*row).Idx(s.offset, 1), scale, value)
	VMOVUPS(value, at(s.dst, i*row).Idx(s.offset, 1))
}

// An interpolator emits its set-up, and returns what emits one strip's quaternions and their scale.
type interpolator func() func(s *strip) (quat, VecVirtual)

func rotations(name string, method interpolator) {
	TEXT(name, NOSPLIT, "func(dst, base, a, b, strips *byte, n int, factors *byte)")
	s, interpolate := newStrip(), method()
	s.each(func() {
		q, scale := interpolate(s)
		for i := range q {
			s.store(i, q[i], scale)
		}
	})
}

func nlerp() func(*strip) (quat, VecVirtual) {
	factors := load("factors")
	wa, wb := broadcast(at(factors, 0)), broadcast(at(factors, 4))
	c0, c1, c2 := constant(15.0/8), constant(-10.0/8), constant(3.0/8)
	return func(s *strip) (q quat, scale VecVirtual) {
		for i := range q {
			a, b := s.keys()
			q[i] = mul(a, wa)
			VFMADD231PS(b, wb, q[i])
		}
		square := dot(q, q)
		scale = read(c2)
		VFMADD213PS(c1, square, scale)
		VFMADD213PS(c0, square, scale)
		return q, scale
	}
}

func slerp() func(*strip) (quat, VecVirtual) {
	factors, one := load("factors"), constant(1)
	return func(s *strip) (sum quat, scale VecVirtual) {
		var difference quat
		for i := range sum {
			a, b := s.keys()
			sum[i], difference[i] = add(a, b), sub(b, a)
		}
		// The cubic is in Estrin's form, whose halves do not wait for each other.
		x := mul(dot(difference, difference), broadcast(at(factors, 16)))
		g, high := broadcast(at(factors, 0)), broadcast(at(factors, 8))
		VFMADD231PS(broadcast(at(factors, 4)), x, g)
		VFMADD231PS(broadcast(at(factors, 12)), x, high)
		VFMADD231PS(mul(x, x), high, g)
		for i := range sum {
			VFMADD231PS(difference[i], g, sum[i])
		}
		return sum, inverseLength(sum, one)
	}
}

func vectors() {
	TEXT("vectorsVector", NOSPLIT, "func(dst, base, a, b, strips *byte, n int, steps *byte, t float32)")
	s, steps, t := newStrip(), load("steps"), param("t")
	s.each(func() {
		for i := range 3 {
			a, b := s.keys()
			VFMADD231PS(sub(b, a), t, a)
			s.store(i, a, read(at(steps, i*row)))
		}
		ADDQ(U8(3*row), steps)
	})
}

func blend() {
	TEXT("blendVector", NOSPLIT, "func(dst, a, b, weights *byte, stride, n int, weight float32)")
	dst, a, b, weights, stride := load("dst"), load("a"), load("b"), load("weights"), load("stride")
	weight, one, least, sign := param("weight"), constant(1), constant(0.25), constant(math.Float32frombits(1<<31))
	repeat(func() {
		wb := mul(at(weights, 0), weight)
		VMAXPS(zero(), wb, wb)
		VMINPS(one, wb, wb)
		wa := sub(one, wb)
		for i := 4; i < 10; i++ {
			v := mul(at(a, i*row), wa)
			VFMADD231PS(at(b, i*row), wb, v)
			VMOVUPS(v, at(dst, i*row))
		}
		var qa, qb quat
		for i := range qa {
			qa[i], qb[i] = read(at(a, i*row)), read(at(b, i*row))
		}
		flip := dot(qa, qb)
		VANDPS(sign, flip, flip)
		VXORPS(flip, wb, wb)
		for i := range qa {
			VMULPS(wa, qa[i], qa[i])
			VFMADD231PS(qb[i], wb, qa[i])
		}
		scale := dot(qa, qa)
		VMAXPS(least, scale, scale)
		VSQRTPS(scale, scale)
		VDIVPS(scale, one, scale)
		for i := range qa {
			VMOVUPS(mul(qa[i], scale), at(dst, i*row))
		}
		for _, pose := range []Register{dst, a, b} {
			ADDQ(U32(layout.PoseBlock), pose)
		}
		ADDQ(stride, weights)
	})
}

func localMatrices() {
	TEXT("localMatricesVector", NOSPLIT, "func(dst, pose *byte, n int)")
	dst, pose, one := load("dst"), load("pose"), constant(1)
	repeat(func() {
		var q quat
		var twice [3]VecVirtual
		for i := range q {
			q[i] = read(at(pose, i*row))
		}
		for i := range twice {
			twice[i] = add(q[i], q[i])
		}
		for r := range 3 {
			next, last := (r+1)%3, (r+2)%3
			var m quat
			m[r], m[next], m[last] = read(one), mul(q[r], twice[next]), mul(q[r], twice[last])
			VFNMADD231PS(q[next], twice[next], m[r])
			VFNMADD231PS(q[last], twice[last], m[r])
			VFNMADD231PS(q[3], twice[last], m[next])
			VFMADD231PS(q[3], twice[next], m[last])
			for c := range 3 {
				VMULPS(at(pose, (7+c)*row), m[c], m[c])
			}
			m[3] = read(at(pose, (4+r)*row))
			storeTransposed(m, dst, r*row)
		}
		ADDQ(U32(layout.PoseBlock), pose)
		ADDQ(U32(4*layout.PairSize), dst)
	})
}

// storeTransposed writes lanes j and j+4 of the four vectors side by side, as one row of the j-th pair of matrices.
func storeTransposed(m quat, dst Register, offset int) {
	for half, unpack := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
		xy, zw := YMM(), YMM()
		unpack(m[1], m[0], xy)
		unpack(m[3], m[2], zw)
		for odd, pick := range []U8{0x44, 0xee} {
			v := YMM()
			VSHUFPS(pick, zw, xy, v)
			VMOVUPS(v, at(dst, offset+(2*half+odd)*layout.PairSize))
		}
	}
}

func multiply() {
	TEXT("multiplyVector", NOSPLIT, "func(dst, left, right, products *byte, n int)")
	dst, left, right, products := load("dst"), load("left"), load("right"), load("products")
	translation := YMM()
	VPCMPEQD(translation, translation, translation)
	VPSLLDQ(U8(12), translation, translation)
	repeat(func() {
		index, l, r := GP64(), GP64(), GP64()
		MOVL(at(products, 0), index.As32())
		MOVL(at(products, 4), l.As32())
		MOVL(at(products, 8), r.As32())
		ADDQ(left, l)
		top, upper, lower := read(at(l, 0)), YMM(), XMM()
		VANDPS(top, translation, upper)
		VANDPS(at(l, 32), translation.AsX(), lower)
		for k := range 3 {
			factors, factor, last := YMM(), YMM(), XMM()
			VBROADCASTF128(at(right, k*row).Idx(r, 1), factors)
			VPERMILPS(U8(0x55*k), top, factor)
			VFMADD231PS(factor, factors, upper)
			VBROADCASTSS(at(l, 32+4*k), last)
			VFMADD231PS(last, factors.AsX(), lower)
		}
		VMOVUPS(upper, at(dst, 0).Idx(index, 1))
		VMOVUPS(lower, at(dst, 32).Idx(index, 1))
		ADDQ(U8(12), products)
	})
}
