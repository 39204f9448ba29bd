package main

import (
	"fmt"

	"github.com/shadowpass/shadowpass/tools/layout"
)

// A walker emits walkVector. There are registers enough to hold the whole ray.
type walker struct {
	*asm
	state, stack, top, link *reg
	near, far               *reg
	remote, speed, slack    *reg
	inverse, enter, leave   [3]*reg // the last two are negated
	faces                   [3]*reg // the offsets of the bounds that the ray enters by
	bits                    [2]*reg
}

func bvhKernel(a *asm) {
	a.bitTable(8)
	a.function("walkVector", "s", func() {
		w := walker{asm: a, state: a.load("s"), link: a.calc("MOVD $0"), bits: a.laneBits()}
		w.stack, w.top = w.at("ADD $%d, _", layout.WalkStack), w.at("MOVD %d(_)", layout.WalkTop)
		w.aim()

		a.label("pop")
		a.jump("CBZ _,", "empty", w.top)
		a.op("SUB $1, _", w.top)
		a.op("MOVD (_)(_<<3), _", w.stack, w.top, w.link)
		a.op("CMP _, _", a.word(w.state, layout.WalkFar), a.calc("LSR $32, _", w.link))
		a.jump("BHI", "pop")

		a.op("MOVWU _, _", w.link, w.link) // drops the distance
		a.jump("TBNZ $1, _,", "stop", w.link)
		a.jump("TBNZ $0, _,", "leaf", w.link)
		w.node()

		a.label("leaf")
		w.leaf()
		a.jump("JMP", "stop")

		a.label("empty")
		a.op(fmt.Sprintf("MOVD $%d, _", layout.Nowhere), w.link)
		a.label("stop")
		a.op(fmt.Sprintf("MOVW _, %d(_)", layout.WalkFound), w.link, w.state)
		a.op(fmt.Sprintf("MOVD _, %d(_)", layout.WalkTop), w.top, w.state)
	})
}

// at emits an instruction on a field of the state.
func (w *walker) at(format string, offset int) *reg {
	return w.calc(fmt.Sprintf(format, offset), w.state)
}

func (w *walker) aim() {
	origin, direction := w.read(w.state, layout.WalkOrigin), w.read(w.state, layout.WalkDirection)
	sum := func(v *reg) *reg { return w.add(w.add(w.lane(v, 0), w.lane(v, 1)), w.lane(v, 2)) }
	size := w.do("fabs", direction)
	w.near, w.far = w.broadcast(w.state, layout.WalkNear), w.broadcast(w.state, layout.WalkFar)
	w.remote, w.speed, w.slack = sum(w.do("fabs", origin)), sum(size), w.constant(1.0/(1<<20))
	inverse := w.do("fdiv", w.constant(1), w.do("fmaxnm", size, w.mul(w.speed, w.constant(1.0/(1<<40)))))
	doubt := w.mul(w.mul(w.remote, w.slack), inverse)
	inverse = w.do("orr", inverse, w.do("eor", direction, size)) // which gives it the direction's signs
	offset := w.do("fneg", w.mul(origin, inverse))
	enter, leave := w.sub(offset, doubt), w.add(offset, doubt)
	maxRows := w.calc(fmt.Sprint("MOVD $", 3*row))
	for axis := range 3 {
		w.inverse[axis], w.enter[axis], w.leave[axis] = w.lane(inverse, axis), w.lane(enter, axis), w.lane(leave, axis)
		w.faces[axis] = w.calc("ANDW _->31, _", w.word(w.state, layout.WalkDirection+4*axis), maxRows)
	}
}

// address returns that of what the link leads to, in a list of items of a size.
func (w *walker) address(list, size int) *reg {
	offset := w.calc("MUL _, _", w.calc("LSR $2, _", w.link), w.calc(fmt.Sprint("MOVD $", size)))
	return w.calc("ADD _, _", offset, w.at("MOVD %d(_)", list))
}

