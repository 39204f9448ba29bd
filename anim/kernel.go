package anim

import (
	"math"

	"github.com/shadowpass/shadowpass/geom"
)

// These are the plain twins of the vector kernels. They agree to within rounding.

// factors are what a rotation kernel needs to know of the time.
//
// For near keys a and b, the first two are their weights, and the sum is so close
// to unit length that a quadratic normalises it.
//
// For far keys, slerp is parallel to (a+b) + g(b-a) with g = tan(sφ)/tan(φ), where
// 2φ is the angle between the quaternions and s runs from -1 to 1. The first four
// factors are g as a cubic in x = 1-cos(2φ), and the last turns |b-a|² into x.
type factors [5]float32

const unitKey = 1.0 / (keyMax * laneScale)

func (f *factors) set(share float32, far bool) {
	if far {
		f.setFar(2*share - 1)
	} else {
		f[0], f[1] = (1-share)*unitKey, share*unitKey
	}
}

// setFar is a minimax fit: within 0.003° for turns up to 90°, and 0.03° up to 180°.
func (f *factors) setFar(s float32) {
	ss := s * s
	bend := s * (ss - 1)
	f[0], f[4] = s, unitKey*unitKey/2
	f[1] = bend * (0.16820476 + 0.00731813*ss)
	f[2] = bend * (0.02394736 - 0.00710476*ss)
	f[3] = bend * (0.02062220 + 0.06551050*ss)
}

// A window is the most keys that a strip can have. The keys are padded so that any strip can
// be seen through one, which lets the twins do without bounds checks and the kernels over-read.
type window [4 * lanes]int16

// mixUnit is 1 as the weight of mix, which interpolates in integers to halve the conversions.
// The result is in the units of a lane.
const mixUnit = 1 << 24

func mix(a, b *window, i uint32, weight int64) float32 {
	return mixKeys(a[i%(4*lanes)], b[i%(4*lanes)], weight)
}

func mixKeys(a, b int16, weight int64) float32 {
	return float32((int64(a)*(mixUnit-weight) + int64(b)*weight) >> 8)
}

func nearRotations(dst []row, a, b []int16, strips []strip, share float32) {
	for i := range strips {
		s := &strips[i]
		nearStrip((*[4]row)(dst[s.row:]), (*window)(a), (*window)(b), s, int64(share*mixUnit))
		a, b = a[4*s.count:], b[4*s.count:]
	}
}

// nearScale normalises a mix of two near keys.
func nearScale(x, y, z, w float32) float32 {
	square := (x*x + y*y + (z*z + w*w)) * (unitKey * unitKey)
	return 15.0/8*unitKey + square*(3.0/8*unitKey*square-10.0/8*unitKey)
}

func nearStrip(out *[4]row, a, b *window, s *strip, weight int64) {
	if s.count == lanes { // the usual case, in which every offset is a constant
		for k := range lanes {
			x := mixKeys(a[k], b[k], weight)
			y := mixKeys(a[k+8], b[k+8], weight)
			z := mixKeys(a[k+16], b[k+16], weight)
			w := mixKeys(a[k+24], b[k+24], weight)
			scale := nearScale(x, y, z, w)
			out[0][k] = x * scale
			out[1][k] = y * scale
			out[2][k] = z * scale
			out[3][k] = w * scale
		}
		return
	}
	for k, n := uint32(0), s.count; k < n; k++ {
		x, y, z, w := mix(a, b, k, weight), mix(a, b, k+n, weight), mix(a, b, k+2*n, weight), mix(a, b, k+3*n, weight)
		scale, lane := nearScale(x, y, z, w), s.lane[k%lanes]%lanes
		out[0][lane] = x * scale
		out[1][lane] = y * scale
		out[2][lane] = z * scale
		out[3][lane] = w * scale
	}
}

func farRotations(dst []row, a, b []int16, strips []strip, f *factors) {
	for i := range strips {
		s := &strips[i]
		farStrip((*[4]row)(dst[s.row:]), (*window)(a), (*window)(b), s, f)
		a, b = a[4*s.count:], b[4*s.count:]
	}
}

