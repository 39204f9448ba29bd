package main

import (
	"fmt"

	"github.com/shadowpass/shadowpass/tools/layout"
)

// crowdKernels are those of anim that have a character in each lane.
func crowdKernels(a *asm) {
	a.function("spreadLanes", "dst pose joints n", a.spreadLanes)
	a.function("transposeLanes", "dst keys frames n", a.transposeLanes)
	a.function("nearRotationLanes", "dst shuffles a b tracks n factors", func() { a.rotationLanes(a.nlerp) })
	a.function("farRotationLanes", "dst shuffles a b tracks n factors", func() { a.rotationLanes(a.slerp) })
	a.function("vectorLanes", "dst shuffles a b tracks n shares", a.vectorLanes)
	a.function("placeLanes", "dst slots steps n", a.placeLanes)
}

func (a *asm) spreadLanes() {
	dst, pose, joints, size := a.load("dst"), a.load("pose"), a.load("joints"),
		a.calc(fmt.Sprint("MOVD $", layout.PoseBlock))
	a.repeat("n", func() {
		joint := a.word(joints, 0)
		to := a.calc("ADD _, _", a.calc("MUL _, _", joint, size), dst)
		block := a.calc("ADD _, _", a.calc("MUL _, _", a.calc("LSR $3, _", joint), size), pose)
		from := a.calc("ADD _<<2, _", a.calc("AND $7, _", joint), block)
		for i := range 10 {
			v := a.broadcast(from, i*row)
			a.write(v, to, i*row)
			a.write(v, to, i*row+half)
		}
		a.advance(4, joints)
	})
}

// plusEntry returns a base plus one of a list of 64-bit values.
func (a *asm) plusEntry(base, list *reg, i int) *reg {
	return a.calc("ADD _, _", a.calc(fmt.Sprintf("MOVD %d(_)", 8*i), list), base)
}

func (a *asm) transposeLanes() {
	dst, keys, frames := a.load("dst"), a.load("keys"), a.load("frames")
	a.repeat("n", func() {
		for h := range 2 {
			var words [4]*reg
			for i := range words {
				words[i] = a.read(a.plusEntry(keys, frames, 4*h+i), 0)
			}
			for i, v := range a.transposed(words) {
				a.write(v, dst, i*row+h*half)
			}
		}
		a.advance(16, keys)
		a.advance(4*row, dst)
	})
}

// eachLaneTrack emits a loop over anim.laneTrack values. body is given the keys in one half of the lanes, and a way to
// read a component's step and middle. It returns the rows.
func (a *asm) eachLaneTrack(width int, body func(from, to []*reg, step, middle func(int) *reg, h int) []*reg) {
	dst, shuffles, tracks := a.load("dst"), a.load("shuffles"), a.load("tracks")
	frames := [2]*reg{a.load("a"), a.load("b")}
	field := func(i, offset int) int { return layout.TrackComponents + i*layout.TrackComponent + offset }
	step := func(i int) *reg { return a.broadcast(tracks, field(i, 8)) }
	middle := func(i int) *reg { return a.broadcast(tracks, field(i, 12)) }
	a.repeat("n", func() {
		to := a.calc("ADD _, _", a.word(tracks, 0), dst)
		for h := 0; h < row; h += half {
			var keys [2][]*reg
			for i := range width {
				word, shuffle := a.word(tracks, field(i, 0)), a.read(a.calc("ADD _, _", a.word(tracks, field(i, 4)),
					shuffles), h)
				for k, frame := range frames {
					keys[k] = append(keys[k], a.do("scvtf", a.shuffle(a.read(a.calc("ADD _, _", word, frame), h),
						shuffle)))
				}
			}
			for i, v := range body(keys[0], keys[1], step, middle, h) {
				a.write(v, to, i*row+h)
			}
		}
		a.advance(layout.TrackSize, tracks)
	})
}

func (a *asm) rotationLanes(interpolate interpolator) {
	factors := a.load("factors")
	a.eachLaneTrack(4, func(from, to []*reg, step, middle func(int) *reg, h int) []*reg {
		for i := range from {
			by := step(i)
			from[i], to[i] = a.into("fmla", middle(i), from[i], by), a.into("fmla", middle(i), to[i], by)
		}
		return interpolate(from, to, func(i int) *reg { return a.read(factors, i*row+h) })
	})
}

func (a *asm) vectorLanes() {
	shares := a.load("shares")
	a.eachLaneTrack(3, func(from, to []*reg, step, middle func(int) *reg, h int) (values []*reg) {
		for i := range from {
			values = append(values, a.lerp(from[i], to[i], a.read(shares, h), step(i), middle(i)))
		}
		return values
	})
}

func (a *asm) placeLanes() {
	dst, slots, steps, one := a.load("dst"), a.load("slots"), a.load("steps"), a.constant(1)
	a.repeat("n", func() {
		matrix := a.calc("MOVD 0(_)", steps)
		from, to := a.calc("ADD _, _", a.word(steps, layout.StepFrom), slots),
			a.calc("ADD _, _", a.word(steps, layout.StepTo), slots)
		a.jump("CBZ _,", "same", a.calc(fmt.Sprintf("MOVBU %d(_)", layout.StepIsBlock), steps))
		for h := 0; h < row; h += half {
			a.laneProduct(to, from, a.localMatrix(matrix, h, one), h)
		}
		a.jump("JMP", "placed")

		a.label("same")
		var m [3][4]*reg
		for i := range 12 {
			m[i/4][i%4] = a.broadcast(matrix, i/4*row+i%4*4)
		}
		a.laneProduct(to, from, m, 0)
		a.laneProduct(to, from, m, half)

		a.label("placed")
		place := a.word(steps, layout.StepPlace)
		a.jump("TBNZ $31, _,", "written", place)
		for h := range 2 {
			var rows [3][4]*reg
			for r := range rows {
				rows[r] = a.transposed([4]*reg(a.rows(to, 4*r*row+h*half, 4)))
			}
			for j := range 4 {
				out := a.plusEntry(place, dst, 4*h+j)
				for r := range rows {
					a.write(rows[r][j], out, r*half)
				}
			}
		}
		a.label("written")
		a.advance(layout.StepSize, steps)
	})
}

// laneProduct sets one half of a slot to that of another, times a matrix.
func (a *asm) laneProduct(to, from *reg, m [3][4]*reg, h int) {
	for r := range 3 {
		left := a.rows(from, 4*r*row+h, 4)
		for c := range 3 {
			a.write(a.dot(left[:3], []*reg{m[0][c], m[1][c], m[2][c]}), to, (4*r+c)*row+h)
		}
		for k := range 3 {
			a.into("fmla", left[3], left[k], m[k][3])
		}
		a.write(left[3], to, (4*r+3)*row+h)
	}
}
