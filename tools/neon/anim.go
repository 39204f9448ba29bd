package main

import (
	"fmt"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func animKernels(a *asm) {
	a.table("translation", 4, func(i int) uint32 { return -uint32(i / 3) })
	a.function("nearRotationsVector", "dst patterns a b strips n ranges factors", func() { a.rotations(a.nlerp) })
	a.function("farRotationsVector", "dst patterns a b strips n ranges factors", func() { a.rotations(a.slerp) })
	a.function("vectorsVector", "dst patterns a b strips n ranges t:4", a.vectors)
	a.function("blendVector", "dst a b weights stride n weight:4", a.blend)
	a.function("localMatricesVector", "dst pose n", a.localMatrices)
	a.function("multiplyVector", "dst left right products n", a.multiply)
	crowdKernels(a)
}

// eachStrip emits a loop over anim.strip values. decode is given the keys of a component in one half of the lanes, and
// the ranges of that half.
func (a *asm) eachStrip(width, rangeSize int, interpolate func(from, to []*reg, ranges *reg, h int) []*reg) {
	dst, patterns, strips, ranges := a.load("dst"), a.load("patterns"), a.load("strips"), a.load("ranges")
	frames := [2]*reg{a.load("a"), a.load("b")}
	pattern := func(offset, h int) *reg {
		return a.read(a.calc("ADD _<<5, _", a.calc(fmt.Sprintf("MOVHU %d(_)", offset), strips), patterns), h)
	}
	a.repeat("n", func() {
		to := a.calc("ADD _<<5, _", a.word(strips, 0), dst)
		var packed [2][]*reg
		for i := range width {
			size := a.calc(fmt.Sprintf("MOVBU %d(_)", layout.StripSizes+i), strips)
			for k, frame := range frames {
				packed[k] = append(packed[k], a.read(frame, 0))
				a.op("ADD _, _", size, frame)
			}
		}
		for h := 0; h < row; h += half {
			var keys [2][]*reg
			for i := range width {
				shuffle := pattern(layout.StripPatterns+2*i, h)
				for k := range keys {
					keys[k] = append(keys[k], a.do("scvtf", a.shuffle(packed[k][i], shuffle)))
				}
			}
			values := interpolate(keys[0], keys[1], ranges, h)
			absent := a.encode(0x4ea0a800, "cmlt v_.4s, v_.4s, #0", a.vec(), pattern(layout.StripAbsent, h))
			for i, v := range values {
				a.write(a.into("bit", v, a.read(to, i*row+h), absent), to, i*row+h)
			}
		}
		a.advance(layout.StripSize, strips)
		a.advance(rangeSize, ranges)
	})
}

// An interpolator returns the unit quaternion between two keys, given a way to read the factors.
type interpolator func(from, to []*reg, factor func(int) *reg) []*reg

func (a *asm) rotations(interpolate interpolator) {
	factors := a.load("factors")
	a.eachStrip(4, 4*row, func(from, to []*reg, ranges *reg, h int) []*reg {
		for i := range from {
			both := a.read(ranges, i*row+h)
			step := a.encode(0x4f305400, "shl v_.4s, v_.4s, #16", a.vec(), both)
			from[i], to[i] = a.into("fmla", a.do("scvtf", both), from[i], step), a.into("fmla", a.do("scvtf", both),
				to[i], step)
		}
		return interpolate(from, to, func(i int) *reg { return a.broadcast(factors, 4*i) })
	})
}

func (a *asm) scaled(q []*reg, scale *reg) []*reg {
	return []*reg{a.mul(q[0], scale), a.mul(q[1], scale), a.mul(q[2], scale), a.mul(q[3], scale)}
}

func (a *asm) nlerp(from, to []*reg, factor func(int) *reg) (q []*reg) {
	weights := []*reg{factor(0), factor(1)}
	for i := range from {
		q = append(q, a.dot([]*reg{from[i], to[i]}, weights))
	}
	square := a.dot(q, q)
	return a.scaled(q, a.into("fmla", a.constant(15.0/8), a.into("fmla", a.constant(-10.0/8), square,
		a.constant(3.0/8)), square))
}

func (a *asm) slerp(from, to []*reg, factor func(int) *reg) (sum []*reg) {
	var difference []*reg
	for i := range from {
		sum, difference = append(sum, a.add(from[i], to[i])), append(difference, a.sub(to[i], from[i]))
	}
	x, g := a.mul(a.dot(difference, difference), factor(4)), factor(3)
	for i := 2; i >= 0; i-- {
		g = a.into("fmla", factor(i), g, x)
	}
	for i := range sum {
		a.into("fmla", sum[i], difference[i], g)
	}
	one := a.constant(1)
	return a.scaled(sum, a.inverseLength(sum, one, one))
}

// inverseLength takes a least square, since lanes that are not used are zero.
func (a *asm) inverseLength(q []*reg, least, one *reg) *reg {
	return a.do("fdiv", one, a.do("fsqrt", a.do("fmaxnm", a.dot(q, q), least)))
}

// lerp adds to a middle a share of the way from one key to another, times a step.
func (a *asm) lerp(from, to, share, step, middle *reg) *reg {
	return a.into("fmla", middle, a.into("fmla", from, a.sub(to, from), share), step)
}

func (a *asm) vectors() {
	t := a.float("t")
	a.eachStrip(3, 6*row, func(from, to []*reg, ranges *reg, h int) (values []*reg) {
		for i := range from {
			values = append(values, a.lerp(from[i], to[i], t, a.read(ranges, (2*i+1)*row+h), a.read(ranges, 2*i*row+h)))
		}
		return values
	})
}

func (a *asm) blend() {
	dst, p, q, weights, stride := a.load("dst"), a.load("a"), a.load("b"), a.load("weights"), a.load("stride")
	weight, zero, one, least := a.float("weight"), a.constant(0), a.constant(1), a.constant(0.25)
	sign := a.do("fneg", zero)
	a.repeat("n", func() {
		for h := 0; h < row; h += half {
			wq := a.do("fminnm", a.do("fmaxnm", a.mul(a.read(weights, h), weight), zero), one)
			wp := a.sub(one, wq)
			for at := 4*row + h; at < layout.PoseBlock; at += row {
				a.write(a.dot([]*reg{a.read(p, at), a.read(q, at)}, []*reg{wp, wq}), dst, at)
			}
			from, to := a.rows(p, h, 4), a.rows(q, h, 4)
			wq = a.do("eor", wq, a.do("and", a.dot(from, to), sign))
			for i := range from {
				from[i] = a.dot([]*reg{from[i], to[i]}, []*reg{wp, wq})
			}
			scale := a.inverseLength(from, least, one)
			for i := range from {
				a.write(a.mul(from[i], scale), dst, i*row+h)
			}
		}
		a.advance(layout.PoseBlock, dst, p, q)
		a.op("ADD _, _", stride, weights)
	})
}

func (a *asm) localMatrices() {
	dst, pose, one := a.load("dst"), a.load("pose"), a.constant(1)
	a.repeat("n", func() {
		for h := 0; h < row; h += half {
			for r, m := range a.localMatrix(pose, h, one) {
				for k, v := range a.transposed(m) {
					a.write(v, dst, k*layout.PairSize+r*row+h)
				}
			}
		}
		a.advance(layout.PoseBlock, pose)
		a.advance(4*layout.PairSize, dst)
	})
}

// localMatrix returns the matrices of one half of a block, by row and column.
func (a *asm) localMatrix(pose *reg, h int, one *reg) (m [3][4]*reg) {
	q, scale := a.rows(pose, h, 4), a.rows(pose, 7*row+h, 3)
	twice := []*reg{a.add(q[0], q[0]), a.add(q[1], q[1]), a.add(q[2], q[2])}
	for r := range m {
		next, last := (r+1)%3, (r+2)%3
		m[r][r] = a.sub(one, a.dot([]*reg{q[next], q[last]}, []*reg{twice[next], twice[last]}))
		m[r][next] = a.into("fmls", a.mul(q[r], twice[next]), q[3], twice[last])
		m[r][last] = a.into("fmla", a.mul(q[r], twice[last]), q[3], twice[next])
		for c := range 3 {
			m[r][c] = a.mul(m[r][c], scale[c])
		}
		m[r][3] = a.read(pose, (4+r)*row+h)
	}
	return m
}

func (a *asm) transposed(m [4]*reg) (t [4]*reg) {
	for k, zip := range []string{"zip1", "zip2"} {
		xy, zw := a.do(zip, m[0], m[1]), a.do(zip, m[2], m[3])
		t[2*k], t[2*k+1] = a.do("zip1.2d", xy, zw), a.do("zip2.2d", xy, zw)
	}
	return t
}

func (a *asm) multiply() {
	dst, left, right, products := a.load("dst"), a.load("left"), a.load("right"), a.load("products")
	translation := a.read(a.calc("MOVD $translation<>(SB)"), 0)
	a.repeat("n", func() {
		to, from := a.calc("ADD _, _", a.word(products, 0), dst), a.calc("ADD _, _", a.word(products, 4), left)
		factors := a.rows(a.calc("ADD _, _", a.word(products, 8), right), 0, 3)
		for r := range 3 {
			l := a.read(from, r*half)
			sum := a.do("and", l, translation)
			for k, factor := range factors {
				a.addTimes(sum, factor, l, k)
			}
			a.write(sum, to, r*half)
		}
		a.advance(12, products)
	})
}
