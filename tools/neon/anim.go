package main

import (
	"math"

	"github.com/shadowpass/shadowpass/tools/layout"
)

func animKernels(a *asm) {
	a.table("translation", 4, func(i int) uint32 { return math.MaxUint32 * uint32(i/3) })
	a.function("copyTriplesVector", "dst base rows n", a.copyTriples)
	a.function("nearRotationsVector", "dst base a b strips n factors", a.nearRotations)
	a.function("farRotationsVector", "dst base a b strips n factors", a.farRotations)
	a.function("vectorsVector", "dst base a b strips n steps t:4", a.vectors)
	a.function("blendVector", "dst a b weights stride n weight:4", a.blend)
	a.function("localMatricesVector", "dst pose n", a.localMatrices)
	a.function("multiplyVector", "dst left right products n", a.multiply)
}

func (a *asm) copyTriples() {
	dst, base, rows := a.load("dst"), a.load("base"), a.load("rows")
	a.repeat("n", func() {
		first := a.word(rows, 0)
		from, to := a.calc("ADD _<<5, _", first, base), a.calc("ADD _<<5, _", first, dst)
		for offset := 0; offset < 3*row; offset += half {
			a.write(a.read(from, offset), to, offset)
		}
		a.advance(4, rows)
	})
}

// eachStrip decodes each half of each strip from both frames. It adds to the base what interpolate returns:
// the components, and what to multiply each by.
func (a *asm) eachStrip(width int, interpolate func(from, to []*reg, h int) (values, scales []*reg), after func()) {
	dst, base, strips := a.load("dst"), a.load("base"), a.load("strips")
	frames := [2]*reg{a.load("a"), a.load("b")}
	a.repeat("n", func() {
		first, count := a.word(strips, 32), a.word(strips, 36)
		from, to := a.calc("ADD _<<5, _", first, base), a.calc("ADD _<<5, _", first, dst)
		var packed [2][]*reg
		for k, frame := range frames {
			for range width {
				packed[k] = append(packed[k], a.read(frame, 0))
				a.op("ADD _<<1, _", count, frame)
			}
		}
		for h := range 2 {
			var keys [2][]*reg
			spread := a.read(strips, h*half)
			for k := range keys {
				for _, component := range packed[k] {
					keys[k] = append(keys[k], a.do("scvtf", a.shuffle(component, spread)))
				}
			}
			values, scales := interpolate(keys[0], keys[1], h)
			for i, v := range values {
				a.write(a.into("fmla", a.read(from, i*row+h*half), v, scales[i%len(scales)]), to, i*row+h*half)
			}
		}
		a.advance(layout.StripSize, strips)
		after()
	})
}

func (a *asm) nearRotations() {
	factors := a.load("factors")
	weights := []*reg{a.broadcast(factors, 0), a.broadcast(factors, 4)}
	c0, c1, c2 := a.constant(15.0/8), a.constant(-10.0/8), a.constant(3.0/8)
	a.eachStrip(4, func(from, to []*reg, _ int) (q, scale []*reg) {
		for i := range from {
			q = append(q, a.dot([]*reg{from[i], to[i]}, weights))
		}
		square := a.dot(q, q)
		return q, []*reg{a.add(a.mul(a.add(a.mul(square, c2), c1), square), c0)}
	}, func() {})
}

func (a *asm) farRotations() {
	factors, one := a.load("factors"), a.constant(1)
	var f [5]*reg
	for i := range f {
		f[i] = a.broadcast(factors, 4*i)
	}
	a.eachStrip(4, func(from, to []*reg, _ int) (sum, scale []*reg) {
		var difference []*reg
		for i := range from {
			sum, difference = append(sum, a.add(from[i], to[i])), append(difference, a.sub(to[i], from[i]))
		}
		x, g := a.mul(a.dot(difference, difference), f[4]), f[3]
		for i := 2; i >= 0; i-- {
			g = a.add(a.mul(g, x), f[i])
		}
		for i := range sum {
			a.into("fmla", sum[i], difference[i], g)
		}
		return sum, []*reg{a.inverseLength(sum, one, one)}
	}, func() {})
}

// inverseLength takes a least square, since lanes that are not used are zero.
func (a *asm) inverseLength(q []*reg, least, one *reg) *reg {
	return a.do("fdiv", one, a.do("fsqrt", a.do("fmaxnm", a.dot(q, q), least)))
}

func (a *asm) vectors() {
	steps, t := a.load("steps"), a.float("t")
	a.eachStrip(3, func(from, to []*reg, h int) (values, scales []*reg) {
		for i := range from {
			a.into("fmla", from[i], a.sub(to[i], from[i]), t)
		}
		return from, a.rows(steps, h*half, 3)
	}, func() { a.advance(3*row, steps) })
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
			q, scale := a.rows(pose, h, 4), a.rows(pose, 7*row+h, 3)
			twice := []*reg{a.add(q[0], q[0]), a.add(q[1], q[1]), a.add(q[2], q[2])}
			for r := range 3 {
				next, last := (r+1)%3, (r+2)%3
				var m [4]*reg
				m[r] = a.sub(one, a.dot([]*reg{q[next], q[last]}, []*reg{twice[next], twice[last]}))
				m[next] = a.into("fmls", a.mul(q[r], twice[next]), q[3], twice[last])
				m[last] = a.into("fmla", a.mul(q[r], twice[last]), q[3], twice[next])
				for c := range 3 {
					m[c] = a.mul(m[c], scale[c])
				}
				m[3] = a.read(pose, (4+r)*row+h)
				for k, zip := range []string{"zip1", "zip2"} { // transposes it
					xy, zw := a.do(zip, m[0], m[1]), a.do(zip, m[2], m[3])
					a.write(a.do("zip1.2d", xy, zw), dst, 2*k*layout.PairSize+r*row+h)
					a.write(a.do("zip2.2d", xy, zw), dst, (2*k+1)*layout.PairSize+r*row+h)
				}
			}
		}
		a.advance(layout.PoseBlock, pose)
		a.advance(4*layout.PairSize, dst)
	})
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