// node goes on to the nearest child that the ray enters, and pushes the others in order.
func (w *walker) node() {
	node := w.address(layout.WalkNodes, layout.NodeSize)
	near, far := [2]*reg{w.near, w.near}, [2]*reg{w.far, w.far}
	for axis, face := range w.faces {
		in := w.calc("ADD _, _", face, node)
		out := w.calc("ADD _, _", w.calc(fmt.Sprintf("EOR $%d, _", 3*row), face), node)
		for h := range 2 {
			time := func(bounds, offset *reg) *reg {
				return w.add(w.mul(w.read(bounds, axis*row+h*half), w.inverse[axis]), offset)
			}
			near[h] = w.do("fmaxnm", near[h], time(in, w.enter[axis]))
			far[h] = w.do("fminnm", far[h], time(out, w.leave[axis]))
		}
	}
	mask := w.mask([2]*reg{w.do("fcmge", far[0], near[0]), w.do("fcmge", far[1], near[1])}, w.bits)
	w.jump("CBZ _,", "pop", mask)
	w.write(near[0], w.state, layout.WalkTimes)
	w.write(near[1], w.state, layout.WalkTimes+half)
	floor := w.calc("MOVD _", w.top)

	w.label("push")
	bit := w.lowest(mask)
	entry := w.calc("ORR _<<32, _", w.word(w.calc("ADD _<<2, _", bit, w.state), layout.WalkTimes),
		w.word(w.calc("ADD _<<2, _", bit, node), layout.NodeChildren))
	place := w.calc("MOVD _", w.top)
	w.label("sift")
	w.op("CMP _, _", floor, place)
	w.jump("BEQ", "place")
	below := w.calc("MOVD -8(_)", w.calc("ADD _<<3, _", place, w.stack))
	w.op("CMP _, _", entry, below)
	w.jump("BHS", "place")
	w.op("MOVD _, (_)(_<<3)", below, w.stack, place)
	w.op("SUB $1, _", place)
	w.jump("JMP", "sift")
	w.label("place")
	w.op("MOVD _, (_)(_<<3)", entry, w.stack, place)
	w.advance(1, w.top)
	w.dropLowest(mask)
	w.jump("CBNZ _,", "push", mask)
	w.jump("JMP", "pop")
}

// leaf falls through if the ray may hit any triangle.
func (w *walker) leaf() {
	leaf := w.address(layout.WalkLeaves, layout.LeafSize)
	var out [2]*reg
	for h := range out {
		out[h] = w.misses(leaf, h*half)
	}
	mask := w.calc("EOR $0xff, _", w.mask(out, w.bits))
	w.jump("CBZ _,", "pop", mask)
	w.op(fmt.Sprintf("MOVW _, %d(_)", layout.WalkMask), mask, w.state)
}

// misses returns the triangles of half a leaf that the ray surely misses.
func (w *walker) misses(leaf *reg, h int) *reg {
	cross := func(x []*reg, offset int) (c []*reg) {
		y := func(axis int) *reg { return w.read(leaf, offset+h+axis%3*row) }
		for i := range 3 {
			c = append(c, w.into("fmls", w.mul(x[(i+1)%3], y(i+2)), x[(i+2)%3], y(i+1)))
		}
		return c
	}
	direction := func() []*reg {
		d := w.read(w.state, layout.WalkDirection)
		return []*reg{w.lane(d, 0), w.lane(d, 1), w.lane(d, 2)}
	}
	var from []*reg
	for axis := range 3 {
		origin := w.broadcast(w.state, layout.WalkOrigin+4*axis)
		from = append(from, w.sub(origin, w.read(leaf, layout.LeafCorner+h+axis*row)))
	}
	p := cross(direction(), layout.LeafSecond)
	u, whole := w.dot(p, from), w.dot(p, w.rows(leaf, layout.LeafFirst+h, 3))
	q, doubt := cross(from, layout.LeafFirst), w.remote
	for _, x := range from {
		doubt = w.add(doubt, w.do("fabs", x))
	}
	v, t := w.dot(q, direction()), w.dot(q, w.rows(leaf, layout.LeafSecond+h, 3))
	signs := w.do("eor", whole, w.do("fabs", whole))
	for _, x := range []*reg{whole, u, v, t} {
		w.into("eor", x, x, signs)
	}
	size := w.read(leaf, layout.LeafSizes+h)
	doubt = w.do("fneg", w.mul(w.mul(w.add(doubt, size), size), w.slack))
	across, along := w.mul(doubt, w.speed), w.mul(doubt, size)
	out := w.do("fcmgt", w.constant(0), size) // a place that is not used
	below := func(x, least *reg) { w.into("orr", out, out, w.do("fcmgt", least, x)) }
	below(u, across)
	below(v, across)
	below(w.sub(w.sub(whole, u), v), across)
	below(w.sub(t, w.mul(whole, w.near)), along)
	below(w.sub(w.mul(whole, w.far), t), along)
	return out
}
