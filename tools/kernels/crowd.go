package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/shadowpass/shadowpass/tools/layout"
)

// crowdKernels are those of anim that have a character in each lane.
func crowdKernels() {
	spreadLanes()
	transposeLanes()
	rotationLanes("nearRotationLanes", nlerp)
	rotationLanes("farRotationLanes", slerp)
	vectorLanes()
	placeLanes()
}

func spreadLanes() {
	TEXT("spreadLanes", NOSPLIT, "func(dst, pose, joints *byte, n int)")
	dst, pose, joints := load("dst"), load("pose"), load("joints")
	repeat(func() {
		joint, to, from := word(at(joints, 0)), GP64(), GP64()
		IMUL3Q(U32(layout.PoseBlock), joint, to)
		MOVQ(joint, from)
		SHRQ(U8(3), from)
		IMUL3Q(U32(layout.PoseBlock), from, from)
		ANDQ(U8(7), joint)
		ADDQ(pose, from)
		for i := range 10 {
			VMOVUPS(broadcast(at(from, i*row).Idx(joint, 4)), at(dst, i*row).Idx(to, 1))
		}
		ADDQ(U8(4), joints)
	})
}

// eightWords reads eight 64-bit values.
func eightWords(name string) (words [8]GPVirtual) {
	from := load(name)
	for i := range words {
		words[i] = GP64()
		MOVQ(at(from, 8*i), words[i])
	}
	return words
}

func transposeLanes() {
	TEXT("transposeLanes", NOSPLIT, "func(dst, keys, frames *byte, n int)")
	dst, keys, frames := load("dst"), load("keys"), eightWords("frames")
	repeat(func() {
		var words quat
		for i := range words {
			words[i] = YMM()
			VMOVUPS(at(keys, 0).Idx(frames[i], 1), words[i].AsX())
			VINSERTF128(U8(1), at(keys, 0).Idx(frames[i+4], 1), words[i], words[i])
		}
		for i, v := range transposed(words) {
			VMOVUPS(v, at(dst, i*row))
		}
		ADDQ(U8(16), keys)
		ADDQ(U32(4*row), dst)
	})
}

// eachLaneTrack emits a loop over anim.laneTrack values. body is given a way to decode a component, and returns the
// rows.
func eachLaneTrack(body func(decode func(i int) (a, b, step, middle VecVirtual)) []VecVirtual) {
	dst, shuffles, from, to, tracks := load("dst"), load("shuffles"), load("a"), load("b"), load("tracks")
	repeat(func() {
		values := body(func(i int) (a, b, step, middle VecVirtual) {
			component := layout.TrackComponents + i*layout.TrackComponent
			offset, shuffle := word(at(tracks, component)), read(at(shuffles, 0).Idx(word(at(tracks, component+4)), 1))
			a, b = read(at(from, 0).Idx(offset, 1)), read(at(to, 0).Idx(offset, 1))
			for _, v := range []VecVirtual{a, b} {
				VPSHUFB(shuffle, v, v)
				VCVTDQ2PS(v, v)
			}
			return a, b, broadcast(at(tracks, component+8)), broadcast(at(tracks, component+12))
		})
		offset := word(at(tracks, 0))
		for i, v := range values {
			VMOVUPS(v, at(dst, i*row).Idx(offset, 1))
		}
		ADDQ(U8(layout.TrackSize), tracks)
	})
}

func rotationLanes(name string, method interpolator) {
	TEXT(name, NOSPLIT, "func(dst, shuffles, a, b, tracks *byte, n int, factors *byte)")
	factors := load("factors")
	interpolate := method(func(i int) VecVirtual { return read(at(factors, i*row)) })
	eachLaneTrack(func(decode func(int) (a, b, step, middle VecVirtual)) []VecVirtual {
		q := interpolate(func(i int) (a, b VecVirtual) {
			a, b, step, middle := decode(i)
			VFMADD213PS(middle, step, a)
			VFMADD213PS(middle, step, b)
			return a, b
		})
		return q[:]
	})
}

func vectorLanes() {
	TEXT("vectorLanes", NOSPLIT, "func(dst, shuffles, a, b, tracks *byte, n int, shares *byte)")
	shares := read(at(load("shares"), 0))
	eachLaneTrack(func(decode func(int) (a, b, step, middle VecVirtual)) (values []VecVirtual) {
		for i := range 3 {
			a, b, step, middle := decode(i)
			values = append(values, lerp(a, b, shares, step, middle))
		}
		return values
	})
}

func placeLanes() {
	TEXT("placeLanes", NOSPLIT, "func(dst, slots, steps *byte, n int)")
	dst, slots, steps := eightWords("dst"), load("slots"), load("steps")
	repeat(func() {
		// The matrix's three columns that turn, by row and column. Its translation is read when it is needed.
		var m [3][3]VecVirtual
		matrix, from, to, place := GP64(), word(at(steps, layout.StepFrom)), word(at(steps, layout.StepTo)), GP64()
		MOVQ(at(steps, 0), matrix)
		MOVLQSX(at(steps, layout.StepPlace), place)
		product := func(name string, translation func(k int) VecVirtual) {
			for r := range 3 {
				var left [3]VecVirtual
				var sums quat
				for k := range left {
					left[k] = read(at(slots, (4*r+k)*row).Idx(from, 1))
				}
				sums[3] = read(at(slots, (4*r+3)*row).Idx(from, 1))
				for k := range left {
					VFMADD231PS(translation(k), left[k], sums[3])
				}
				for c := range 3 {
					sums[c] = mul(left[0], m[0][c])
					VFMADD231PS(left[1], m[1][c], sums[c])
					VFMADD231PS(left[2], m[2][c], sums[c])
				}
				kept, written := fmt.Sprint(name, "Kept", r), fmt.Sprint(name, "Written", r)
				CMPB(at(steps, layout.StepIsLeaf), U8(0))
				JNE(LabelRef(kept))
				for c, sum := range sums {
					VMOVUPS(sum, at(slots, (4*r+c)*row).Idx(to, 1))
				}
				Label(kept)
				TESTQ(place, place)
				JS(LabelRef(written))
				for j, v := range transposed(sums) { // each character's own row
					VMOVUPS(v.AsX(), at(dst[j], 16*r).Idx(place, 1))
					VEXTRACTF128(U8(1), v, at(dst[j+4], 16*r).Idx(place, 1))
				}
				Label(written)
			}
		}
		CMPB(at(steps, layout.StepIsBlock), U8(0))
		JEQ(LabelRef("same"))
		localRow := localRows(matrix, func() VecVirtual { return broadcast(at(slots, 0)) }) // the identity's 1
		for r := range m {
			four := localRow(r)
			m[r] = [3]VecVirtual(four[:3])
		}
		product("block", func(k int) VecVirtual { return read(at(matrix, (4+k)*row)) })
		JMP(LabelRef("placed"))

		Label("same")
		for i := range 9 {
			m[i/3][i%3] = broadcast(at(matrix, i/3*row+i%3*4))
		}
		product("same", func(k int) VecVirtual { return broadcast(at(matrix, k*row+12)) })

		Label("placed")
		ADDQ(U8(layout.StepSize), steps)
	})
}
