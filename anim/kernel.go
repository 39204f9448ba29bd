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

func nearFactors(share float32) (a, b float32) { return (1 - share) * unitKey, share * unitKey }

// farFactors is a minimax fit: within 0.003° for turns up to 90°, and 0.03° up to 180°.
func farFactors(share float32) (g0, g1, g2, g3, toX float32) {
	s := 2*share - 1
	ss := s * s
	bend := s * (ss - 1)
	return s, bend * (0.16820476 + 0.00731813*ss), bend * (0.02394736 - 0.00710476*ss),
		bend * (0.02062220 + 0.06551050*ss), unitKey * unitKey / 2
}

// A window is the bytes of a component's keys, and then zeros, which a pattern's noByte selects.
type window [32]byte

// key returns what a shuffle leaves in one lane.
func (w *window) key(from *[4]byte) float32 {
	return float32(int32(w[from[3]>>3&16|from[3]&15])<<24 | int32(w[from[2]>>3&16|from[2]&15])<<16)
}

// eachComponent visits those of some strips, with their keys from two frames.
func eachComponent(strips []strip, width int, a, b []byte, visit func(n, i int, a, b *window)) {
	var from, to window
	for n := range strips {
		for i := range width {
			*(*[16]byte)(from[:]), *(*[16]byte)(to[:]) = [16]byte(a), [16]byte(b)
			visit(n, i, &from, &to)
			a, b = a[strips[n].sizes[i]:], b[strips[n].sizes[i]:]
		}
	}
}

func (g *group) sampleRotations(dst []row, patterns *[6561]pattern, a, b []byte, f *factors) {
	var from, to [lanes][4]float32
	eachComponent(g.rotations, 4, a, b, func(n, i int, a, b *window) {
		s := &g.rotations[n]
		for lane, r := range &g.quatRanges[n][i] {
			if patterns[s.absent][lane][3] == noByte {
				continue
			}
			p := &patterns[s.patterns[i]][lane]
			from[lane][i], to[lane][i] = a.key(p)*r.step()+r.middle(), b.key(p)*r.step()+r.middle()
			if i == 3 {
				f.mix((*[4]row)(dst[s.row:]), lane, &from[lane], &to[lane], g.far)
			}
		}
	})
}

// mix writes the rotation between two keys to a lane.
func (f *factors) mix(dst *[4]row, lane int, a, b *[4]float32, far bool) {
	wa, wb := f[0], f[1]
	if far {
		dx, dy, dz, dw := b[0]-a[0], b[1]-a[1], b[2]-a[2], b[3]-a[3]
		x := (dx*dx + dy*dy + (dz*dz + dw*dw)) * f[4]
		g := f[0] + x*(f[1]+x*(f[2]+x*f[3]))
		wa, wb = (1-g)*unitKey, (1+g)*unitKey
	}
	x, y, z, w := wa*a[0]+wb*b[0], wa*a[1]+wb*b[1], wa*a[2]+wb*b[2], wa*a[3]+wb*b[3]
	square := x*x + y*y + (z*z + w*w)
	scale := 15.0/8 + square*(3.0/8*square-10.0/8)
	if far {
		scale = 1 / float32(math.Sqrt(float64(square)))
	}
	dst[0][lane], dst[1][lane], dst[2][lane], dst[3][lane] = x*scale, y*scale, z*scale, w*scale
}

func (g *group) sampleVectors(dst []row, patterns *[6561]pattern, a, b []byte, share float32) {
	eachComponent(g.vectors, 3, a, b, func(n, i int, a, b *window) {
		s, r := &g.vectors[n], &g.vectorRanges[n][i]
		for lane := range lanes {
			if p := &patterns[s.patterns[i]][lane]; patterns[s.absent][lane][3] != noByte {
				dst[int(s.row)+i][lane] = (a.key(p)+(b.key(p)-a.key(p))*share)*r.steps[lane] + r.middles[lane]
			}
		}
	})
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