func farStrip(out *[4]row, a, b *window, s *strip, f *factors) {
	step := func(i uint32) int64 { return int64(b[i%(4*lanes)]) - int64(a[i%(4*lanes)]) }
	for k, n := uint32(0), s.count; k < n; k++ {
		dx, dy, dz, dw := step(k), step(k+n), step(k+2*n), step(k+3*n)
		u := float32(dx*dx+dy*dy+dz*dz+dw*dw) * (0.5 / (keyMax * keyMax))
		weight := int64((1 + f[0] + u*(f[1]+u*(f[2]+u*f[3]))) * (mixUnit / 2))
		x, y, z, w := mix(a, b, k, weight), mix(a, b, k+n, weight), mix(a, b, k+2*n, weight), mix(a, b, k+3*n, weight)
		scale := 1 / float32(math.Sqrt(float64(x*x+y*y+(z*z+w*w))))
		lane := s.lane[k%lanes] % lanes
		out[0][lane] = x * scale
		out[1][lane] = y * scale
		out[2][lane] = z * scale
		out[3][lane] = w * scale
	}
}

func sampleVectors(dst []row, a, b []int16, strips []strip, steps []row, share float32) {
	for i := range strips {
		s := &strips[i]
		vectorStrip((*[3]row)(dst[s.row:]), (*[3]row)(steps[3*i:]), (*window)(a), (*window)(b), s, int64(share*mixUnit))
		a, b = a[3*s.count:], b[3*s.count:]
	}
}

func vectorStrip(out, step *[3]row, a, b *window, s *strip, weight int64) {
	if s.count == lanes {
		for k := range lanes {
			out[0][k] += mixKeys(a[k], b[k], weight) * step[0][k]
			out[1][k] += mixKeys(a[k+8], b[k+8], weight) * step[1][k]
			out[2][k] += mixKeys(a[k+16], b[k+16], weight) * step[2][k]
		}
		return
	}
	for k, n := uint32(0), s.count; k < n; k++ {
		lane := s.lane[k%lanes] % lanes
		out[0][lane] += mix(a, b, k, weight) * step[0][lane]
		out[1][lane] += mix(a, b, k+n, weight) * step[1][lane]
		out[2][lane] += mix(a, b, k+2*n, weight) * step[2][lane]
	}
}

func blend(dst, a, b *block, shares *row, weight float32) {
	for lane := range lanes {
		wb := min(max(shares[lane]*weight, 0), 1)
		wa := 1 - wb
		for r := translationRow; r < blockRows; r++ {
			dst[r][lane] = a[r][lane]*wa + b[r][lane]*wb
		}
		if a[0][lane]*b[0][lane]+a[1][lane]*b[1][lane]+a[2][lane]*b[2][lane]+a[3][lane]*b[3][lane] < 0 {
			wb = -wb
		}
		var q [4]float32
		for i := range q {
			q[i] = a[i][lane]*wa + b[i][lane]*wb
		}
		// Only the unused lanes of the last block are shorter than the floor.
		scale := 1 / float32(math.Sqrt(float64(max(q[0]*q[0]+q[1]*q[1]+q[2]*q[2]+q[3]*q[3], 0.25))))
		for i := range q {
			dst[i][lane] = q[i] * scale
		}
	}
}

// localMatrices is geom.Compose, and multiply is geom.Affine.Mul. They are written out
// because passing the arrays by value costs several times the arithmetic.
func localMatrices(dst []pair, blocks []block, joints int) {
	for joint := range joints {
		m, b, i := matrixAt(dst, paired(joint)), &blocks[joint/lanes], uint(joint)%lanes
		x, y, z, w, sx, sy, sz := b[0][i], b[1][i], b[2][i], b[3][i], b[scaleRow][i], b[scaleRow+1][i], b[scaleRow+2][i]
		m[0], m[1], m[2] = (1-2*(y*y+z*z))*sx, 2*(x*y-w*z)*sy, 2*(x*z+w*y)*sz
		m[8], m[9], m[10] = 2*(x*y+w*z)*sx, (1-2*(x*x+z*z))*sy, 2*(y*z-w*x)*sz
		m[16], m[17], m[18] = 2*(x*z-w*y)*sx, 2*(y*z+w*x)*sy, (1-2*(x*x+y*y))*sz
		m[3] = b[translationRow][i]
		m[11] = b[translationRow+1][i]
		m[19] = b[translationRow+2][i]
	}
}

func multiply(dst, left []geom.Affine, right []pair, products []product) {
	for _, p := range products {
		m, a, b := &dst[p.index/matrixSize], &left[p.from/matrixSize], matrixAt(right, p.right)
		for c := range 4 {
			x, y, z := b[c], b[8+c], b[16+c]
			m[c] = a[0]*x + a[1]*y + a[2]*z
			m[4+c] = a[4]*x + a[5]*y + a[6]*z
			m[8+c] = a[8]*x + a[9]*y + a[10]*z
		}
		m[3], m[7], m[11] = m[3]+a[3], m[7]+a[7], m[11]+a[11]
	}
}
