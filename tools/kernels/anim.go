package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func animKernels() {
	rotations("nearRotationsVector", nlerp)
	rotations("farRotationsVector", slerp)
	vectors()
	blend()
	localMatrices()
	multiply()
	crowdKernels()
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

// A strip is the state of a loop over anim.strip values.
type strip struct {
	dst, patterns, a, b, list, ranges Register
	offset                            GPVirtual
	read                              int // components of this strip so far
}

func newStrip() *strip {
	return &strip{
		dst: load("dst"), patterns: load("patterns"), a: load("a"), b: load("b"), list: load("strips"),
		ranges: load("ranges"),
	}
}

func (s *strip) each(rangeSize int, body func()) {
	repeat(func() {
		s.offset, s.read = word(at(s.list, 0)), 0
		SHLQ(U8(5), s.offset)
		body()
		ADDQ(U8(layout.StripSize), s.list)
		ADDQ(U32(rangeSize), s.ranges)
	})
}

func word(m Mem) GPVirtual {
	r := GP64()
	MOVL(m, r.As32())
	return r
}

// pattern reads the one whose number is at an offset of the strip.
func (s *strip) pattern(offset int) VecVirtual {
	number := GP64()
	MOVWQZX(at(s.list, offset), number)
	SHLQ(U8(5), number)
	return read(at(s.patterns, 0).Idx(number, 1))
}

// keys decodes the next component from both frames. One byte shuffle moves each
// packed key to the top of its joint's lane, and zeroes the rest.
func (s *strip) keys() (a, b VecVirtual) {
	pattern, size := s.pattern(layout.StripPatterns+2*s.read), GP64()
	MOVBQZX(at(s.list, layout.StripSizes+s.read), size)
	decode := func(frame Register) VecVirtual {
		v := YMM()
		VBROADCASTI128(at(frame, 0), v)
		VPSHUFB(pattern, v, v)
		VCVTDQ2PS(v, v)
		ADDQ(size, frame)
		return v
	}
	s.read++
	return decode(s.a), decode(s.b)
}

// store writes the strip's own lanes of its rows.
func (s *strip) store(values ...VecVirtual) {
	absent := s.pattern(layout.StripAbsent)
	for i, v := range values {
		VBLENDVPS(absent, at(s.dst, i*row).Idx(s.offset, 1), v, v)
		VMOVUPS(v, at(s.dst, i*row).Idx(s.offset, 1))
	}
}

// An interpolator emits its set-up, given a way to read the factors. It returns what emits a unit quaternion, given a
// way to decode each component of two keys.
type interpolator func(factor func(int) VecVirtual) func(keys func(int) (a, b VecVirtual)) quat

func rotations(name string, method interpolator) {
	TEXT(name, NOSPLIT, "func(dst, patterns, a, b, strips *byte, n int, ranges, factors *byte)")
	s, factors := newStrip(), load("factors")
	interpolate := method(func(i int) VecVirtual { return broadcast(at(factors, 4*i)) })
	s.each(4*row, func() {
		q := interpolate(func(i int) (a, b VecVirtual) {
			a, b = s.keys()
			middle, step := read(at(s.ranges, i*row)), YMM()
			VPSLLD(U8(16), middle, step)
			VCVTDQ2PS(middle, middle)
			VFMADD213PS(middle, step, a)
			VFMADD213PS(middle, step, b)
			return a, b
		})
		s.store(q[:]...)
	})
}

func scaled(q quat, scale VecVirtual) quat {
	for i := range q {
		VMULPS(scale, q[i], q[i])
	}
	return q
}

func nlerp(factor func(int) VecVirtual) func(func(int) (a, b VecVirtual)) quat {
	wa, wb := factor(0), factor(1)
	c0, c1, c2 := constant(15.0/8), constant(-10.0/8), constant(3.0/8)
	return func(keys func(int) (a, b VecVirtual)) (q quat) {
		for i := range q {
			a, b := keys(i)
			q[i] = mul(a, wa)
			VFMADD231PS(b, wb, q[i])
		}
		square, scale := dot(q, q), read(c2)
		VFMADD213PS(c1, square, scale)
		VFMADD213PS(c0, square, scale)
		return scaled(q, scale)
	}
}

func slerp(factor func(int) VecVirtual) func(func(int) (a, b VecVirtual)) quat {
	one := constant(1)
	return func(keys func(int) (a, b VecVirtual)) (sum quat) {
		var difference quat
		for i := range sum {
			a, b := keys(i)
			sum[i], difference[i] = add(a, b), sub(b, a)
		}
		// The cubic is in Estrin's form, whose halves do not wait for each other.
		x := mul(dot(difference, difference), factor(4))
		g, high := factor(0), factor(2)
		VFMADD231PS(factor(1), x, g)
		VFMADD231PS(factor(3), x, high)
		VFMADD231PS(mul(x, x), high, g)
		for i := range sum {
			VFMADD231PS(difference[i], g, sum[i])
		}
		return scaled(sum, inverseLength(sum, one))
	}
}

// lerp returns a share of the way from one key to another, times a step, plus a middle.
func lerp(a, b, share, step VecVirtual, middle Op) VecVirtual {
	VFMADD231PS(sub(b, a), share, a)
	VFMADD213PS(middle, step, a)
	return a
}

func vectors() {
	TEXT("vectorsVector", NOSPLIT, "func(dst, patterns, a, b, strips *byte, n int, ranges *byte, t float32)")
	s, t := newStrip(), param("t")
	s.each(6*row, func() {
		var values [3]VecVirtual
		for i := range values {
			a, b := s.keys()
			values[i] = lerp(a, b, t, read(at(s.ranges, (2*i+1)*row)), at(s.ranges, 2*i*row))
		}
		s.store(values[:]...)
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
		localRow := localRows(pose, func() VecVirtual { return read(one) })
		for r := range 3 {
			m := localRow(r)
			m[3] = read(at(pose, (4+r)*row))
			for j, v := range transposed(m) {
				VMOVUPS(v, at(dst, r*row+j*layout.PairSize))
			}
		}
		ADDQ(U32(layout.PoseBlock), pose)
		ADDQ(U32(4*layout.PairSize), dst)
	})
}

// localRows returns what emits the first three numbers of a row of a block's matrices.
func localRows(pose Register, one func() VecVirtual) func(r int) quat {
	var q quat
	var twice [3]VecVirtual
	for i := range q {
		q[i] = read(at(pose, i*row))
	}
	for i := range twice {
		twice[i] = add(q[i], q[i])
	}
	return func(r int) (m quat) {
		next, last := (r+1)%3, (r+2)%3
		m[r], m[next], m[last] = one(), mul(q[r], twice[next]), mul(q[r], twice[last])
		VFNMADD231PS(q[next], twice[next], m[r])
		VFNMADD231PS(q[last], twice[last], m[r])
		VFNMADD231PS(q[3], twice[last], m[next])
		VFMADD231PS(q[3], twice[next], m[last])
		for c := range 3 {
			VMULPS(at(pose, (7+c)*row), m[c], m[c])
		}
		return m
	}
}

// transposed returns, as its jth vector, lanes j and j+4 of four vectors side by side.
func transposed(m quat) (t quat) {
	for half, unpack := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
		xy, zw := YMM(), YMM()
		unpack(m[1], m[0], xy)
		unpack(m[3], m[2], zw)
		for odd, pick := range []U8{0x44, 0xee} {
			t[2*half+odd] = YMM()
			VSHUFPS(pick, zw, xy, t[2*half+odd])
		}
	}
	return t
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
		top, bottom, upper, lower := read(at(l, 0)), XMM(), YMM(), XMM()
		VMOVUPS(at(l, 32), bottom)
		VANDPS(top, translation, upper)
		VANDPS(bottom, translation.AsX(), lower)
		for k := range 3 {
			factors, factor, last := YMM(), YMM(), XMM()
			VBROADCASTF128(at(right, k*row).Idx(r, 1), factors)
			VPERMILPS(U8(0x55*k), top, factor)
			VFMADD231PS(factor, factors, upper)
			VPERMILPS(U8(0x55*k), bottom, last) // the loop is bound by its loads
			VFMADD231PS(last, factors.AsX(), lower)
		}
		VMOVUPS(upper, at(dst, 0).Idx(index, 1))
		VMOVUPS(lower, at(dst, 32).Idx(index, 1))
		ADDQ(U8(12), products)
	})
}
